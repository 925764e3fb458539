"""A thread for each core, each with a TensorFlow device of one thread.

Handing a loop's small steps to other threads costs more than they do. But XLA runs a loop in its device's threads, so
on one such device all loops would queue.
"""

import itertools
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import numpy as np
import tensorflow as tf

MOST_CORES = 8  # each device keeps its own copy of every compiled loop

_own = threading.local()


@cache
def threads() -> ThreadPoolExecutor:
    """Call this before the first tensor is made. A user's own choice of TensorFlow's threads is left alone."""
    count = min(os.cpu_count() or 1, MOST_CORES)
    if "TF_NUM_INTRAOP_THREADS" not in os.environ and not tf.config.threading.get_intra_op_parallelism_threads():
        with suppress(RuntimeError):  # the user's own program has started TensorFlow
            processor = tf.config.list_physical_devices("CPU")[0]
            tf.config.set_logical_device_configuration(processor, [tf.config.LogicalDeviceConfiguration()] * count)
            tf.config.threading.set_intra_op_parallelism_threads(1)
            os.environ["TF_OVERRIDE_GLOBAL_THREADPOOL"] = "1"  # or the devices would share that thread
    devices = itertools.cycle([device.name for device in tf.config.list_logical_devices("CPU")])
    return ThreadPoolExecutor(count, "wdgui-engine", lambda: setattr(_own, "device", next(devices)))


def side_by_side(work: Callable[[np.ndarray], None], tiles: Sequence[np.ndarray]) -> None:
    def on_own_device(tile: np.ndarray) -> None:
        with tf.device(_own.device):
            work(tile)

    list(threads().map(on_own_device, tiles))
