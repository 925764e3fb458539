"""JSON, Parquet, ARFF and classic netCDF, and the formats that are refused by name."""

import bz2
import gzip
import io
import json
import pickle
import tarfile

import numpy as np
import pandas as pd
import pytest
import scipy.io
from arro3.core import Array, DataType, Table, fixed_size_list_array, list_array
from arro3.io import write_parquet
from PIL import Image

from wdgui import UserError, read
from wdgui.cli.self_test.samples import excel_97
from wdgui.tables.readers.formats import format_of

FRAME = pd.DataFrame({"U (mV)": [1.5, None, 3], "site": ["a", "b, c", "d"], "n": [2**60 + 1, 5, 6]})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "lines", "lists", "rows"])
def test_each_way_to_write_a_table_as_json(opened, orient, encoding):
    if orient in ("lists", "rows"):
        text = json.dumps(FRAME.to_dict("list") if orient == "lists" else [list(FRAME), *FRAME.to_numpy().tolist()])
    else:
        text = FRAME.to_json(orient="records", lines=True) if orient == "lines" else FRAME.to_json(orient=orient)
    table = opened(text.encode(encoding))
    assert (table.names, table.columns[0].unit) == (tuple(FRAME), "mV")
    for column in table.columns:
        np.testing.assert_array_equal(column.values, FRAME[column.name])


def test_json_with_settings_nested_records_and_waveforms(opened, as_lists):
    shots = [{"trace": [1, 2], "stage": {"x": 5}, "ok": True}, {"trace": [3, 4], "stage": {"x": 6}, "ok": False}]
    table = opened(json.dumps({"setup": {"gain": 20, "name": "PMT"}, "shots": shots}))
    assert as_lists(table) == {"trace_0": [1, 3], "trace_1": [2, 4], "stage.x": [5, 6], "ok": [1, 0]}
    assert table.header == (("setup.gain", "20"), ("setup.name", "PMT"))


def test_a_list_of_records_in_each_line_gives_a_row_for_each(opened, as_lists):
    lines = '{"t": 1, "read": [{"t": 7, "u": 2}, {"t": 8, "u": 3}]}\n{"t": 2, "read": [{"t": 9, "u": 4}]}\n'
    assert as_lists(opened(lines)) == {"t": [1, 1, 2], "read.t": [7, 8, 9], "u": [2, 3, 4]}


def test_only_the_last_json_line_may_be_cut(opened):
    table = opened('{"a": 1}\n{"a": 2}\n{"a": 3')
    assert (len(table), [note.code for note in table.notes]) == (2, ["last_row_cut"])
    for broken in ('{"a": 1}\n{"a": 2,}\n{"a": 3}\n', '[{"a": 1},\n{"a": 2'):
        with pytest.raises(UserError, match=r"line 2, character \d+: this is not valid JSON"):
            opened(broken)


@pytest.mark.parametrize("text", ["{}", "[]", '{"gain": 2, "tags": ["a", "b"]}', '{"a": {"b": {"c": 1}}}'])
def test_json_without_a_table(opened, text):
    with pytest.raises(UserError, match="JSON that holds no table"):
        opened(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"gain": 2}\nx,y\n1,2\n',
        "[0.5] 1 2\n[0.6] 3 4\n",
        "[Data]\nx,y\n",
        "[[Data]]\nx,y\n",
        "[2026-01-31] 1 2\n",
        "<Header>\ngain,2\n</Header>\nx,y\n",
        "##A=1\n",
    ],
)
def test_text_that_only_begins_like_another_format(tmp_path, text):
    (tmp_path / "a").write_text(text)
    assert format_of(tmp_path / "a") is None


def test_parquet_types(tmp_path, as_lists):
    columns = {
        "trace": fixed_size_list_array(Array(np.arange(4.0)), 2),
        "uneven": list_array(Array(np.array([0, 1, 4], "i4")), Array(np.arange(4.0))),
        "gaps": Array([None, 7], DataType.int32()),
        "when": Array([86_400_500, None], DataType.int64()).cast(DataType.timestamp("ms")),
        "day": Array([1, 2], DataType.int32()).cast(DataType.date32()),
        "kind": Array(["α", None], DataType.string()).cast(DataType.dictionary(DataType.int8(), DataType.string())),
    }
    write_parquet(Table.from_pydict(columns), tmp_path / "a", compression="zstd(1)")
    found = {name: list(map(str, values)) for name, values in as_lists(read(tmp_path / "a")).items()}
    assert found == {
        "trace_0": ["0.0", "2.0"],
        "trace_1": ["1.0", "3.0"],
        "gaps": ["nan", "7.0"],
        "when": ["1970-01-02 00:00:00.500000", "None"],
        "day": ["1970-01-02 00:00:00", "1970-01-03 00:00:00"],
        "kind": ["α", ""],
    }


