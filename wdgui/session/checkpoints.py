"""Checkpoints: the latest state of a session's run, in a small file beside the session."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from wdgui.files import exists
from wdgui.run.checkpoint import Checkpoint, advance
from wdgui.run.record import Run
from wdgui.tables.writers.new_hdf5 import new_hdf5

FORMAT = "wdgui checkpoint 1"


def place(session: str | Path, identifier: str) -> Path:
    """Each run has a file of its own, so that two jobs may share a session."""
    session = Path(session).resolve()
    return session.with_name(f"{session.name}.{''.join(filter(str.isalnum, identifier))[:8]}.checkpoint")


def write(session: str | Path, checkpoint: Checkpoint) -> None:
    """Replace the checkpoint of a run that the session holds."""
    from wdgui.session.records import write_record

    packed = replace(checkpoint.training, held_out=np.packbits(checkpoint.training.held_out, axis=1))
    with new_hdf5(place(session, checkpoint.identifier)) as file:
        file.attrs["format"] = FORMAT
        write_record(file, replace(checkpoint, training=packed), {})


def latest(session: str | Path, run: Run) -> Run:
    """Return the run as at its checkpoint, if it has a whole one that is further on."""
    try:
        checkpoint = _ahead_of(session, run)
        if checkpoint is None:
            return run
        held_out = np.unpackbits(checkpoint.training.held_out, axis=1, count=run.training.held_out.shape[1])
        training = replace(checkpoint.training, held_out=held_out.astype(bool))
        return replace(checkpoint, name=run.name, training=training).run(run.dataset)
    except Exception as error:  # whatever is wrong with a checkpoint, the session must open
        message = "%s is damaged, so the run is taken as it was last saved (%s)."
        logging.getLogger("wdgui").warning(message, place(session, run.identifier), error)
        return run


def remove(session: str | Path, saved: Run) -> None:
    """Remove the checkpoint of a saved run, unless a job has gone further, and any that a crash left half written."""
    with suppress(Exception):  # a damaged one goes too
        if _ahead_of(session, saved):
            return
    path = place(session, saved.identifier)
    with suppress(OSError):
        for file in path.parent.iterdir():
            if file == path or file.name.startswith(f".{path.name}."):
                file.unlink()


def _ahead_of(session: str | Path, run: Run) -> Checkpoint | None:
    import h5py

    from wdgui.session.records import read_run

    if not exists(path := place(session, run.identifier)):
        return None
    with h5py.File(path, "r", locking=False) as file:
        if file.attrs["format"] != FORMAT or file.attrs["identifier"] != run.identifier:
            return None
        checkpoint: Checkpoint = read_run(file, Checkpoint, {})
    return checkpoint if advance(checkpoint) > advance(run) else None
