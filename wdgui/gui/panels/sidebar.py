"""The panels, one above the other."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.gui.controls.building import holding, vbox
from wdgui.gui.controls.tab_order import order_tabs
from wdgui.gui.panels.dataset import DatasetPanel
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.regularization import RegularizationPanel
from wdgui.gui.panels.waveform import WaveformPanel
from wdgui.gui.state.settings import EditedSettings
from wdgui.settings import ModelSettings, Settings

TYPING_PAUSE_MS = 150
SETTLING_MS = 30  # for the layouts to take their new sizes


class Sidebar(QScrollArea):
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
        edited.changed.connect(self._settings_changed)
        edited.opened.connect(lambda _: self.verticalScrollBar().setValue(0))
        self.waveform.advanced.clicked.connect(lambda: self._reveal(self.waveform))
        self.regularization.stages.preset_chosen.connect(self._reveal_stages)
        self.waveform.hide()
        self.setWidget(holding(vbox(*self.panels, (None, 1), margins=(6, 2, 2, 2), spacing=2)))
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(300)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)  # at each Tab, since parts come and go
        return super().focusNextPrevChild(forward)

    def describe(self, dataset: Dataset | None) -> None:
        for panel in (self.dataset, self.waveform, self.regularization):
            panel.describe(dataset)

    def show_error(self, error: UserError) -> bool:
        for panel in self.panels:
            if panel.show_error(error):
                QTimer.singleShot(0, panel, lambda panel=panel: self.ensureWidgetVisible(panel.alert))
                return True
        return False

    def clear_errors(self) -> None:
        for panel in self.panels:
            panel.alert.hide()

    def _settings_changed(self, names: set[str]) -> None:
        if names & self.dataset.names:
            self.pause.start()
        if names & {"method", "optimizer"}:
            self._check_pairing()
        if "method" in names:
            self._reveal_stages()
        for name in ("missing", "exclude", "uncertainty"):  # a click elsewhere sets these
            if name in names and self._edited.entries[name]:
                self.dataset.unfold(name)
                self._reveal(self.fields[name].widget)

    def _check_pairing(self) -> None:
        """Explain at once an optimizer that the method cannot use."""
        self.model.alert.hide()
        try:
            Settings.of(**{name: self._edited.entries[name] for name in ("method", "optimizer")})
        except UserError as error:
            self.show_error(error)

    def _reveal_stages(self) -> None:
        if self.regularization.stages.isVisible():  # they may make the column taller than the window
            self._reveal(self.regularization)

    def _reveal(self, widget: QWidget) -> None:
        QTimer.singleShot(SETTLING_MS, self, lambda: self.ensureWidgetVisible(widget, 0, 0))
