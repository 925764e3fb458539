import numpy as np
import pytest

import wdgui
from wdgui.api.run import TrainedRun
from wdgui.export import refusal

RNG = np.random.default_rng(0)
ROWS = {name: RNG.uniform(1, 2, 80) for name in ("U", "I", "y")} | {"gas": ["Ar", "He"] * 40}
ROWS["I"][3] = -9999
FORMULAS = [
    "P = U * I ^ 2 - ln(U) / -3 + U % 0.3 + atan2(I, U) + round(4 * U)",
    "Q = max(P, 3, I) if 1.2 < U <= 1.8 or missing(I) else mean(U, I) * (not I > 1.5 and U != 1)",
]


@pytest.mark.parametrize("key", ["c", "numpy"])
def test_programs_compute_the_formulas_from_their_columns(random_run, exported, key):
    run = TrainedRun.of(random_run(wdgui.read(ROWS, derive=FORMULAS), inputs=["Q", "gas", "U", "P"]))
    assert run.inputs == ("gas", "U", "I")
    rows = np.c_[np.arange(40) % 2, RNG.uniform(1, 2, (40, 2))]
    rows[:3, 1:] = [[-1, 1], [1.5, -9999], [np.nan, 1]]
    expected = run.predict(rows)
    assert np.isnan(expected).tolist() == [True] * 3 + [False] * 37
    np.testing.assert_allclose(exported(run, key)[1](rows)[:, 0], expected, 1e-6)


@pytest.mark.parametrize(("key", "formula"), [("onnx", "U * I"), ("keras", "U * I"), ("c", "U * (gas == 'Ar')")])
def test_a_formula_that_cannot_be_held_is_named(random_run, key, formula):
    table = wdgui.read(ROWS, derive=f"P = {formula}")
    assert 'the formula of "P"' in refusal(random_run(table), key)
    assert not refusal(random_run(table, ignore="P"), key)
