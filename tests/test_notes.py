"""Notes as data: each has a sentence, and is stored without one."""

import ast
import inspect
from pathlib import Path

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.session.file import table_key
from wdgui.text.notes import SENTENCES, dataset_notes, run_warnings, table_notes

RELEASED = Path(__file__).parent / "session" / "released"
SPREAD = {"where": ("first", "count", "place"), "remedy": ("flag", "test_file")}  # what follows ** in a call


def made_notes():
    """Yield the severity, the code and the names of the values, for each place in the source that makes a note."""
    for path in Path(wdgui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Note.info", "Note.warning"):
                names = [name for each in node.keywords for name in names_in(each)]
                yield node.func.attr, ast.literal_eval(node.args[0]), names


def names_in(keyword):
    if keyword.arg:
        return [keyword.arg]
    source = ast.unparse(keyword.value)
    return ("first", "count") if source.startswith("first_and_count(") else SPREAD[source]


def test_every_code_has_a_sentence_that_takes_its_values():
    made = list(made_notes())
    assert {code for _, code, _ in made} == set(SENTENCES)
    for _, code, names in made:
        inspect.signature(SENTENCES[code]).bind(**dict.fromkeys(names))


def test_the_codes_of_warnings_stay():
    assert {code for severity, code, _ in made_notes() if severity == "warning"} >= {
        *("last_row_may_be_cut", "file_open_for_writing", "scale_not_applied", "possible_copy", "suspect_values"),
        *("shared_rows", "dependent_rows", "few_test_groups", "files_shared", "no_better_than_baseline"),
        "low_coverage",
    }


def test_a_note_holds_plain_values_and_can_be_a_key():
    one, other = Note.info("totals", line=np.int64(3), at=(1, 2)), Note.info("totals", line=3, at=[1, 2])
    assert {one, other} == {other}


@pytest.fixture(scope="module")
def noted_run(tmp_path_factory):
    path = tmp_path_factory.mktemp("notes") / "rig.csv"
    rows = [f"{row},{np.sin(row):.3f},{1e6 if row == 9 else np.cos(row):.3f}\n" for row in range(200)]
    path.write_text("Rig 7, µ-stage\n\nid,x,y\n" + "".join(rows), encoding="utf-8")
    return wdgui.fit(path, "y", method="fixed", epochs=5)


def test_notes_are_stored_as_data_so_rewording_changes_no_key(noted_run, tmp_path, monkeypatch):
    key = table_key(noted_run.dataset.table)
    session.save(tmp_path / "a.h5", [noted_run])
    monkeypatch.setitem(SENTENCES, "lines_above", lambda excerpt, first, count: f"Passed over {excerpt}.")
    (run,) = session.load(tmp_path / "a.h5")
    assert table_key(run.dataset.table) == table_key(noted_run.dataset.table) == key
    assert run.dataset.notes == noted_run.dataset.notes
    assert dataset_notes(run.dataset) == ['Not used as inputs: "id" (row numbers).', "Passed over Rig 7 µ-stage."]
    assert "suspect_values" in [warning.code for warning in run_warnings(run)]


@pytest.mark.parametrize("damage", [("inputs_unused", "unheard_of"), ("reasons", "raisons"), ("}}", "")])
def test_a_damaged_note_is_refused_on_opening(noted_run, tmp_path, damage):
    session.save(tmp_path / "a.h5", [noted_run])
    with h5py.File(tmp_path / "a.h5", "r+") as file:
        notes = file["runs/fixed/dataset/notes"]
        notes[0] = notes.asstr()[0].replace(*damage)
    with pytest.raises(UserError, match="damaged"):
        session.load(tmp_path / "a.h5")


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.h5")), ids=lambda path: path.stem)
def test_the_sentences_of_a_released_session_are_shown_and_saved_under_their_keys(path, tmp_path):
    session.save(tmp_path / "copy.h5", session.load(path))
    runs = session.load(tmp_path / "copy.h5")
    shown = []
    with h5py.File(path) as file, h5py.File(tmp_path / "copy.h5") as copy:
        assert set(copy["datasets"]) == set(file["datasets"])
        for run in runs:
            stored = file["runs"][run.name]["dataset"]
            own, read = (texts(group["notes"]) for group in (stored, file["datasets"][stored.attrs["table"]]))
            assert table_notes(run.dataset.table) == read
            assert dataset_notes(run.dataset)[: len(own)] == own
            shown += own + read
    assert shown


def texts(dataset):
    return dataset.asstr()[()].tolist() if dataset.size else []
