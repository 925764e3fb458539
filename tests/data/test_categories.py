from dataclasses import replace

import numpy as np
import pytest

from wdgui.data.dataset import prepare
from wdgui.data.series import group_numbers
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table, read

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
    assert f'In "metal", {STRAYS}' in dataset.notes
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
    assert f'In "y", {STRAYS}' in dataset.notes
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
