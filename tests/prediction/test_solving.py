"""Solving, against closed forms."""

import json
import re

import numpy as np
import pytest

from wdgui import session
from wdgui.cli import main
from wdgui.errors import UserError
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.solving import solve
from wdgui.report import write_report
from wdgui.text.solutions import in_words


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="module")
def parabola(polynomial_run):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 400)
    return polynomial_run({"x": x, "y": rng.normal(x**2, 0.05)})


def inputs(run, want, fix=None):
    return [each["inputs"] for each in run.solve(want, fix)["solutions"]]


def test_every_root_is_given_with_the_interval_that_noise_and_slope_imply(parabola):
    solutions = parabola.solve("y=1")["solutions"]
    assert [each["inputs"]["x"] for each in solutions] == pytest.approx([-1, 1], abs=0.01)
    for each in solutions:
        low, high = each["input_intervals"]["x"]
        assert each["predicted"] == {"y": pytest.approx(1, abs=1e-6)}
        assert each["outside_range"] is False
        assert low < each["inputs"]["x"] < high
        assert high - low == pytest.approx(2 * 1.96 * 0.05 / 2, rel=0.2)


def test_a_few_standards_get_students_interval(polynomial_run, rng):
    x = np.linspace(0, 10, 10)
    run = polynomial_run({"x": x, "y": rng.normal(2 * x, 0.2)}, split="last")
    x, y = (each[~run.dataset.test, 0] for each in (run.dataset.inputs, run.dataset.targets))
    assert len(x) == 8  # which gives t = 2.306
    residuals = y - run.model.unscaled(run.training.predictions)[:, 0]
    ends = np.polyval(np.polyfit(x, y, 2), run.solve("y=7")["solutions"][0]["input_intervals"]["x"])
    assert (ends - 7) / np.sqrt(np.mean(residuals**2)) == pytest.approx([-2.306, 2.306], abs=0.02)
    assert "Student's" in in_words(run, solve(run, "y=7")).remarks[0]


def test_roots_that_the_noise_cannot_part_share_an_interval(parabola):
    one, other = (each["input_intervals"]["x"] for each in parabola.solve("y=0.04")["solutions"])
    assert one == pytest.approx(other, abs=1e-6)
    assert one[0] < -0.2 < 0.2 < one[1]


def test_several_readings_get_a_line_each_in_their_order(parabola):
    answer = solve(parabola, ["y=2.25; 1\r\n9\n1\n", "x>0"])
    titles, *lines = in_words(parabola, answer).cells
    assert (titles, [line[0] for line in lines]) == (["y", "x", "95% from", "95% to"], ["2.25", "1", "9", "1"])
    assert (float(lines[0][1]), lines[2][1]) == (pytest.approx(1.5, abs=0.01), "out of range")
    assert answer.solutions[1] == answer.solutions[2] == solve(parabola, ["y=1", "x>0"]).solutions[0]


def test_several_readings_need_one_free_number(process_run):
    with pytest.raises(UserError, match="fix the others"):
        solve(process_run, "impurity=1;2")


def test_a_limit_on_the_input_chooses_among_roots(parabola):
    assert inputs(parabola, ["y=1", "x>0"]) == [{"x": pytest.approx(1, abs=0.01)}]


@pytest.mark.parametrize(("value", "nearest"), [(-1, 0), (8, 4)])
def test_a_value_that_the_data_never_reach_has_no_solution(parabola, value, nearest):
    answer = solve(parabola, {"y": value})
    assert answer.as_json() == {"solutions": []}
    assert in_words(parabola, answer).headline.startswith("No inputs")
    assert answer.nearest.predicted["y"] == pytest.approx(nearest, abs=0.1)
    assert in_words(parabola, answer).cells[0] == ["", "Nearest"]


