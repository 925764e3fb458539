"""A row of a table as curves, where its columns form waveforms."""

from wdgui.gui.plotting.view import PlotView
from wdgui.plots.colours import RUN_COLOURS
from wdgui.plots.previews import waveforms_of_row
from wdgui.tables.table import Table
from wdgui.tables.waveforms import Waveform, waveforms


class WaveformView(PlotView):
    """Hidden unless its table has a waveform."""

    def __init__(self, with_others: bool) -> None:
        super().__init__("Waveform of the chosen row")
        self.setMinimumWidth(200)
        self._with_others = with_others
        self._waveforms: tuple[Waveform, ...] = ()
        self.hide()

    def take(self, table: Table, row: int = 0) -> tuple[Waveform, ...]:
        """Draw a row of this table, and return the waveforms that are drawn."""
        self._waveforms = waveforms(table)[: len(RUN_COLOURS)]
        self.setVisible(bool(self._waveforms))
        self.show_row(row)
        return self._waveforms

    def show_row(self, row: int) -> None:
        self.draw(waveforms_of_row(self._waveforms, row, self._with_others))
        self.zoom.show_all()
