"""The engine's rules for users' own Keras models. Importing this package loads Keras and TensorFlow."""

from wdgui.keras.callback import EstimateLambda, to_l2
from wdgui.keras.optimizer import Rprop
from wdgui.keras.schedule import LambdaDecay

__all__ = ["EstimateLambda", "LambdaDecay", "Rprop", "to_l2"]