def test_the_curves_band_is_that_of_least_squares(parabola):
    x, trained = np.array([-1.5, 0, 1.0]), parabola.dataset.inputs[~parabola.dataset.test, 0]
    design, at = np.vander(trained, 3), np.vander(x, 3)
    expected = 1.96 * 0.05 * np.sqrt(np.diag(at @ np.linalg.inv(design.T @ design) @ at.T))
    low, high = Predictor(parabola).curve_limits(x[:, None])
    assert (high - low)[:, 0] / 2 == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("limit", ["impurity<2", "IMPURITY <= 2", "impurity=2"])
def test_the_constrained_optimum_is_lagranges(process_run, limit):
    (best,) = process_run.solve(["yield=max", limit])["solutions"]
    assert best["inputs"] == pytest.approx({"a": 0.1, "b": -0.1, "c": 0}, abs=0.02)
    assert best["predicted"] == pytest.approx({"yield": 79, "impurity": 2}, abs=0.03)
    assert "input_intervals" not in best


def test_an_input_can_be_minimised_while_a_target_is_kept(process_run):
    (best,) = inputs(process_run, ["a=min", "yield>79.5"], {"c": 0})
    assert best == pytest.approx({"a": 0.1, "b": 0.3, "c": 0}, abs=0.02)


def test_two_values_of_two_inputs_give_both_crossings(process_run):
    found = inputs(process_run, {"yield": 78, "impurity": 2}, ["c=0"])
    assert sorted(each["a"] for each in found) == pytest.approx([-0.3, 0.5], abs=0.02)


def test_one_value_of_several_inputs_gives_examples_and_says_so(process_run):
    answer = solve(process_run, "yield=78")
    assert answer.endless
    assert [each.predicted["yield"] for each in answer.solutions] == pytest.approx([78] * 5)
    assert "Fix all inputs but one" in in_words(process_run, answer).remarks[0]


def test_limits_that_exclude_each_other_have_no_solution(process_run):
    assert inputs(process_run, ["yield>79.8", "impurity<1"]) == []


def test_the_optimum_keeps_out_of_a_corner_without_data(polynomial_run, rng):
    a = rng.uniform(-1, 1, 300)
    b = rng.normal(a, 0.1)
    run = polynomial_run({"a": a, "b": b, "y": rng.normal(a - b, 0.01)})
    (best,) = run.solve("y=max")["solutions"]
    assert 0.2 < best["inputs"]["a"] - best["inputs"]["b"] < 0.6
    assert not best["outside_range"]


def test_fixing_an_input_beyond_the_data_is_flagged(process_run):
    answer = solve(process_run, "yield=max", "c=5")
    assert answer.solutions[0].outside_range
    assert "extrapolation" in in_words(process_run, answer).remarks[0]


def test_a_mixture_keeps_its_sum(polynomial_run, rng):
    a, b, c = 100 * rng.dirichlet([2, 2, 2], 200).T
    gain = -((a - 40) ** 2) - (b - 35) ** 2
    run = polynomial_run({"a": a, "b": b, "c": c, "y": rng.normal(gain, 1)}, inputs=["a", "b", "c"])
    assert inputs(run, "y=max") == [pytest.approx({"a": 40, "b": 35, "c": 25}, abs=0.3)]
    assert inputs(run, "y=max", "c=15") == [pytest.approx({"a": 45, "b": 40, "c": 15}, abs=0.3)]


def test_categories_are_sought_fixed_and_each_inverted(polynomial_run, rng):
    x, kind = rng.uniform(0, 4, 200), rng.choice(["Pt", "Pd<5"], 200)
    run = polynomial_run({"x": x, "kind": kind, "y": rng.normal(x + (kind == "Pt"), 0.02)})
    assert inputs(run, "y=max")[0]["kind"] == "Pt"
    assert {each["kind"]: each["x"] for each in inputs(run, "y=2")} == pytest.approx({"Pt": 1, "Pd<5": 2}, abs=0.02)
    assert inputs(run, "y=2", "kind=Pd<5") == [{"x": pytest.approx(2, abs=0.02), "kind": "Pd<5"}]
    with pytest.raises(UserError, match='has no "Ni"'):
        run.solve("y=2", "kind=Ni")


