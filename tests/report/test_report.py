import os
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest

import wdgui
from wdgui import report
from wdgui.cli import main
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.report.page import page as page_of
from wdgui.run.ending import BY_USER
from wdgui.text.paragraph import listed, methods, scientific
from wdgui.text.references import cited_in
from wdgui.text.verdict import verdict

NAMES = ['"a" */ <script>alert(1)</script>', "温度\n{{ 1 + 1 }}", "y' & <img src=x>"]


def text_of(page):
    return unescape(re.sub("<[^>]*>", "", page))


def test_the_command_needs_no_qt_and_no_tensorflow(tmp_path, bilinear_file):
    wdgui.fit(bilinear_file, "y", method="fixed", epochs=100).save(tmp_path / "s.h5")
    program = (
        "import sys; from wdgui.cli import main; assert not main(sys.argv[1:]);"
        "print({'tensorflow', 'PySide6', 'pyqtgraph', 'matplotlib.pyplot'} & set(sys.modules))"
    )
    words = ["report", tmp_path / "s.h5", "--out", tmp_path / "r.html", "--rows", tmp_path / "rows.csv"]
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, "-c", program, *words], env=bare, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "wdgui train bilinear.csv --target y --epochs 100 --method fixed" in page
    assert "tested on 40 rows (at random); 160 rows train" in page
    assert str(tmp_path.parent) not in page
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}
    assert wdgui.read(tmp_path / "rows.csv").column("split").values.tolist().count("test") == 40


def test_runs_of_one_method_are_listed_by_their_validation_error(fixed_run):
    def copy(name, factor):
        error = factor * fixed_run.training.validation_error
        return replace(fixed_run, name=name, training=replace(fixed_run.training, validation_error=error))

    contents = report.gather(copy("own", 1), [copy("worse", 2), copy("better", 0.5)])
    table = page_of(contents, []).split("Other runs")[1].split("</table>")[0]
    assert re.findall(r"<tr[^>]*><td>([^<]+)", table) == ["better", "own", "worse"]
    assert '<tr class="own"><td>own<' in table


def test_names_stay_text(tmp_path, bilinear_columns):
    run = wdgui.fit(dict(zip(NAMES, bilinear_columns.values(), strict=True)), NAMES[2], method="fixed", epochs=100)
    report.write_report(run, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<img src=x" not in page
    assert all(name in text_of(page) for name in run.dataset.table.names)
    drawings = [ElementTree.fromstring(b64decode(each)) for each in re.findall(r'base64,([^"]+)', page)]
    assert len(drawings) == 6
    parts = verdict(run).sentence, "Figure 1.", "We predicted", "epochs of", "Figure 5."
    assert sorted(parts, key=text_of(page).index) == list(parts)
    assert f"Measured {NAMES[2]}" in drawings[0].itertext()


def test_classes_get_their_own_figures_and_baselines(tmp_path, bilinear_columns):
    labels = ["<b>up" if y > 0 else "down" for y in bilinear_columns["y"]]
    run = wdgui.fit(bilinear_columns | {"y": labels}, "y", method="fixed", epochs=100)
    report.write_report(run, tmp_path / "r.html")
    text = text_of((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert all(words in text for words in ("Confusion matrix", "ROC curve", "Commonest class", "softmax", "<b>up"))
    assert not any(words in text for words in ("Residuals", "prediction intervals", "RMSE"))


def test_the_methods_paragraph_is_true_of_its_run(estimated_run, fixed_run):
    estimated, fixed = (methods(run) for run in (estimated_run, fixed_run))
    assert "from 20 networks stopped early" in estimated
    assert "fixed at λ = 2.0 × 10⁻³" in fixed
    assert "10 networks with a hidden layer of 8 tanh units" in fixed
    assert "40 rows" in fixed
    assert f"{fixed_run.evaluation.scores[0].rmse:.3f}" in fixed
    assert [any(work.startswith("Rögn") for work in cited_in(text)) for text in (estimated, fixed)] == [True, False]


def test_the_methods_paragraph_hides_nothing_that_flatters():
    run = wdgui.fit(bilinear(), "y", method="early-stopping", epochs=100, exclude="1-40", test_share=0)
    text = methods(replace(run, training=replace(run.training, stops=BY_USER)))
    for words in ("40 were excluded", "no independent test", "optimistic", "No weight decay", "stopped before"):
        assert words in text
    assert "λ" not in text


def test_words():
    assert [listed(list("abcd")[:count], 3) for count in (1, 3, 4)] == ["a", "a, b and c", "a, b and 2 more"]
    assert [scientific(value) for value in (0.00996, 2, 3e-12)] == ["1.0 × 10⁻²", "2.0", "3.0 × 10⁻¹²"]


@pytest.mark.parametrize("words", [[], ["--out", "s.h5"], ["--out", "a", "--rows", "a"]])
def test_bad_outputs_are_refused(words, fixed_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fixed_run.save("s.h5")
    assert main(["report", "s.h5", *words]) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["s.h5"]
    assert wdgui.load("s.h5").identifier == fixed_run.identifier
