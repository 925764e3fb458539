"""The formats of spectrometers, oscilloscopes and digitisers. The files are laid out by the makers' descriptions."""

import struct
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wdgui import UserError, read
from wdgui.cli.self_test import instruments
from wdgui.cli.self_test.instruments import laid_out
from wdgui.tables.readers.formats.curves import places
from wdgui.tables.readers.formats.instruments.jcamp_numbers import ordinates
from wdgui.tables.waveforms import waveforms

Y = np.arange(300.0) ** 2 % 7
WHOLE_OR_NOTHING = [name for name in instruments.CONTENTS if name not in ("WaveDump", "CoMPASS")]


def rows(table):
    return np.column_stack([column.values for column in table.columns]).tolist()


def units(table):
    return [column.unit for column in table.columns]


@pytest.mark.parametrize("share", [0.1, 0.6, 0.99])
@pytest.mark.parametrize("name", WHOLE_OR_NOTHING)
def test_a_truncated_file_is_refused(opened, name, share):
    raw = instruments.CONTENTS[name](Y)
    with pytest.raises(UserError, match=r"^run.dat is (a damaged, truncated|JCAMP-DX without|a Tektronix preamble)"):
        opened(raw[: int(share * len(raw))])


@pytest.mark.parametrize("name", instruments.CONTENTS)
def test_a_damaged_header_gives_a_table_or_a_message(opened, name):
    raw, rng = np.frombuffer(instruments.CONTENTS[name](Y), "u1"), np.random.default_rng(0)
    for _ in range(15):
        damaged = raw.copy()
        damaged[rng.integers(8, len(raw) - 600, 12)] = rng.choice([0, 127, 255], 12)
        try:
            outcome = opened(damaged.tobytes()).source
        except UserError as error:
            outcome = str(error)
        assert outcome.startswith("run.dat")


def test_the_names_of_samples_give_their_axis():
    assert places(np.float32(4e-10) * np.arange(3), "s") == ("0 ns", "0.4 ns", "0.8 ns")
    assert places(np.array([1001.2345, 999.3, -2]), "nm") == ("1001.23 nm", "999.3 nm", "-2 nm")
    assert places(np.array([1, 1, 2]), "nm") == ()


# JCAMP-DX

STANDARD = [0, 0, 0, 0, 2, 4, 4, 4, 7, 5, 4, 4, 5, 5, 7, 10, 11, 11]


@pytest.mark.parametrize(
    "body",
    [
        "4 0 0 0 0 2 4 4 4 7\n13 5 4 4 5 5 7 1.0E+01 1.1e1 11",
        "4+0+0+0+0+2+4+4+4+7\n13+5+4+4+5+5+7+10+11+11",
        "4@@@@BDDDG\n13EDDEEGA0A1A1",
        "4@%%%KK%%L\n12Gkj%J%KLJ%\n21A1",
        "4@VKT%TL\n12Gkj%J%KLJ\n20A1T",
    ],
    ids=["plain", "packed", "squeezed", "differences", "repeats"],
)
def test_each_compressed_form(body):
    assert ordinates(body, len(STANDARD)).tolist() == STANDARD


def lettered(number, positive, negative):
    return (negative if number < 0 else positive)[int(str(abs(number))[0])] + str(abs(number))[1:]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-1200, 1200), st.integers(1, 25)), min_size=1, max_size=9), st.integers(2, 40))
def test_differences_and_repeats_come_back(runs, width):
    values = np.cumsum([57, *(step for step, count in runs for _ in range(count))]).tolist()
    lines = []
    for start in range(0, len(values), width):
        part = values[start : start + width + 1]
        line = f"{start}{lettered(part[0], '@ABCDEFGHI', ' abcdefghi')}"
        for step, run in groupby(after - before for before, after in pairwise(part)):
            count = len(list(run))
            line += lettered(step, "%JKLMNOPQR", " jklmnopqr") + (
                lettered(count, " STUVWXYZs", "") if count > 1 else ""
            )
        lines.append(line)
    assert ordinates("\n".join(lines), len(values)).tolist() == values


