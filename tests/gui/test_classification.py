import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from wdgui.tables.table import Column, Table
from wdgui.tables.writers.csv_file import write_csv


@pytest.fixture
def signs_file(tmp_path, bilinear_columns):
    x1, x2, y = bilinear_columns.values()
    labels = np.where(y > 0, "<b>same</b>", "other").astype(object)
    write_csv(Table("signs", (Column("x1", x1), Column("x2", x2), Column("sign", labels))), tmp_path / "signs.csv")
    return tmp_path / "signs.csv"


def test_a_classifier_gets_its_own_plots_and_words_and_regression_gets_its_back(new_user, signs_file, bilinear_file):
    user = new_user()
    user.open(signs_file)
    run = user.train(method="fixed", epochs=100)
    assert user.results.headline.text().startswith("Test accuracy")
    assert user.results.plots["Training"][0].getAxis("left").labelText == "Cross-entropy"
    validation = user.plot("Training", 0)["fixed/Fixed λ/validation"][1]
    assert 10 ** validation[-1] == pytest.approx(run.training.validation_error, rel=1e-5)

    user.show_tab("Fit")
    test = run.dataset.test
    true, predicted = run.dataset.targets[test].argmax(axis=1), run.evaluation.predicted[test]
    cells = user.results.plots["Fit"][0].items_drawn
    written = [[int(cells[f"{row}/{column}"].toPlainText()) for column in (0, 1)] for row in (0, 1)]
    assert written == confusion_matrix(true, predicted.argmax(axis=1)).tolist()
    curves, result = user.plot("Fit", 1), run.evaluation.results[0]
    for key, measures in (("fixed", result.model), ("/logistic", result.logistic)):
        assert np.trapezoid(*curves[key][::-1]) == pytest.approx(measures.auc, abs=0.01)
    counts = np.histogram(predicted[true == 1, 1], 20, (0, 1))[0]
    np.testing.assert_array_equal(user.plot("Fit", 2)["1"][1][1:-1:2], counts)

    user.open(bilinear_file)
    user.train(method="fixed", epochs=100)
    user.show_tab("Fit")
    assert user.results.plots["Fit"][1].description.title == "Residuals"
    assert "zero" in user.results.plots["Fit"][1].items_drawn
