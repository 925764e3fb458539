"""A sweep's validation errors against one of its settings."""

from collections.abc import Sequence
from itertools import cycle

from wdgui.plots.plot import BLUE, RUN_COLOURS, Plot, Shown, with_unit
from wdgui.run.history import History
from wdgui.studies.sweep.plan import label
from wdgui.studies.sweep.results import Row
from wdgui.studies.sweep.variations import written

MOST_TICKS = 10


class SweepPlot(Plot):
    """There is a line for each combination of the other settings. Runs that cannot be compared are not joined."""

    heading = "Validation error on the selected run's table"
    awaiting = "Each finished run adds a point."

    def draw_rows(self, rows: Sequence[Row], chosen: Row | None, along: str) -> None:
        in_order = sorted(rows, key=lambda row: row.trial.number)
        self._rows = [row for row in in_order if chosen and row.run and _axis(row) == _axis(chosen)]
        self._chosen, self._along = chosen, along
        self.draw([Shown(f"{along} {_axis(self._rows[0])}", BLUE, History())] if self._rows else [])

    def compose(self, shown: Sequence[Shown]) -> None:
        first = self._rows[0]
        assert first.run is not None
        measure = first.run.history
        self.name_axes(self._along or "Run", with_unit(measure.error_name, measure.error_unit))
        texts = list(dict.fromkeys(map(self._text, self._rows)))
        self.plotItem.getAxis("bottom").setTicks([list(enumerate(texts))[:: 1 + (len(texts) - 1) // MOST_TICKS]])
        lines: dict[str, list[Row]] = {}
        for row in self._rows:
            others = {word: value for word, value in row.trial.values.items() if word != self._along}
            lines.setdefault(label(others), []).append(row)
        for (name, rows), colour in zip(lines.items(), cycle(RUN_COLOURS)):
            places, errors = [texts.index(self._text(row)) for row in rows], [row.validation_error for row in rows]
            if len({row.set for row in rows}) == 1:
                self.line(f"{name}/line", places, errors, colour)
            self.points(name or "runs", places, errors, colour, name if len(lines) <= len(RUN_COLOURS) else "", 9)
            if self._chosen in rows:
                at = rows.index(self._chosen)
                self.points("selected", [places[at]], [errors[at]], colour, size=15)

    def _text(self, row: Row) -> str:
        return written(row.trial.values.get(self._along))


def _axis(row: Row) -> tuple[object, ...]:
    return row.trial.data, row.trial.dataset.features.targets, row.unit
