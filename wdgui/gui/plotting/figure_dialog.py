"""The dialog in which a plot becomes a figure for a paper."""

import math
from typing import ClassVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from wdgui.errors import UserError
from wdgui.gui.controls.building import button, configured, hbox, label_for, refill, styled, timer, vbox
from wdgui.gui.controls.labels import Alert, Text, allow, localised, typed_value
from wdgui.gui.plotting.saving import Saver, image_of
from wdgui.plots.description import COLUMN, Plot
from wdgui.plots.editing import SIDES, AxisEdits, FigureEdits, edited
from wdgui.plots.scales import can_rescale

SIZES = {"One column": COLUMN, "One and a half columns": (130, 90), "Two columns": (175, 105), "Other": None}
SMALLEST, LARGEST = 45, 300  # millimetres
FORM_WIDTH, PAUSE_MS = 380, 200


class AxisFields(QWidget):
    changed = Signal()

    def __init__(self, plot: Plot, side: str, form: QFormLayout) -> None:
        super().__init__()
        axis, name = getattr(plot, side), SIDES[side]
        self.label, self.log = QLineEdit(axis.caption), QCheckBox("Logarithmic")
        self.ends = [configured(QLineEdit(), accessibleName=f"{end} of the {name}") for end in ("Start", "End")]
        self.label.setCursorPosition(0)
        self.log.setChecked(axis.log)
        allow(self.log, "" if side != "right" and can_rescale(plot, side) else "This axis has only one scale.")
        for end in self.ends:
            no_numbers = axis.categories or axis.dates or axis.ticks
            allow(end, "This axis has no numbers. Zoom the plot to set its range." if no_numbers else "")
        self.setLayout(hbox(self.ends[0], QLabel("to"), self.ends[1], self.log, spacing=6))
        form.addRow(label_for(self.label, name[0].upper() + name[1:]), self.label)
        form.addRow("", self)
        for field in (self.label, *self.ends):
            field.textChanged.connect(self.changed)
        self.log.toggled.connect(self.changed)

    def edits(self) -> AxisEdits:
        first, last = (typed_value(end.text()) if end.text().strip() else None for end in self.ends)
        return AxisEdits(self.label.text(), self.log.isChecked(), (first, last))

    def show_range(self, limits: tuple[float, float]) -> None:
        for end, value in zip(self.ends, limits, strict=True):
            end.setPlaceholderText(localised(f"{value:.4g}") if end.isEnabled() else "")


class FigureDialog(QDialog):
    """`figure` is the plot with the last edits that could be made. The next dialog starts at this one's size."""

    _last_size: ClassVar[tuple[float, float]] = COLUMN

    def __init__(self, parent: QWidget, plot: Plot) -> None:
        super().__init__(parent)
        self.setWindowTitle("Figure – wdgui")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._plot = self.figure = plot
        self.saver, self.drawer = Saver(self), Saver(self)
        self.pause = timer(self, PAUSE_MS, self._draw, once=True)
        self.preset, self.title = QComboBox(), QLineEdit(plot.title)
        self.sizes = [
            configured(QSpinBox(), accessibleName=name, suffix=" mm", minimum=SMALLEST, maximum=LARGEST)
            for name in ("Width", "Height")
        ]
        self.legend, self.alert, self.status = QListWidget(), Alert(), Text()
        self.preview = configured(
            QLabel("Drawing…"), accessibleName="Preview of the figure", minimumSize=QSize(320, 260)
        )
        self.copy = button("&Copy", lambda: self.saver.copy(self.figure), "Copy it as an image of 300 dpi")
        self.save = button("&Save…", lambda: self.saver.save_figure(self.figure), "Save it as SVG, PDF or PNG")
        styled(self.save, "primary")
        self._lay_out()
        self._fill_legend()
        refill(self.preset, SIZES.items())
        self._set_size(self._last_size)
        self.preset.activated.connect(lambda: self._set_size(SIZES[self.preset.currentText()]))
        sized = (box.valueChanged for box in self.sizes)
        for signal in (
            self.title.textChanged,
            self.legend.itemChanged,
            *sized,
            *(a.changed for a in self.axes.values()),
        ):
            signal.connect(self._edit)
        self.saver.said.connect(self.status.say)

    def _lay_out(self) -> None:
        form = QFormLayout(left := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        left.setFixedWidth(FORM_WIDTH)
        form.addRow(label_for(self.preset, "Size"), self.preset)
        form.addRow("", hbox((self.sizes[0], 1), QLabel("wide,"), (self.sizes[1], 1), QLabel("high"), spacing=6))
        form.addRow(label_for(self.title, "Title"), self.title)
        self.axes = {side: AxisFields(self._plot, side, form) for side in SIDES if getattr(self._plot, side)}
        form.addRow(label_for(self.legend, "Legend"), self.legend)
        form.setRowVisible(self.legend, any(series.legend for series in self._plot.series))
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        buttons = hbox((self.status, 100), (None, 1), self.copy, self.save, button("Close", self.close))
        self.setLayout(vbox((hbox(left, (self.preview, 1), spacing=16), 1), self.alert, buttons, margins=16))
        self.resize(1000, 560)

    def _fill_legend(self) -> None:
        self._entries = {
            each.key: QListWidgetItem(each.legend, self.legend) for each in self._plot.series if each.legend
        }
        for item in self._entries.values():
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setCheckState(Qt.CheckState.Checked)
        self.legend.setToolTip("Double-click an entry to reword it. Untick it to leave it out.")

    def _set_size(self, size: tuple[float, float] | None) -> None:
        for box, length in zip(self.sizes, size or (), strict=False):
            with QSignalBlocker(box):
                box.setValue(round(length))
        self._edit()

    def _edit(self) -> None:
        FigureDialog._last_size = size = self.sizes[0].value(), self.sizes[1].value()
        self.preset.setCurrentText(next((name for name, each in SIZES.items() if each == size), "Other"))
        axes = {side: fields.edits() for side, fields in self.axes.items()}
        legends = {
            key: item.text() * (item.checkState() == Qt.CheckState.Checked) for key, item in self._entries.items()
        }
        try:
            self.figure, fault = edited(self._plot, FigureEdits(self.title.text(), size, axes, legends)), ""
        except UserError as error:
            fault = str(error)
        self.alert.say(fault)
        self.status.say("")
        for action in (self.copy, self.save):
            action.setEnabled(not fault)
        for side, fields in self.axes.items():
            fields.show_range(self.figure.limits(side))
        self.pause.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.pause.start()

    def _draw(self) -> None:
        """Keep one drawing under way, at the size that fills the preview."""
        if self.drawer.pending:
            self.pause.start()
            return
        figure, room = self.figure, self.preview.size() * self.devicePixelRatioF()
        dots_an_inch = 25.4 * min(room.width() / figure.size[0], room.height() / figure.size[1])
        self.drawer.run(lambda: image_of(figure, math.floor(dots_an_inch)), self._show)

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))
