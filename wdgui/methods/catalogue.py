"""The methods, under the names that `settings.METHODS` offers. Importing this loads TensorFlow."""

from collections.abc import Callable

from wdgui.methods.auto import auto
from wdgui.methods.early_stopping import early_stopping
from wdgui.methods.estimate import estimate
from wdgui.methods.evidence import evidence
from wdgui.methods.fixed import fixed
from wdgui.methods.schedule import schedule
from wdgui.methods.task import Fit, Task
from wdgui.methods.trace import trace
from wdgui.run.jobs import Job

METHODS: dict[str, Callable[[Task], Job[Fit]]] = {
    "auto": auto,
    "estimate": estimate,
    "trace": trace,
    "evidence": evidence,
    "fixed": fixed,
    "schedule": schedule,
    "early-stopping": early_stopping,
}
