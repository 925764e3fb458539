import io
import struct

import nptdms
import numpy as np
import pytest

from wdgui import UserError, read
from wdgui.text.notes import sentence, sentences


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.tdms"


def written(*segments):
    stream = io.BytesIO()
    with nptdms.TdmsWriter(stream) as file:
        for objects in segments:
            file.write_segment(objects)
    return stream.getvalue()


def scale(kind, status="unscaled"):
    line = {"NI_Scale[0]_Linear_Slope": 2.0, "NI_Scale[0]_Linear_Y_Intercept": 1.0}
    return {"NI_Number_Of_Scales": 1, "NI_Scaling_Status": status, "NI_Scale[0]_Scale_Type": kind} | line


def channel(name, properties, group="log"):
    return nptdms.ChannelObject(group, name, np.int16([10, 20]), {"unit_string": "°C"} | properties)


def test_a_scale_that_the_library_lacks_leaves_no_unit_and_a_warning(path):
    channels = {"a": scale("Linear"), "b": scale("Reciprocal", "scaled"), "T (°C)": scale("Reciprocal")}
    path.write_bytes(written([channel(*each) for each in channels.items()]))
    table = read(path)
    assert [(c.values.tolist(), c.unit) for c in table.columns] == [([21, 41], "°C"), ([10, 20], "°C"), ([10, 20], "")]
    (warning,) = table.warnings
    assert warning.code == "scale_not_applied"
    assert all(part in sentence(warning) for part in ("log.tdms", '"T (°C)"', "Reciprocal"))
    assert read(path, select="a").warnings == ()


def test_a_groups_scale_warns_in_a_stack_and_in_pieces(path, read_in_pieces):
    path.write_bytes(written([nptdms.GroupObject("log", scale("Reciprocal")), channel("T", {})]))
    path.with_stem("a").write_bytes(written([channel("T", {})]))
    for tables in ([read(path.parent)], read_in_pieces(path.parent)):
        assert [warning.code for table in tables for warning in table.warnings] == ["scale_not_applied"]


def test_raw_daqmx_readings_with_such_a_scale(shared_data, path):
    raw = (shared_data / "lab" / "labview_daqmx_raw.tdms").read_bytes()
    path.write_bytes(raw.replace(b"\x06\0\0\0Linear", b"\x06\0\0\0Custom"))
    table = read(path)
    assert len(table.warnings) == len(table.columns) == 7
    assert {(column.unit, column.values.dtype.kind) for column in table.columns} == {("", "i")}


def part(start, names="xy"):
    rows = np.arange(start, start + 10.0)
    return [nptdms.ChannelObject("log", name, rows if name == "x" else -rows) for name in names]


def check_rows(path, count):
    table = read(path)
    assert [column.values.tolist() for column in table.columns] == [list(range(count)), list(range(0, -count, -1))]
    assert "unfinished" in sentences(table.notes)[0]


@pytest.mark.parametrize("is_marked", [False, True])
@pytest.mark.parametrize(("lost", "rows"), [(3, 19), (40, 15), (100, 10), (170, 10)])
def test_a_crash_leaves_the_whole_rows(path, is_marked, lost, rows):
    raw = bytearray(written(part(0), part(10)))
    if is_marked:  # LabVIEW writes a segment's length last
        struct.pack_into("<Q", raw, raw.rindex(b"TDSm") + 12, 2**64 - 1)
    path.write_bytes(raw[:-lost])
    check_rows(path, rows)


def test_a_crash_may_leave_zeros(path):
    path.write_bytes(written(part(0), part(10)) + bytes(4000))
    check_rows(path, 20)


def test_a_crash_between_one_channel_and_the_next(path):
    path.write_bytes(written(*(part(start, name) for start in range(0, 200, 10) for name in "xy"))[:-90])
    check_rows(path, 190)


def test_a_crash_before_the_first_whole_row(path):
    raw = bytearray(written(part(0)))
    struct.pack_into("<Q", raw, 12, 2**64 - 1)
    path.write_bytes(raw[:-100])
    with pytest.raises(UserError, match="ends before its first whole row: its writer was stopped"):
        read(path)


def test_damage_within_a_file_is_not_taken_for_its_end(path):
    raw = bytearray(written(part(0), part(10)))
    raw[raw.rindex(b"TDSm")] = 0
    path.write_bytes(raw)
    with pytest.raises(UserError, match="damaged"):
        read(path)
