import json
from dataclasses import replace

import numpy as np
import pytest

from wdgui.analysis.evaluation import Score
from wdgui.run.history import LogSummary
from wdgui.run.record import unique_name
from wdgui.text.scores import words_for
from wdgui.text.summary import as_json, basis, figure, headline, power_of_ten


@pytest.mark.parametrize(("value", "text"), [(5.123, "5.12"), (1234.5, "1234"), (0, "0"), (1.234e-9, "1.23e-09")])
def test_figures_have_three_digits(value, text):
    assert figure(value) == text


def test_powers_of_ten():
    assert (power_of_ten(0.001), power_of_ten(0)) == ("10^−3.00", "0")


def test_the_headline_has_units_and_uncertainty(fixed_run):
    score = Score("y", "MPa", 5.123, 4.7, 5.56, 10.5)
    assert headline(fixed_run, score) == "Test error 5.12 ± 0.43 MPa"
    run = replace(fixed_run, evaluation=replace(fixed_run.evaluation, coverage=(0.925,)))
    assert basis(run, score) == (
        "RMSE on 40 test rows (at random); 95% interval 4.70 to 5.56. "
        "The 95% prediction intervals cover 92.5% of these rows. "
        f"{words_for(run).more_measures(score)}"
    )
    assert headline(fixed_run, replace(score, low=np.nan, high=np.nan)) == "Test error 5.12 MPa"


def test_json_holds_no_nan_or_infinity(fixed_run):
    evaluation = replace(fixed_run.evaluation, results=(Score("y", "", 1e200, np.nan, np.nan, 1),))
    result = json.loads(json.dumps(as_json(replace(fixed_run, evaluation=evaluation)), allow_nan=False))
    assert (result["test_mse"], result["scores"][0]["low"]) == ({"y": None}, None)


def test_zero_estimates_are_counted_apart():
    assert vars(LogSummary.of(np.array([0.1, 0, 0.001]))) == pytest.approx({"mean": -2, "sd": 2**0.5, "zero": 1})
    assert np.isnan(LogSummary.of(np.zeros(3)).mean)


def test_names_count_up():
    taken = {"early-stopping", "fixed", "fixed-2"}
    names = [unique_name(name, taken) for name in ("new", "early-stopping", "fixed", "fixed-2")]
    assert names == ["new", "early-stopping-2", "fixed-3", "fixed-3"]
