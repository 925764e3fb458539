"""A folder of an instrument's files, as one row for each."""

import numpy as np
import pytest

from wdgui import UserError, read
from wdgui.cli.self_test.instruments import CONTENTS
from wdgui.tables.waveforms import waveforms
from wdgui.tables.writers.sources import check_not_source

CURVES = np.arange(3)[:, None] + np.arange(40.0) ** 2


def write_folder(folder, name):
    folder.mkdir()
    for number, curve in enumerate(CURVES):
        (folder / f"s{number}.dat").write_bytes(CONTENTS[name](curve))


@pytest.mark.parametrize("name", [name for name in CONTENTS if name not in ("WaveDump", "CoMPASS")])
def test_a_row_for_each_file(tmp_path, name):
    write_folder(tmp_path / "day", name)
    (waveform,) = waveforms(read(tmp_path / "day", row_per="file"))
    np.testing.assert_array_equal(waveform.curves(slice(None)), CURVES)
    np.testing.assert_array_equal(waveform.numbers, np.arange(40))


def test_no_output_replaces_a_curve_or_the_joined_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "day", "SPC")
    for name in ("reference.csv", "other.csv"):
        (tmp_path / name).write_text("sample,fat\ns0,1\ns1,2\ns2,3\n")
    table = read("day", row_per="file", join="reference.csv")
    for folder in (tmp_path, tmp_path / "day"):  # from the second, the table's paths lead nowhere
        monkeypatch.chdir(folder)
        check_not_source(tmp_path / "other.csv", [table])
        for source in ("reference.csv", "day/s1.dat"):
            with pytest.raises(UserError, match="holds the data of the run"):
                check_not_source(tmp_path / source, [table])
