"""The three panels, one above the other."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from wdgui.errors import UserError
from wdgui.gui.panels.dataset import DatasetPanel
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.regularization import RegularizationPanel
from wdgui.settings import DatasetSettings, ModelSettings, Settings

TYPING_PAUSE_MS = 150
SETTLING_MS = 30  # for the layouts to take their new sizes


class Sidebar(QScrollArea):
    dataset_changed = Signal()  # once the user pauses

    def __init__(self) -> None:
        super().__init__()
        self.dataset = DatasetPanel()
        self.model = Panel("Model", ModelSettings)
        self.regularization = RegularizationPanel(self.model)
        self.panels = (self.dataset, self.model, self.regularization)
        self.fields = {name: field for panel in self.panels for name, field in panel.fields.items()}
        self.pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self.pause.timeout.connect(self.dataset_changed)
        self.dataset.changed.connect(self.pause.start)
        self.fields["method"].changed.connect(self._method_changed)
        self.regularization.stages.preset_chosen.connect(self._reveal_stages)
        for name in ("method", "optimizer"):
            self.fields[name].changed.connect(self._check_pairing)

        column = QWidget()
        layout = QVBoxLayout(column)
        layout.setContentsMargins(6, 4, 2, 4)
        for panel in self.panels:
            layout.addWidget(panel)
            panel.changed.connect(panel.alert.hide)
        layout.addStretch(1)
        self.setWidget(column)
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(300)
        self._method_changed()

    def dataset_settings(self) -> DatasetSettings:
        return DatasetSettings(**self.dataset.values())

    def settings(self) -> Settings:
        return Settings.of(**self.dataset.values(), **self.model.values(), **self.regularization.values())

    def put(self, settings: Settings) -> None:
        """Take the model and regularization settings of a run."""
        self.model.put(settings.values())
        self.regularization.put(settings.values())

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
            QTimer.singleShot(SETTLING_MS, self, lambda: self.ensureWidgetVisible(self.regularization, 0, 0))
