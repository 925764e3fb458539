"""The controls that give the run in focus its working point."""

import math
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from wdgui.errors import UserError
from wdgui.gui.controls.building import configured, hbox, label_for, narrow_list, refill, vbox
from wdgui.gui.controls.labels import Alert, localised, tip, with_points
from wdgui.gui.state.workers import LatestJob
from wdgui.gui.state.workspace import Workspace
from wdgui.plots.labels import elided
from wdgui.plots.runs.working_point import positive_of
from wdgui.run.record import Run
from wdgui.run.working_point import with_working_point
from wdgui.settings import ALL_SETTINGS

FIELD_WIDTH = 100  # pixels


def _written(threshold: float) -> str:
    """Keep three digits of a threshold's distance from 0, or from 1 if that is nearer."""
    nines = math.floor(-math.log10(max(1 - threshold, 1e-13)))
    return f"{threshold:.{3 + nines}g}"


class WorkingPointControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._runs, self._setting = workspace.runs, LatestJob(workspace.workers)
        self._run: Run | None = None
        self.positive, self.alert = narrow_list("Positive class", 14), Alert()
        self.positive.setToolTip(tip(ALL_SETTINGS["positive"].help))
        self.positive.activated.connect(lambda: self._ask(self.positive.currentData()))
        self.false_rate, self.threshold = self._field("false_rate", "e.g. 0.001"), self._field("threshold", "0.5")
        named = ("Positive class", self.positive), ("False rate", self.false_rate), ("or threshold", self.threshold)
        parts = (part for text, control in named for part in (label_for(control, text), control))
        self.setLayout(vbox(hbox(*parts, (None, 1), spacing=6), self.alert, margins=(4, 0, 4, 0), spacing=2))
        self.hide()

    def _field(self, name: str, hint: str) -> QLineEdit:
        def entered() -> None:
            if field.isModified():
                field.setModified(False)
                self._ask(self._positive(), **{name: with_points(field.text())})

        field = configured(QLineEdit(), placeholderText=hint, toolTip=tip(ALL_SETTINGS[name].help))
        field.setFixedWidth(FIELD_WIDTH)
        field.editingFinished.connect(entered)
        return field

    def take(self, run: Run | None) -> None:
        if run is self._run:
            return
        self._run = run
        self.alert.hide()
        self.setVisible(bool(run and run.classes))
        if run and run.classes:
            point = run.model.working_point
            refill(self.positive, [("none (likeliest)", None), *((elided(label, 40), label) for label in run.classes)])
            self.positive.setCurrentIndex(1 + point.positive if point else 0)
            self.false_rate.setText(localised(f"{point.false_rate:g}") if point and point.false_rate else "")
            self.threshold.setText(localised(_written(point.threshold)) if point else "")

    def drag_to(self, odds: float) -> None:
        self._ask(self._positive(), threshold=_written(odds / (1 + odds)))

    def _positive(self) -> str | None:
        place = positive_of(self._run) if self._run else None
        return None if place is None or not self._run else self._run.classes[place]

    def _ask(self, positive: str | None, **asked: Any) -> None:
        def work(_: object) -> Run | str:
            try:
                return with_working_point(run, positive, **asked)
            except UserError as error:
                return str(error)

        def done(result: Run | str) -> None:
            if isinstance(result, str):
                self.alert.say(result)
            else:
                self._runs.revise(run, result)

        if self._run:
            run = self._run
            self._setting.ask(work, done)
