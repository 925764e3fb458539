"""The editor of a schedule's stages: a small table, two presets and a preview."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QPushButton, QTableWidget, QTableWidgetItem, QWidget

from wdgui.gui.controls.actions import make_action
from wdgui.gui.controls.building import configured, hbox, set_row_height, vbox
from wdgui.gui.controls.labels import Alert, localised, tip, with_points, without_flags
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.theme import TIGHT
from wdgui.plots.description import Plot
from wdgui.plots.previews import noise_schedule, schedule
from wdgui.settings import RegularizationSettings
from wdgui.settings.stages import (
    SLIDES,
    SLIDES_FLOOR,
    SLIDES_RATE,
    SLIDES_START,
    NoisePlan,
    Stage,
    StagePlan,
    given_start,
    late_stages,
    read_stages,
)

HEADINGS = ("From epoch", "Check every", "Ratio")
MOST_ROWS_SHOWN, PREVIEW_HEIGHT = 5, 200


class StagesEditor(QWidget):
    """Holds the text of the setting. The table ends in a blank row, in which to add a stage."""

    changed = Signal()
    preset_chosen = Signal(object, object)  # the starting λ and the floor that go with it

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self.table = configured(QTableWidget(0, len(HEADINGS)), accessibleName="Stages", tabKeyNavigation=False)
        self.table.setToolTip(tip("Type in the last row to add a stage, and press Delete to remove one."))
        self.table.setHorizontalHeaderLabels(HEADINGS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        set_row_height(self.table, self.fontMetrics().height() + TIGHT).hide()
        self.table.itemChanged.connect(self._edited)
        remove = make_action(self.table, "Remove the stage", "Del", "Remove the stage", self._remove)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.addAction(remove)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        self.automatic = self._button(
            "Automatic stages", "", "λ follows the noise; a given λ falls in stages scaled to the epoch ceiling."
        )
        self.slides = self._button(
            "The slides' table",
            SLIDES,
            "The stages of Vega, Carrillo Calvet and Jiménez Andrade, which need millions of epochs. Their λ falls "
            f"from 2.5e-9 to 1e-9 and is a shrinkage in each update; ours is theirs over 2η, at η = {SLIDES_RATE}.",
        )
        self.automatic.clicked.connect(lambda: self.preset_chosen.emit(None, None))
        self.slides.clicked.connect(lambda: self.preset_chosen.emit(SLIDES_START, SLIDES_FLOOR))
        self.warning = Alert()
        self._layout = vbox(hbox(self.automatic, self.slides, spacing=TIGHT), self.table, self.warning, spacing=TIGHT)
        self.setLayout(self._layout)

    @cached_property
    def preview(self) -> PlotView:
        self._layout.addWidget(plot := PlotView("Preview of λ against the epoch", compact=True))
        plot.setFixedHeight(PREVIEW_HEIGHT)
        plot.setToolTip(tip("λ against the epoch; in stages, its fastest fall. The dashed line is the ceiling."))
        return plot

    def text(self) -> str:
        return self._text

    def put(self, text: str) -> None:
        self._fill(read_stages(text))
        self._take(text)

    def show_plan(self, settings: RegularizationSettings | None, ceiling: int) -> None:
        """Preview these settings; None stands for settings that are not valid."""
        self.warning.say(without_flags(late_stages(settings.stages, ceiling)) if settings else "")
        if settings is None:
            self.preview.draw(Plot())
            return
        if settings.follows_noise:
            self.preview.draw(noise_schedule(NoisePlan.of(ceiling, None)))
            self._fill(())
            return
        start = given_start(settings.stages, settings.lambda_)
        # Until λ̂₁ is known, λ is drawn as a share of it, among which a floor that the user gives has no place.
        floor = 0 if start is None and settings.floor is not None else settings.floor
        plan = StagePlan.of(settings.stages, start or 1.0, floor, ceiling)
        self.preview.draw(schedule(plan, ceiling, "λ" if start else "λ / λ̂₁"))
        if not self._text:
            self._fill(plan.stages)

    def _button(self, label: str, text: str, help: str) -> QPushButton:
        button = configured(QPushButton(autoDefault=False), text=label, toolTip=tip(help), checkable=True)
        button.clicked.connect(lambda: self.put(text))
        return button

    def _take(self, text: str) -> None:
        self._text = text
        self.automatic.setChecked(not text)
        self.slides.setChecked(text == SLIDES)
        self.changed.emit()

    def _fill(self, stages: Sequence[Stage]) -> None:
        with QSignalBlocker(self.table):
            self.table.setRowCount(0)
            self._resize(len(stages) + 1)
            for cell, value in enumerate(chain.from_iterable(stages)):
                self.table.setItem(*divmod(cell, len(HEADINGS)), QTableWidgetItem(localised(str(value))))

    def _resize(self, rows: int) -> None:
        table = self.table
        table.setRowCount(rows)
        height = min(rows, MOST_ROWS_SHOWN) * table.verticalHeader().defaultSectionSize()
        table.setFixedHeight(height + table.horizontalHeader().sizeHint().height() + 2 * table.frameWidth())

    def _remove(self) -> None:
        if 0 <= self.table.currentRow() < self.table.rowCount() - 1:
            self.table.removeRow(self.table.currentRow())
            self._resize(self.table.rowCount())
            self._edited()

    def _edited(self) -> None:
        model, columns = self.table.model(), range(len(HEADINGS))
        rows = [[(model.index(r, c).data() or "").strip() for c in columns] for r in range(model.rowCount())]
        if any(rows[-1]):
            self._resize(len(rows) + 1)
        self._take("; ".join(",".join([*cells[:-1], with_points(cells[-1])]) for cells in rows if any(cells)))
