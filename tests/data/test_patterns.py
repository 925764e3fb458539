import numpy as np
import pytest

from wdgui.data.choosing.columns import choose_features
from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings

SAMPLES = [f"trace_{number}" for number in range(20)]
NAMES = ["a", "b", "a:b", "U[V]", "u*", "7", "9", "ua", *SAMPLES, "y"]


@pytest.fixture
def table(make_table):
    return make_table(**dict(zip(NAMES, np.random.default_rng(0).normal(size=(len(NAMES), 30)), strict=True)))


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("a:b", ["a:b"]),
        ("u*", ["u*"]),
        ("B : u[v]", ["b", "a:b", "U[V]"]),
        ("a:b:u*", ["a:b", "U[V]", "u*"]),
        ("1:2", ["a", "b"]),
        ("7:9", ["7", "9"]),
        ("*[V]", ["U[V]"]),
        ("U?", ["u*", "ua"]),
        ("trace_1?", SAMPLES[10:]),
        ("Trace", SAMPLES),
    ],
)
def test_a_word_names_columns(table, word, names):
    assert list(ColumnFinder(table).matching(word)) == names


@pytest.mark.parametrize("word", ["z*", "b:a", "0:3", "1:30", "7:12", "a:z", "z", ":"])
def test_no_match_is_refused_by_name(table, word):
    with pytest.raises(UserError) as refusal:
        choose_features(table, DatasetSettings(target="y", ignore=[word]))
    assert f'"{word}"' in str(refusal.value)
    assert refusal.value.setting == "ignore"


def test_a_pattern_of_inputs_passes_over_the_targets(table):
    features, _ = choose_features(table, DatasetSettings(target="1:2", inputs="?", ignore=["trace", "7:9"]))
    assert (features.targets, features.inputs) == (("a", "b"), ("y",))
