"""Loading TensorFlow, and every use of its private parts. These are why pyproject.toml holds it to one release."""

import gc
import hashlib
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

XLA_FLAGS = (  # XLA stops at a flag that it does not know
    # The older code generator compiles a sixth faster and in 110 MB less, which keeps a small table under 1 GB.
    "--xla_backend_extra_options=xla_cpu_disable_new_fusion_emitters=true,"
    "xla_cpu_small_while_loop_byte_threshold=300000",  # makes one kernel of the loop over single rows
    "--xla_cpu_copy_insertion_use_region_analysis=true",  # lets a loop update its weights in place
    "--xla_cpu_prefer_vector_width=512",
)
# XLA fails for good at a file that it cannot read or write. So it has a folder in memory, which cache.py fills.
XLA_FOLDER = "ram://wdgui"

_tracing = Lock()
_counters: dict[int, Iterator[int]] = {}  # a function that is traced again must not repeat its names


def _load_tensorflow() -> None:
    # TensorFlow reads these as it loads. The first two keep its start-up messages off the user's terminal.
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    os.environ.setdefault("XLA_FLAGS", " ".join(XLA_FLAGS))
    os.environ.setdefault("TF_XLA_FLAGS", f"--tf_xla_persistent_cache_directory={XLA_FOLDER}")
    if "keras" not in sys.modules:
        # TensorFlow loads Keras if it can: a quarter of its start-up time and 80 MB, for nothing that the engine uses.
        sys.modules["keras"] = None  # type: ignore[assignment]
        collecting = gc.isenabled()
        gc.disable()  # the import makes no garbage worth the search
        try:
            import tensorflow  # noqa: F401
        finally:
            del sys.modules["keras"]
            if collecting:
                gc.enable()


_load_tensorflow()

import tensorflow as tf  # noqa: E402


def digest(what: object) -> str:
    return hashlib.sha256(repr(what).encode()).hexdigest()[:12]


def traced(function: Callable[..., Any], specs: list[Any], key: str, use_xla: bool) -> Callable[..., Any]:
    """Trace a function of flat tensors under names that follow from `key`, a `digest`.

    TensorFlow numbers the functions that it traces as they come, and the names are part of XLA's key. So a compiled
    function would be found again only after the very same history.

    The result takes tensors, or NumPy arrays that nothing changes meanwhile, and gives NumPy arrays.
    """
    from tensorflow.python.eager import context
    from tensorflow.python.framework import ops

    first = int(key, 16) << 16
    with _tracing:
        ops.get_default_graph()  # a thread makes it on first use, which takes a number
        counting, ops.uid = ops.uid, _counters.setdefault(first, itertools.count(first)).__next__
        try:
            concrete = tf.function(function, jit_compile=use_xla, autograph=False).get_concrete_function(*specs)
        finally:
            ops.uid = counting

    def call(*arrays: Any) -> list[Any]:
        """The public calls check and copy each argument, which takes longer than a short chunk."""
        runtime = context.context()
        device = runtime.device_name
        tensors = [each if isinstance(each, tf.Tensor) else ops.EagerTensor(each, device) for each in arrays]
        results = runtime.call_function(concrete.name, tensors + concrete.captured_inputs, len(concrete.outputs))
        return [each._numpy() for each in results]

    return call


def intra_op_threads() -> int:
    """Return how many threads TensorFlow gives one operation: the user's choice, or else one for each usable core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    variable = os.environ.get("TF_NUM_INTRAOP_THREADS", "")
    chosen = tf.config.threading.get_intra_op_parallelism_threads() or (int(variable) if variable.isdigit() else 0)
    return chosen or cores


def single_threaded_devices(count: int) -> list[str]:
    """Add CPU devices of one thread each, and return their names. CPU:0, where users' models run, keeps its threads.

    Once the user's program has started TensorFlow, all devices share one pool, and those that exist are returned.
    """
    from tensorflow.python.eager import context

    runtime = context.context()
    if runtime._initialized or tf.config.get_logical_device_configuration(tf.config.list_physical_devices("CPU")[0]):
        return [device.name for device in tf.config.list_logical_devices("CPU")]
    # CPU:0 is made from the configuration, and devices that are added later from the environment.
    tf.config.threading.set_intra_op_parallelism_threads(intra_op_threads())
    with _environment(TF_OVERRIDE_GLOBAL_THREADPOOL="1", TF_NUM_INTRAOP_THREADS="1"):
        runtime.set_logical_cpu_devices(1 + count)
    return [device.name for device in tf.config.list_logical_devices("CPU")[1:]]


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    earlier = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(earlier)
