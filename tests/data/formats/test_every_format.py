import json
import subprocess
import sys

import numpy as np
import pytest

from wdgui import UserError, read
from wdgui.errors import Cancelled
from wdgui.tables import readers
from wdgui.text.notes import sentences


def test_the_content_tells_the_format(any_format, written_columns, as_lists):
    table = read(any_format)
    assert as_lists(table) == {name: values.tolist() for name, values in written_columns.items()}
    assert (table.source, table.paths, tuple(sentences(table.notes))) == ("run.dat", (str(any_format),), ())


def test_whatever_is_listed_can_be_selected(any_format):
    entries = readers.contents(any_format)
    assert [entry.shape for entry in entries if entry.is_table] in ([(200, 2)], [(201, 2)])
    for entry in entries:
        assert read(any_format, select=entry.name).names == (("x", "y") if entry.is_table else (entry.name[-1],))
    with pytest.raises(UserError, match='nothing called "absent"; select from "') as refusal:
        read(any_format, select="absent")
    assert refusal.value.setting == "select"


@pytest.mark.parametrize("share", [0.1, 0.5, 0.95])
def test_a_truncated_file_is_refused(any_format, share):
    raw = any_format.read_bytes()
    any_format.write_bytes(raw[: max(130, int(share * len(raw)))])
    with pytest.raises(UserError, match=r"^run.dat is a damaged, truncated"):
        read(any_format)


def test_a_read_can_be_cancelled(any_format):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        readers.read(any_format, watch=cancel)


def test_text_has_nothing_to_select(bilinear_file):
    assert readers.contents(bilinear_file) == ()
    with pytest.raises(UserError, match="no sheets, groups or arrays"):
        read(bilinear_file, select="x")


def test_text_that_begins_like_a_signature(tmp_path):
    for name in ("root", "TDSm", "PAR1", "CDF", "WDF1", "BM", "RAW", "OK", "MM", "ID3", "[s]", "<T>"):
        (tmp_path / "a.csv").write_text(f"{name},y\n1,2\n3,4\n")
        assert read(tmp_path / "a.csv").names == (name, "y"), name


def test_text_loads_no_other_formats_library(bilinear_file):
    libraries = {"h5py", "nptdms", "uproot", "python_calamine", "pymatreader", "arro3", "brukeropus"}
    code = f"import sys, wdgui; wdgui.read(sys.argv[1]); print({libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, bilinear_file], text=True) == "set()\n"


@pytest.mark.parametrize("selecting", [False, True])
@pytest.mark.parametrize("pattern", ["*.tdms", "*.mat", "*.h5", "*.root", "*.xlsx", "caen_wavedump*"])
def test_real_instruments(shared_data, pattern, selecting):
    path = next((shared_data / "lab").glob(pattern))
    expected = json.loads((shared_data / "lab" / "expected.json").read_text(encoding="utf-8"))[path.name]
    table = read(path, select=expected.get("select") if selecting else None)
    assert (len(table), list(table.names)) == (expected["rows"], expected["columns"])
    numbers = np.array([c.values for c in table.columns if c.name not in expected.get("text_columns", ())], float)
    np.testing.assert_allclose(numbers[:, [0, -1]].T, np.array([expected["first"], expected["last"]], float), 1e-9)


def test_real_pulses(shared_data):
    path = shared_data / "pulses" / "germanium_th228.npz"
    table, arrays = read(path), np.load(path)
    assert table.names == (*(f"traces_{number}" for number in range(768)), "energy_kev")
    np.testing.assert_array_equal([c.values for c in table.columns], [*arrays["traces"].T, arrays["energy_kev"]])
