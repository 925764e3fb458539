"""The row that was picked in a plot."""

from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from wdgui.data.places import locate
from wdgui.gui.controls.building import button, configured, hbox, split, stretch_first_column, vbox
from wdgui.gui.controls.labels import allow
from wdgui.gui.controls.predictions import texts_for
from wdgui.gui.plotting.waveform_view import WaveformView
from wdgui.gui.tabs.data.grid import cell_text
from wdgui.prediction.predictor import PredictedValues
from wdgui.run.record import Run
from wdgui.text.summary import qualifier

MOST_VALUES_LISTED = 200


class RowView(QWidget):
    """Hidden until a point is clicked."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.selected: tuple[Run, int] | None = None
        self.values = configured(QTreeWidget(), accessibleName="Selected row", rootIsDecorated=False, columnCount=2)
        self.exclude, self.dismiss = QPushButton("Exclude"), button("Close", self.clear)
        stretch_first_column(self.values)
        self._splitter = split(self.values, upright=True)
        self.setLayout(vbox((self._splitter, 1), hbox(self.exclude, self.dismiss), margins=(0, 0, 0, 4)))
        self.hide()

    @cached_property
    def pulse(self) -> WaveformView:
        self._splitter.insertWidget(0, plot := WaveformView(with_others=False))
        self._splitter.setSizes([1000, 1000])
        return plot

    def clear(self) -> None:
        self.selected = None
        self.hide()
        self.changed.emit()

    def show_row(self, run: Run, place: int, rank: int | None = None) -> None:
        """`rank` is the number of rows that are fitted worse."""
        dataset, evaluation = run.dataset, run.evaluation
        table, number = locate(dataset, place)
        use = f"{evaluation.basis} {qualifier(run)}".rstrip() if evaluation.scored[place] else "training"
        lines = [("used for", use if place < len(dataset.grouping.groups) else "nothing")]  # if excluded, it has none
        lines += [] if rank is None else [("worst fitted", f"no. {rank + 1:,}")]
        measured = [cell_text(table.column(name), number) for name in dataset.features.targets]
        self._prediction_lines = partial(texts_for(run).row_lines, run, place, measured)
        first = len(lines)
        lines += self._prediction_lines(None)
        drawn = {column for waveform in self.pulse.take(table, number) for column in waveform.columns}
        others = [c for c in table.columns if c not in drawn and c.name not in dataset.features.targets]
        lines += [(other.name, cell_text(other, number) or "missing") for other in others[:MOST_VALUES_LISTED]]
        self.values.clear()
        self.values.setHeaderLabels([f"Row {number + 1:,}", "Value"])
        items = [QTreeWidgetItem(line) for line in lines]
        self._prediction_items = items[first:]
        self.values.addTopLevelItems(items)
        self.selected = run, place
        self.show()
        self.changed.emit()

    def show_interval(self, predicted: PredictedValues) -> None:
        for item, (_, text) in zip(self._prediction_items, self._prediction_lines(predicted), strict=False):
            item.setText(1, text)

    def offer_exclusion(self, excluded: bool | None) -> None:
        self.exclude.setText("Bring back" if excluded else "Exclude")
        reason = "Only rows of the open table can be excluded, and only while the list on the left can be read."
        allow(self.exclude, reason if excluded is None else "", "Applies to the next run.")
