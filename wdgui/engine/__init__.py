"""Trains a population of networks in compiled loops. Importing this package loads TensorFlow."""

import gc
import os
import sys

from wdgui.engine import cache

# TensorFlow reads these as it loads. They keep its start-up messages off the user's terminal.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# XLA stops at a flag that it does not know, which is why pyproject.toml holds TensorFlow to one release.
XLA_FLAGS = (
    # The older code generator compiles a sixth faster and in 110 MB less, which keeps a small table under 1 GB.
    "--xla_backend_extra_options=xla_cpu_disable_new_fusion_emitters=true,"
    "xla_cpu_small_while_loop_byte_threshold=300000",  # makes one kernel of the loop over single rows
    "--xla_cpu_copy_insertion_use_region_analysis=true",  # lets a loop update its weights in place
    "--xla_cpu_prefer_vector_width=512",
)
os.environ.setdefault("XLA_FLAGS", " ".join(XLA_FLAGS))
os.environ.setdefault("TF_XLA_FLAGS", cache.flag(os.environ["XLA_FLAGS"]))

if "keras" not in sys.modules:
    # TensorFlow loads Keras if it can: a quarter of its start-up time and 80 MB, for nothing that the engine uses.
    sys.modules["keras"] = None  # type: ignore[assignment]
    collecting = gc.isenabled()
    gc.disable()
    try:
        import tensorflow  # noqa: F401
    finally:
        del sys.modules["keras"]
        gc.freeze()  # its objects live as long as the program, and would slow its import, each collection and the exit
        if collecting:
            gc.enable()
