import numpy as np
import pytest

from wdgui.errors import UserError
from wdgui.settings import Settings
from wdgui.settings.stages import StagePlan, given_start, late_stages, read_stages, scaled_stages


@pytest.mark.parametrize("given", ["100 50 .9;1e3, 200, 1;", [(100, 50, 0.9), ("1000", 200.0, 1)]])
def test_stages_are_text_or_rows(given):
    assert Settings.of(method="schedule", stages=given).regularization.stages == "100,50,0.9; 1000,200,1.0"


@pytest.mark.parametrize(
    ("values", "setting", "words"),
    [
        ({"stages": "100,50"}, "stages", 'Stage 1 must be .* not "100,50"'),
        ({"stages": "1,1,0.5; 9,0,0.5"}, "stages", "Stage 2 must be"),
        ({"stages": "1,1.5,0.5"}, "stages", "Stage 1"),
        ({"stages": "1,1,1.1"}, "stages", "Stage 1"),
        ({"stages": "1,1,nan"}, "stages", "Stage 1"),
        ({"stages": 3}, "stages", "Stage 1"),
        ({"stages": "9,1,0.5; 9,2,0.5"}, "stages", "later epoch"),
        ({"stages": [(first, 1, 0.5) for first in range(1, 22)]}, "stages", "at most 20"),
        ({"lambda_": 0}, "lambda_", "λ of 0"),
        ({"lambda_": 0.01, "floor": 0.1}, "floor", "above the starting λ"),
        ({"stages": "slides", "floor": 1e-3}, "floor", "above the starting λ"),
    ],
)
def test_a_schedule_that_cannot_run_is_explained(values, setting, words):
    with pytest.raises(UserError, match=words) as refusal:
        Settings.of(method="schedule", **values)
    assert refusal.value.setting == setting


def test_the_slides_preset_shrinks_the_weights_as_theirs_does():
    plan = StagePlan.of("slides", given_start("slides", None), None, horizon=10)
    shrinkage = 2 * 0.3 * plan.fastest(np.array([1999, 2000, 19_999, 20_000, 10**7]))
    np.testing.assert_allclose(shrinkage, [*(2.5e-9 * 0.984034 ** np.array([0, 1, 18, 19])), 1e-9])


@pytest.mark.parametrize("horizon", [1, 2, 5, 30, 500, 10**9])
def test_the_default_stages_fit_any_budget(horizon):
    stages = scaled_stages(horizon)
    assert read_stages(stages) == stages
    assert stages[-1].first <= horizon
    if horizon >= 30:
        assert StagePlan.of("", 0.1, None, horizon).fastest(np.array([0, horizon])) == pytest.approx([0.1, 1e-4])


@pytest.mark.parametrize(
    ("stages", "ceiling", "words"),
    [
        ("slides", 500, "Stage 1 begins at epoch 2,000, but training ends at epoch 500, so λ will never be lowered"),
        ("slides", 20_000, "Stage 2 begins at epoch 20,000, but training ends at epoch 20,000, so it and the later"),
        ("slides", 2_500_001, ""),
        ("", 1, ""),
    ],
)
def test_stages_that_cannot_act_are_named(stages, ceiling, words):
    said = late_stages(stages, ceiling)
    assert said.startswith(words) if words else not said
