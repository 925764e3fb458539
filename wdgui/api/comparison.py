"""The comparison of methods as Python users get it."""

from typing import TYPE_CHECKING, Any

from wdgui.api.run import TrainedRun
from wdgui.studies.sweep import comparison_summary
from wdgui.studies.sweep.comparison import Comparison

if TYPE_CHECKING:
    from wdgui.plots.paper import Figure


class ComparedMethods:
    """`runs` holds each method's run by its name. Printed, it is what `wdgui compare` prints."""

    def __init__(self, found: Comparison) -> None:
        self._found = found
        self.runs = {run.settings.regularization.method: TrainedRun.of(run) for run in found.runs}

    def __repr__(self) -> str:
        return comparison_summary.as_text(self._found)

    @property
    def verdict(self) -> str:
        """Say which differences are real."""
        return comparison_summary.verdict(self._found)

    @property
    def summary(self) -> dict[str, Any]:
        """Return what `wdgui compare --json` prints."""
        return comparison_summary.as_json(self._found)

    def plot(self) -> "Figure":
        """Return a matplotlib figure of the error against λ, with each method's choice."""
        from wdgui.api.display import notebook_figure
        from wdgui.plots.sweeps import method_choices

        return notebook_figure(method_choices(self._found))
