"""Working on the blocks of a file, or the batches of a folder, in parallel threads."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4
REUSED_BYTES = 30_000_000


def in_threads(
    work: Callable[[Item], Result], blocks: Iterator[Item], pause: Callable[[], object]
) -> Generator[tuple[Item, Result], None, None]:
    """Yield each block with the work's result, in order. Only a few blocks are in memory at once."""
    # Once glibc has seen so large a piece freed, it reuses smaller ones, such as pandas' buffers for each block,
    # and does not fetch them anew from the system. That saves a quarter of the time.
    bytes(REUSED_BYTES)
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    waiting: deque[tuple[Item, Future[Result]]] = deque()
    try:
        while True:
            waiting += ((block, pool.submit(work, block)) for block in islice(blocks, threads + 2 - len(waiting)))
            if not waiting:
                return
            block, future = waiting.popleft()
            while not wait([future], timeout=0.04).done:
                pause()
            yield block, future.result()
    finally:
        pool.shutdown(cancel_futures=True)
