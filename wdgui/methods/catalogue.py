"""The methods, under the names that `settings.METHODS` offers. Importing this loads TensorFlow."""

from collections.abc import Callable

from wdgui.methods.early_stopping import early_stopping
from wdgui.methods.estimate import estimate
from wdgui.methods.fixed import fixed
from wdgui.methods.task import Fit, Steps, Task

METHODS: dict[str, Callable[[Task], Steps[Fit]]] = {
    "estimate": estimate,
    "fixed": fixed,
    "early-stopping": early_stopping,
}
