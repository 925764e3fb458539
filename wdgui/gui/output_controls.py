"""The controls of the plots of one output against the other."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QSpinBox, QWidget

from wdgui.plots.runs.shown import POINTS_A_CLASS, Shown

MOST_POINTS_A_CLASS = 100_000
EXPLANATION = (
    "Each point is a held-out row, coloured by its class: its pair of true values, marked +. The overlap is the "
    "share of these rows, drawn or not, that are predicted nearer to another class than to their own. "
    "A continuous target is cut into quartiles."
)


class OutputControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.limit, self.zoom = QSpinBox(), QCheckBox("Zoom to the four classes that are largest in both targets")
        self.limit.setAccessibleName("Points a class")
        self.limit.setRange(1, MOST_POINTS_A_CLASS)
        self.limit.setValue(POINTS_A_CLASS)
        self.limit.setKeyboardTracking(False)
        self.limit.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
        label = QLabel("Points a class")
        label.setBuddy(self.limit)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 2, 8, 4)
        for widget in (label, self.limit, self.zoom):
            layout.addWidget(widget)
        layout.insertSpacing(2, 12)
        layout.addStretch(1)
        self.limit.valueChanged.connect(self.changed)
        self.zoom.toggled.connect(self.changed)

    def apply(self, shown: Shown) -> Shown:
        return replace(shown, points_a_class=self.limit.value(), corner=self.zoom.isChecked())
