"""The compiled loop: some epochs of one tile of networks."""

import logging
from functools import cache
from typing import Any, NamedTuple

import tensorflow as tf

from wdgui.engine import cores
from wdgui.engine.batches import Batches, BatchObjective
from wdgui.engine.blocks import BlockObjective, Blocks
from wdgui.engine.cache import CachedFunction
from wdgui.engine.callbacks import Callback, Networks, Outcome
from wdgui.engine.objective import Objective, Rows, dot, select
from wdgui.engine.rules import Rule
from wdgui.engine.tf_runtime import digest, traced
from wdgui.engine.wide import WideObjective
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members.wide import WideArchitecture
from wdgui.model.network import Architecture, Array

LONGEST_CHUNK = 512
ON_BATCHES: dict[type, type[Objective]] = {Architecture: BatchObjective, WideArchitecture: WideObjective}
NO_XLA = (
    "TensorFlow's compiler (XLA) does not work here, so training takes several times as long. "
    "Reinstall wdgui, and check it with wdgui self-test."
)


class State(NamedTuple):
    """All that training needs to go on. Every array in it has the networks on its first axis."""

    networks: Networks
    rule: Rule
    callbacks: tuple[Callback, ...]


def one_epoch(architecture: Architecture, likelihood: Likelihood, rows: Any, state: State) -> State:
    """Update the running networks. One whose error is not finite stays at its last finite point."""
    before = state.networks
    # Until a network is measured it has no gradient, and so its first "update" only measures it.
    kind = {Batches: ON_BATCHES[type(architecture)], Blocks: BlockObjective, Rows: Objective}[type(rows)]
    objective = kind(architecture, rows, select(before.epoch < 0, 0 * before.decay, before.decay), likelihood)
    rule, point = state.rule.update(before.point, objective)
    finite = tf.math.is_finite(objective.value(point))
    networks, callbacks = before._replace(point=point, epoch=before.epoch + 1), []
    for callback in state.callbacks:
        callback, networks = callback.update(networks, before.point, objective)
        callbacks.append(callback)
    stepped = finite & (before.outcome == int(Outcome.RUNNING))
    networks, kept = select(stepped, (networks, tuple(callbacks)), (before, state.callbacks))
    return State(networks.stop(~finite, Outcome.DIVERGED), rule, kept)


def run_chunk(
    architecture: Architecture, likelihood: Likelihood, rows: Any, state: State, epochs: Array
) -> tuple[State, Array, Array]:
    """Run `epochs` epochs, or until no network is running. `rows` are `Blocks` or `Batches`.

    Return the state, the count of epochs run, and [LONGEST_CHUNK, 4, networks]: for each epoch the training
    error, the validation error, ‖W‖² and λ, which is the last bias's where the weights' differ.
    """
    if isinstance(rows, Blocks):
        rows = rows.with_shares()
        rows = rows.block(0) if rows.weights.shape[0] == 1 else rows

    def unfinished(state: State, count: Array, log: Array) -> Array:
        return (count < epochs) & tf.reduce_any(state.networks.outcome == int(Outcome.RUNNING))

    def step(state: State, count: Array, log: Array) -> tuple[State, Array, Array]:
        state = one_epoch(architecture, likelihood, rows, state)
        point = state.networks.point
        entry = tf.stack([point.fit, point.validation, dot(point.weights, point.weights), state.networks.decay[:, -1]])
        return state, count + 1, tf.tensor_scatter_nd_update(log, [[count]], [entry])

    log = tf.zeros((LONGEST_CHUNK, 4, rows.training.shape[0]), state.networks.decay.dtype)
    return tf.while_loop(unfinished, step, (state, tf.constant(0), log))


@cache
def xla_works() -> bool:
    """Probe once, and warn of a build of TensorFlow that comes without the compiler."""
    cores.threads()
    try:
        traced(tf.negative, [tf.TensorSpec(())], digest("probe"), use_xla=True)(tf.constant(1.0))
    except tf.errors.OpError:
        logging.getLogger("wdgui").warning(NO_XLA)
        return False
    return True


@cache  # all of them, since XLA frees none
def compiled(
    architecture: Architecture, likelihood: Likelihood, specs: tuple[Any, State], kinds: tuple[str, ...], use_xla: bool
) -> Any:
    """Return `run_chunk` for arguments of these specs, taking and giving flat lists, which are quicker to pass.

    `kinds` names the rule and the callbacks, because named tuples compare by their values alone.
    """

    def flat_chunk(epochs: Array, *arrays: Array) -> list[Array]:
        rows, state = tf.nest.pack_sequence_as(specs, arrays)
        state, count, log = run_chunk(architecture, likelihood, rows, state, epochs)
        return [count, log, *tf.nest.flatten(state)]

    arguments = [tf.TensorSpec((), tf.int32), *tf.nest.flatten(specs)]
    return CachedFunction(flat_chunk, arguments, (architecture, likelihood, specs, kinds, use_xla), use_xla)
