import numpy  # noqa: F401  (loads the matrix library)
from threadpoolctl import threadpool_info, threadpool_limits

from wdgui.model.threads import one_matrix_thread


def threads():
    return next(each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"])


def test_the_limit_holds_until_the_last_of_overlapping_jobs_ends():
    with threadpool_limits(2, "blas"):
        first, second = one_matrix_thread(), one_matrix_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == 2
