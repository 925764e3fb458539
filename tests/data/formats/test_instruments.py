import pickle

import awkward
import h5py
import nptdms
import numpy as np
import pytest
import scipy.io
import uproot

from wdgui import UserError, read
from wdgui.text.notes import sentences

WAVES = np.array([[1, 2], [3, 4], [5, 6]])
WAVE_COLUMNS = {"wave_0": [1, 3, 5], "wave_1": [2, 4, 6]}


def test_arrays_of_one_length_stand_side_by_side(tmp_path, as_lists):
    days = np.array(["2026-01-01", "2026-01-02", "2026-01-03"], "M8[D]")
    arrays = {"y": [[7, 8, 9]], "wave": np.asfortranarray(WAVES), "axis": [0, 1], "kind": ["n", "g", "n"], "day": days}
    np.savez(tmp_path / "a.npz", **arrays, big=np.uint64([2**63, 0, 1]))
    table = read(tmp_path / "a.npz")
    assert as_lists(table) == WAVE_COLUMNS | {
        "y": [7, 8, 9],
        "kind": ["n", "g", "n"],
        "day": days.astype("M8[us]").tolist(),
        "big": [2.0**63, 0, 1],
    }
    assert tuple(sentences(table.notes)) == ('Skipped what is not 3 rows long: "axis".',)


def test_a_bare_array_is_not_named_after_its_file(tmp_path, as_lists):
    np.save(tmp_path / "a.npy", WAVES)
    assert as_lists(read(tmp_path / "a.npy")) == {"sample_0": [1, 3, 5], "sample_1": [2, 4, 6]}


def test_pickles_are_never_loaded(tmp_path, monkeypatch):
    np.savez(tmp_path / "a.npz", x=[1, 2], objects=np.array([{}, {}]))
    np.save(tmp_path / "a.npy", np.array([{}, {}]))
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("unpickled"))
    assert tuple(sentences(read(tmp_path / "a.npz").notes)) == (
        'Skipped what is pickled, which could run code: "objects".',
    )
    with pytest.raises(UserError, match="pickled"):
        read(tmp_path / "a.npy")


def test_an_array_that_declares_too_much(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    with pytest.raises(UserError, match="declares more values than it holds"):
        read(tmp_path / "a.npy")


def test_small_files_do_not_unpack_to_huge_sizes(tmp_path, monkeypatch):
    monkeypatch.setattr("wdgui.limits.FREELY_UNPACKED", 10**6)
    np.savez_compressed(tmp_path / "a.npz", x=np.zeros(10**6))
    scipy.io.savemat(tmp_path / "a.mat", {"run": {"x": np.zeros(10**6)}}, do_compression=True)
    for name in ("a.npz", "a.mat"):
        with pytest.raises(UserError, match="may unpack"):
            read(tmp_path / name)


MATLAB_COLUMNS = WAVE_COLUMNS | {"z_real": [1, 2, 0], "z_imag": [1, 0, -3], "kind": ["n", "gamma", "n"]}


def test_matlab_structs_cells_and_complex_numbers(tmp_path, as_lists):
    run = {"wave": WAVES, "z": [1 + 1j, 2, -3j], "kind": np.array(["n", "gamma", "n"], object), "title": "run 7"}
    events = np.array([(1.5, 2), (2.5, 3)], [("energy", object), ("channel", object)])
    scipy.io.savemat(tmp_path / "a.mat", {"run": run, "events": events, "gain": 2})
    assert as_lists(read(tmp_path / "a.mat")) == MATLAB_COLUMNS
    assert as_lists(read(tmp_path / "a.mat", select="events")) == {"energy": [1.5, 2.5], "channel": [2, 3]}


@pytest.mark.parametrize(("place", "byte"), [(145, 0x08), (176, 0xEE)], ids=["complex flag", "type of the values"])
def test_a_wrong_matlab_tag(tmp_path, place, byte):
    scipy.io.savemat(tmp_path / "a.mat", {"x": [1.0, 2], "y": [3.0, 4]})
    raw = bytearray((tmp_path / "a.mat").read_bytes())
    raw[place] = byte
    (tmp_path / "a.mat").write_bytes(raw)
    with pytest.raises(UserError, match=r"damaged.*a variable"):
        read(tmp_path / "a.mat")


def test_matlab_7_3(tmp_path, as_lists):
    with h5py.File(tmp_path / "a.mat", "w", userblock_size=512) as file:

        def text(name, value):
            file[name] = np.uint16([[ord(letter)] for letter in value])
            file[name].attrs["MATLAB_class"] = np.bytes_("char")
            return file[name].ref

        run = file.create_group("run", track_order=True)
        run["wave"] = WAVES.T
        run["z"] = np.array([[(1, 1), (2, 0), (0, -3)]], [("real", float), ("imag", float)])
        labels = [text(f"#refs#/{number}", label) for number, label in enumerate(["n", "gamma", "n"])]
        run["kind"] = np.array([labels], h5py.ref_dtype)
        text("run/title", "abc")
        run.create_dataset("when", data=np.uint32([[9, 9, 9]])).attrs["MATLAB_object_decode"] = 3
    with (tmp_path / "a.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    table = read(tmp_path / "a.mat")
    assert as_lists(table) == MATLAB_COLUMNS
    assert "MATLAB object" in sentences(table.notes)[1]


def test_tdms_groups_units_and_times(tmp_path, as_lists):
    times = np.array(["2026-01-01T10:00", "2026-01-01T10:01"], "M8[us]")
    with nptdms.TdmsWriter(tmp_path / "a.tdms") as file:
        for part in range(2):
            volts = nptdms.ChannelObject("log", "Dev1/ai0", np.array([part + 0.5]), {"unit_string": "V"})
            file.write_segment([nptdms.ChannelObject("log", "time", times[part : part + 1]), volts])
        file.write_segment([nptdms.ChannelObject("setup", "gain", np.array([2.0]))])
    table = read(tmp_path / "a.tdms")
    assert as_lists(table) == {"time": times.tolist(), "Dev1/ai0": [0.5, 1.5]}
    assert table.columns[1].unit == "V"
    assert as_lists(read(tmp_path / "a.tdms", select="setup")) == {"gain": [2]}


@pytest.mark.parametrize("kind", ["mktree", "mkrntuple"])
def test_root_branches(tmp_path, as_lists, kind):
    branches = {"wave": awkward.Array(WAVES.tolist()), "hits": awkward.Array([[1], [], [2, 3]]), "e": np.ones(3)}
    with uproot.recreate(tmp_path / "a.root") as file:
        getattr(file, kind)("run/events", branches)
        file["spectrum"] = np.histogram([1, 2])
    table = read((tmp_path / "a.root").rename(tmp_path / "run 1.root"))
    found = as_lists(table)
    assert {name: found[name] for name in found if not name.startswith("n")} == WAVE_COLUMNS | {"e": [1, 1, 1]}
    assert tuple(sentences(table.notes)) == (
        'Skipped what is not a tree: "spectrum".',
        'Skipped what is not of one length in all rows: "run/events/hits".',
    )


def events(samples):
    return b"".join(np.uint32([24 + row.nbytes, 31, 0, 2, n, 99 * n]).tobytes() + row.tobytes() for n, row in samples)


@pytest.mark.parametrize("samples", [WAVES.astype("<u2") * 2000, WAVES.astype("<f4") * 300.25])
def test_wavedump(tmp_path, samples):
    (tmp_path / "wave0.dat").write_bytes(events(enumerate(samples))[:-2])
    table = read(tmp_path / "wave0.dat")
    np.testing.assert_array_equal([column.values for column in table.columns], samples[:2].T)
    assert "event 3, which is cut short" in sentences(table.notes)[1]


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (events(enumerate([np.uint16([1, 2]), np.uint16([1, 2, 3, 4])])), "event 2 is not of the size"),
        (events([(0, np.uint16([1, 2, 3]))])[:-2], "does not hold whole events"),
        (events([(0, np.uint16([65000, 65100, 65200, 65150]))]), "not 8-bit, 16-bit or floating"),
    ],
)
def test_what_only_resembles_wavedump(tmp_path, raw, message):
    (tmp_path / "wave0.dat").write_bytes(raw)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "wave0.dat")


