import numpy as np
import pytest

from wdgui.data import features as module
from wdgui.data.features import Features
from wdgui.errors import UserError


def test_each_columns_lags_run_from_the_latest(make_table):
    features = Features(("y",), ("y", "x"), ("",), ("", ""), lags=2)
    values = features.input_values(make_table(x=[10, 20, 30], y=[1, 2, 3]))
    np.testing.assert_array_equal(values, [[np.nan] * 4, [np.nan] * 4, [2, 1, 20, 10]])


def test_a_column_in_another_unit_is_refused(make_table):
    features = Features(("y",), ("x",), ("",), ("\N{MICRO SIGN}s",))
    for unit in ("", "\N{GREEK SMALL LETTER MU}s"):
        assert features.input_values(make_table({"x": unit}, x=[2.0])) == 2
    with pytest.raises(UserError, match='"x" is in ms'):
        features.input_values(make_table({"x": "ms"}, x=[2.0]))


def test_text_and_too_many_values_are_refused(make_table, monkeypatch):
    features = Features(("y",), ("x",), ("",), ("",))
    with pytest.raises(UserError, match='"x" holds text such as "red"'):
        features.input_values(make_table(x=["", "red"]))
    monkeypatch.setattr(module, "MOST_VALUES", 2)
    with pytest.raises(UserError, match="fewer inputs"):
        features.input_values(make_table(x=[1, 2, 3]))
