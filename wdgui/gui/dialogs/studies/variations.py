"""The controls that say what a sweep varies."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from wdgui.gui.controls.building import button, configured, refill, vbox
from wdgui.gui.controls.labels import tip
from wdgui.settings import ALL_SETTINGS, Setting
from wdgui.studies.sweep.variations import Variation

HINT = "Values separated by commas; bracket one that holds commas, as in 4, 8, [9,9]"
TICKS_A_LINE = 4


class Values(QWidget):
    """The values to try of one setting: typed, or ticked where they have names."""

    def __init__(self) -> None:
        super().__init__()
        self.typed = configured(QLineEdit(), accessibleName="Its values", placeholderText=HINT)
        self.ticks: dict[str, QCheckBox] = {}
        self._grid = QGridLayout()
        self.setLayout(layout := vbox(self.typed))
        layout.addLayout(self._grid)

    def offer(self, setting: Setting) -> None:
        while self.ticks:
            self.ticks.popitem()[1].setParent(None)
        for place, (value, label) in enumerate((setting.choices or {}).items()):
            self.ticks[value] = configured(QCheckBox(label), checked=True)
            self._grid.addWidget(self.ticks[value], *divmod(place, TICKS_A_LINE))
        self.typed.setVisible(not self.ticks)
        self.setToolTip(tip(setting.help if self.ticks else f"{setting.help} {HINT}."))

    def read(self) -> str | list[str]:
        if self.ticks:
            return [value for value, tick in self.ticks.items() if tick.isChecked()]
        return self.typed.text().strip()


class Variations(QWidget):
    """A line for each setting to vary. One without values is passed over."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[QComboBox, Values]] = []
        self.more = button("Vary a&nother", lambda: self.add("seed"))
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 1)
        self._grid.addWidget(self.more, 0, 2)
        self.add("hidden", "4, 8, 16")
        self.add("lambda_")

    def add(self, name: str, text: str = "") -> None:
        choice, values = configured(QComboBox(), accessibleName="Setting to vary"), Values()
        refill(choice, ((setting.label, setting.name) for setting in ALL_SETTINGS.values()))
        choice.currentIndexChanged.connect(lambda: values.offer(ALL_SETTINGS[choice.currentData()]))
        choice.setCurrentIndex(choice.findData(name))
        values.typed.setText(text)
        for place, widget in enumerate((choice, values)):
            self._grid.addWidget(widget, len(self.lines), place)
        self.lines.append((choice, values))

    def read(self) -> list[Variation]:
        return [Variation.of(choice.currentData(), values.read()) for choice, values in self.lines if values.read()]
