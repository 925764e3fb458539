"""The observer pattern, for objects that know no Qt."""

import sys
from collections.abc import Callable
from typing import Generic, ParamSpec

Arguments = ParamSpec("Arguments")


class Notifier(Generic[Arguments]):
    """Calls its listeners at once, in the order in which they were connected. Use it in one thread only."""

    def __init__(self) -> None:
        self._listeners: list[Callable[Arguments, object]] = []

    def connect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners.append(listener)

    def emit(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        for listener in self._listeners:
            try:
                listener(*arguments, **keywords)
            except Exception as error:  # a fault in one view must not leave the state half changed
                sys.excepthook(type(error), error, error.__traceback__)
