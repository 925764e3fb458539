import logging
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

from wdgui.errors import UserError
from wdgui.plots.colours import BLUE, RED
from wdgui.plots.description import Axis, Line, Plot, Points
from wdgui.plots.paper import rendered, save_figure

SVG = "{http://www.w3.org/2000/svg}"
SUFFIXES = (".svg", ".pdf", ".png")


def dots(count=10, text="dots"):
    points = Points("dots", *np.random.default_rng(0).random((2, count)), BLUE, text)
    return Plot((points,), Axis(text), Axis("y"), title=text)


def svg(plot):
    return ElementTree.fromstring(rendered(plot, ".svg"))


def texts(plot):
    return [text.text for text in svg(plot).iter(f"{SVG}text")]


def pixels(plot):
    return np.array(Image.open(BytesIO(rendered(plot, ".png"))).convert("RGB")).astype(int)


def place_in_frame(plot, colour):
    """Return the middle of what has a colour, as shares of the frame's width and height."""
    image = pixels(plot)
    dark = image.sum(axis=2) < 150
    (left, right), (top, bottom) = (np.flatnonzero(dark.mean(axis=axis) > 0.5)[[0, -1]] for axis in (0, 1))
    down, across = np.nonzero((image == list(bytes.fromhex(colour[1:]))).all(axis=2))
    return (across.mean() - left) / (right - left), (bottom - down.mean()) / (bottom - top)


@pytest.mark.parametrize("name", ['<script>"a" & */', "_hidden", r"cost $\frac$ in $", "a $x^2$ b", "λ̂₁ in µm at 5 °C"])
def test_names_stay_text_in_the_title_the_legend_and_on_an_axis(name):
    assert texts(dots(text=name)).count(name) == 3
    assert name in texts(replace(dots(), y=Axis(categories=(name,), limits=(-1, 1))))


def test_control_characters_become_spaces():
    assert texts(dots(text="a\n\x07b")).count("a  b") == 3


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_script_raises_a_warning_whether_or_not_a_font_has_it(suffix, caplog):
    with warnings.catch_warnings(action="error"), caplog.at_level(logging.WARNING):
        rendered(dots(text="温度 𐎀 ⌚ ᚠ"), suffix)
    assert not caplog.records


def test_a_character_that_the_usual_font_lacks_comes_from_another():
    first, second = (pixels(dots(text=letter)) for letter in "ⒶⒷ")  # as boxes they would look alike
    assert (first != second).any()


def test_each_format_is_one_column_wide():
    image = Image.open(BytesIO(rendered(dots(), ".png")))
    assert (image.size, round(image.info["dpi"][0]), image.getpixel((0, 0))) == ((1004, 827), 300, (255,) * 4)
    page = re.search(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", rendered(dots(), ".pdf")).groups()
    drawing = [svg(dots()).get(side).removesuffix("pt") for side in ("width", "height")]
    for size in (page, drawing):
        assert [float(points) * 25.4 / 72 for points in size] == pytest.approx([85, 70], abs=0.1)


def test_a_pdf_embeds_its_fonts_and_an_svg_asks_for_helvetica_at_7_and_8_points():
    assert b"/FontFile2" in rendered(dots(), ".pdf")
    styles = [text.get("style") for text in svg(dots()).iter(f"{SVG}text")]
    assert all("'Helvetica', 'Arial'" in style for style in styles)
    assert {re.search(r"([\d.]+)px", style)[1] for style in styles} == {"7", "8"}


@pytest.mark.parametrize(("count", "vectors", "images"), [(8000, True, 0), (8001, False, 1)])
def test_few_points_are_vectors_and_many_an_image(count, vectors, images):
    root = svg(dots(count))
    assert (len(list(root.iter(f"{SVG}use"))) > count, len(list(root.iter(f"{SVG}image")))) == (vectors, images)
    assert (b"/Subtype /Image" in rendered(dots(count), ".pdf")) == bool(images)


def test_a_point_lies_where_logarithmic_and_reversed_axes_put_it():
    point = Points("point", np.array([10]), np.array([2]), RED, size=12)
    plot = Plot((point,), Axis(log=True, limits=(1, 10_000)), Axis(limits=(10, 0)))
    assert place_in_frame(plot, RED) == pytest.approx((0.25, 0.8), abs=0.01)


def test_a_line_on_the_right_is_read_off_that_axis():
    line = Line("λ", np.array([0, 1]), np.full(2, 1e-5), RED, width=4, on_right=True)
    plot = replace(dots(), series=(*dots().series, line), right=Axis("λ", log=True, limits=(1e-6, 1e-2)))
    assert place_in_frame(plot, RED)[1] == pytest.approx(0.25, abs=0.01)
    assert "10⁻⁵" in texts(plot)


def test_long_and_many_names_stay_on_the_page_and_leave_room_for_the_data():
    long = "Temperature of the probe " * 20 + "(°C)"
    lines = tuple(Line(str(n), np.arange(2), np.full(2, n), BLUE, f"{n} {long}") for n in range(30))
    plot = Plot(lines, Axis(long), Axis(long), title=long)
    with warnings.catch_warnings(action="error"):
        image = pixels(plot)
    assert min(image[[0, -1]].min(), image[:, [0, -1]].min()) == 255
    assert [text.endswith("(°C)") for text in texts(plot) if "Temp" in text] == [True] * 10


def test_the_users_own_matplotlib_settings_neither_count_nor_change():
    plain = [rendered(dots(), suffix) for suffix in SUFFIXES]
    with matplotlib.rc_context({"savefig.bbox": "tight", "text.usetex": True, "figure.facecolor": "black"}):
        before = dict(matplotlib.rcParams.copy())
        with ThreadPoolExecutor(3) as threads:
            assert list(threads.map(rendered, [dots()] * 3, SUFFIXES)) == plain
        assert dict(matplotlib.rcParams.copy()) == before


def test_an_unknown_kind_of_file_is_refused(tmp_path):
    with pytest.raises(UserError, match="end its name in"):
        save_figure(dots(), tmp_path / "plot.jpg")


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("heights", [[0, 0], [np.nan], [1, np.inf], [1e-300, 1e300], [1e9, 1e9 + 1e-6], [3], []])
def test_errors_that_vanish_or_diverge_are_drawn_without_a_warning(heights, log):
    line = Line("error", 1.0 + np.arange(len(heights)), np.array(heights, float), BLUE, "error")
    with warnings.catch_warnings(action="error"):
        assert "Error" in texts(Plot((line,), Axis("Epoch", log=log), Axis("Error", log=log)))


@pytest.mark.parametrize("size", [(50, 70), (130, 50)])
def test_a_square_figure_of_any_size_has_its_whole_texts_on_the_page(size):
    label = "Measured compressive strength (MPa)"
    plot = replace(dots(), x=Axis(label), y=Axis(label), title="Predicted against measured, by run", square=True)
    image = pixels(plot := replace(plot, size=size))
    assert min(image[[0, -1]].min(), image[:, [0, -1]].min()) == 255
    assert "…" not in "".join(texts(plot))


def test_an_untitled_confusion_matrix_has_its_label_on_the_page():
    names = Axis("True", categories=("Cooper's", "Red-tailed", "Sharp-shinned"), limits=(-0.5, 2.5))
    image = pixels(replace(dots(text=""), x=names, y=names, square=True))
    assert image[:, [0, -1]].min() == 255
