import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QFileDialog

from wdgui.errors import UserError
from wdgui.plots.curves import ErrorPlot, NormPlot
from wdgui.plots.fit import AgreementPlot
from wdgui.plots.plot import BLUE, Plot, Shown
from wdgui.plots.saving import NotSaved, rendered, save_figure
from wdgui.run.history import History

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = '<script>"a" & */\n\x07b'


class Dots(Plot):
    heading = HOSTILE
    count = 10

    def compose(self, shown):
        self.name_axes(HOSTILE, "=1+1")
        self.points("dots", *np.random.default_rng(0).random((2, self.count)), BLUE, HOSTILE)


@pytest.fixture
def drawn(qtbot):
    def draw(plot, run=None):
        qtbot.addWidget(plot)
        plot.draw([Shown("run", BLUE, run.history if run else History(), run)])
        return plot

    return draw


def test_names_stay_text_in_an_svg(drawn):
    root = ElementTree.fromstring(rendered(drawn(Dots()).figure(), ".svg"))
    assert [text.text for text in root.iter(f"{SVG}text")].count('<script>"a" & */  b') == 3
    assert not list(root.iter(f"{SVG}script"))
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(85, abs=0.1)


@pytest.mark.parametrize(("count", "circles", "images"), [(500, 501, 0), (9000, 1, 1)])
def test_few_points_are_vectors_and_many_an_image(drawn, count, circles, images):
    plot = Dots()
    plot.count = count
    root = ElementTree.fromstring(rendered(drawn(plot).figure(), ".svg"))
    assert [len(list(root.iter(SVG + tag))) for tag in ("circle", "image")] == [circles, images]


def test_a_dark_theme_changes_no_pixel(drawn, qapp, fixed_run):
    light, palette = rendered(drawn(AgreementPlot(), fixed_run).figure(), ".png"), qapp.palette()
    dark = QPalette(palette)
    dark.setColor(QPalette.ColorRole.Base, QColor("#202020"))
    dark.setColor(QPalette.ColorRole.Text, QColor("white"))
    qapp.setPalette(dark)
    try:
        assert rendered(drawn(AgreementPlot(), fixed_run).figure(), ".png") == light
    finally:
        qapp.setPalette(palette)
    image = QImage.fromData(light)
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254), image.pixelColor(0, 0).name()) == (
        1004,
        300,
        "#ffffff",
    )


def test_a_pdf_is_one_column_wide_and_holds_no_image(drawn, fixed_run):
    document = rendered(drawn(AgreementPlot(), fixed_run).figure(), ".pdf")
    assert float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", document)[1]) == pytest.approx(85 / 25.4 * 72, abs=1)
    assert b"/Subtype /Image" not in document


def test_a_zoom_is_kept(drawn):
    plot = drawn(Dots())
    plot.setXRange(0.2, 0.4, padding=0)
    assert (plot.figure().bottom.start, plot.figure().bottom.end) == (0.2, 0.4)


def test_numbers_are_in_the_axes_units_and_not_logarithms(drawn, fixed_run):
    series, epochs, errors = (column.values for column in drawn(ErrorPlot(), fixed_run).numbers().columns)
    history = fixed_run.history
    np.testing.assert_allclose(epochs[series == "training"], history.curves[0].epochs[1:])
    expected = history.error_scale * np.sqrt(history.curves[0].training[1:])
    np.testing.assert_allclose(errors[series == "training"], expected, rtol=1e-5)


def test_lambda_gets_an_axis_only_if_it_changes(drawn, fixed_run):
    plot, curve = drawn(NormPlot(), fixed_run), fixed_run.history.curves[-1]
    assert not plot.lambda_axis.isVisible()
    falling = replace(curve, lambda_=np.geomspace(1e-2, 1e-6, len(curve.epochs)))
    plot.draw([Shown("falling", BLUE, replace(fixed_run.history, curves=(falling,)))])
    lambdas = plot.numbers().column("λ").values
    np.testing.assert_allclose(lambdas[np.isfinite(lambdas)], falling.lambda_[1:])
    assert "10⁻⁵" in [label for _, label in plot.figure().right.ticks()]


def test_the_menu_saves_the_figure_and_its_numbers(drawn, tmp_path, monkeypatch, qtbot):
    def choose(parent, title, name, filters):
        return str(tmp_path / "plot"), filters.split(";;")[-1]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    plot = drawn(Dots())
    for action in plot.menu().actions():
        action.trigger()
    qtbot.waitUntil(lambda: not plot.findChildren(NotSaved))
    assert QImage(str(tmp_path / "plot.png")).width() == 1004
    with (tmp_path / "plot.csv").open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    assert (names, len(rows)) == (["series", HOSTILE, "'=1+1"], 10)


def test_an_unknown_kind_of_file_is_refused(drawn, tmp_path):
    with pytest.raises(UserError, match="end its name in"):
        save_figure(drawn(Dots()).figure(), tmp_path / "plot.jpg")
