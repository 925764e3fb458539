from dataclasses import replace

import numpy as np
import pytest

import wdgui
from wdgui.data.columns.series import group_numbers
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table, read
from wdgui.text.notes import dataset_notes, sentences, table_notes

X, Y = np.random.default_rng(0).normal(size=(2, 200))
METALS = np.resize(np.array(["Co", "CO", "Ni", "Ni"], object), 200)
METALS[[2, 3]] = "ni", " NI"
STRAYS = 'read "ni" as "Ni" (1 row), "NI" as "Ni" (1 row).'


def prepared(test=None, settings=None, **columns):
    table = as_table({"x": X, "y": Y} | columns)
    return prepare(table, DatasetSettings(**{"target": "y"} | (settings or {})), test and as_table(test))


def from_file(tmp_path, cells, **settings):
    rows = (f"{cell},{x},{y}\n" for cell, x, y in zip(np.resize(cells, 200), X, Y, strict=True))
    (tmp_path / "lots.csv").write_text("lot,x,y\n" + "".join(rows))
    return prepare(read(tmp_path / "lots.csv"), DatasetSettings(**{"target": "y"} | settings))


def test_populated_cases_are_categories_of_their_own_and_a_stray_joins_its_label():
    dataset = prepared(metal=METALS)
    assert dataset.features.categories[0].labels == ("CO", "Co", "Ni")
    assert dataset.inputs[:8, 1].tolist() == [1, 0, 2, 2] * 2
    assert f'In "metal", {STRAYS}' in sentences(dataset.notes)
    new = as_table({"x": X[:4], "metal": ["CO", "Co", "nI", "co"]})
    np.testing.assert_array_equal(dataset.features.input_values(new)[:, 1], [0, 1, 2, np.nan])


def test_a_rare_genotype_stays_apart_where_case_is_known_to_matter():
    dataset = prepared(genotype=np.repeat(["AA", "Aa", "aa"], [160, 38, 2]))
    assert dataset.features.categories[0].labels == ("AA", "Aa", "aa")


@pytest.mark.parametrize("pair", [("AABB", "aabb"), ("CoCl2", "COCl2"), ("mM", "MM"), ("Site a", "Site A")])
def test_symbols_stay_apart_but_ordinary_words_do_not(pair):
    dataset = prepared(kind=np.resize([*pair, "Steel", "steel"], 200))
    assert set(dataset.features.categories[0].labels) == {*pair, "Steel"}


def test_classes_and_groups_follow_the_same_rule():
    dataset = prepared(y=METALS)
    assert dataset.features.classes == ("CO", "Co", "Ni")
    assert dataset.targets[:8].argmax(axis=1).tolist() == [1, 0, 2, 2] * 2
    assert f'In "y", {STRAYS}' in sentences(dataset.notes)
    assert group_numbers(dataset.table, "y")[:8].tolist() == [1, 0, 2, 2] * 2


def test_a_test_file_in_other_letters_adds_no_label():
    test = {"x": Y[:30], "y": X[:30], "metal": ["NI"] * 30}
    assert prepared(test, metal=METALS).features.categories[0].labels == ("CO", "Co", "Ni")


def test_the_lags_of_an_older_model_still_reach_across_a_change_of_case():
    sites = np.repeat(["a", "A", "b", "c", "d"], 40)
    dataset = prepared(settings={"lags": 1, "group": "site"}, site=sites)
    assert dataset.features.past(dataset.table)[40, 0] == -1
    assert replace(dataset.features, groups_by_case=False).past(dataset.table)[40, 0] == 39


def test_numbers_and_names_are_categories_by_default(tmp_path):
    dataset = from_file(tmp_path, ["1", "2", "3", "A"])
    assert dataset.features.categories[0].labels == ("1", "2", "3", "A")
    assert dataset.features.input_values(as_table({"lot": [3, 1], "x": [0, 0]}))[:, 0].tolist() == [2, 0]
    assert from_file(tmp_path, ["1", "2", "3", "A"], target="lot").features.classes == ("1", "2", "3", "A")


