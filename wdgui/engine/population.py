"""Training many networks at once: in tiles that fit the cache, on all cores, a chunk of epochs at a time.

Tiles follow from the job's sizes and are repacked at fixed epochs only, so the result depends neither on the
length of the chunks, which follows the clock, nor on the number of cores.
"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
import tensorflow as tf

from wdgui.engine import cores, loop
from wdgui.engine.batches import Batches
from wdgui.engine.blocks import Blocks
from wdgui.engine.callbacks import Convergence, EarlyStopping, Networks, Outcome
from wdgui.engine.curve import CurveRecorder, granule
from wdgui.engine.loop import State
from wdgui.engine.objective import Point
from wdgui.engine.padding import InputPadding
from wdgui.errors import UserError
from wdgui.model.likelihoods import GAUSSIAN, Likelihood
from wdgui.model.network import Architecture, Array
from wdgui.settings.offers import ALL_OPTIMIZERS

Kind = TypeVar("Kind")

CHUNK_SECONDS, LONGEST_CHUNK_SECONDS = 0.05, 0.12
TILE_SECONDS = 0.004  # of a chunk for each tile, so that handing it over (half a millisecond) is the lesser part
AGE_SHARE = 0.1  # of the time trained so far: late curves hardly move, and longer chunks save a tenth
REPACK_EPOCHS = 256
CACHE_BYTES, TILE_BYTES = 1_000_000, 16_000_000  # of a tile's unit values, their derivatives and the rule's state
MANY_NETWORKS, FEW_ROWS = 100, 512
FIRST_WEIGHT = 0.3
COPIED_BYTES = 8_000_000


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

    Many small networks go twenty or eighty to a tile, since a loop's own cost would show. Five give two cores a half
    each of a committee, and huge networks go one by one, which bounds the memory.
    """
    if networks >= MANY_NETWORKS and 20 * unit_bytes <= CACHE_BYTES:
        return 80 if 80 * unit_bytes <= CACHE_BYTES / 2 else 20
    return 5 if networks >= 4 and 5 * unit_bytes <= TILE_BYTES else 1


