"""`wdgui.predict` and a run's own methods take a table in one way."""

import numpy as np
import pytest

import wdgui
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.prediction.typed import predict_typed
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table
from wdgui.text.notes import sentences

HEAT, VOLTS = np.random.default_rng(0).uniform([[280], [0]], [[320], [5]], (2, 200))
TRAINING = {"T": HEAT, "U (mV)": VOLTS, "y": HEAT / 40 + VOLTS**2}
NEW = {"T": HEAT[:6], "U (mV)": VOLTS[:6]}


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(TRAINING, "y", method="fixed", epochs=100)


@pytest.mark.parametrize(
    ("rows", "lacking"),
    [
        ({"T": HEAT[:6], "U [mV]": VOLTS[:6]}, []),
        ({"T": HEAT[:6], "U/mV": VOLTS[:6]}, []),
        (NEW | {"T": ["ERR", "ERR", *map(str, HEAT[2:6])]}, [0, 1]),
        (NEW | {"T": [-9999, *HEAT[1:5], 9.9e37]}, [0, 5]),
    ],
)
def test_every_call_predicts_the_same_rows(run, rows, lacking):
    frame, expected = wdgui.predict(run, rows).to_frame(), run.predict(np.column_stack([HEAT, VOLTS])[:6])
    expected[lacking] = np.nan
    np.testing.assert_allclose(run.predict(rows), expected)
    np.testing.assert_allclose(frame["y_predicted"], expected)
    np.testing.assert_allclose(run.intervals(rows), [frame["y_low"], frame["y_high"]])
    np.testing.assert_array_equal(run.outside_range(rows), frame["outside_range"] == 1)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ({"T": HEAT, "U [V]": VOLTS}, "is in V, but the training data is in mV"),
        (NEW | {"T": ["ERR"] * 6}, "No row .* can be predicted"),
        ({"t": np.arange(6), "U (mV)": VOLTS[:6]}, '"t" differs in letter case, and runs from 0 to 5'),
    ],
)
def test_every_call_refuses_the_same_tables(run, rows, words):
    for call in (run.predict, run.intervals, run.outside_range, lambda rows: wdgui.predict(run, rows)):
        with pytest.raises(UserError, match=words):
            call(rows)


def test_a_symbol_in_another_case_is_told(run):
    rows, words = {"t": HEAT[:6], "U (mV)": VOLTS[:6]}, 'is taken for "T"'
    assert any(words in note for note in wdgui.predict(run, rows).notes)
    with pytest.warns(UserWarning, match=words):
        np.testing.assert_array_equal(run.predict(rows), run.predict(NEW))
    assert words in predict_typed(run, {"t": "300", "U": "1"}).notes[1]
    with pytest.raises(UserError, match="letter case"):
        predict_typed(run, {"T": "300", "u": "100"})


def test_a_look_alike_of_the_target_measures_no_error(run):
    notes = wdgui.predict(run, NEW | {"Y": 1000 + HEAT[:6]}).notes
    assert [note.partition(".")[0] for note in notes if '"y"' in note] == ['The error of "y" is not measured']


def test_a_test_file_is_held_to_the_same_rule():
    def prepared(training, test):
        return prepare(as_table(training), DatasetSettings(target="y"), as_table(test))

    rest = {"U (mV)": VOLTS[::-1], "y": TRAINING["y"]}
    assert any('is taken for "T"' in note for note in sentences(prepared(TRAINING, rest | {"t": HEAT}).notes))
    with pytest.raises(UserError, match="letter case"):
        prepared(TRAINING, rest | {"t": np.arange(200)})
    with pytest.raises(UserError, match='no column "T"'):  # one column cannot serve for two
        prepared(TRAINING | {"t": HEAT[::-1]}, rest | {"t": HEAT})


def test_codes_in_new_rows_are_counted_and_are_no_error(run):
    rows = NEW | {"T": [-9999, *HEAT[1:6]], "y": [*TRAINING["y"][:5], 9.9e37]}
    prediction = wdgui.predict(run, rows)
    assert prediction.notes[0].startswith("Counted 2 values")
    assert prediction.notes[1].startswith('"y" is known in 4 rows')
    assert "stands for no reading" in prediction.to_frame()["prediction_note"][0]


def test_a_saved_run_keeps_its_ranges(run, tmp_path):
    run.save(tmp_path / "run.h5")
    assert np.isnan(wdgui.load(tmp_path / "run.h5").predict([[-9999, 1], [300, 1]])).tolist() == [True, False]