def test_parquet_that_unpacks_to_too_much(tmp_path, monkeypatch):
    write_parquet(Table.from_pydict({"x": np.zeros(100_000)}), tmp_path / "a")
    monkeypatch.setattr("wdgui.limits.FREELY_UNPACKED", 1000)
    with pytest.raises(UserError, match="over the limit"):
        read(tmp_path / "a")


def test_arff(opened, as_lists):
    header = "% soils\n@RELATION r\n@attribute 'dry mass' real\n@ATTRIBUTE soil{a,b}\n@data\n"
    table = opened(header + "1.5, 'clay, soft' % wet\n\n% lost\n2,\"it's\"\n3,?\n")
    assert as_lists(table) == {"dry mass": [1.5, 2, 3], "soil": ["clay, soft", "it's", ""]}
    with pytest.raises(UserError, match="line 7: the row has 1 values for 2"):
        opened(header + "1,a\n2")


def test_classic_netcdf_conventions_axes_and_settings(tmp_path):
    with scipy.io.netcdf_file(tmp_path / "a", "w") as file:
        file.site = "roof"
        for name, length in {"time": None, "band": 2, "letters": 2}.items():
            file.createDimension(name, length)
        band, heat = file.createVariable("band", "f", ("band",)), file.createVariable("T", "h", ("time",))
        band[:], band.units = [400, 402.5], "nm"
        heat[:], heat.scale_factor, heat.missing_value, heat.units = [4, -9, -32767], 0.5, np.int16(-9), "K"
        file.createVariable("flux", "d", ("time", "band"))[:] = [[1, 2], [3, 4], [5, 6]]
        file.createVariable("tag", "c", ("time", "letters"))[:] = np.frombuffer(b"abc\0de", "S1").reshape(3, 2)
    table = read(tmp_path / "a")
    assert (table.names, table.header) == (("flux_400 nm", "flux_402.5 nm", "T", "tag"), (("site", "roof"),))
    np.testing.assert_array_equal(table.column("T").values, [2, np.nan, np.nan])
    assert (table.column("T").unit, table.column("tag").values.tolist()) == ("K", ["ab", "c", "de"])


def image(kind):
    Image.new("L", (4, 4)).save(stream := io.BytesIO(), kind)
    return stream.getvalue()


def tar():
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return stream.getvalue()


XML = '<?xml version="1.0"?>\n<scan>\n1 2 3\n4 5 6\n</scan>\n'
REFUSED = {
    **{kind: image(kind) for kind in ("PNG", "JPEG", "TIFF", "GIF", "BMP", "PDF")},
    "XML file": XML,
    "an XML": XML.encode("utf-16"),
    "XML": "<scan>\n <p>1,2</p>\n <p>3,4</p>\n</scan>",
    "HTML": "<!DOCTYPE html>\n<html><body>\n1,2\n3,4\n</body></html>",
    "tar archive": gzip.compress(tar()),
    "bzip2": bz2.compress(b"x,y\n1,2\n"),
    "JSON file packed with gzip": gzip.compress(b'{"x": 1, "y": 2}\n' * 9),
    "pickle": pickle.dumps({"x": [1, 2]}),
    "FITS": "SIMPLE  =                    T".ljust(80) * 9,
    "TOB": '"TOB1","station"\n"SECONDS","T"\n',
    "CDF-5": b"CDF\x05" + bytes(40),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_by_name(opened, name):
    with pytest.raises(UserError, match=rf"^run.dat is .*{name}.*; "):
        opened(REFUSED[name])


@pytest.mark.parametrize("name", ["jcamp_packed.jdx", "nested.jsonl", "flat.jsonl", "attributes.arff"])
def test_the_shared_cases(shared_data, name):
    folder = shared_data / "cases" / "reading"
    table, expected = read(folder / name), json.loads((folder / "expected.json").read_text(encoding="utf-8"))[name]
    assert (len(table), list(table.names)) == (expected["rows"], expected["names"])
    assert [[column.values[row] for column in table.columns] for row in (0, -1)] == [
        expected["first_row"],
        expected["last_row"],
    ]


def test_a_compound_file_that_is_no_workbook(opened, tmp_path):
    excel_97(tmp_path / "a")
    raw = (tmp_path / "a").read_bytes().replace("Workbook".encode("utf-16-le"), "Spectrum".encode("utf-16-le"))
    with pytest.raises(UserError, match="a compound file that is no workbook"):
        opened(raw)
