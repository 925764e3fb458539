"""The recipe as a list: a line for each step, with what came of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QLabel, QLineEdit, QMenu, QPushButton, QToolButton, QWidget

from wdgui.data.recipe import STEP_OF_NOTE, StepError
from wdgui.data.recipe.formulas import FUNCTIONS
from wdgui.data.recipe.suggestions import suggest_pattern
from wdgui.gui.controls.building import button, configured, hbox, hidden, holding, refill, timer, vbox
from wdgui.gui.controls.labels import Alert, Caption, allow, tip
from wdgui.gui.panels.fields import Field, field_for
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.reading import TYPING_PAUSE_MS
from wdgui.gui.theme import SMALL, TIGHT, icon
from wdgui.notes import Note
from wdgui.plots.labels import elided
from wdgui.settings import RecipeSettings, declarations
from wdgui.tables.waveforms import samples_of
from wdgui.text.notes import sentence

SETTINGS = {setting.name: setting for setting in declarations(RecipeSettings)}
STEPS = {  # in their order, by their first setting: the words in the menu, and an example
    "row_per": ("One row per file or column", ""),
    "name_pattern": ("Columns from the files' names", "{sample}_{repeat}.csv"),
    "join": ("Join a second table…", ""),
    "derive": ("Formula column", "power = U * I"),
    "where": ("Condition on the rows", "T > 20 and lot != 'B'"),
    "average_by": ("Average repeats", ""),
}
LABEL_WIDTH, CONTROLS_WIDTH = 96, 330
MOST_NAMES = 2000  # from which a pattern is suggested


class Step(QWidget):
    """`fields` are the controls of its settings, by name."""

    edited = Signal()

    def __init__(self, name: str, fields: dict[str, Field], controls: QWidget) -> None:
        super().__init__()
        self.name, self.fields = name, fields
        self.outcome, self.alert = Caption(), Alert(SMALL, padding=TIGHT)
        self.leave_out = hidden(QPushButton("Leave out", autoDefault=False))
        label = QLabel(SETTINGS[name].label)
        self.remove = configured(QToolButton(), icon=icon("close"), autoRaise=True, toolTip="Remove this step")
        self.remove.setAccessibleName(f"Remove the step: {label.text()}")
        label.setFixedWidth(LABEL_WIDTH)
        controls.setFixedWidth(CONTROLS_WIDTH)
        said = vbox(self.outcome, self.alert, spacing=1)
        self.setLayout(hbox(vbox(hbox(label, controls, self.remove, spacing=TIGHT), None), (said, 1), self.leave_out))
        for field in fields.values():
            field.changed.connect(self.edited)

    def say(self, notes: Sequence[Note], fault: str) -> None:
        self.outcome.say(" ".join(sentence(note) for note in notes if not note.is_warning))
        self.alert.say(fault or "\n".join(sentence(note) for note in notes if note.is_warning))
        self.leave_out.setVisible(any(note.code == "curves_unfit" for note in notes))


class RecipeList(QWidget):
    """Its owner lays out `add` and `undo`. `pause` times out once the user has stopped typing."""

    leave_out_asked = Signal(object)  # the labels of files

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._recipe = workspace, workspace.recipe
        self.steps: list[Step] = []
        self.pause = timer(self, TYPING_PAUSE_MS, workspace.apply_recipe, once=True)
        self.add, self.undo = QPushButton("Add a step", autoDefault=False), button("Undo", self._undo)
        self.add.setToolTip(tip("The recipe turns the files as read into the table to learn from."))
        self.add.setMenu(menu := QMenu(self.add, toolTipsVisible=True))
        self.offers = {name: menu.addAction(words, partial(self._add, name)) for name, (words, _) in STEPS.items()}
        for name, action in self.offers.items():
            action.setToolTip(tip(SETTINGS[name].help))
        self._layout = vbox(spacing=TIGHT)
        self.setLayout(self._layout)
        self._recipe.assigned.connect(self._show_steps)
        self._recipe.changed.connect(self._show_outcomes)

    def _show_steps(self) -> None:
        for step in list(self.steps):
            self._drop(step)
        entered = self._recipe.entered
        for name in STEPS:
            if (value := getattr(entered, name)) != SETTINGS[name].default:
                for each in value if SETTINGS[name].many else [value]:
                    self._insert(name, each)

    def _insert(self, name: str, value: str) -> Step:
        step = self._new_join(value) if name == "join" else self._new_step(name, value)
        place = sum(list(STEPS).index(each.name) <= list(STEPS).index(name) for each in self.steps)
        self.steps.insert(place, step)
        self._layout.insertWidget(place, step)
        step.edited.connect(lambda: self._enter(step, TYPING_PAUSE_MS))
        step.remove.clicked.connect(lambda: self._remove(step))
        step.leave_out.clicked.connect(self._leave_out)
        return step

    def _new_step(self, name: str, value: str) -> Step:
        field = field_for(replace(SETTINGS[name], many=False, default=""))
        if isinstance(field.widget, QLineEdit):
            field.widget.setPlaceholderText(STEPS[name][1])
        if name in ("derive", "where"):
            field.widget.setToolTip(tip(f"{SETTINGS[name].help} Functions: {', '.join(FUNCTIONS)}."))
        if name == "average_by" and isinstance(field.widget, QComboBox) and (source := self._workspace.source):
            samples = samples_of(source.table)
            names = dict.fromkeys([*(each for each in source.table.names if each not in samples), value])
            refill(field.widget, [("Choose a column", ""), *((each, each) for each in names if each)])
        field.put(value)
        return Step(name, {name: field}, field.widget)

    def _new_join(self, path: str) -> Step:
        """The file is shown by its name, on a button that chooses another."""
        file = button(elided(Path(path).name, 20).replace("&", "&&"), self._choose_join, tip(path))
        key = field_for(replace(SETTINGS["on"], refers_to=""))
        sheet = field_for(replace(SETTINGS["join_select"], many=False, default=""))
        key.put(self._recipe.entered.on)
        sheet.put("".join(self._recipe.entered.join_select[:1]))
        configured(sheet.widget, placeholderText="sheet", maximumWidth=60)
        if Path(path).suffix.casefold() == ".csv" and not sheet.get():
            sheet.widget.hide()
        key.widget.setProperty("cursorPosition", 0)
        controls = hbox(file, QLabel("on"), (key.widget, 1), sheet.widget, spacing=TIGHT)
        return Step("join", {"on": key, "join_select": sheet}, holding(controls))

    def _add(self, name: str) -> None:
        source = self._workspace.source
        if name == "join":
            self._choose_join()
        elif source:
            files = [file.label for file in (source.table if source.raw is None else source.raw).files]
            starts = {"row_per": "file" if files else "column", "name_pattern": suggest_pattern(files[:MOST_NAMES])}
            step = self._insert(name, starts.get(name, ""))
            step.fields[name].widget.setFocus()
            self._enter(step, 0)

    def _choose_join(self) -> None:
        paths = self._workspace.source.table.paths if self._workspace.source else ()
        folder = str(Path(paths[0]).parent) if paths else ""
        if name := QFileDialog.getOpenFileName(self, "Join a second table", folder)[0]:
            self._workspace.join(Path(name))

    def _remove(self, step: Step) -> None:
        self._drop(step)
        self._enter(object(), 0)

    def _drop(self, step: Step) -> None:
        self.steps.remove(step)
        self._layout.removeWidget(step)
        hidden(step).deleteLater()

    def _enter(self, step: object, pause: int) -> None:
        entries: dict[str, Any] = vars(RecipeSettings()).copy()
        entries |= {name: field.get() for each in self.steps for name, field in each.fields.items()}
        entries["derive"] = [each.fields["derive"].get() for each in self._formulas()]
        entries["join"] = self._recipe.entered.join if any(each.name == "join" for each in self.steps) else ""
        self._recipe.enter(step, **entries)
        self._show_outcomes()
        self.pause.start(pause)

    def _formulas(self) -> list[Step]:
        return [step for step in self.steps if step.name == "derive" and step.fields["derive"].get().strip()]

    def _undo(self) -> None:
        self._recipe.undo()
        self.pause.start(0)

    def _notes(self) -> Sequence[Note]:
        return self._workspace.source.table.notes if self._workspace.source else ()

    def _leave_out(self) -> None:
        self.leave_out_asked.emit(
            tuple(name for n in self._notes() if n.code == "curves_unfit" for name in n.values["names"])
        )

    def _show_outcomes(self) -> None:
        fault, at_fault = self._recipe.fault, self._step_at_fault()
        for step in self.steps:
            notes = [note for note in self._notes() if STEP_OF_NOTE.get(note.code) == step.name]
            if step.name == "derive":
                name = step.fields["derive"].get().partition("=")[0].strip(" `")
                notes = [note for note in notes if note.values.get("name") == name]
            step.say(*(((), str(fault)) if step is at_fault else (notes, "")))
        for name, action in self.offers.items():
            action.setEnabled(SETTINGS[name].many or all(step.name != name for step in self.steps))
        allow(
            self.undo,
            "" if self._recipe.earlier else "The recipe has not been changed.",
            "Undo the last change to the recipe.",
        )
        self.undo.setVisible(bool(self._recipe.earlier or self.steps))

    def _step_at_fault(self) -> Step | None:
        """A fault of no one step, such as a file that has gone, is put beside the first."""
        fault = self._recipe.fault
        if not (fault and self.steps):
            return None
        if isinstance(fault, StepError) and fault.setting == "derive":
            return self._formulas()[fault.place]
        return next((step for step in self.steps if fault.setting in (step.name, *step.fields)), self.steps[0])
