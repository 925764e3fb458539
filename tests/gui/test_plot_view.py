import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPalette, QTextDocumentFragment
from PySide6.QtWidgets import QFileDialog, QMessageBox

from wdgui.gui.plotting.figure_dialog import FigureDialog
from wdgui.gui.plotting.readout import reading
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.colours import BLUE, INK, RED
from wdgui.plots.description import COLUMN, Axis, Line, Plot, Points, band
from wdgui.plots.previews import relation
from wdgui.tables.table import Column

EPOCHS, ERRORS = np.array([1, 10, 100, 1000]), np.array([1, 0.25, 4e-3, 2e-5])
DECADES = Plot(
    tuple(Line(str(n), EPOCHS, ERRORS * 10**n, BLUE, f"<b>curve</b> number {n}") for n in range(6)),
    Axis("Epoch", log=True),
    Axis("Error", log=True),
)


@pytest.fixture
def shown(qtbot):
    def show(plot, height=400):
        qtbot.addWidget(view := PlotView())
        view.resize(420, height)
        view.draw(plot)
        view.show()
        qtbot.wait(20)
        return view

    return show


def pixel(view, x, y):
    for _ in range(2):  # the axes take their widths as they are painted
        view.grab()
    return view.mapFromScene(view.plotItem.vb.mapViewToScene(QPointF(x, y)))


def colour_at(view, x, y):
    place = pixel(view, x, y)
    return view.grab().toImage().pixelColor(place).name()


def read_at(view, x, y):
    view.read_out(pixel(view, x, y))
    return view.readout.text().splitlines()


def zoom(view, **ranges):
    view.plotItem.vb.setRange(**ranges, padding=0)
    view.plotItem.vb.sigRangeChangedManually.emit([True, True])


def test_a_redraw_updates_items_in_place_and_drops_those_that_are_gone(shown):
    view = shown(DECADES)
    first, second = view.items_drawn["0"], view.items_drawn["1"]
    view.draw(replace(DECADES, series=(Line("0", EPOCHS[:2], ERRORS[:2], RED), Points("1", EPOCHS, ERRORS, RED))))
    assert view.plotItem.items == [first, view.items_drawn["1"]]
    assert view.items_drawn["1"] is not second
    np.testing.assert_allclose(first.getData(), np.log10([EPOCHS[:2], ERRORS[:2]]))


def test_a_zoom_outlasts_new_data_is_saved_and_ends_with_its_subject(shown):
    view = shown(DECADES)
    assert view.as_zoomed().x.limits is None
    zoom(view, xRange=(1, 2))
    view.draw(replace(DECADES, series=DECADES.series[:2]))
    assert view.as_zoomed().x.limits == pytest.approx((10, 100))
    assert view.as_zoomed().y.limits is None
    view.draw(DECADES, "another run")
    assert (view.as_zoomed().x.limits, view.way_back.isVisible()) == (None, False)


def test_going_back_restores_given_limits_even_reversed_ones(shown):
    view = shown(Plot((Points("a", np.arange(3), np.arange(3), RED),), y=Axis(limits=(5, -1))))
    assert pixel(view, 0, 0).y() < pixel(view, 0, 2).y()
    zoom(view, yRange=(1, 2))
    assert view.as_zoomed().y.limits == (2, 1)
    view.way_back.click()
    assert view.as_zoomed().y.limits == (5, -1)


def test_the_right_axis_reads_its_own_line_and_follows_a_zoom(shown):
    falling = Line("λ", EPOCHS, np.array([1e-2, 1e-3, 1e-6, 1e-7]), RED, "falling", on_right=True)
    view = shown(replace(DECADES, series=(DECADES.series[0], falling), right=Axis("λ", log=True, limits=(1e-8, 1e-1))))
    x, y = view.items_drawn["λ"].getData()
    assert read_at(view, x[2], y[2]) == ["falling", "Epoch: 100", "λ: 10⁻⁶"]
    zoom(view, yRange=(y[2], y[1]))
    assert view.as_zoomed().right.limits == pytest.approx((1e-6, 1e-3))


def test_the_readout_names_the_nearest_point_and_undoes_logarithms(shown):
    view = shown(DECADES)
    assert read_at(view, 2.01, np.log10(4e-3)) == ["<b>curve</b> number 0", "Epoch: 100", "Error: 0.004"]
    epoch, error = (float(line.split(": ")[1]) for line in read_at(view, 2.5, 3.5))
    assert (epoch, error) == pytest.approx((10**2.5, 10**3.5), rel=0.08)


