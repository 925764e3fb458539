"""Training many networks at once: in tiles that fit the cache, on all cores, a chunk of epochs at a time.

Tiles follow from the job's sizes and are repacked at fixed epochs only, so the result depends neither on the
length of the chunks, which follows the clock, nor on the number of cores.
"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeVar

import numpy as np
import tensorflow as tf

from wdgui.engine import cores, loop
from wdgui.engine.batches import Batches
from wdgui.engine.callbacks import Convergence, EarlyStopping, Networks, Outcome
from wdgui.engine.curve import CurveRecorder, granule
from wdgui.engine.loop import State
from wdgui.engine.objective import Point, Rows
from wdgui.errors import UserError
from wdgui.model.likelihoods import GAUSSIAN, Likelihood
from wdgui.model.network import Architecture, Array, with_ones
from wdgui.settings.offers import ALL_OPTIMIZERS

Kind = TypeVar("Kind")

CHUNK_SECONDS, LONGEST_CHUNK_SECONDS = 0.05, 0.12
TILE_SECONDS = 0.004  # of a chunk for each tile, so that handing it over (half a millisecond) is the lesser part
REPACK_EPOCHS = 256
CACHE_BYTES, TILE_BYTES = 1_000_000, 16_000_000  # of a tile's unit values, their derivatives and the rule's state
FEWEST_ROWS = 64  # the compiler does not vectorise an activation over fewer, which then takes ten times as long
FIRST_WEIGHT = 0.3


def first_weights(architecture: Architecture, count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.uniform(-FIRST_WEIGHT, FIRST_WEIGHT, (count, architecture.size))


def unmeasured(weights: np.ndarray, decay: np.ndarray | float) -> Networks:
    """Return networks that stand at `weights`. `decay` is one λ, or broadcasts to [networks, weights]."""
    count, unknown = len(weights), np.full(len(weights), np.inf, weights.dtype)
    point = Point(weights, np.zeros_like(weights), unknown, unknown)
    decay = np.broadcast_to(decay, weights.shape).astype(weights.dtype)
    return Networks(point, decay, np.full(count, -1, np.int32), np.zeros(count, np.int32))


def _tile_size(networks: int, unit_bytes: int) -> int:
    """Choose from a few sizes, so that the stages of a method share a compiled loop.

    Small networks go twenty or eighty to a tile, since a loop's own cost would show. Five give two cores a half each
    of a committee, and huge networks go one by one, which bounds the memory.
    """
    if networks >= 100 and 80 * unit_bytes <= CACHE_BYTES / 2:
        return 80
    if networks >= 10 and 20 * unit_bytes <= CACHE_BYTES:
        return 20
    return 5 if networks >= 4 and 5 * unit_bytes <= TILE_BYTES else 1


def _padded(inputs: np.ndarray, targets: np.ndarray, training: np.ndarray, validation: np.ndarray, dtype: Any) -> Rows:
    """Round the rows up to a few sizes, which lets jobs share compiled loops; the masks hide the padding."""
    padding = max(-training.shape[1] % granule(training.shape[1], 16), FEWEST_ROWS - training.shape[1])
    arrays = (with_ones(inputs.astype(dtype)), targets.astype(dtype).swapaxes(-1, -2), training, validation)
    return Rows(*(np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, padding)]) for array in arrays))


class Population:
    """Networks of one shape. `state` holds NumPy arrays, and `train` moves it on.

    `inputs` and `targets` are [rows, columns], or [networks, rows, columns] to give each network its own.
    `training` and `validation` are [networks, rows], and mark the rows that each network uses.
    The networks may form equal `groups`, one after another, each with a curve of its own.
    A rule that works on mini-batches needs a `batch_size`.
    """

    def __init__(
        self,
        architecture: Architecture,
        inputs: np.ndarray,
        targets: np.ndarray,
        training: np.ndarray,
        validation: np.ndarray,
        state: State,
        groups: int = 1,
        batch_size: int = 0,
        likelihood: Likelihood = GAUSSIAN,
        row_weights: np.ndarray | None = None,
    ) -> None:
        cores.threads()
        self.architecture, self.held_out = architecture, validation
        self.optimizer = next(each for each in ALL_OPTIMIZERS.values() if each.load() is type(state.rule))
        self.state: State = tf.nest.map_structure(np.array, state)
        self.epoch = int(state.networks.epoch.max())
        self._chunk = 2  # epochs, until the pace is known
        self.error_divisor = likelihood.error_divisor(architecture.outputs)
        self.recorder = CurveRecorder(self.error_divisor, groups)
        point = state.networks.point
        squares = np.einsum("kw,kw->k", point.weights, point.weights)
        self._latest = np.stack([point.fit, point.validation, squares, state.networks.decay[:, -1]])

        dtype = state.networks.decay.dtype
        if batch_size:
            rows: Rows | Batches = Batches.of(inputs, targets, training, validation, batch_size, dtype, row_weights)
        else:
            if row_weights is not None:
                training, validation = ((marks * row_weights).astype(dtype) for marks in (training, validation))
            rows = _padded(inputs, targets, training, validation, dtype)
        shared = rows[: rows._fields.index("training")] if inputs.ndim == 2 else ()
        self._shared = [tf.constant(array) for array in shared]
        self._own_rows = list(rows[len(self._shared) :])
        self._own_state = tf.nest.flatten(self.state)

        count, use_xla = rows.training.shape[1], loop.xla_works()
        unit_bytes = 2 * dtype.itemsize * count * sum(architecture.hidden)
        rule_bytes = sum(array[0].nbytes for array in tf.nest.flatten(state.rule))
        # On batches each network fetches rows of its own, so a tile of several would share nothing.
        self._tile_size = 1 if batch_size else _tile_size(len(training), unit_bytes + rule_bytes)
        if self.optimizer.uses_jacobian:
            # Its time goes on large matrices, which XLA factorises forty times slower than TensorFlow's own kernels.
            jacobian_bytes = dtype.itemsize * architecture.size * (count + architecture.size)
            self._tile_size, use_xla = min(5, _tile_size(len(training), jacobian_bytes)), False
        specs = [tf.TensorSpec(array.shape, array.dtype) for array in self._gather(np.arange(1))]
        nested = tf.nest.pack_sequence_as((rows, self.state), specs)
        kinds = tuple(type(part).__qualname__ for part in (state.rule, *state.callbacks))
        self._run_chunk = loop.compiled(architecture, likelihood, nested, kinds, use_xla)

    @property
    def running(self) -> np.ndarray:
        return self.state.networks.outcome == Outcome.RUNNING

    @property
    def not_diverged(self) -> np.ndarray:
        return self.state.networks.outcome != Outcome.DIVERGED

    @property
    def point(self) -> Point:
        return self.state.networks.point

    @property
    def best_point(self) -> Point:
        """Return each network's point of lowest validation error."""
        return self.callback(EarlyStopping).best

    def set_decay(self, decay: np.ndarray) -> None:
        self.state.networks.decay[:] = decay

    def set_tolerance(self, tolerance: np.ndarray | float) -> None:
        self.callback(Convergence).tolerance[:] = tolerance

    def outrank(self, losers: np.ndarray) -> None:
        """End the marked networks, if they are still running."""
        self.state.networks.outcome[losers & self.running] = Outcome.OUTRANKED

    def callback(self, kind: type[Kind]) -> Kind:
        return next(callback for callback in self.state.callbacks if isinstance(callback, kind))

    def train(self, ceiling: int, chunk: int | None = None) -> Iterator[None]:
        """Train until every network has stopped or has had `ceiling` epochs, and yield after each chunk.

        A chunk lasts about CHUNK_SECONDS, unless its length in epochs is given.
        """
        while self.epoch < ceiling and self.running.any():
            period = granule(self.epoch, REPACK_EPOCHS)
            packed = max(self.epoch, 0) // period * period
            repack, members = min(ceiling, packed + period), np.flatnonzero(self._running_at(packed or -1))
            tiles = np.split(members, range(self._tile_size, len(members), self._tile_size))
            while self.epoch < repack and self.running.any():
                epochs = min(chunk or self._chunk, repack - self.epoch, loop.LONGEST_CHUNK)
                started = time.perf_counter()
                self._advance([tile for tile in tiles if self.running[tile].any()], epochs)
                seconds = min(max(CHUNK_SECONDS, TILE_SECONDS * len(tiles)), LONGEST_CHUNK_SECONDS)
                self._chunk = max(1, int(epochs * seconds / (time.perf_counter() - started)))
                yield

    def _running_at(self, epoch: int) -> np.ndarray:
        """Mark the networks that were running at an earlier epoch, so that the state alone decides the tiles."""
        networks = self.state.networks
        return self.running | (networks.epoch + (networks.outcome == Outcome.DIVERGED) > epoch)

    def _gather(self, tile: np.ndarray) -> list[Array]:
        """Return a tile's rows and state, flat. Copies of its networks fill it up to the compiled size."""
        members = np.resize(tile, self._tile_size)
        return self._shared + [tf.constant(array[members]) for array in self._own_rows + self._own_state]

    def _run_tile(self, epochs: int, log: np.ndarray, tile: np.ndarray) -> None:
        count, entries, *state = self._run_chunk(tf.constant(epochs), *self._gather(tile))
        for whole, part in zip(self._own_state, state, strict=True):
            whole[tile] = part.numpy()[: len(tile)]
        log[:, :, tile] = entries.numpy()[np.minimum(np.arange(epochs), int(count) - 1), :, : len(tile)]

    def _advance(self, tiles: list[np.ndarray], epochs: int) -> None:
        log = np.repeat(self._latest[None], epochs, axis=0)
        cores.side_by_side(partial(self._run_tile, epochs, log), tiles)
        self._latest = log[-1]
        first, self.epoch = self.epoch + 1, int(self.state.networks.epoch.max())
        if self.epoch >= first:
            self.recorder.add(first, log[: self.epoch + 1 - first])

    def named_state(self) -> dict[str, np.ndarray]:
        """Return the state's arrays by name, such as "Rprop.step"."""
        return _by_name(self.state)


def restored(fresh: State, named: dict[str, np.ndarray]) -> State:
    """Return a state like `fresh` with the arrays that `named_state` gave."""
    arrays = _by_name(fresh)
    if any(name not in named or named[name].shape != array.shape for name, array in arrays.items()):
        raise UserError("The run's stored state does not suit this version of wdgui; train it anew.")
    return tf.nest.pack_sequence_as(fresh, [named[name] for name in arrays])


def _by_name(state: State) -> dict[str, np.ndarray]:
    parts = (state.networks, state.rule, *state.callbacks)
    return dict(pair for part in parts for pair in _named(type(part).__name__, part))


def _named(name: str, nest: Any) -> list[tuple[str, np.ndarray]]:
    if isinstance(nest, np.ndarray):
        return [(name, nest)]
    return [pair for field, part in nest._asdict().items() for pair in _named(f"{name}.{field}", part)]
