"""The code of the methods that the settings offer. Importing this loads TensorFlow."""

from collections.abc import Callable

from wdgui.jobs import Job
from wdgui.methods.task import Fit, Task
from wdgui.settings.offers import OFFERED_METHODS

METHODS: dict[str, Callable[[Task], Job[Fit]]] = {each.name: each.load() for each in OFFERED_METHODS}