def test_the_readout_gives_dates_and_the_whole_name_of_a_category_without_a_tick(shown):
    names = [f"a specimen with a long name {n:02}" for n in range(30)]
    days = Column("day", np.datetime64("2020-02-27", "s") + np.arange(30) * np.timedelta64(10, "D"))
    view = shown(relation(days, Column("kind", np.array(names, object)), np.zeros(30, bool), (), np.empty(0, int)))
    x, y = view.items_drawn["rows"].getData()
    assert read_at(view, x[7], y[7]) == ["2020-05-07", f"kind: {names[7]}"]


@pytest.mark.parametrize(
    ("axis", "position", "step", "text"),
    [
        (Axis("f (Hz)"), 1_000_000.1234, 0.01, "f (Hz): 1000000.123"),
        (Axis("λ", log=True), -7, 0.01, "λ: 10⁻⁷"),
        (Axis("Minutes", dates=(np.datetime64("2021-03-01T10:15"), 60)), 2.5, 0.05, "2021-03-01 10:17:30"),
        (Axis("Days since 2021-03-01"), 2, 0.01, "Days since 2021-03-01: 2"),
        (Axis("kind", categories=("a", "b")), -0.7, 0.01, ""),
    ],
)
def test_a_reading_is_as_fine_as_a_pixel(axis, position, step, text):
    assert reading(axis, position, step) == text


@pytest.mark.qt_log_ignore("not accepted by receiving widget", extend=True)  # any pyqtgraph widget without a parent
def test_a_click_picks_the_row_within_reach_or_else_gives_the_values(shown, qtbot):
    points = Points("rows", EPOCHS, ERRORS, RED, rows=np.array([7, 8, 9, 10]))
    view, picked, clicked = shown(replace(DECADES, series=(points,))), [], []
    view.row_picked.connect(lambda _, row: picked.append(row))
    view.clicked.connect(lambda *values: clicked.append(values))
    for place in ((2.02, np.log10(4e-3)), (1, -3)):
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=pixel(view, *place))
    assert (picked, clicked) == ([9], [pytest.approx((10, 1e-3), rel=0.08)])


def test_areas_lie_under_points_and_ink_follows_the_theme(shown, qapp):
    area = replace(band("band", [-1, 1], -1, 1, RED), fill=RED)
    view, palette = shown(Plot((Points("ink", np.zeros(1), np.zeros(1), INK, size=14), area))), qapp.palette()
    dark = QPalette(palette)
    dark.setColor(QPalette.ColorRole.Base, QColor("#202020"))
    dark.setColor(QPalette.ColorRole.Text, QColor("#eeeeee"))
    qapp.setPalette(dark)
    try:
        qapp.processEvents()
        assert [colour_at(view, x, y) for x, y in ((0, 0), (0.5, 0), (1.05, 0.1))] == ["#eeeeee", RED, "#202020"]
    finally:
        qapp.setPalette(palette)


def test_the_legend_wraps_above_the_data(shown):
    view = shown(DECADES)
    legend = view.legend.sceneBoundingRect()
    assert legend.height() > 2 * view.fontMetrics().height()
    assert legend.bottom() <= view.plotItem.vb.sceneBoundingRect().top()


@pytest.mark.parametrize("label", ["Measured − predicted (% transmittance)", "Temperature of the probe " * 9 + "(°C)"])
def test_a_long_label_keeps_its_unit_and_stays_between_the_legend_and_the_edge(shown, label):
    view = shown(Plot(DECADES.series[:1], Axis(label), Axis(label)), height=210)
    for axis in (view.x_axis, view.y_axis):
        box = axis.label.sceneBoundingRect().adjusted(5, 5, -5, -5)  # without the text's margins
        assert view.sceneRect().contains(box)
        assert box.top() >= view.plotItem.vb.sceneBoundingRect().top()
        assert QTextDocumentFragment.fromHtml(axis.labelText).toPlainText().endswith(label[label.index("(") :])


def test_a_title_is_not_markup(shown):
    view = shown(replace(DECADES, title="<b>a</b> & b"))
    assert view.plotItem.titleLabel.item.toPlainText() == "<b>a</b> & b"


def test_the_menu_saves_the_figure_and_its_numbers(shown, tmp_path, monkeypatch, qtbot, qapp):
    def choose(parent, title, name, filters):
        return str(tmp_path / "plot"), filters.split(";;")[-1]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    view = shown(Plot(DECADES.series, Axis('"a"\n, b'), Axis("=1+1")))
    for action in view.menu().actions()[1:]:
        action.trigger()
    assert (view.description.x.log, view.description.y.log) == (True, True)
    qtbot.waitUntil(lambda: not view.saver.pending, timeout=60_000)
    assert view.notice.isVisible()
    assert view.notice.text() in ("Copied the figure.", "Saved plot.png.", "Saved plot.csv.")
    assert qapp.clipboard().image() == QImage(str(tmp_path / "plot.png"))
    assert QImage(str(tmp_path / "plot.png")).width() == 1004
    with (tmp_path / "plot.csv").open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    assert (names, len(rows)) == (["series", '"a"\n, b', "'=1+1"], 24)


