import shutil
from threading import Event

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from wdgui.gui.state.columns import INPUT
from wdgui.settings import RecipeSettings

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # offscreen: no raising

WAVELENGTHS = np.arange(400, 640, 10)
NITRATE = dict(enumerate(np.random.default_rng(0).uniform(1, 9, 90).round(2).tolist(), 1))


def write_spectra(folder, samples):
    folder.mkdir()
    for sample in samples:
        for repeat in (1, 2):
            noise = np.random.default_rng([sample, repeat]).normal(0, 0.002, len(WAVELENGTHS))
            curve = NITRATE[sample] / 10 * np.exp(-(((WAVELENGTHS - 520) / 40) ** 2)) + noise
            lines = "".join(f"{nm},{value:.5f}\n" for nm, value in zip(WAVELENGTHS, curve, strict=True))
            (folder / f"S{sample:02}_rep{repeat}.csv").write_text(f"Wavelength (nm),Absorbance\n{lines}")
    return folder


@pytest.fixture
def folder(tmp_path):
    return write_spectra(tmp_path / "spectra", range(1, 81))


@pytest.fixture
def workbook(tmp_path):
    """It lacks sample 7, and has two values for sample 12."""
    book = openpyxl.Workbook()
    for row in [("Sample", "Nitrate (mg/L)"), *((f"s{n}", NITRATE[n]) for n in range(80, 0, -1) if n != 7), ("s12", 1)]:
        book.active.append(row)
    book.save(tmp_path / "reference.xlsx")
    return tmp_path / "reference.xlsx"


def steps(user):
    return {step.name: step for step in user.results.data.recipe.steps}


def add(user, name, text):
    recipe = user.results.data.recipe
    recipe.offers[name].trigger()
    step = steps(user)[name]
    user.qtbot.keyClicks(step.fields[name].widget, text)
    user.settle()
    return step


def predict_dialog(user):
    user.window.output_commands.predict.trigger()
    user.settle()
    return user.window.output_commands.dialogs[user.workspace.runs.focus]


def test_from_a_folder_and_a_workbook_to_a_test_error_takes_at_most_five_actions(new_user, folder, workbook, tmp_path):
    user = new_user()
    actions = [
        lambda: user.drop(folder, workbook),
        lambda: user.set(method="fixed"),  # these two only keep the test short
        lambda: user.set(lambda_=1e-5),
        lambda: user.click("train"),
    ]
    for act in actions:
        act()
        user.settle()
    run = user.workspace.runs.focus
    assert len(actions) <= 5
    assert not user.questions
    assert user.results.summary.text().startswith("test error")
    assert run.model.features.targets == ("Nitrate (mg/L)",)
    assert run.evaluation.scores[0].rmse < 0.1
    samples = run.dataset.table.column("sample").values[run.dataset.rows]
    assert set(samples[run.dataset.test]).isdisjoint(samples[~run.dataset.test])

    user.show_tab("Inputs")
    along = user.results.inputs.along.description
    assert (along.x.label, along.series[0].x.min(), along.series[0].x.max()) == ("Wavelength (nm)", 395, 635)

    user.window.output_commands.menu.command.trigger()
    user.settle()
    assert all(flag in QGuiApplication.clipboard().text() for flag in ("--row-per file", "--name-pattern", "--join"))

    page = predict_dialog(user).files
    workbook.unlink()
    page.predict([write_spectra(tmp_path / "next", range(81, 86))])
    user.settle()
    predicted = page.prediction.table.column("Nitrate (mg/L)_predicted").values
    np.testing.assert_allclose(predicted, np.repeat([NITRATE[n] for n in range(81, 86)], 2), atol=0.2)


def test_a_workbook_dropped_afterwards_is_joined_and_any_other_table_is_opened(user, folder, workbook, bilinear_file):
    user.drop(folder)
    assert len(user.workspace.source.table) == 160
    assert steps(user)["name_pattern"].fields["name_pattern"].get() == "S{sample}_rep{repeat}.csv"
    assert user.results.data.pulses.description.x.label == "Wavelength (nm)"
    user.drop(workbook)
    join, table = steps(user)["join"], user.workspace.source.table
    assert "156 of 160 rows" in join.outcome.text()
    assert all(key in join.alert.text() for key in ('"7"', '"12"'))
    np.testing.assert_array_equal(table.column("Nitrate").values[:4], np.repeat([NITRATE[1], NITRATE[2]], 2))
    assert user.workspace.settings.dataset().target == ("Nitrate (mg/L)",)
    user.results.data.recipe.undo.click()
    user.settle()
    assert (list(steps(user)), user.workspace.source.table.find("Nitrate")) == (["row_per", "name_pattern"], None)
    for other in (bilinear_file, folder / "S01_rep1.csv"):
        user.drop(folder)
        user.drop(other)
        assert (user.workspace.source.table.source, steps(user)) == (other.name, {})


