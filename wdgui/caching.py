"""Memoization for what is too slow to compute at each use."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Value = TypeVar("Value")


def cached_weakly(function: Callable[..., Value]) -> Callable[..., Value]:
    """Keep a function's results for as long as its first argument lives. They must not refer to that."""
    results: WeakKeyDictionary[Any, dict[tuple, Value]] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: Any, *arguments: Any) -> Value:
        known = results.setdefault(owner, {})
        if arguments not in known:
            known[arguments] = function(owner, *arguments)
        return known[arguments]

    return cached
