"""Curves for each treatment of a designed experiment, and what is said where the test rows are of another kind."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from wdgui.plots.description import Axis
from wdgui.plots.numbers import numbers_of
from wdgui.plots.paper import figure_of
from wdgui.plots.runs.catalogue import applies, describe
from wdgui.plots.runs.shown import Shown
from wdgui.plots.ticks import ticks
from wdgui.text.notes import run_warnings

DILUTIONS = (0, 0.01, 0.1, 1, 10, 100)


@pytest.fixture
def trial(line_run, make_table):
    def trial(doses=DILUTIONS):
        """The model is y = dose + 10 × treated + animal, where the animals are 1 to 5."""
        dose, treated, animal = np.array(list(product(doses, (0, 1), range(1, 6))), float).T
        table = make_table(dose=dose, treated=treated, animal=animal, y=dose + 10 * treated + animal)
        return line_run(table, [[1, 10, 1, 0]], split="random", inputs=("dose", "treated", "animal"))

    return trial


def test_each_treatment_has_its_rows_and_a_curve_averaged_over_the_animals(trial):
    run = trial()
    plot = describe("response", [Shown.of(run)])
    assert plot.title == "Fitted curves, averaged over animal"
    for treated, (points, curve) in enumerate((plot.series[:2], plot.series[2:])):
        assert points.legend == f"treated {treated}"
        assert run.dataset.inputs[points.rows, 1].tolist() == [treated] * 30
        assert curve.y == pytest.approx(curve.x + 10 * treated + 3)
        assert curve.x[[0, -1]] == pytest.approx([0, 100])


def test_a_control_stands_at_the_left_of_a_dilution_series_and_is_still_saved_as_zero(trial):
    plot = describe("response", [Shown.of(trial())])
    zero, lowest = plot.x.positions([0, 0.01])
    assert plot.x.log
    assert plot.x.positions(plot.limits("x"))[0] < zero < lowest
    assert ticks(plot.x, zero - 0.2, 2.2, 400, False)[0] == (pytest.approx(zero), "0")
    assert figure_of(plot).axes[0].lines[0].get_xdata().min() == pytest.approx(10**zero)
    assert numbers_of(plot).column("dose").values.min() == 0


def test_even_steps_stay_on_a_linear_axis(trial):
    assert not describe("response", [Shown.of(trial(range(0, 100, 5)))]).x.log


def test_two_numbers_of_many_values_make_no_curves(lines_run):
    assert not applies("response", Shown.of(lines_run))


def test_an_input_of_whole_numbers_has_no_ticks_between_them(trial):
    axis = describe("residuals", [replace(Shown.of(trial()), against=1)]).x
    assert [label for _, label in ticks(axis, -0.1, 1.1, 600, False)] == ["0", "1"]


def test_a_few_years_make_no_course(trial):
    run = trial()
    dataset = replace(run.dataset, features=replace(run.dataset.features, time="animal"))
    timed = replace(run, dataset=dataset, model=replace(run.model, features=dataset.features))
    assert not applies("course", Shown.of(timed))


def test_long_names_of_classes_are_slanted_on_paper_and_not_cut(trial):
    def labels(names):
        plot = describe("response", [Shown.of(trial())])
        drawn = figure_of(replace(plot, x=Axis(categories=names, limits=(-0.5, 3.5)))).axes[0].get_xticklabels()
        return tuple(each.get_text() for each in drawn), drawn[0].get_rotation() > 0

    long, short = tuple(f"Sharp-shinned hawk {n}" for n in range(4)), tuple("abcd")
    assert [labels(long), labels(short)] == [(long, True), (short, False)]


@pytest.mark.parametrize(("noise", "words"), [(0.1, "the test rows must differ"), (30, "little that predicts it")])
def test_the_inputs_are_blamed_only_if_they_fail_on_the_training_rows_too(line_run, make_table, noise, words):
    x, errors = np.random.default_rng(0).normal(size=(2, 200))
    y = np.where(np.arange(200) < 150, x, -x) + noise * errors
    run = line_run(make_table(x=x, y=y), [[1, 0]], split="last")
    assert words in run_warnings(run)[0].text
