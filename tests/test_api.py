import numpy as np
import pandas as pd
import pytest

import wdgui


def test_a_file_a_table_and_a_dataframe_give_one_model(bilinear_file, bilinear_columns, fixed_run):
    for data in (pd.DataFrame(bilinear_columns), bilinear_columns, bilinear_file, wdgui.read(bilinear_file)):
        run = wdgui.fit(data, target="y", method="fixed", epochs=100)
        np.testing.assert_allclose(run.predict(data), fixed_run.predict(bilinear_columns), atol=1e-9)


def test_rows_are_matched_by_name_or_by_position(fixed_run, bilinear_columns):
    x1, x2 = bilinear_columns["x1"], bilinear_columns["x2"]
    expected = fixed_run.predict(np.column_stack([x1, x2]))
    assert expected.shape == (200,)
    np.testing.assert_array_equal(fixed_run.predict({"X2": x2, "note": ["a"] * 200, "X1": x1}), expected)
    np.testing.assert_allclose(fixed_run.predict([x1[0], x2[0]]), expected[:1])


@pytest.mark.parametrize("rows", [np.zeros((4, 3)), [["a", "b"]], {"x1": [1.0]}, 7])
def test_rows_that_do_not_fit_are_refused(fixed_run, rows):
    with pytest.raises(wdgui.UserError):
        fixed_run.predict(rows)


def test_load_gives_the_latest_run_or_the_named_one(fixed_run, estimated_run, tmp_path):
    path = tmp_path / "session.h5"
    fixed_run.save(path)
    estimated_run.save(path)
    assert wdgui.load(path).identifier == estimated_run.identifier
    assert wdgui.load(path, "fixed").identifier == fixed_run.identifier
    with pytest.raises(wdgui.UserError, match="it has fixed, estimate"):
        wdgui.load(path, "other")


def test_a_second_dataframe_is_the_test(bilinear_columns):
    frame = pd.DataFrame(bilinear_columns)
    run = wdgui.fit(frame[:160], "y", test=frame[160:], method="fixed", epochs=50)
    error = np.sqrt(np.mean((run.predict(frame[160:]) - frame["y"][160:]) ** 2))
    assert run.evaluation.scores[0].rmse == pytest.approx(error)
