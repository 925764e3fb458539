"""Files that are parsed together give what each gives alone, and those that do not fit can be left out."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wdgui.errors import Cancelled, UserError
from wdgui.settings import ReadingSettings
from wdgui.tables import readers
from wdgui.tables.readers import read
from wdgui.tables.readers.stack import read_stack
from wdgui.tables.readers.stack.joining import MismatchedFilesError

HEADS = [
    "",
    "Scan\n{number}\n",
    "{word} scan\n",
    "Sample: {word}\n# Gain = {number}\n\n",
    "Sample{gap}{word}\nGain{gap}{number}\n[Data]\n",
]
NAMES = ["", "x{gap}y\n", "Time{gap}U\ns{gap}mV\n", "T (°C){gap}y\n"]
FAULTS = [
    lambda text, gap: text,
    lambda text, gap: text.removesuffix("\n"),
    lambda text, gap: text[:-4],
    lambda text, gap: text + "End of data\n",
    lambda text, gap: text + f"Total{gap}5\n",
    lambda text, gap: text + f"7{gap}8{gap}9\n1{gap}2\n",
    lambda text, gap: text + f"7{gap}ERR\n1{gap}2\n",
    lambda text, gap: text + f"7{gap}NaN\n\n1{gap}2\n",
    lambda text, gap: text + f"a{gap}b\n1{gap}2\n3{gap}4\n",
    lambda text, gap: "Remark: late\n" + text,
    lambda text, gap: text.replace("y\n", "z\n"),
    lambda text, gap: text.replace(f"\n400{gap}", f"\n0{gap}1\n0.5{gap}"),
]


def described(table):
    columns = [(c.name, c.unit, c.values.dtype, c.values.astype(str).tolist(), c.strays) for c in table.columns]
    return columns, table.files, table.left_out, {note.code for note in table.notes}


@pytest.fixture
def read_alone(monkeypatch):
    """List the files that are read alone."""
    names, read_file = [], readers._read_file
    monkeypatch.setattr(readers, "_read_file", lambda path, *rest: names.append(path.name) or read_file(path, *rest))
    return names


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(seed=st.integers(0, 2**32))
@example(seed=9999999)  # a faulty file in a batch, before one that is read alone
def test_files_give_together_what_they_give_alone(tmp_path_factory, seed):
    random, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("alike")

    def choose(*options):
        return options[random.integers(len(options))]

    gap, mark = choose(",.", ";,", "\t.", "\t,", " .")
    head, form = choose(*HEADS) + choose(*NAMES), choose("{:.2f}", "{:.3f}", "{:.4e}", "{:.0f}", "{}")
    encoding, end = choose("utf-8", "utf-8-sig", "cp1252", "utf-16"), choose("\n", "\r\n")
    for number in range(8):
        cells = [form.format(value).replace(".", mark) for value in random.normal(0, 50, choose(24, 24, 30))]
        text = head.format(word=choose("film", "dry film", "7"), number=random.integers(99), gap=gap)
        text += "".join(f"{400 + row}{gap}{cell}\n" for row, cell in enumerate(cells))
        fault = choose(*FAULTS) if random.random() < 0.4 else FAULTS[0]
        (folder / f"run{number}.txt").write_text(fault(text, gap), encoding, newline=end)
    alone = read_stack([folder], ReadingSettings(), readers._read_file, lambda share: None, together=False)
    assert described(read(folder)) == described(alone)


def write_runs(folder, count):
    for number in range(count):
        head = f"Sample: {'abc'[number % 3] * 3}\nGain = {number}\n" + "Remark: none\n" * (number % 2)
        (folder / f"run{number}.csv").write_text(head + "t,U\ns,V\n" + "".join(f"{t},{number}.5\n" for t in range(30)))


def test_few_files_are_read_alone_and_each_keeps_its_settings(tmp_path, read_alone):
    write_runs(tmp_path, 60)
    table = read(tmp_path)
    assert len(read_alone) <= 4
    assert table.column("U").values.tolist() == [number + 0.5 for number in range(60) for _ in range(30)]
    assert [(file.label, file.rows, dict(file.header)["Gain"]) for file in table.files] == [
        (f"run{number}.csv", 30, str(number)) for number in range(60)
    ]


def test_a_folder_is_watched_and_can_be_cancelled(tmp_path):
    write_runs(tmp_path, 40)
    shares = []
    read(tmp_path, watch=shares.append)
    assert (shares == sorted(shares), len(set(shares)) >= 40, shares[-1] <= 1) == (True, True, True)

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read(tmp_path, watch=cancel)


def test_a_file_that_does_not_fit_is_named_and_can_be_left_out(tmp_path):
    write_runs(tmp_path, 6)
    (tmp_path / "run0.csv").write_text("t,U\ns,mV\n1,2\n3,4\n")
    with pytest.raises(MismatchedFilesError, match=r"leave out run0\.csv") as error:
        read(tmp_path)
    table = read(tmp_path, ReadingSettings(leave_out=error.value.files))
    assert (len(table.files), table.left_out, table.column("U").unit) == (5, ("run0.csv",), "V")
    with pytest.raises(UserError, match=r'no file "run9\.csv"'):
        read(tmp_path, ReadingSettings(leave_out="run9.csv"))


def test_a_file_with_a_faulty_row_is_skipped_with_a_warning(tmp_path):
    write_runs(tmp_path, 6)
    path = tmp_path / "run4.csv"
    path.write_text(path.read_text().replace("\n9,", "\n9,9,"))
    table = read(tmp_path)
    assert (table.left_out, [note.code for note in table.warnings]) == (("run4.csv",), ["unreadable_file"])


def test_of_named_files_the_fewer_are_those_that_do_not_fit(tmp_path):
    write_runs(tmp_path, 2)
    (tmp_path / "gauge.csv").write_text("p,q\n" + "1,2\n" * 500)
    with pytest.raises(MismatchedFilesError) as error:
        read(sorted(tmp_path.iterdir()))
    assert error.value.files == ("gauge.csv",)
