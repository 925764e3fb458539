"""What the fuzzers share: instrumenting wdgui, the caps, and the rule that only a UserError may come out."""

import os
import resource
import sys
from collections.abc import Callable
from contextlib import suppress

import atheris

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["MALLOC_ARENA_MAX"] = "2"  # each thread's arena counts against the cap
MEMORY_CAP = 3 * 2**30
OPTIONS = ["-timeout=10", "-rss_limit_mb=2000", "-print_final_stats=1"]


def run(try_input: Callable[[bytes], None], *options: str) -> None:
    """Hand the command line to libFuzzer, where it overrides these options."""
    from wdgui.errors import UserError

    def refusing(data: bytes) -> None:
        with suppress(UserError):
            try_input(data)

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    atheris.Setup([sys.argv[0], *OPTIONS, *options, *sys.argv[1:]], refusing)
    atheris.Fuzz()