def test_a_join_that_fails_says_so_beside_its_step_and_the_curves_still_open(new_user, folder, bilinear_file):
    user = new_user()
    user.drop(folder, bilinear_file)
    assert len(user.workspace.source.table) == 160
    assert "bilinear.csv" in steps(user)["join"].alert.text()
    assert not user.window.commands.train.isEnabled()
    steps(user)["join"].remove.click()
    user.settle()
    assert user.window.commands.train.isEnabled()


def test_a_curve_that_does_not_fit_is_named_and_left_out_and_brought_back(new_user, folder):
    (folder / "S99_rep1.csv").write_text(
        "Wavelength (nm),Absorbance\n" + "".join(f"{n},0.{n}\n" for n in range(400, 420))
    )
    user = new_user()
    user.drop(folder)
    assert "S99_rep1.csv" in steps(user)["row_per"].alert.text()
    user.qtbot.mouseClick(steps(user)["row_per"].leave_out, Qt.MouseButton.LeftButton)
    user.settle()
    assert (len(user.workspace.source.table), steps(user)["row_per"].alert.isVisible()) == (160, False)
    user.results.data.bring_back.click()
    user.settle()
    assert len(user.workspace.source.table) == 161


def test_steps_are_previewed_as_they_are_typed_and_undone_in_turn(user, bilinear_columns):
    recipe, train, (x1, x2) = user.results.data.recipe, user.window.commands.train, list(bilinear_columns.values())[:2]
    user.set(test_share=0.3)
    product = add(user, "derive", "product = x1 * x2")
    np.testing.assert_allclose(user.workspace.source.table.column("product").values, x1 * x2)
    add(user, "where", "x1 > 0")
    assert user.results.data.table.rowCount() == (x1 > 0).sum()
    chosen = user.workspace.settings.dataset()
    assert (chosen.target, chosen.inputs, chosen.test_share) == (("y",), ("x1", "x2", "product"), 0.3)

    wrong = add(user, "derive", "half = x3 / 2")
    assert '"x3"' in wrong.alert.text()
    assert not any((product.alert.isVisible(), train.isEnabled()))
    assert user.results.summary.title.text() == "Cannot train yet"
    for left in (
        RecipeSettings(derive="product = x1 * x2", where="x1 > 0"),
        RecipeSettings(derive="product = x1 * x2"),
    ):
        recipe.undo.click()
        user.settle()
        assert user.workspace.source.table.recipe.settings == left
        assert train.isEnabled()
    steps(user)["derive"].remove.click()
    user.settle()
    assert user.workspace.source.table.names == ("x1", "x2", "y")


def test_cancel_puts_the_recipe_back(user, monkeypatch):
    def endless(raw, recipe, watch):
        while True:
            watch(0.5)
            Event().wait(0.005)

    monkeypatch.setattr("wdgui.gui.state.source.apply_recipe", endless)
    user.results.data.recipe.offers["where"].trigger()
    steps(user)["where"].fields["where"].put("x1 > 0")
    assert not user.window.commands.train.isEnabled()
    user.wait_until(lambda: user.workspace.workers.opening)
    user.click("cancel")
    user.settle()
    assert (steps(user), user.window.commands.train.isEnabled()) == ({}, True)


@pytest.mark.parametrize("how", ["saved", "recovered"])
def test_a_run_comes_back_with_its_recipe(user, new_user, bilinear_file, tmp_path, data_folder, how):
    add(user, "derive", "product = x1 * x2")
    user.sidebar.dataset.columns.tick("x1", INPUT, False)
    run = user.train(method="fixed", epochs=5)
    if how == "saved":
        user.save(tmp_path / "session.h5")
        (other := new_user()).open(tmp_path / "session.h5")
    else:
        shutil.copytree(user.workspace.storage.recovery.places[0], data_folder / "1")
        (other := new_user()).window.commands.recover.trigger()
        other.settle()
    assert steps(other)["derive"].fields["derive"].get() == "product = x1 * x2"

    typed = predict_dialog(other).typed
    assert set(typed.controls) == {"x1", "x2"}
    assert typed.result.text().startswith("y = ")

    add(other, "where", "x1 > 0")
    assert len(other.workspace.source.table) < len(run.dataset.table)


def test_a_recipe_whose_files_have_gone_says_so(user, new_user, bilinear_file, tmp_path):
    add(user, "where", "x1 > -9")
    user.train(method="fixed", epochs=5)
    user.save(tmp_path / "session.h5")
    bilinear_file.unlink()
    (other := new_user()).open(tmp_path / "session.h5")
    assert other.window.commands.train.isEnabled()
    add(other, "derive", "half = x1 / 2")
    assert "have to be read again" in steps(other)["derive"].alert.text()
