import hashlib
from dataclasses import fields, is_dataclass, replace

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.errors import UserError


def plain(value):
    """Return a record as nested lists and dicts, with the type of each array."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return [value.dtype.str, value] if isinstance(value, np.ndarray) else value


@pytest.fixture
def path(tmp_path):
    return tmp_path / "сеанс 1.h5"


@pytest.fixture
def saved(path, fixed_run):
    session.save(path, [fixed_run])
    return path


def test_all_of_a_run_comes_back(path, estimated_run):
    session.save(path, [estimated_run])
    np.testing.assert_equal(plain(session.load(path)[0]), plain(estimated_run))


def test_times_text_odd_names_and_a_test_file_come_back(path, make_table, bilinear_columns):
    x1, x2, y = bilinear_columns.values()
    times = np.datetime64("1960-01-01", "us") + np.arange(200) * np.timedelta64(1_000_001, "us")
    times[-1] = np.datetime64("NaT", "us")
    columns = {"when": times, "温度/°C": x1, ".": x2, 'a "b", c': ["", "naïve", "=1", "🙂"] * 50, "σ": y}
    first, second = (
        make_table({"σ": "µV"}, source, **{name: values[rows] for name, values in columns.items()})
        for source, rows in (("données.csv", slice(160)), ("試験.csv", slice(160, None)))
    )
    run = wdgui.fit(first, "σ", test=second, method="fixed", epochs=20)
    run.save(path)
    reopened = wdgui.load(path)
    np.testing.assert_equal(plain(reopened), plain(run))
    np.testing.assert_array_equal(reopened.predict(second), run.predict(second))


def test_a_series_predicts_without_its_data_file(path, bilinear_file):
    run = wdgui.fit(bilinear_file, "y", inputs="y", lags=2, method="fixed", epochs=20)
    expected = run.predict(bilinear_file)
    run.save(path)
    bilinear_file.unlink()
    reopened = wdgui.load(path)
    np.testing.assert_array_equal(reopened.predict(reopened.dataset.table), expected)
    np.testing.assert_array_equal(np.isnan(expected), np.arange(200) < 2)


def test_text_that_hdf5_cannot_hold_does_not_cost_the_run(path, make_table, bilinear_columns):
    table = make_table(source="m\udce5l.csv", note=["a\0b"] * 200, **bilinear_columns)
    wdgui.fit(table, "y", method="fixed", epochs=5).save(path)
    table = wdgui.load(path).dataset.table
    assert (table.source, table.column("note").values[0]) == ("m\ufffdl.csv", "a\ufffdb")


def test_runs_are_added_once_in_order_and_share_their_table(saved, fixed_run, estimated_run):
    runs = [fixed_run, estimated_run, replace(fixed_run, identifier="other")]
    assert session.save(saved, runs) == ["fixed", "estimate", "fixed-2"]
    assert [run.name for run in session.load(saved)] == ["fixed", "estimate", "fixed-2"]
    with h5py.File(saved) as file:
        assert (file.attrs["format_version"], len(file["datasets"])) == (3, 1)
        assert file["runs/fixed/model/members/0/weights"].fletcher32


@pytest.mark.parametrize("name", ["a/b", ".", ""])
def test_any_run_name_leaves_the_session_whole(saved, estimated_run, name):
    (stored,) = session.save(saved, [replace(estimated_run, name=name)])
    assert wdgui.load(saved, stored).identifier == estimated_run.identifier


def test_a_reader_written_from_the_manual_gets_the_hash_and_the_predictions(saved, fixed_run):
    with h5py.File(saved) as file:
        run = file["runs/fixed"]
        table, model = file["datasets"][run["dataset"].attrs["table"]], run["model"]
        digest, columns = hashlib.sha256("\0".join([table.attrs["source"], *table["notes"]]).encode()), {}
        for column in (table[f"columns/{n}"] for n in range(len(table["columns"]))):
            columns[column.attrs["name"]] = column["values"][()]
            digest.update(
                "\0{name}\0{unit}\0{fault}\0".format(**column.attrs).encode() + column["values"][()].tobytes()
            )
        assert digest.hexdigest()[:16] == run["dataset"].attrs["table"]
        raw = np.column_stack([columns[name] for name in model["features/inputs"].asstr()])
        inputs, outputs = (raw - model["input_transforms/0/mean"]) / model["input_transforms/0/scale"], []
        (units,) = model["members/0/architecture/hidden"]
        for row in model["members/0/weights"]:
            first, last = row[: 3 * units].reshape(units, 3), row[3 * units :]
            outputs.append(np.tanh(inputs @ first[:, :-1].T + first[:, -1]) @ last[:-1] + last[-1])
        predicted = np.mean(outputs, axis=0) * model["target_transforms/0/scale"] + model["target_transforms/0/mean"]
    np.testing.assert_allclose(predicted, fixed_run.predict(raw), atol=1e-5)


def as_text(path):
    path.write_text("x,y\n1,2\n")


def as_other_hdf5(path):
    h5py.File(path, "w").close()


def truncate(path):
    path.write_bytes(path.read_bytes()[:20_000])


def keep_the_signature(path):
    path.write_bytes(path.read_bytes()[:9])


def lose_the_signature(path):
    path.write_bytes(bytes(100) + path.read_bytes()[100:])


def after_a_user_block(path):
    h5py.File(path, "w", userblock_size=512).close()


def flip_a_weight(path):
    with h5py.File(path) as file:
        offset = file["runs/fixed/model/members/0/weights"].id.get_chunk_info(0).byte_offset
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)


def make_newer(path):
    with h5py.File(path, "a") as file:
        file.attrs["format_version"] = 4


def remove_the_model(path):
    with h5py.File(path, "a") as file:
        del file["runs/fixed/model"]


def edit_the_table(path):
    with h5py.File(path, "a") as file:
        next(iter(file["datasets"].values()))["columns/0/values"][0] = 7


def link_to_a_copy(path):
    copy = path.with_name("copy.h5")
    copy.write_bytes(path.read_bytes())
    with h5py.File(path, "a") as file:
        file["runs/linked"] = h5py.ExternalLink(str(copy), "runs/fixed")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (as_text, "not a wdgui session"),
        (as_other_hdf5, "not a wdgui session"),
        (make_newer, "newer wdgui"),
        (truncate, "is truncated"),
        (keep_the_signature, "is truncated"),
        (after_a_user_block, "HDF5 file but not a wdgui session"),
        *((change, "is a damaged") for change in (lose_the_signature, flip_a_weight, remove_the_model, edit_the_table)),
        (link_to_a_copy, "damaged"),
    ],
)
def test_what_is_no_whole_session_is_neither_opened_nor_replaced(saved, estimated_run, change, message):
    change(saved)
    content = saved.read_bytes()
    with pytest.raises(UserError, match=message):
        session.load(saved)
    with pytest.raises(UserError, match="left as it is"):
        session.save(saved, [estimated_run])
    assert saved.read_bytes() == content