def block(body, title="film", count=3):
    labels = f"##TITLE={title}\n##JCAMP-DX=4.24 $$ a remark\n##XUNITS=1/CM\n##YUNITS=ABSORBANCE\n##YFACTOR=0.5\n"
    return f"{labels}##FIRSTX=804\n##LASTX=800\n##NPOINTS={count}\n##XYDATA=(X++(Y..Y))\n{body}\n##END=\n"


def test_a_jcamp_spectrum(opened):
    table = opened(block("804 2 ? -6"))
    np.testing.assert_array_equal(rows(table), [[804, 1], [802, np.nan], [800, -3]])
    assert (table.names, units(table)) == (("1/CM", "ABSORBANCE"), ["cm⁻¹", ""])
    assert {("TITLE", "film"), ("JCAMPDX", "4.24")} <= set(table.header)


@pytest.mark.parametrize(
    ("body", "fault"),
    [("804 1 2", "2 points where it declares 3"), ("804AJ\n802CJ", "line 2 of"), ("804As99999999", "more than the 3")],
)
def test_jcamp_that_contradicts_itself(opened, body, fault):
    with pytest.raises(UserError, match=fault):
        opened(block(body))


def test_jcamp_that_declares_too_much(opened):
    with pytest.raises(UserError, match="over the limit"):
        opened(block("804As99999999", count=10**9))


def test_linked_jcamp_blocks_are_rows(opened, as_lists):
    linked = f"##TITLE=all\n##DATA TYPE=LINK\n{block('804 2 4 6', 'a')}{block('804 8 6 4', 'b')}##END=\n"
    expected = {f"ABSORBANCE_{804 - 2 * n} cm⁻¹": [n + 1, 4 - n] for n in range(3)}
    assert as_lists(opened(linked)) == expected | {"title": ["a", "b"]}


def test_jcamp_ntuples_and_peak_tables(opened, as_lists):
    head = "##TITLE=t\n##JCAMP-DX=5\n"
    lists = "##NTUPLES=FID\n##VAR_NAME=T,RE,IM\n##SYMBOL=X,R,I\n##VAR_DIM=2,2,2\n##FIRST=0\n##LAST=5\n##FACTOR=1,2,3\n"
    pages = "".join(f"##PAGE=N={n}\n##DATA TABLE=(X++({n}..{n})), XYDATA\n0 1 2\n" for n in "RI")
    assert as_lists(opened(f"{head}{lists}{pages}##END=")) == {"T": [0, 5], "RE": [2, 4], "IM": [3, 6]}
    peaks = "##XFACTOR=10\n##PEAK TABLE=(XY..XY)\n1,5; 2.5,7\n4, 1e3\n##END="
    assert rows(opened(head + peaks)) == [[10, 5], [25, 7], [40, 1000]]


# Binary spectra


def test_spc_scales_each_spectrum_by_its_own_exponent(opened):
    header = laid_out(512, (0, "BcxbI2dI3B", 4 + 1, b"K", 0, 20, 400, 438, 2, 3, 2, 4))
    spectra = [laid_out(32, (1, "b2x2f", power, 10, 12.5)) + np.arange(20, dtype="<i2").tobytes() for power in (16, 15)]
    table = opened(header + b"".join(spectra))
    assert rows(table) == [[*range(20), 10], [*np.arange(20) / 2, 12.5]]
    assert (table.names[1], table.names[-1], units(table)[-1]) == ("absorbance_402 nm", "z", "s")
    assert [(each.axis[-1], each.axis_unit) for each in waveforms(table)] == [(438, "nm")]


def test_spc_with_a_listed_axis_labels_and_a_log(opened):
    header = laid_out(512, (0, "BcxbI16xI", 128 + 32, b"K", -128, 2, 1), (218, "30sI", b"Delay (ps)\0Gain", 560))
    body = struct.pack("<2f32x2f", 1, 10, 0.5, 0.25) + laid_out(64, (0, "3I", 78, 0, 64)) + b"Exposure = 2\r\n"
    table = opened(header + body)
    assert (rows(table), table.names, units(table)) == ([[1, 0.5], [10, 0.25]], ("Delay (ps)", "Gain"), ["ps", ""])
    assert table.header == (("Exposure", "2"),)


