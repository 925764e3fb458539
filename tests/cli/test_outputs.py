"""No command writes over a run's measurements, or gives a file a name that promises another format."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.tables.writers.csv_file import write_csv

WRITING = [
    "predict {lab}/s.h5 {lab}/new.csv --out",
    "predict {lab}/s.h5 --value x1=0 --value x2=0 --out",
    "report {lab}/s.h5 --rows",
    "report {lab}/s.h5 --out",
    "export {lab}/s.h5 --format c --out",
]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A session with runs on a file, a test file and a folder, all given by relative paths."""
    (tmp_path / "lab" / "shots").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "lab")
    for seed, name in enumerate(("data.dat", "test.dat", "new.csv", "shots/a.dat", "shots/b.dat")):
        write_csv(bilinear(seed=seed), name)
    for data, more in (("data.dat", {"test": "test.dat"}), ("shots", {"inputs": ["x1", "x2"]})):
        wdgui.fit(data, "y", method="fixed", epochs=2, **more).save("s.h5")
    return tmp_path / "lab"


@pytest.mark.parametrize("folder", [".", "..", "shots"])
def test_no_output_replaces_the_data_of_any_run_from_any_folder(lab, folder, monkeypatch, capsys):
    lab = Path(shutil.move(lab, lab.with_name("moved")))
    monkeypatch.chdir(lab / folder)
    with (lab / "data.dat").open("a") as file:
        file.write("0.5,0.5,0.25\n")
    for source in (lab / "data.dat", lab / "test.dat", lab / "shots" / "b.dat"):
        content = source.read_bytes()
        for line in WRITING:
            assert main([*line.format(lab=lab).split(), str(source)]) == 2
            assert "holds the data of the run" in capsys.readouterr().err
            assert source.read_bytes() == content


@pytest.mark.parametrize("line", WRITING[:3])
def test_a_namesake_that_is_an_earlier_output_is_replaced(lab, line, monkeypatch):
    monkeypatch.chdir(lab.parent)
    for _ in range(2):
        assert main([*line.format(lab=lab).split(), "data.dat"]) == 0


def test_each_table_can_be_a_workbook_and_nothing_else_can(lab):
    tables = [*WRITING[:3], "convert new.csv --out", "generate bilinear --out"]
    for line, column in zip(tables, ("y_predicted", "y_predicted", "split", "y", "y"), strict=True):
        assert main([*line.format(lab=lab).split(), "book.xlsx"]) == 0
        assert column in next(openpyxl.load_workbook("book.xlsx").active.values)
    for line in WRITING[3:]:
        assert main([*line.format(lab=lab).split(), "other.xlsx"]) == 2
    assert not Path("other.xlsx").exists()