def pulses(baseline, height, noise=1.0):
    shape = np.exp(-np.arange(-20, 80) / 15) * (np.arange(100) >= 20)
    random = np.random.default_rng(0)
    return baseline + height * random.uniform(0.5, 1, (30, 1)) * shape + random.normal(0, noise, (30, 100))


@pytest.mark.parametrize(
    "samples",
    [
        *(pulses(*levels).round().astype("u1") for levels in [(10, 45), (58, -50), (68, 2), (128, 100), (240, -200)]),
        *(pulses(*levels).round().astype("<u2") for levels in [(10, 45), (0x1F1F, 30), (2048, 5), (16000, -15000)]),
        pulses(2000, -1500).astype("<f4"),
        pulses(2000, -1500).round().astype("<f4"),
    ],
    ids=lambda samples: f"{samples.dtype} from {samples[0, 0]:.0f}",
)
def test_wavedumps_samples_show_their_type(tmp_path, samples):
    (tmp_path / "wave0.dat").write_bytes(events(enumerate(samples)))
    np.testing.assert_array_equal([column.values for column in read(tmp_path / "wave0.dat").columns], samples.T)


def test_wavedump_asks_where_they_do_not(tmp_path):
    (tmp_path / "wave0.dat").write_bytes(events(enumerate(np.full((3, 40), 20, "u1"))))
    with pytest.raises(UserError, match=r'select from "8-bit".*"16-bit"') as refusal:
        read(tmp_path / "wave0.dat")
    assert refusal.value.setting == "select"
    for select, width, value in (("8-bit", 40, 20), ("16-bit", 20, 20 * 257)):
        table = read(tmp_path / "wave0.dat", select=select)
        assert (table.names[-1], table.columns[0].values[0]) == (f"sample_{width - 1}", value)


def test_root_directories_within_directories(tmp_path, as_lists):
    with uproot.recreate(tmp_path / "a.root") as file:
        file.mktree("day/run/detector/events", {"e": np.array([1.5, 2.5])})
    assert as_lists(read(tmp_path / "a.root")) == {"e": [1.5, 2.5]}


def test_an_rntuples_unions_are_skipped_and_its_absent_values_missing(tmp_path):
    fields = {"either": [1, "a"], "listed": [[1], ["a"]], "e": [1.5, None], "kind": [None, "n"]}
    with uproot.recreate(tmp_path / "a.root") as file:
        file.mkrntuple("events", {name: awkward.Array(values) for name, values in fields.items()})
    table = read(tmp_path / "a.root")
    assert (table.names, table.column("kind").values.tolist()) == (("e", "kind"), ["", "n"])
    np.testing.assert_array_equal(table.column("e").values, [1.5, np.nan])
    assert '"events/either"' in sentences(table.notes)[0]


@pytest.mark.parametrize("names", [["ΔT", "T (°C)", "温度"], [f"channel {number}" for number in range(1000)]])
def test_npy_headers_in_utf_8_or_of_many_fields(tmp_path, as_lists, names):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array(file, np.ones(2, [(name, "f8") for name in names]), version=(3, 0))
    assert as_lists(read(tmp_path / "a.npy")) == {name: [1, 1] for name in names}
