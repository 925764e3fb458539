import shutil

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import UserError, session


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("consistency") / "whole.h5"
    times = np.datetime64("2026-01-01") + np.arange(60)
    series = {"time": times, "y": np.random.default_rng(0).normal(size=60)}
    wdgui.fit(series, "y", method="fixed", lags=2, networks=2, epochs=2, test_last=10).save(path)
    return path


@pytest.fixture
def path(whole, tmp_path):
    return shutil.copyfile(whole, tmp_path / "a.h5")


@pytest.mark.parametrize(
    ("place", "change", "fault"),
    [
        ("dataset/rows", lambda rows: rows + 1000, "the rows"),
        ("dataset/rows", lambda rows: rows * 1.0, "the rows"),
        ("dataset/rows", lambda rows: rows - 2, "the rows in use"),
        ("dataset/test", lambda test: test[1:], "the test rows"),
        ("dataset/features/step", lambda step: 0.5, "the rows in use"),
        ("dataset/features/step", lambda step: 1e308, "the time step"),
        ("dataset/features/lags", lambda lags: 2**40, "Lags must be"),
        ("model/features/step", lambda step: 2.0**62, "the model's columns"),
        ("model/features/lags", lambda lags: 3, "the inputs' steps"),
        ("model/members/0/weights", lambda weights: weights[:, 1:], "the weights"),
        ("model/members/0/share", lambda share: 0.0, "shares"),
        ("model/members/0/architecture/activation", lambda name: "cosine", "an activation"),
        ("model/members/0/architecture/hidden", lambda units: units + 0.5, "wrong kind"),
        ("model/input_transforms/0/mean", lambda mean: mean[:1], "the scaling"),
        ("model/target_transforms/0/scale", lambda scale: 0 * scale, "the scaling"),
        ("training/predictions", lambda values: values[1:], "held-out predictions"),
        ("training/lambda_", lambda value: -1.0, "λ"),
        ("training/epochs", lambda epochs: np.inf, "wrong kind"),
        ("history/curves/0/training", lambda errors: errors[1:], "a learning curve"),
        ("evaluation/predicted", lambda values: values.astype(complex), "neither numbers nor text"),
        ("evaluation/scored", np.zeros_like, "the scored rows"),
        ("evaluation/results/0/target", lambda name: "z", "the scores"),
    ],
)
def test_parts_that_disagree_are_damage(path, place, change, fault):
    with h5py.File(path, "a") as file:
        owner, _, name = f"runs/fixed/{place}".rpartition("/")
        holder = file[owner] if name in file[owner] else file[owner].attrs
        old = holder[name][()] if name in file[owner] else holder[name]
        del holder[name]
        holder[name] = change(old)
    with pytest.raises(UserError, match=f"damaged.*{fault}"):
        session.load(path)


@pytest.mark.parametrize("place", ["runs", "runs/fixed", "datasets"])
def test_a_long_array_in_place_of_a_group_is_damage(path, place):
    with h5py.File(path, "a") as file:
        del file[place]
        file.create_dataset(place, (10**6,), "f8", chunks=True)
    with pytest.raises(UserError, match=r"damaged.*is no group"):
        session.load(path)


def virtual(group, rows, other):
    layout = h5py.VirtualLayout(rows.shape, rows.dtype)
    layout[:] = h5py.VirtualSource(other, "runs/fixed/dataset/rows", rows.shape)
    group.create_virtual_dataset("rows", layout)


@pytest.mark.parametrize(
    ("put", "fault"),
    [
        (lambda group, rows, other: group.update(rows=h5py.ExternalLink(other, f"{group.name}/rows")), "only a link"),
        (lambda group, rows, other: group.update(rows=h5py.SoftLink("test")), "only a link"),
        (lambda group, rows, other: group.update(rows=group["test"]), "wrong kind"),
        (lambda group, rows, other: group.create_dataset("rows", rows.shape, "i8", external=other), "outside"),
        (virtual, "outside"),
    ],
)
def test_nothing_is_read_from_elsewhere(path, whole, put, fault):
    with h5py.File(path, "a") as file:
        group = file["runs/fixed/dataset"]
        rows = group["rows"][()]
        del group["rows"]
        put(group, rows, str(whole))
    with pytest.raises(UserError, match=f"damaged.*{fault}"):
        session.load(path)


def test_a_session_that_another_program_compressed_opens(path, whole):
    with h5py.File(path, "a") as file:
        group = file["runs/fixed/dataset"]
        rows = group["rows"][()]
        del group["rows"]
        group.create_dataset("rows", data=rows, compression="gzip")
    np.testing.assert_array_equal(wdgui.load(path).dataset.inputs, wdgui.load(whole).dataset.inputs)
