"""Holding NumPy's matrix library to one thread while our own threads fill the cores."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
_counting, _limit = Lock(), ExitStack()
_holders = 0


@contextmanager
def one_matrix_thread() -> Iterator[None]:
    """Its idle threads spin, and take a core from ours. The limit is the whole process's, so the last out lifts it."""
    global _holders
    with _counting:
        _holders += 1
        if _holders == 1:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _counting:
            _holders -= 1
            if not _holders:
                _limit.close()
