import numpy as np
import pytest

import wdgui
from wdgui.text.run_list import cells


def test_both_errors_of_a_logarithmic_target_are_in_per_cent():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, 200)
    data = {"x": x, "y (mg)": 100**x * np.exp(0.05 * random.normal(size=200))}
    run = wdgui.fit(data, target="y", method="fixed", lambda_=1e-6, epochs=100)
    _, test, validation, *_ = cells(run, comparable=True)
    relative, absolute = test.split("% ")
    assert float(relative) == pytest.approx(5, rel=0.4)
    assert absolute.endswith(" mg)")
    assert validation.endswith("%")
