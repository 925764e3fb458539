"""A thread for each core, each with a TensorFlow device of one thread.

Handing a loop's small steps to other threads costs more than they do. But XLA runs a loop in its device's threads, so
on one such device all loops would queue.
"""

import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np
import tensorflow as tf

from wdgui.engine.tf_runtime import intra_op_threads, single_threaded_devices

MOST_CORES = 8  # each device keeps its own copy of every compiled loop

_own = threading.local()
_starting = threading.Lock()


def threads() -> ThreadPoolExecutor:
    """Call this before the first tensor is made. A user's own choice of TensorFlow's threads bounds their number."""
    with _starting:  # a window may begin two jobs at once
        return _started()


@cache
def _started() -> ThreadPoolExecutor:
    count = min(intra_op_threads(), MOST_CORES)
    devices = itertools.cycle(single_threaded_devices(count))
    return ThreadPoolExecutor(count, "wdgui-engine", lambda: setattr(_own, "device", next(devices)))


def side_by_side(work: Callable[[np.ndarray], None], tiles: Sequence[np.ndarray]) -> None:
    list(threads().map(partial(_on_own_device, work), tiles))


def in_background(work: Callable[[np.ndarray], object], tile: np.ndarray) -> None:
    """Take one of the threads for work whose result, or failure, nobody needs."""
    threads().submit(_on_own_device, work, tile)


def _on_own_device(work: Callable[[np.ndarray], object], tile: np.ndarray) -> None:
    with tf.device(_own.device):
        work(tile)