def test_spc_with_an_axis_for_each_spectrum(opened):
    header = laid_out(512, (0, "Bcxb20xI", 128 + 64 + 16 + 4, b"K", -128, 2))
    first, second = laid_out(32, (4, "f8xI", 1.5, 1)), laid_out(32, (4, "f8xI", 4, 2))
    table = opened(header + first + struct.pack("<2f", 28, 9) + second + struct.pack("<4f", 18, 44, 7, 8))
    assert rows(table) == [[1.5, 28, 9], [4, 18, 7], [4, 44, 8]]


def test_old_spc_has_the_halves_of_a_value_swapped(opened):
    header = laid_out(256, (1, "ch3f", b"M", 31, 2, 100, 101))
    assert rows(opened(header + struct.pack("<hHhH", 1, 2, -1, 65534))) == [[100, 32769], [101, -1]]


def test_a_wdf_map_that_was_interrupted(opened):
    origins = struct.pack("<I2HI16s3d", 2, 3, 0x8000, 5, b"X", -1.5, 2, 0)
    origins += struct.pack("<2HI16s3q", 11, 0, 24, b"Time", 10**17, 10**17 + 5 * 10**6, 0)
    blocks = {b"DATA": struct.pack("<6f", *range(6)), b"XLST": struct.pack("<2I2f", 1, 1, 520, 518), b"ORGN": origins}
    header = laid_out(512, (0, "4sIQ", b"WDF1", 1, 512), (60, "I2Q", 2, 3, 2), (152, "If", 6, 1e7 / 532))
    table = opened(header + b"".join(struct.pack("<4sIQ", name, 0, 16 + len(b)) + b for name, b in blocks.items()))
    assert table.names == ("intensity_520 cm⁻¹", "intensity_518 cm⁻¹", "X", "Time")
    assert (rows(table), units(table)) == ([[0, 1, -1.5, 0], [2, 3, 2, 0.5]], ["counts", "counts", "µm", "s"])
    assert [note.code for note in table.notes] == ["unfinished_file"]
    assert ("laser wavelength", "532.00 nm") in table.header


def test_a_wdf_block_without_a_size_does_not_hang(opened):
    with pytest.raises(UserError, match="a block has no size"):
        opened(instruments.wdf(Y) + bytes(16))


