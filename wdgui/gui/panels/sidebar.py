"""The panels, one above the other."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.gui.controls.building import holding, vbox
from wdgui.gui.controls.tab_order import order_tabs
from wdgui.gui.panels.dataset import DatasetPanel
from wdgui.gui.panels.departure import Departure
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.regularization import RegularizationPanel
from wdgui.gui.panels.waveform import WaveformPanel
from wdgui.gui.state.settings import EditedSettings
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import GAP, MARGIN
from wdgui.run.record import Run
from wdgui.settings import ModelSettings, Settings

TYPING_PAUSE_MS = 150
SETTLING_MS = 30  # for the layouts to take their new sizes


class Sidebar(QWidget):
    def __init__(self, edited: EditedSettings) -> None:
        super().__init__()
        self._edited = edited
        self.dataset = DatasetPanel(edited)
        self.waveform = WaveformPanel(edited)
        self.model = Panel("Model", ModelSettings, edited)
        self.regularization = RegularizationPanel(edited)
        self.panels = (self.dataset, self.waveform, self.model, self.regularization)
        self.fields = {name: field for panel in self.panels for name, field in panel.fields.items()}
        self.pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)  # after a change to the dataset
        self._lay_out()
        edited.changed.connect(self._settings_changed)
        edited.opened.connect(lambda _: self.area.verticalScrollBar().setValue(0))
        self.regularization.stages.preset_chosen.connect(lambda: self._reveal(self.regularization))
        for panel in self.panels:
            panel.advanced.clicked.connect(lambda unfolded, panel=panel: self._reveal(panel) if unfolded else None)
            panel.arrange()

    def _lay_out(self) -> None:
        self.area = QScrollArea(widgetResizable=True)
        self.area.setWidget(holding(vbox(*self.panels, (None, 1), margins=(MARGIN, GAP, GAP, GAP), spacing=MARGIN)))
        self.area.setFrameShape(QScrollArea.Shape.NoFrame)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._layout = vbox((self.area, 1), spacing=0)
        self.setLayout(self._layout)
        self.setMinimumWidth(300)

    def follow(self, workspace: Workspace) -> None:
        """Have the dataset prepared as the settings change, and tell of it and of the run on show."""
        self.departure = Departure(workspace)
        self._layout.addWidget(self.departure)
        self.pause.timeout.connect(workspace.prepare)
        workspace.dataset_prepared.connect(self.describe)
        workspace.runs.changed.connect(lambda: self._show_run(workspace.runs.focus))
        workspace.closed.connect(self._closed)

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)  # at each Tab, since parts come and go
        moved = super().focusNextPrevChild(forward)
        if moved and (control := self.focusWidget()):
            self.area.ensureWidgetVisible(control)
        return moved

    def describe(self, dataset: Dataset | None) -> None:
        for panel in (self.dataset, self.waveform, self.regularization):
            panel.describe(dataset)

    def point_to(self, name: str) -> None:
        """Bring a setting's control into view, and give it the keyboard."""
        for panel in self.panels:
            if control := panel.control_for(name):
                panel.bring_out(name)
                control.setFocus()
                self._reveal(control)

    def show_error(self, error: UserError) -> bool:
        panel = next((panel for panel in self.panels if panel.show_error(error)), None)
        if panel:
            self._reveal(panel.alert)
        return panel is not None

    def clear_errors(self) -> None:
        for panel in self.panels:
            panel.alert.hide()

    def _show_run(self, run: Run | None) -> None:
        self.dataset.show_run(run)
        self.waveform.show_run(run)

    def _closed(self) -> None:
        self.pause.stop()
        for panel in self.panels:
            panel.advanced.setChecked(False)

    def _settings_changed(self, names: set[str]) -> None:
        if names & self.dataset.names:
            self.pause.start()
        if names & {"method", "optimizer"}:
            self._check_pairing()
        if names >= self.dataset.names:  # a table has been opened
            return
        for name in ("missing", "exclude", "uncertainty"):  # a click elsewhere sets these
            if name in names and self._edited.entries[name]:
                self._reveal(self.fields[name].widget)

    def _check_pairing(self) -> None:
        """Explain at once an optimizer that the method cannot use."""
        self.model.alert.hide()
        try:
            Settings.of(**{name: self._edited.entries[name] for name in ("method", "optimizer")})
        except UserError as error:
            self.show_error(error)

    def _reveal(self, widget: QWidget) -> None:
        """Scroll no further than it takes to show a part, or the top of one that is too tall."""

        def scroll() -> None:
            top = widget.mapTo(self.area.widget() or widget, widget.rect().topLeft()).y()
            for y in (top + widget.height(), top):
                self.area.ensureVisible(0, y, 0, GAP)

        QTimer.singleShot(SETTLING_MS, self, scroll)
