"""Predicting one row as it is typed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QScrollArea, QWidget

from wdgui.data.places import locate
from wdgui.errors import UserError
from wdgui.gui.controls.building import USUAL, configured, hbox, holding, narrow_list, refill, vbox
from wdgui.gui.controls.labels import Alert, Text, tip
from wdgui.gui.controls.predictions import texts_for
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import BackgroundJob, Worker
from wdgui.gui.theme import TITLE
from wdgui.plots.description import Plot
from wdgui.plots.predictions import typed_plots
from wdgui.prediction.sources import source_layout, source_names
from wdgui.prediction.typed import predict_typed
from wdgui.run.record import Run
from wdgui.tables.waveforms import samples_of
from wdgui.text.digits import value_text
from wdgui.words import with_unit

MOST_FIELDS, MOST_PLOTS = 200, 3
MOST_ROWS_SAMPLED = 5000
LABEL_WIDTH = 280  # pixels


@dataclass(frozen=True)
class TypedResult:
    result: str = ""
    warning: str = ""
    notes: str = ""
    plots: Sequence[Plot] = ()


def answer(run: Run, typed: dict[str, str]) -> TypedResult:
    prediction, features = predict_typed(run, typed), run.model.features
    *added, outside = (column.values[0] for column in prediction.table.columns[len(typed) :])
    result, notes = texts_for(run).typed(run, added)
    notes += (
        [f"This is {features.horizon:,} steps after the target's last known value."] if features.horizon > 1 else []
    )
    notes += [] if outside else ["These values lie among the training rows."]
    return TypedResult(result, "\n".join(prediction.notes[1:]), "\n".join(notes), typed_plots(run, added))


@dataclass(frozen=True)
class TypedInput:
    """An input, with a typical value to start from. A category has `labels`."""

    name: str
    unit: str
    start: str
    labels: tuple[str, ...]
    when: str = ""  # in a series


def why_not_typed(run: Run) -> str:
    features = run.model.features
    names_in_formulas = set(source_names(run)) - set(features.inputs)
    if features.waveforms or not samples_of(run.dataset.table).isdisjoint(names_in_formulas):
        return "This run takes a waveform, which comes in a file."
    return f"This run takes more than {MOST_FIELDS} inputs." if len(features.inputs) > MOST_FIELDS else ""


def fields_of(run: Run) -> list[TypedInput]:
    """Start from the training row nearest the middle: each column's own median may be far from any real row."""
    features, places = run.model.features, np.flatnonzero(~run.dataset.test)
    places = places[:: len(places) // MOST_ROWS_SAMPLED + 1]
    inputs = run.dataset.inputs_at(places)
    rows = np.ma.masked_invalid(inputs)
    distances = np.ma.abs(rows - np.ma.median(rows, axis=0)) / (rows.std(axis=0) + np.finfo(float).tiny)
    typical = np.lexsort((distances.filled(0).sum(axis=1), np.isnan(inputs).sum(axis=1)))[0]
    values = {name: inputs[typical, features.layout.places(index)] for index, name in enumerate(features.inputs)}
    labels = {features.inputs[each.place]: each.labels for each in features.categories}
    table, row = locate(run.dataset, places[typical])
    layout, fields = source_layout(run), []
    earlier = dict(zip(layout.reach, features.past(table)[row] if features.lags else [row], strict=True))
    for column, lags in zip(map(table.column, layout.columns), layout.lags, strict=True):
        own = labels.get(column.name, ())
        if len(values.get(column.name, ())) == len(lags):
            past = [_spelled(value, own) for value in values[column.name]]
        else:  # a formula needs it
            past = [value_text(column.values[earlier[lag]], 15) for lag in lags]
        start, steps = "; ".join(past[::-1]), _steps_back(lags) if features.lags else ""
        fields.append(TypedInput(column.name, column.unit, start, own if len(past) == 1 else (), steps))
    if features.cycles and features.time not in layout.columns:
        start = str(table.column(features.time).values[row].astype("M8[s]")).replace("T", " ")
        fields.append(TypedInput(features.time, "", start, (), "of the forecast"))
    return fields


def _steps_back(lags: tuple[int, ...]) -> str:
    runs = np.split(lags[::-1], np.flatnonzero(np.diff(lags[::-1]) != -1) + 1)
    return ", ".join(f"{each[0]} to {each[-1]}" if len(each) > 1 else str(each[0]) for each in runs) + " back"


def _spelled(value: float, labels: tuple[str, ...]) -> str:
    return "" if np.isnan(value) else labels[int(value)] if labels else f"{value:.15g}"


def _scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(widget)
    return configured(area, frameShape=QScrollArea.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus)


class TypedPage(QWidget):
    def __init__(self, run: Run, worker: Worker) -> None:
        super().__init__()
        self._run, self._worker = run, worker
        self.controls: dict[str, QLineEdit | QComboBox] = {}
        self.result, self.warning, self.alert, self.notes = Text(TITLE, bold=True), Alert(), Alert(), Text()
        self._form = QFormLayout(form := QWidget())
        if len(run.model.features.layout.reach) > 1:
            self._form.addRow(QLabel('The values at so many steps back, oldest first, with ";" between them:'))
        self.plots = [PlotView(f"The prediction of {name}") for name in run.model.features.targets[:MOST_PLOTS]]
        words = holding(vbox(self.result, self.warning, self.alert, self.notes, (hbox(*self.plots), 1), margins=USUAL))
        self.setLayout(hbox((_scrolling(form), 2), (_scrolling(words), 3), margins=USUAL))
        self._job = worker.submit(lambda _: fields_of(run), self._ended)

    def abandon(self) -> None:
        self._job.stop.set()

    def _ended(self, job: BackgroundJob, result: list[TypedInput] | TypedResult | UserError) -> None:
        if job.stop.is_set():
            return
        if isinstance(result, list):
            for field in result:
                self._add(field)
            self._ask()
            return
        shown = result if isinstance(result, TypedResult) else TypedResult()
        self.result.say(shown.result)
        self.warning.say(shown.warning)
        self.notes.say(shown.notes)
        for place, view in enumerate(self.plots):
            view.draw(shown.plots[place] if shown.plots else Plot())
        self.alert.say(str(result) if isinstance(result, UserError) else "")

    def _add(self, field: TypedInput) -> None:
        control: QLineEdit | QComboBox
        if field.labels:
            control = narrow_list("")
            refill(control, ((" ".join(text.split()) or "(empty)", text) for text in field.labels))
            control.setCurrentIndex(max(control.findData(field.start), 0))
            control.currentIndexChanged.connect(self._ask)
        else:
            control = QLineEdit(field.start)
            control.textChanged.connect(self._ask)
        heading = " ".join(with_unit(field.name, field.unit).split()) + f", {field.when}" * bool(field.when)
        label = configured(QLabel(), textFormat=Qt.TextFormat.PlainText, toolTip=tip(heading))
        label.setText(self.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideMiddle, LABEL_WIDTH))
        control.setAccessibleName(heading)
        self._form.addRow(label, control)
        self.controls[field.name] = control

    def _ask(self) -> None:
        run = self._run
        typed = {
            name: control.currentData() if isinstance(control, QComboBox) else control.text()
            for name, control in self.controls.items()
        }
        self.abandon()
        self._job = self._worker.submit(lambda _: answer(run, typed), self._ended)
