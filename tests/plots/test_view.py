import numpy as np
import pytest
from PySide6.QtCore import QPointF

from wdgui.data.table import Column
from wdgui.plots.plot import BLUE, Plot, Shown
from wdgui.plots.relation import RelationPlot
from wdgui.plots.ruler import Ruler
from wdgui.run.history import History


class Decades(Plot):
    def compose(self, shown):
        self.name_axes("Epoch", "Error", log="xy")
        for n in range(6):
            self.line(str(n), [0, 1, 2, 3], np.log10([1, 0.25, 4e-3, 2e-5]) + n, BLUE, f"<b>curve</b> number {n}")


@pytest.fixture
def shown(qtbot):
    def show(plot):
        qtbot.addWidget(plot)
        plot.resize(420, 400)
        plot.show()
        return plot

    return show


def read_at(plot, x, y):
    for _ in range(2):  # the axes take their widths as they are painted
        plot.grab()
    plot.read_out(plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y))))
    return plot.readout.text().splitlines()


def test_the_readout_names_the_nearest_point_and_undoes_logarithms(shown):
    plot = shown(Decades())
    plot.draw([Shown("run", BLUE, History())])
    assert read_at(plot, 2.01, np.log10(4e-3)) == ["<b>curve</b> number 0", "Epoch: 100", "Error: 0.004"]
    epoch, error = (float(line.split(": ")[1]) for line in read_at(plot, 2.5, 3.5))
    assert (epoch, error) == pytest.approx((10**2.5, 10**3.5), rel=0.08)


def test_the_readout_gives_dates_and_the_whole_name_of_a_category_without_a_tick(shown):
    plot, names = shown(RelationPlot()), [f"a specimen with a long name {n:02}" for n in range(30)]
    days = Column("day", np.datetime64("2020-02-27", "s") + np.arange(30) * np.timedelta64(10, "D"))
    plot.show_columns(days, Column("kind", np.array(names, object)), np.zeros(30, bool), (), np.empty(0, int))
    x, y = plot.items_drawn["rows"].getData()
    assert read_at(plot, x[7], y[7]) == ["2020-05-07", f"kind: {names[7]}"]


@pytest.mark.parametrize(
    ("ruler", "position", "pixel", "text"),
    [
        (Ruler("f (Hz)"), 1_000_000.1234, 0.01, "f (Hz): 1000000.123"),
        (Ruler("λ", True, stretch=2, shift=-8), 0.5, 0.01, "λ: 10⁻⁷"),
        (Ruler("Minutes since 2021-03-01 10:15"), 2.5, 0.05, "2021-03-01 10:17:30"),
        (Ruler("Days since 2021-13-45"), 2, 0.01, "Days since 2021-13-45: 2"),
    ],
)
def test_a_reading_is_as_fine_as_a_pixel(ruler, position, pixel, text):
    assert ruler.reading(position, pixel) == text


def test_the_legend_wraps_above_the_data(shown, qtbot):
    plot = shown(Decades())
    plot.draw([Shown("run", BLUE, History())])
    qtbot.waitUntil(lambda: plot._legend.size().height() > 0)
    legend = plot._legend.sceneBoundingRect()
    assert legend.height() > 2 * plot.fontMetrics().height()
    assert legend.bottom() <= plot.plotItem.vb.sceneBoundingRect().top()
