"""A Dask cluster on loopback. The tests share it, since each worker has to load TensorFlow."""

import json
import os
import socket
import time
from threading import Event

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import wdgui
from wdgui import session
from wdgui.cli import main
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.errors import UserError
from wdgui.studies.cluster import Cluster
from wdgui.studies.lambda_.results import PRESETS, LambdaPreset
from wdgui.studies.sweep import plan
from wdgui.studies.sweep.job import Sweep
from wdgui.studies.sweep.variations import Variation
from wdgui.training.job import finish

pytestmark = pytest.mark.xdist_group("cluster")
QUICK = {"method": "fixed", "epochs": 100}
LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
NO_PAGES = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, scheduler_kwargs=NO_PAGES, **LOOPBACK) as own,
        Client(own, set_as_default=False) as client,
    ):
        yield client


def sweep_of(vary, stop, **settings):
    wanted = plan.combinations({"target": "y", **settings}, [Variation.typed(vary)], 1)
    return Sweep(finish(plan.trials({"table": plan.preparer(bilinear())}, wanted, stop)))


def training(client):
    """Return the process of each worker that is in a job."""
    jobs = client.run(lambda dask_worker: (os.getpid(), [str(task.key) for task in dask_worker.state.executing]))
    return [process for process, keys in jobs.values() if any("perform" in key for key in keys)]


def assert_same(rows, local):
    assert [(row.trial.values, row.failure) for row in rows] == [(row.trial.values, "") for row in local]
    for ours, theirs in zip(rows, local, strict=True):
        np.testing.assert_array_equal(ours.run.model.committee.weights, theirs.run.model.committee.weights)
        assert ours.run.evaluation.scores == theirs.run.evaluation.scores


def test_a_killed_worker_loses_no_job_and_the_results_are_the_local_ones(client):
    stop, killed = Event(), []
    sweep = sweep_of("seed=0,1,2,3", stop, **QUICK)

    def kill_one(progress):
        if not killed and (busy := training(client)):
            psutil.Process(busy[0]).kill()
            killed.append(busy[0])

    with Cluster(client.scheduler.address) as cluster:
        rows = finish(sweep.run(cluster, stop), kill_one)
    assert killed
    assert_same(rows, wdgui.sweep(bilinear(), "y", {"seed": range(4)}, **QUICK))
    client.wait_for_workers(2)


def test_a_table_is_sent_once_and_the_client_saves(client, tmp_path, monkeypatch):
    sent, submit, vary = [], Client.submit, {"lambda": [0.1, 0.001], "input": [("x1", "x2"), ("x2", "x1")]}
    monkeypatch.setattr(Client, "submit", lambda *call, **more: sent.extend(call) or submit(*call, **more))
    rows = wdgui.sweep(bilinear(), "y", vary, out=tmp_path / "s.h5", scheduler=client.scheduler.address, **QUICK)
    assert sum(bool(getattr(getattr(each, "table", each), "columns", ())) for each in sent) == 1
    assert_same(rows, wdgui.sweep(bilinear(), "y", vary, **QUICK))
    assert {run.identifier for run in session.load(tmp_path / "s.h5")} == {row.run.identifier for row in rows}


@pytest.mark.parametrize("study", ["lambda", "bragg"])
def test_a_study_gives_the_local_results(client, study, tiny_bragg, capsys, monkeypatch, tmp_path):
    def result(*flags):
        assert main(["study", study, "--json", *flags]) == 0
        found = json.loads(capsys.readouterr().out)
        parts = found["cases"] if study == "bragg" else found["setups"].values()
        return [{key: value for key, value in part.items() if key != "seconds"} for part in parts]

    monkeypatch.setitem(PRESETS, "quick", LambdaPreset("quick", 60, 60, 2, 20, ("A.4", "A.5")))
    afar = ["--scheduler", client.scheduler.address, *(["--out", str(tmp_path / "s.h5")] * (study == "bragg"))]
    assert result(*afar) == (local := result())
    if study == "bragg":
        first = [run.identifier for run in session.load(tmp_path / "s.h5")]
        assert result(*afar) == local
        assert ([run.identifier for run in session.load(tmp_path / "s.h5")], len(first)) == (first, 3)


def test_stop_frees_the_workers(client):
    stop = Event()
    sweep = sweep_of("seed=0,1,2", stop, method="fixed", epochs=10**9, tolerance=0, optimizer="rprop")
    with Cluster(client.scheduler.address) as cluster:
        assert finish(sweep.run(cluster, stop), lambda _: training(client) and stop.set()) == ()
    patience = time.monotonic() + 120
    while training(client) and time.monotonic() < patience:
        time.sleep(0.1)
    assert not training(client)


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr("wdgui.studies.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="No Dask scheduler answers"):
            Cluster(f"tcp://127.0.0.1:{own.getsockname()[1]}")


def test_a_lost_scheduler_ends_the_sweep_with_a_message(monkeypatch):
    monkeypatch.setattr("wdgui.studies.cluster.CONNECT_SECONDS", 1)
    stop = Event()
    sweep = sweep_of("seed=0,1", stop, **QUICK)
    with LocalCluster(n_workers=0, scheduler_kwargs=NO_PAGES, **LOOPBACK) as empty:
        cluster = Cluster(empty.scheduler_address)
        job = sweep.run(cluster, stop)
        while "left on the cluster" not in next(job).stage:
            pass
    with cluster, pytest.raises(UserError, match="was lost"):
        finish(job)
