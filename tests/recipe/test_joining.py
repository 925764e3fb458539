import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings

NAN = np.nan


def keys_of(table):
    return {note.code: note.values["keys"] for note in table.notes if "keys" in note.values}


@pytest.mark.parametrize(
    ("own", "other", "expected"),
    [
        (["Co", "CO", "co"], ["CO", "Co"], [1, 0, NAN]),
        (["A007.CSV", " a8"], ["a08.txt", "A7"], [1, 0]),
        (["v1.05", "v1.5", "v10"], ["V1.5", "v1"], [NAN, 0, NAN]),
        (["shot012.csv", "shot3.csv"], [3, 12], [1, 0]),
        (["A1", "B2", "x"], ["1", "2", "x"], [NAN, NAN, 2]),
        ([7.0, 2.5, NAN], [2.5, NAN, 7], [2, 0, NAN]),
    ],
)
def test_keys_match_whatever_their_spelling_and_never_by_a_guess(own, other, expected):
    table = wdgui.read({"k": own}, join={"k": other, "row": range(len(other))}, on="k")
    np.testing.assert_array_equal(table.column("row").values, expected)


def test_doubled_unmatched_and_unused_keys_are_listed_and_no_row_is_added():
    reference = {"k": list("aabbz"), "x": [1, 1, 2, 4, 9]}
    table = wdgui.read({"k": list("abcb"), "x": [5, 6, 7, 8]}, join=reference, on="k")
    np.testing.assert_array_equal(table.columns[-1].values, [1, NAN, NAN, NAN])
    assert table.column("x").values.tolist() == [5, 6, 7, 8]
    assert keys_of(table) == {"keys_unmatched": ["c"], "keys_doubled": ["b"], "keys_unused": ["z"]}
    averages = wdgui.read({"k": list("abb")}, join=reference, on="k", average_by="k")
    assert averages.column("x").values.tolist() == [1, 3]


@pytest.mark.parametrize(("other", "words"), [(["y", "z"], "No row matches"), (["a", "a"], "would multiply")])
def test_a_join_that_gives_nothing_is_refused(other, words):
    with pytest.raises(UserError, match=words):
        wdgui.read({"k": ["a", "b"]}, join={"k": other, "x": [1, 2]}, on="k")


def test_times_are_matched_as_pandas_matches_them():
    rng, start = np.random.default_rng(0), pd.Timestamp("2026-03-01")
    minutes = np.delete(np.arange(200), range(80, 120))
    logger = pd.DataFrame({"t": start + pd.to_timedelta(minutes, "min"), "x": rng.random(160)})
    lab = pd.DataFrame({"t": start + pd.to_timedelta(np.sort(rng.integers(-9, 210, 50)) * 60 + 17, "s")})
    logger["t"], lab["t"] = logger["t"].dt.as_unit("us"), lab["t"].dt.as_unit("us")
    expected = pd.merge_asof(lab, logger, on="t", direction="nearest", tolerance=pd.Timedelta("1min"))["x"]
    table = wdgui.read(lab, join=logger.sample(frac=1, random_state=0))
    np.testing.assert_array_equal(table.column("x").values, expected)
    assert len(keys_of(table)["keys_unmatched"]) == lab["t"][expected.isna()].nunique() > 5


def test_a_lab_value_is_learned_only_from_the_loggers_nearest_row():
    rng = np.random.default_rng(0)
    logger = {"time (s)": np.arange(1000) * 60, "x": rng.random(1000)}
    table = wdgui.read(logger, join={"time (min)": np.arange(5.2, 1000, 25), "y": rng.random(40), "z": rng.random(40)})
    dataset = prepare(table, DatasetSettings("y"))
    assert (dataset.rows.tolist(), dataset.features.inputs) == (list(range(5, 1000, 25)), ("x",))
    with pytest.raises(UserError, match="give it away"):
        prepare(table, DatasetSettings("y", lags=2))


def test_the_conditions_in_a_joined_table_are_inputs_when_the_target_is_not_from_it():
    rng = np.random.default_rng(0)
    rows = {"k": rng.permutation(60) * 7, "x": rng.random(60), "y": rng.random(60)}
    table = wdgui.read(rows, join={"k": np.arange(60) * 7, "heat": rng.random(60)}, on="k")
    assert prepare(table, DatasetSettings("y")).features.inputs == ("x", "heat")
