"""Trains a population of networks in compiled loops. Importing this package loads TensorFlow."""

from wdgui.engine import tf_runtime  # noqa: F401  (it has to be the first to import TensorFlow)
