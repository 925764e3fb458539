"""Working on parts of the rows side by side, with NumPy's matrix library held to one thread meanwhile."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

PART_ROWS, PART_VALUES = 32_768, 500_000  # what a thread takes at a time, so that a large table is not copied
MOST_THREADS = 4

_libraries = cache(ThreadpoolController)
_counting, _limit = Lock(), ExitStack()
_holders = 0


@contextmanager
def one_matrix_thread() -> Iterator[None]:
    """Limit BLAS to one thread, since its idle ones spin. The limit is the process's, so the last holder lifts it."""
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


def in_parts(work: Callable[[np.ndarray], tuple[np.ndarray, ...]], rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the arrays that `work` gives for [rows, columns], doing parts of the rows side by side."""
    size = int(np.clip(PART_VALUES // max(rows.shape[1], 1), 64, PART_ROWS))
    if len(rows) <= size:
        return work(rows)
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    with one_matrix_thread(), ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, np.split(rows, range(size, len(rows), size))))
    return tuple(np.concatenate(arrays) for arrays in zip(*results, strict=True))
