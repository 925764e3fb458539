import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.examples import EXAMPLES
from wdgui.run.ending import BY_USER
from wdgui.tables.writers.csv_file import write_csv
from wdgui.text.reproduce import Reproduction, as_command, as_python, short_names, without_folder


def commands(text):
    """Return the words of each wdgui command, as a real shell parses them."""
    show = f'wdgui() {{ "{sys.executable}" -I -c "import json, sys; print(json.dumps(sys.argv[1:]))" "$@"; }}\n'
    printed = subprocess.run(["sh", "-c", show + text], capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def assert_reproduced(run):
    *first, training = commands(as_command(run))
    assert all(main(words) == 0 for words in [*first, [*training, "--out", "again.h5"]])
    scope = {}
    exec(as_python(run), scope)
    for again in (wdgui.load("again.h5"), scope["run"]):
        np.testing.assert_array_equal(again.model.committee.weights, run.model.committee.weights)
        assert again.evaluation.scores == run.evaluation.scores


def test_both_train_the_same_weights_whatever_the_names(tmp_path, monkeypatch, make_table, bilinear_columns):
    monkeypatch.chdir(tmp_path)
    x1, x2, y = bilinear_columns.values()
    write_csv(make_table(**{"it's */ <script> $HOME": x1, "spare": x1[::-1], '温度\n"b"': x2, "-y": y}), "-a b.csv")
    table = wdgui.read("-a b.csv", separator="comma")
    first, _, second, target = table.names
    settings = {"method": "fixed", "lambda_": 1e-3, "epochs": 100, "seed": 3, "missing": (-9999, -1e30)}
    run = wdgui.fit(table, target, inputs=(second, first), **settings)
    assert_reproduced(run)


def test_a_generated_example_is_generated_again(tmp_path, monkeypatch, fixed_run):
    monkeypatch.chdir(tmp_path)
    assert as_command(fixed_run).splitlines() == [
        "wdgui generate bilinear --out bilinear-example.csv",
        "wdgui train bilinear-example.csv --target y --epochs 100 --method fixed",
    ]
    assert_reproduced(fixed_run)


@pytest.mark.parametrize("name", ["-x", "a\nb", "a\tb\x1b[0m\r", "'; echo `id` $(id) \\", '"""', "θ\u2028"])
def test_any_name_reaches_the_program_whole(name, monkeypatch):
    recipe = Reproduction((f"x{name}",), "", ("t.csv",), {"target": (name,), "test_share": 0.0}, True, ())
    [words] = commands(recipe.command())
    target = [f"--target={name}"] if name.startswith("-") else ["--target", name]
    assert words == ["train", f"x{name}", *target, "--test-share", "0.0", "--test", "t.csv", "--refit"]
    monkeypatch.setattr(wdgui, "fit", lambda *given, **named: (given, named))
    scope = {}
    exec(recipe.python(), scope)
    assert scope["run"] == ((f"x{name}",), {"target": name, "test_share": 0.0, "test": "t.csv", "refit": True})


def test_inputs_that_are_the_default_are_not_named(fixed_run):
    named = replace(fixed_run.settings.dataset, inputs=("x1", "x2"))
    assert as_command(replace(fixed_run, settings=replace(fixed_run.settings, dataset=named))) == as_command(fixed_run)


def test_long_runs_of_columns_take_one_word():
    table = EXAMPLES["pulses"].load()
    names = table.names
    assert short_names(table, names[:64]) == (names[0].removesuffix("_0"),)
    assert short_names(table, (*names[3:20], names[30])) == (f"{names[3]}:{names[19]}", names[30])


def test_what_cannot_be_repeated_is_said(fixed_run):
    table = replace(fixed_run.dataset.table, source="the pasted table")
    training = replace(fixed_run.training, stops=BY_USER, total=300)
    run = replace(fixed_run, dataset=replace(fixed_run.dataset, table=table), training=training)
    for text in (as_command(run), as_python(run)):
        assert all(words in text for words in ("save the table as data.csv", "cut short", "--epochs 300"))


def test_files_keep_only_the_folders_that_tell_them_apart():
    assert without_folder(("/home/me/a.csv", "/home/me/b.csv")) == ("a.csv", "b.csv")
    assert without_folder(("/home/me/1/a.csv", "/home/me/2/a.csv")) == ("1/a.csv", "2/a.csv")
