import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.errors import UserError
from wdgui.prediction.typed import predict_typed


@pytest.fixture(scope="module")
def metals(bilinear_frame):
    frame = bilinear_frame.rename(columns={"x1": "U (mV)"}).assign(metal=np.where(bilinear_frame.x2 > 0, "Cu", "Fe"))
    return wdgui.fit(frame, "y", inputs=["U (mV)", "metal"], method="fixed", epochs=30)


def test_columns_match_in_any_order_and_case(fixed_run):
    frame = wdgui.predict(fixed_run, {"X2": [0.5, 0.1, 40], "x1": [0.2, np.nan, 40]}).to_frame()
    assert list(frame) == ["X2", "x1", "y_predicted", "y_low", "y_high", "outside_range", "prediction_note"]
    np.testing.assert_allclose(frame.y_predicted, fixed_run.predict([[0.2, 0.5], [np.nan, 0.1], [40, 40]]))
    assert frame.y_low[0] < frame.y_predicted[0] < frame.y_high[0]
    np.testing.assert_array_equal(frame.outside_range, [0, np.nan, 1])
    assert list(frame.prediction_note) == ["", '"x1" is missing or not a number', ""]


def test_bad_cells_and_unknown_categories_cost_only_their_rows(metals):
    data = {"U [mV]": ["0.5", "1.2.3", "over", "0.25"], "metal": ["cu", "Fe", "Fe", "Au"]}
    frame = wdgui.predict(metals, data).to_frame()
    np.testing.assert_allclose(frame.y_predicted, [metals.predict([0.5, 0])[0], np.nan, np.nan, np.nan])
    assert list(frame["U [mV]"]) == data["U [mV]"]
    assert frame.prediction_note[1] == '"1.2.3" in "U (mV)" is not a number'
    assert frame.prediction_note[3] == '"Au" in "metal" is not a category of the training data'


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"U (V)": [0.5]}, "is in V, but the training data is in mV"),
        ({"U (MV)": [0.5]}, "is in MV"),
        ({"I (mV)": [0.5]}, "has no column"),
        ({"U (mV)": ["1,234"]}, "decimal comma or a thousands comma"),
        ({"U (mV)": [np.nan]}, "No row"),
        ({"U (mV)": [0.5], "y_predicted": [1]}, "already has"),
    ],
)
def test_refusals(metals, data, words):
    with pytest.raises(UserError, match=words):
        wdgui.predict(metals, data | {"metal": ["Cu"]})


def test_a_column_called_like_an_added_one_is_kept(fixed_run):
    frame = wdgui.predict(fixed_run, {"x1": [0.5], "x2": [0.5], "y_low": [7]}).to_frame()
    assert (frame.y_low[0], frame.y_low_2[0] < frame.y_predicted[0]) == (7, True)


def test_the_error_on_rows_not_trained_on_is_told_apart(fixed_run, bilinear_frame):
    prediction = wdgui.predict(fixed_run, bilinear_frame[::-1])
    frame, unseen = prediction.to_frame(), fixed_run.evaluation.scores[0].rmse
    error, covered = np.sqrt(np.mean((frame.y - frame.y_predicted) ** 2)), frame.y.between(frame.y_low, frame.y_high)
    assert (
        f"200 rows: error (RMSE) {error:.4g}, and the 95% intervals cover {covered.mean():.1%}" in prediction.notes[0]
    )
    assert f"trained on 160 of them; on the other 40: error (RMSE) {unseen:.4g}" in prediction.notes[0]


def test_classes_get_probabilities_and_accuracy(bilinear_frame):
    data = bilinear_frame.assign(y=np.where(bilinear_frame.x1 > 0, "up", "down"))
    prediction = wdgui.predict(wdgui.fit(data, "y", method="fixed", epochs=30), data)
    frame = prediction.to_frame()
    assert list(frame)[3:] == ["y_predicted", "y_p_down", "y_p_up", "outside_range", "prediction_note"]
    assert f"200 rows: accuracy {(frame.y == frame.y_predicted).mean():.1%}" in prediction.notes[0]


@pytest.mark.parametrize("frequency", ["MS", "ME", "YS", "28D", "90min"])
def test_a_series_is_forecast_on_its_calendar(frequency):
    times, values = pd.date_range("1900-01-01", periods=205, freq=frequency), np.sin(np.arange(205.0))
    data = pd.DataFrame({"date": times, "y": values})
    run = wdgui.fit(data[:203], "y", lags=2, horizon=2, method="fixed", epochs=20)
    frame = wdgui.predict(run, data[:203]).to_frame()
    assert list(frame.date) == list(times)
    assert list(frame.forecast) == [0] * 203 + [1, 1]
    np.testing.assert_allclose(frame.y_predicted.iloc[-1], run.predict(values[[202, 201]]))
    assert frame.y_predicted.iloc[-2] == pytest.approx(values[203], abs=0.01)
    assert list(frame.prediction_note[2:4]) == ["the lags reach across the start or a gap", ""]
    assert len(wdgui.predict(run, data[:203], forecast=False).table) == 203


def test_each_group_is_forecast_and_typed_lags_run_from_the_oldest(stations_run, stations):
    frame = wdgui.predict(stations_run, stations).to_frame()[-4:]
    assert list(zip(frame.site, frame.year, strict=True)) == [("a", 1903), ("a", 1904), ("b", 1903), ("b", 1904)]
    older, latest = stations.y[stations.site == "b"][-2:]
    typed = predict_typed(stations_run, {"y": f"{older};{latest}"}).to_frame()
    np.testing.assert_allclose(
        [frame.y_predicted.iloc[-1], *typed.y_predicted], stations_run.predict([latest, older])[0]
    )


def test_typed_values_take_decimal_commas_and_labels(metals):
    frame = predict_typed(metals, {"metal": " FE", "u": "0,5"}).to_frame()
    np.testing.assert_allclose(frame.y_predicted, metals.predict([0.5, 1]))


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ({"U": "1,234", "metal": "Cu"}, "write 1.234 or 1234"),
        ({"U": "much", "metal": "Cu"}, "is not a number"),
        ({"U": "", "metal": "Cu"}, "has no value"),
        ({"U": "1", "metal": "Au"}, 'choose from "Cu", "Fe"'),
        ({"U (MV)": "1", "metal": "Cu"}, "another unit"),
        ({"U": "1"}, 'no value for "metal"'),
    ],
)
def test_typed_refusals(metals, texts, words):
    with pytest.raises(UserError, match=words):
        predict_typed(metals, texts)


def test_a_date_that_cannot_be_costs_only_the_rows_that_need_it():
    data = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=203).astype(str), "y": np.sin(np.arange(203.0))})
    run = wdgui.fit(data, "y", lags=2, horizon=2, method="fixed", epochs=20)
    frame = wdgui.predict(run, data[:12].replace("2020-01-05", "2020-02-31")).to_frame()
    assert list(np.flatnonzero(frame.y_predicted.isna())) == [0, 1, 2, 4, 5, 6, 7]
    assert (frame.prediction_note[4], frame.date[12]) == ('"date" is missing or cannot be read', "2020-01-13")


@pytest.mark.parametrize("samples", [63, 65])
def test_a_waveform_of_another_length_is_refused(samples):
    values = np.random.default_rng(0).normal(size=(40, 65))
    columns = [{f"pulse_{place}": values[:, place] for place in range(count)} for count in (64, samples)]
    run = wdgui.fit(columns[0] | {"y": values.sum(axis=1)}, "y", test_share=0, method="fixed", epochs=2)
    with pytest.raises(UserError, match=f"has {samples} samples"):
        wdgui.predict(run, columns[1])