class Population:
    """Networks of one shape. `state` holds NumPy arrays, and `train` moves it on.

    `inputs` and `targets` are [rows, columns], or [networks, rows, columns] to give each network its own.
    `training` and `validation` are [networks, rows], and mark the rows that each network uses.
    The networks may form equal `groups`, one after another, each with a curve of its own.
    A rule that works on mini-batches needs a `batch_size`.
    With `padded_inputs`, the loop is that of networks with so many inputs; of `state`, only the rule shows it.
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
        padded_inputs: int = 0,
    ) -> None:
        cores.threads()
        self.architecture, self.held_out = architecture, validation
        self.optimizer = next(each for each in ALL_OPTIMIZERS.values() if each.load() is type(state.rule))
        self.epoch = int(state.networks.epoch.max())
        self._chunk = 2  # epochs, until the pace is known
        self._age = 0.0  # seconds of training, in which a wait for the compiler counts as one chunk
        self.error_divisor = likelihood.error_divisor(architecture.outputs)
        self.recorder = CurveRecorder(self.error_divisor, groups)
        point = state.networks.point
        squares = np.einsum("kw,kw->k", point.weights, point.weights)
        self._latest = np.stack([point.fit, point.validation, squares, state.networks.decay[:, -1]])

        # No method looks at the rule's state, which may be large. So it is padded once, and the rest for each chunk.
        self._padding = InputPadding(architecture, padded_inputs or architecture.inputs)
        example = tf.nest.map_structure(_spec, _example(state, self._padding.architecture.size))
        self._plain_rule = tf.nest.map_structure(_spec, state.rule)
        state = state._replace(rule=tf.nest.map_structure(self._padding.resized, state.rule, example.rule))
        self.state: State = tf.nest.map_structure(np.array, state)

        # Levenberg–Marquardt's time goes on large matrices, which XLA factorises forty times slower than TensorFlow.
        use_xla = loop.xla_works() and not self.optimizer.uses_jacobian
        data, dtype = (self._padding.inputs(inputs), targets, training, validation), state.networks.decay.dtype
        if batch_size:
            rows: Blocks | Batches = Batches.of(*data, batch_size, dtype, row_weights)
            self._tile_size = 1  # each network fetches rows of its own, so a tile of several would share nothing
        else:
            is_crowd = len(training) >= MANY_NETWORKS and training.shape[1] <= FEW_ROWS
            rows = Blocks.of(*data, dtype, row_weights, single=is_crowd or inputs.ndim == 3 or not use_xla)
            self._tile_size = self._tile_size_on(rows)
        own = rows._fields.index("inputs" if inputs.ndim == 3 else "training")
        self._shared = [_resident(array) for array in rows[:own]]
        self._own_rows, self._own_state = list(rows[own:]), tf.nest.flatten(self.state)
        self._examples = tf.nest.flatten(example)
        specs = tf.nest.pack_sequence_as((rows, self.state), [_spec(array) for array in self._gather(np.arange(1))])
        kinds = tuple(type(part).__qualname__ for part in (state.rule, *state.callbacks))
        self._run_chunk = loop.compiled(self._padding.architecture, likelihood, specs, kinds, use_xla)

    def _tile_size_on(self, rows: Blocks) -> int:
        shape, row_bytes = self._padding.architecture, rows.weights[0].nbytes
        if self.optimizer.uses_jacobian:
            return min(5, _tile_size(len(rows.training), shape.size * (row_bytes + shape.size * rows.weights.itemsize)))
        rule_bytes = sum(array[0].nbytes for array in tf.nest.flatten(self.state.rule))
        return _tile_size(len(rows.training), 2 * row_bytes * sum(shape.hidden) + rule_bytes)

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

    def compile_ahead(self) -> None:
        """Have the loop compiled beside other work, for a later population like this one."""
        cores.in_background(lambda tile: self._run_chunk(np.array(0, np.int32), *self._gather(tile)), np.arange(1))

    def train(self, ceiling: int, chunk: int | None = None) -> Iterator[None]:
        """Train until every network has stopped or has had `ceiling` epochs, and yield after each chunk.

        A chunk lasts from CHUNK_SECONDS to LONGEST_CHUNK_SECONDS, unless its length in epochs is given.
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
                took = time.perf_counter() - started
                self._age += min(took, LONGEST_CHUNK_SECONDS)
                seconds = max(CHUNK_SECONDS, TILE_SECONDS * len(tiles), AGE_SHARE * self._age)
                self._chunk = max(1, int(epochs * min(seconds, LONGEST_CHUNK_SECONDS) / took))
                yield

    def _running_at(self, epoch: int) -> np.ndarray:
        """Mark the networks that were running at an earlier epoch, so that the state alone decides the tiles."""
        networks = self.state.networks
        return self.running | (networks.epoch + (networks.outcome == Outcome.DIVERGED) > epoch)

    def _gather(self, tile: np.ndarray) -> list[Array]:
        """Return a tile's rows and state, flat. Copies of its networks fill it up to the compiled size."""
        members = np.resize(tile, self._tile_size)
        state = map(self._padding.resized, (array[members] for array in self._own_state), self._examples)
        return [*self._shared, *(array[members] for array in self._own_rows), *state]

    def _run_tile(self, epochs: int, log: np.ndarray, tile: np.ndarray) -> None:
        count, entries, *state = self._run_chunk(np.array(epochs, np.int32), *self._gather(tile))
        for whole, part in zip(self._own_state, state, strict=True):
            whole[tile] = self._padding.resized(part[: len(tile)], whole)
        log[:, :, tile] = entries[np.minimum(np.arange(epochs), int(count) - 1), :, : len(tile)]

    def _advance(self, tiles: list[np.ndarray], epochs: int) -> None:
        log = np.repeat(self._latest[None], epochs, axis=0)
        cores.side_by_side(partial(self._run_tile, epochs, log), tiles)
        self._latest = log[-1]
        first, self.epoch = self.epoch + 1, int(self.state.networks.epoch.max())
        if self.epoch >= first:
            self.recorder.add(first, log[: self.epoch + 1 - first])

    def named_state(self) -> dict[str, np.ndarray]:
        """Return the state's arrays by name, such as "Rprop.step"."""
        rule = tf.nest.map_structure(self._padding.resized, self.state.rule, self._plain_rule)
        return _by_name(self.state._replace(rule=rule))


def _resident(array: np.ndarray) -> tf.Tensor:
    """Copy a large array in pieces: no other thread runs while TensorFlow copies, and so the window would stand."""
    if array.nbytes <= COPIED_BYTES:
        return tf.constant(array)
    return tf.concat([tf.constant(piece) for piece in np.array_split(array, array.nbytes // COPIED_BYTES + 1)], 0)


def _spec(array: Array) -> tf.TensorSpec:
    return tf.TensorSpec(array.shape, array.dtype)


def _example(state: State, size: int) -> State:
    """Return a state like `state` for one network of `size` weights. Callbacks hold weights only in points."""
    blank = unmeasured(np.zeros((1, size), state.networks.decay.dtype), 0)
    callbacks = (
        each._make(blank.point if isinstance(part, Point) else part for part in each)
        for each in cast(tuple[Any, ...], state.callbacks)
    )
    return State(blank, type(state.rule).init(blank.point.weights), tuple(callbacks))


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
