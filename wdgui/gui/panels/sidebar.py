"""The panels, one above the other."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from wdgui.errors import UserError
from wdgui.gui.panels.dataset import DatasetPanel
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.regularization import RegularizationPanel
from wdgui.gui.panels.waveform import WaveformPanel
from wdgui.gui.shell.tab_order import order_tabs
from wdgui.settings import DatasetSettings, ModelSettings, Settings, WaveformSettings

TYPING_PAUSE_MS = 150
SETTLING_MS = 30  # for the layouts to take their new sizes


class Sidebar(QScrollArea):
    dataset_changed = Signal()  # once the user pauses

    def __init__(self) -> None:
        super().__init__()
        self.dataset = DatasetPanel()
        self.waveform = WaveformPanel()
        self.model = Panel("Model", ModelSettings)
        self.regularization = RegularizationPanel(self.model)
        self.panels = (self.dataset, self.waveform, self.model, self.regularization)
        self.fields = {name: field for panel in self.panels for name, field in panel.fields.items()}
        self.pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self.pause.timeout.connect(self.dataset_changed)
        self.dataset.changed.connect(self.pause.start)
        self.dataset.changed.connect(lambda: self.waveform.setVisible(self.dataset.holds_waveform()))
        self.dataset.opened.connect(lambda: self.waveform.put(vars(WaveformSettings())))
        self.dataset.opened.connect(lambda: self.verticalScrollBar().setValue(0))
        self.dataset.described.connect(self.waveform.describe)
        self.waveform.advanced.clicked.connect(lambda: self._reveal(self.waveform))
        for name in ("exclude", "missing"):  # a click in the Data tab sets these
            self.fields[name].changed.connect(lambda _, name=name: self._reveal_field(name))
        self.fields["method"].changed.connect(self._method_changed)
        self.regularization.stages.preset_chosen.connect(self._reveal_stages)
        for name in ("method", "optimizer"):
            self.fields[name].changed.connect(self._check_pairing)

        column = QWidget()
        layout = QVBoxLayout(column)
        layout.setContentsMargins(6, 2, 2, 2)
        layout.setSpacing(2)
        for panel in self.panels:
            layout.addWidget(panel)
        layout.addStretch(1)
        self.waveform.hide()
        self.setWidget(column)
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(300)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._method_changed()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)  # at each Tab, since parts come and go
        return super().focusNextPrevChild(forward)

    def dataset_settings(self) -> DatasetSettings:
        return DatasetSettings(**self.dataset.values())

    def settings(self) -> Settings:
        steps = self.waveform.values() if self.dataset.holds_waveform() else {}
        return Settings.of(**self.dataset.values(), **steps, **self.model.values(), **self.regularization.values())

    def put(self, settings: Settings) -> None:
        """Take the settings of a run, apart from those of its dataset."""
        for panel in (self.waveform, self.model, self.regularization):
            panel.put(settings.values())
        self.waveform.preview()

    def show_error(self, error: UserError) -> bool:
        for panel in self.panels:
            if panel.show_error(error):
                QTimer.singleShot(0, panel, lambda panel=panel: self.ensureWidgetVisible(panel.alert))
                return True
        return False

    def clear_errors(self) -> None:
        for panel in self.panels:
            panel.alert.hide()

    def _check_pairing(self) -> None:
        """Explain at once an optimizer that the method cannot use."""
        self.model.alert.hide()
        try:
            Settings.of(**{name: self.fields[name].get() for name in ("method", "optimizer")})
        except UserError as error:
            self.show_error(error)

    def _method_changed(self) -> None:
        for panel in self.panels:
            panel.set_method(self.fields["method"].get())
        self.regularization.preview()
        self._reveal_stages()

    def _reveal_stages(self) -> None:
        if self.regularization.stages.isVisible():  # they may make the column taller than the window
            self._reveal(self.regularization)

    def _reveal_field(self, name: str) -> None:
        if self.fields[name].get():
            self.dataset.unfold(name)
            self._reveal(self.fields[name].widget)

    def _reveal(self, widget: QWidget) -> None:
        QTimer.singleShot(SETTLING_MS, self, lambda: self.ensureWidgetVisible(widget, 0, 0))