def test_opus_gives_the_result_and_offers_the_other_blocks(opened):
    def parts(kind, values):
        status = b"".join(struct.pack("<4s2hd", key, 1, 4, n) for key, n in {b"FXV": 9, b"LXV": 6, b"CSF": 2}.items())
        status += struct.pack("<4s2hi4s2h4s8s", b"NPT", 0, 2, len(values), b"DXU", 3, 2, b"WN", b"END")
        return {kind + 0x10: status, kind: np.array(values, "<f4").tobytes()}

    blocks = (
        parts(0x100F, [1, 2]) | parts(0x407, [5, 6, 7, 8]) | {0x30: struct.pack("<4s2hi8s", b"NSS", 0, 2, 32, b"END")}
    )
    starts = np.cumsum([24 + 12 * len(blocks), *map(len, blocks.values())])
    directory = [(kind, len(block) // 4, start) for (kind, block), start in zip(blocks.items(), starts, strict=False)]
    raw = b"\n\n\xfe\xfe" + struct.pack("<d3i", 920622, 24, 5, 5) + np.array(directory, "<i4").tobytes()
    table = opened(raw := raw + b"".join(blocks.values()))
    assert (table.names, rows(table), table.header) == (
        ("wavenumber", "Absorbance"),
        [[9, 2], [6, 4]],
        (("NSS", "32"),),
    )
    assert rows(opened(raw, select="Sample Spectrum")) == [[9, 10], [8, 12], [7, 14], [6, 16]]


# Oscilloscopes and digitisers


def lecroy(order, counts, triggers=()):
    raw = bytearray(b"WAVEDESC".ljust(16, b"\0") + b"LECROY_2_3".ljust(330, b"\0"))
    struct.pack_into(f"{order}2hi8xi8xi", raw, 32, 0, order == "<", 346, 8 * len(triggers), len(counts))
    struct.pack_into(f"{order}i24x2f12xfd8x48s48s", raw, 128, len(counts) - 1, 0.5, 1, 0.25, -2, b"V", b"S")
    return b"#9000000000" + raw + struct.pack(f"{order}{len(triggers)}d{len(counts)}b", *triggers, *counts)


@pytest.mark.parametrize("order", "<>")
def test_a_lecroy_waveform_and_a_sequence(opened, order):
    table = opened(lecroy(order, [2, -4, 6]))
    assert (table.names, units(table)) == (("time", "voltage"), ["s", "V"])
    assert rows(table) == [[-2, 0], [-1.75, -3], [-1.5, 2]]
    table = opened(lecroy(order, [2, -4, 6, 8], triggers=(0, -2, 7, -2.125)))
    assert table.names == ("voltage_0 s", "voltage_0.25 s", "trigger_time", "start")
    assert rows(table) == [[0, -3, 0, -2], [2, 3, 7, -2.125]]


def test_a_folder_of_sequences_stacks_though_their_triggers_differ(tmp_path):
    for name, start in (("a.trc", -2), ("b.trc", -2.2)):
        (tmp_path / name).write_bytes(lecroy("<", [2, -4, 6, 8], triggers=(0, start, 7, start)))
    assert not any(column.missing.any() for column in read(tmp_path).columns)


@pytest.mark.parametrize(("version", "vertical", "horizontal", "end"), [(1, 166, 478, 820), (3, 168, 488, 838)])
def test_fastframe_without_the_samples_around_each_record(opened, version, vertical, horizontal, end):
    start = (0, "10s6xi", b"\x0f\x0f:WFM#00%d" % version, end + 54), (72, "I", 1), (114, "2Ii", 1, 1, 2)
    scales = (vertical, "2d4x20s32xi", 0.5, 1, b"V", 7), (horizontal, "2d4x20s", 2, -4, b"s")
    frames = (end - 50, "2di", 0.5, 0.25, 100), (end - 16, "4I", 1, 3, 4, 4), (end + 4, "2di", 0.25, 0.5, 103)
    table = opened(laid_out(end + 54, *start, *scales, *frames) + struct.pack("8b", 99, 2, -4, 99, 99, 6, 8, 99))
    assert rows(table) == [[2, -1, 0, -3], [4, 5, 3.25, -3.5]]


def test_isf_and_the_envelope_after_it(opened):
    preamble = ':WFMPRE:BYT_NR 1;BN_FMT RP;BYT_OR MSB;WFID "Ch1; DC";PT_FMT {};XUNIT "s";XINCR 0.5;XZERO 3;PT_OFF 2;'
    preamble += 'YUNIT "A";YMULT 2;YOFF 128;YZERO 1;:CURVE #14'
    raw = b";".join(preamble.format(form).encode() + bytes([127, 128, 129, 255]) for form in ("Y", "ENV"))
    table = opened(raw)
    assert (table.names, rows(table)) == (("time", "current"), [[2, -1], [2.5, 1], [3, 3], [3.5, 255]])
    assert ("WFID", "Ch1; DC") in table.header
    assert rows(opened(raw, select="curve 2")) == [[2, -1, 1], [3, 3, 255]]


def compass_event(tag, samples):
    return struct.pack(f"<2HQHdHIBI{len(samples)}H", 0, 3, tag, 700, 661.7, 90, 0x4000, 1, len(samples), *samples)


def test_compass_events_up_to_one_that_is_cut(opened, as_lists):
    table = opened(b"\xef\xca" + compass_event(2**60 + 1, [5, 6]) + compass_event(9, [7, 8]) + bytes(11))
    alike = {"BOARD": 0, "CHANNEL": 3, "ENERGY": 700, "CALIB_ENERGY": 661.7, "ENERGYSHORT": 90, "FLAGS": "0x4000"}
    differing = {"TIMETAG": [2**60 + 1, 9], "SAMPLES_0": [5, 7], "SAMPLES_1": [6, 8], "PROBE_CODE": [1, 1]}
    assert as_lists(table) == {name: [value] * 2 for name, value in alike.items()} | differing
    assert [(note.code, note.values) for note in table.notes] == [("event_cut", {"number": 3})]


def test_compass_events_of_two_lengths(opened):
    with pytest.raises(UserError, match="event 2 has 3 samples and the first 2"):
        opened(b"\xef\xca" + compass_event(1, [5, 6]) + compass_event(2, [7, 8, 9]))