@pytest.mark.parametrize("heights", [[0, 0], [np.nan, np.nan], [1, np.inf], [1e-300, 1e300], [3], []])
def test_errors_that_vanish_or_diverge_can_be_shown_and_pointed_at(shown, heights):
    line = Line("error", 1.0 + np.arange(len(heights)), np.array(heights, float), BLUE)
    view = shown(replace(DECADES, series=(line,)))
    view.read_out(view.rect().center())
    assert [text.partition(":")[0] for text in view.readout.text().splitlines()] == ["Epoch", "Error"]


def test_a_long_title_is_broken_and_pushes_no_data_out_of_view(shown, qtbot):
    view = shown(replace(DECADES, title="Validation error on the selected run's table"))
    view.resize(250, 300)
    qtbot.wait(20)
    assert pixel(view, 3, 0).x() < view.width() == 250
    assert view.plotItem.titleLabel.item.toPlainText().split() == view.description.title.split()
    view.resize(600, 300)
    qtbot.wait(20)
    assert view.plotItem.titleLabel.item.toPlainText() == view.description.title


def test_the_first_frame_of_another_plot_is_already_laid_out(shown):
    view = shown(Plot(placeholder="Waiting"))
    view.draw(replace(DECADES, title="Errors"))
    first = view.grab().toImage()
    assert first == view.grab().toImage()
    title, legend = view.plotItem.titleLabel.item.sceneBoundingRect(), view.legend.sceneBoundingRect()
    assert title.bottom() <= legend.top() < legend.bottom() <= view.data_area().top()


def test_a_lines_symbol_is_drawn_on_it(shown):
    line, axis = Line("a", np.arange(2), np.zeros(2), RED), Axis(limits=(-1, 2))
    plain, marked = (shown(Plot((each,), axis, axis)) for each in (line, replace(line, symbol="s")))
    assert [colour_at(view, 1, 0.02) == RED for view in (plain, marked)] == [False, True]


def test_a_figure_is_edited_previewed_and_saved(shown, qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(FigureDialog, "_last_size", COLUMN)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    view = shown(replace(DECADES, series=DECADES.series[:2]))
    view.menu().actions()[0].trigger()
    dialog, path = view.findChild(FigureDialog), tmp_path / "figure.svg"
    for box, millimetres in zip(dialog.sizes, (120, 60), strict=True):
        box.setValue(millimetres)
    dialog.title.setText("My title")
    dialog.axes["x"].label.setText("Steps")
    dialog.legend.item(0).setText("mine")
    dialog.legend.item(1).setCheckState(Qt.CheckState.Unchecked)
    for typed, fault in (("0", "cannot reach 0"), ("ten", "needs numbers"), ("inf", "needs numbers")):
        dialog.axes["x"].ends[0].setText(typed)
        assert (fault in dialog.alert.text(), dialog.save.isEnabled()) == (True, False)
    dialog.axes["x"].log.setChecked(False)
    for end, typed in zip(dialog.axes["x"].ends, ("−200", "600"), strict=True):
        end.setText(typed)
    dialog.save.click()
    qtbot.waitUntil(
        lambda: not (dialog.saver.pending or dialog.pause.isActive() or dialog.drawer.pending), timeout=60_000
    )
    assert dialog.status.text() == "Saved figure.svg."
    assert dialog.preview.pixmap().width() / dialog.preview.pixmap().height() == pytest.approx(2, abs=0.02)
    root = ElementTree.parse(path).getroot()
    texts = {text.strip() for text in root.itertext()}
    assert float(root.get("width").removesuffix("pt")) * 25.4 / 72 == pytest.approx(120, abs=0.1)
    assert {"My title", "Steps", "mine", "−200", "600"} <= texts
    assert not {"Epoch", "800", DECADES.series[1].legend} & texts
    assert view.description.x.label == "Epoch"

    path = tmp_path / "no folder" / "figure.svg"
    dialog.save.click()
    qtbot.waitUntil(lambda: not dialog.saver.pending, timeout=60_000)
    assert ("no folder" in dialog.findChild(QMessageBox).text(), dialog.status.text()) == (True, "")
    dialog.close()
