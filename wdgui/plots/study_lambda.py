"""The λ study's own figures: the test error against λ, and one estimator against another."""

from collections.abc import Callable, Mapping, Sequence

from wdgui.plots.plot import BLUE, GREY, ORANGE, Plot, Shown, faded
from wdgui.plots.trace import TracePlot
from wdgui.run.history import History
from wdgui.studies.lambda_.published import TABLE_1, Row
from wdgui.studies.lambda_.setups import SETUPS
from wdgui.studies.lambda_.statistics import column
from wdgui.studies.lambda_.summary import COLUMNS


class TrueLambdaPlot(TracePlot):
    """Draws a trace that has test errors in the place of validation errors."""

    heading = "Test error against λ, with 95% limits"
    awaiting = "The test rows are looked at once the trace has ended."

    def item(self, key: str, legend: str, kind: Callable[[], object]) -> object:
        return super().item(key, legend.replace("validation", "test").replace("best", "true"), kind)


class ComparisonPlot(Plot):
    """Two columns of Table 1 against each other, with a point for each set-up."""

    def __init__(self, across: str, up: str) -> None:
        self.heading = f"{COLUMNS[up]} against {COLUMNS[across].lower()}"
        super().__init__()
        self._columns = (across, up)
        self._rows: Mapping[str, Row] = {}

    def draw_rows(self, rows: Mapping[str, Row]) -> None:
        self._rows = rows
        self.draw([Shown("study", BLUE, History())])

    def compose(self, shown: Sequence[Shown]) -> None:
        across, up = self._columns
        self.name_axes(f"{COLUMNS[across]}, log₁₀ λ", f"{COLUMNS[up]}, log₁₀ λ")
        self.line("equal", [-4.5, -1.5], [-4.5, -1.5], GREY, dashed=True, width=1)
        for legend, rows, stand_in, colour, symbol in (
            ("paper", TABLE_1, False, faded(GREY, 150), "s"),
            ("ours", self._rows, False, faded(BLUE, 200), "o"),
            ("ours, stand-in engine", self._rows, True, ORANGE, "t"),
        ):
            if chosen := [row for name, row in rows.items() if SETUPS[name].stand_in == stand_in]:
                self.points(legend, column(chosen, across), column(chosen, up), colour, legend, 8).setSymbol(symbol)