def test_a_formula_follows_its_own_column_over_decades(polynomial_run, rng):
    c = 10 ** rng.uniform(-6, 0, 200)
    run = polynomial_run({"c": c, "y": rng.normal(np.log10(c), 0.01)}, derive=["p = log10(c)"], inputs=["p"])
    assert inputs(run, "y=-5") == [pytest.approx({"c": 1e-5, "p": -5}, rel=0.02)]
    with pytest.raises(UserError, match="cannot be fixed"):
        run.solve("y=-5", "p=1")


def test_a_date_is_fixed_and_written_as_one(polynomial_run, rng):
    days, dose = rng.uniform(0, 30, (2, 100))
    dates = np.datetime64("2024-01-01T00:00:00") + (86_400 * days).astype("timedelta64[s]")
    columns = {"day": dates, "dose": dose, "y": rng.normal(days + dose, 0.01)}
    run = polynomial_run(columns, inputs=["day", "dose"], split="random")
    lines = in_words(run, solve(run, "y=25", "day=2024-01-11")).cells
    assert lines[1] == ["day, fixed", "2024-01-11 00:00:00"]
    assert float(lines[2][1]) == pytest.approx(15, abs=0.02)


def test_a_class_is_wanted_by_its_label_or_its_probability(polynomial_run, rng):
    x = rng.uniform(-3, 3, 1500)
    run = polynomial_run({"x": x, "y": np.where(rng.logistic(size=len(x)) < 2 * x, "good", "bad")})
    (likeliest,) = run.solve("y=good")["solutions"]
    assert likeliest["predicted"]["y"] == "good"
    assert likeliest["inputs"]["x"] > 2
    assert inputs(run, "y_p_good=0.5") == [{"x": pytest.approx(0, abs=0.15)}]
    with pytest.raises(UserError, match="from 0 to 1"):
        run.solve("y_p_good>90")


@pytest.mark.parametrize(
    ("want", "fix", "words"),
    [
        ([], None, "Say what is wanted"),
        ("a=max", None, "Say what is wanted"),
        ("yield", None, 'has no "="'),
        ("yeld=3", None, 'no column "yeld"'),
        ("yield=high", None, "not a number"),
        ("yield=", None, "no finite value"),
        (["yield=max", "impurity=min"], None, "Only one of"),
        ("yield=max", "impurity=2", "cannot be fixed"),
        ("yield=max", ["a=1", "a=0"], "fixed twice"),
        ("yield=max", {"a": 0, "b": 0, "c": 0}, "Every input is fixed"),
        ("yield=max", "a=1e300", "no number"),
        (3, None, "takes a few texts"),
    ],
)
def test_a_faulty_question_is_refused(process_run, want, fix, words):
    with pytest.raises(UserError, match=words):
        process_run.solve(want, fix)


def test_a_series_is_refused(stations_run):
    with pytest.raises(UserError, match="lags"):
        stations_run.solve("y=max")


def test_the_command_prints_what_python_returns(fixed_run, tmp_path, capsys):
    session.save(path := tmp_path / "run.h5", [fixed_run])
    free, held = fixed_run.inputs
    words = ["solve", str(path), "--want", "y=max", "--fix", f"{held}=0.5"]
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == fixed_run.solve(["y=max"], {held: 0.5})
    assert main(words) == 0
    assert f"\n{free} " in capsys.readouterr().out


def test_the_report_holds_the_answer_and_its_map(process_run, tmp_path):
    write_report(process_run, tmp_path / "report.html", ["yield=max", "impurity<2"], {"c": 0})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The highest yield with impurity &lt; 2 is " in page
    assert re.search(r"<td>yield, predicted</td><td>(78\.9|79)", page)
    assert "Predicted yield around the inputs that were solved for" in page