@pytest.mark.parametrize("word", ["ERR", "<0.5"])
def test_failed_readings_are_no_categories_unless_declared(tmp_path, word):
    with pytest.raises(UserError, match="is not a number"):
        from_file(tmp_path, ["1", "2", "3", word])
    assert word in from_file(tmp_path, ["1", "2", "3", word], categories="lot").features.categories[0].labels


def test_a_column_of_numbers_can_be_declared():
    runs = np.repeat(np.arange(1.0, 26), 8)  # by its name, it would be left out as identifiers
    runs[0] = np.nan
    dataset = prepared(settings={"categories": "RUN"}, run=runs, flat=np.where(np.isnan(runs), np.nan, 1))
    assert dataset.features.category_names == ("run",)
    assert set(dataset.features.categories[0].labels) == {"", *map(str, range(1, 26))}
    assert prepared(settings={"categories": "y"}, y=np.arange(200) % 3).features.classes == ("0", "1", "2")


@pytest.mark.parametrize("settings", [{"categories": "z"}, {"categories": "x", "inputs": "x", "lags": 2}])
def test_a_declaration_that_cannot_hold_is_refused(settings):
    with pytest.raises(UserError) as refusal:
        prepared(settings=settings)
    assert refusal.value.setting == "categories"


RARE = ["A" if row % 50 in (0, 49) else str(1 + row % 3) for row in range(200)]  # in the first and the last row too


def lots_file(path, lots):
    path.write_text("lot,x,y\n" + "".join(f"{lot},{row / 7:.3f},{row % 11}.5\n" for row, lot in enumerate(lots)))
    return path


def lots_in(features, table):
    (categories,) = features.categories
    return [categories.labels[int(code)] for code in features.input_values(table)[:, categories.place]]


def test_a_declared_category_keeps_a_rare_name_among_numbers(tmp_path):
    lots = [*RARE[:5], "", *RARE[6:]]
    table = read(lots_file(tmp_path / "a.csv", lots))
    dataset = prepare(table, DatasetSettings(target="y", categories="lot"))
    assert dataset.features.categories[0].labels == ("", "1", "2", "3", "A")
    assert [dataset.features.categories[0].labels[int(code)] for code in dataset.inputs[:, 0]] == lots
    assert table.column("lot").missing.sum() == 9  # as numbers, they are still gaps
    assert ["as missing" in " ".join(notes) for notes in (table_notes(table), dataset_notes(dataset))] == [True, False]


def test_a_rare_name_is_kept_in_new_rows_however_they_are_read(tmp_path, read_in_pieces):
    features = from_file(tmp_path, ["1", "2", "3", "A"]).features
    (folder := tmp_path / "new").mkdir()
    lots = ["A" if row % 97 == 50 else str(1 + row % 3) for row in range(600)]
    path = lots_file(folder / "a.csv", lots)
    lots_file(folder / "b.csv", RARE)
    assert lots_in(features, read(path)) == lots
    assert lots_in(features, read(path).on_rows(slice(60, 200))) == lots[60:200]
    assert lots_in(features, read(folder)) == lots + RARE
    assert [lot for table in read_in_pieces(path) for lot in lots_in(features, table)] == lots


@pytest.mark.parametrize("settings", [{"categories": "lot"}, {"target_kind": "classes"}])
def test_a_rare_name_is_a_class_but_a_failed_reading_is_not(tmp_path, settings):
    lots = ["2", "ERR", *RARE[2:]]
    dataset = prepare(read(lots_file(tmp_path / "a.csv", lots)), DatasetSettings(target="lot", **settings))
    assert dataset.features.classes == ("1", "2", "3", "A")
    assert [dataset.features.classes[place] for place in dataset.targets.argmax(axis=1)] == [lots[0], *lots[2:]]


def test_a_saved_model_predicts_for_a_rare_name(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "lot,x,y\n" + "".join(f"{lot},{x},{x + 9 * (lot == 'A')}\n" for lot, x in zip(RARE, X, strict=True))
    )
    wdgui.fit(path, "y", categories="lot", method="fixed", lambda_=1e-6, epochs=200).save(tmp_path / "a.h5")
    run = wdgui.load(tmp_path / "a.h5")
    assert lots_in(run.dataset.features, run.dataset.table) == RARE
    np.testing.assert_allclose(run.predict(path), X + 9 * (np.array(RARE) == "A"), atol=0.5)
