"""From bytes to text."""

import gzip

import numpy as np
import pytest

from wdgui import read
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.decoding import all_decoded, decoded
from wdgui.tables.readers.text.preview import raw_text
from wdgui.text.notes import sentences

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.csv"


@pytest.mark.parametrize("names", [("T (°C)", "t (μs)"), ("ΔT", "d (µm)"), ("T (°C)", "U (−V)")])
def test_short_files_keep_their_signs(path, names):
    random = np.random.default_rng(0)
    for count in range(2, 30):
        rows = [names, *random.uniform(0, 70, (count, 2)).round(3).astype(str)]
        path.write_text("".join(",".join(row) + "\n" for row in rows), "utf-8")
        assert read(path).names == names


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", *UNICODE])
def test_a_sign_in_each_row(path, encoding):
    path.write_text("x,limit\n" + "".join(f"{row},±{row % 3}°\n" for row in range(50)), encoding)
    assert read(path).column("limit").values.tolist() == [f"±{row % 3}°" for row in range(50)]


@pytest.mark.parametrize("encoding", ["cp1252", *UNICODE])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sign_that_comes_late(path, read_in_pieces, encoding, end, pack):
    labels = ["a"] * 1500 + ["µ–€" if encoding == "cp1252" else "µΔ𝛌"] * 100
    text = f"x,label{end}" + "".join(f"{row},{label}{end}" for row, label in enumerate(labels))
    path.write_bytes(pack(text.encode(encoding)))
    pieces = read_in_pieces(path)
    assert len(pieces) > 2
    for tables in ([read(path)], pieces):
        assert [label for table in tables for label in table.column("label").values] == labels
        assert [x for table in tables for x in table.column("x").values] == list(range(1600))
    assert raw_text([path], ReadingSettings()).lines[:2] == ("x,label", "0,a")


def test_a_file_that_stops_within_a_character_keeps_its_names(path):
    path.write_bytes(("T (°C),site,y\n" + "1.5,Málaga,2\n" * 30 + "1.5,Má").encode()[:-1])
    table = read(path)
    assert (table.names[0], set(table.column("site").values)) == ("T (°C)", {"Málaga"})


def test_neither_a_declaration_nor_an_installed_detector_has_a_say(monkeypatch):
    asked = []
    monkeypatch.setattr("bs4.dammit._chardet_dammit", asked.append)
    declaration = '<?xml version="1.0" encoding="koi8-r"?><meta charset="koi8-r">'
    for text, encoding in (("Δ", "utf-8"), ("€°", "cp1252"), ("\x81°", "latin-1")):
        assert decoded((declaration + text).encode(encoding)) == declaration + text
    assert not asked


def test_cells_stay_apart():
    assert all_decoded([b"\xff\xfe", b"", b"a\x1fb", b"\xb5m"]) == ["ÿþ", "", "a b", "µm"]


def test_a_run_of_nul_bytes_is_passed_over(path):
    path.write_bytes(b"site,y\n" + b"a,1\n" * 5 + bytes(500) + b"a,2\n" + bytes(500))
    table = read(path)
    assert (table.column("y").values.tolist(), tuple(sentences(table.notes))) == ([1] * 5 + [2], ())
