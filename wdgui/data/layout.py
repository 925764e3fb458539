"""Where each column's values stand among a model's raw inputs."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from wdgui.data.columns.calendar import Cycle


@dataclass(frozen=True)
class Layout:
    """The raw inputs are each column's values, from the latest to the oldest, and then the terms of each cycle.

    `lags` tells, for each column, how many steps before the predicted row its values lie. Outside a series it is (0,).
    """

    columns: tuple[str, ...]
    lags: tuple[tuple[int, ...], ...]
    cycles: tuple[Cycle, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.columns, *(cycle.name for cycle in self.cycles))

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Return the first place of each of `names`, and then the width."""
        return (0, *accumulate([*map(len, self.lags), *(len(cycle.terms) for cycle in self.cycles)]))

    @property
    def width(self) -> int:
        return self.starts[-1]

    @cached_property
    def reach(self) -> tuple[int, ...]:
        """Return the lags that any column has, in rising order."""
        return tuple(sorted(set().union(*set(self.lags))))

    def places(self, index: int) -> slice:
        """Return the raw inputs that belong to one of `names`."""
        return slice(self.starts[index], self.starts[index + 1])

    def index_at(self, place: int) -> int:
        """Return which of `names` a raw input belongs to."""
        return bisect_right(self.starts, place) - 1

    def name_at(self, place: int) -> str:
        index = self.index_at(place)
        return self.columns[index] if index < len(self.columns) else self.cycles[index - len(self.columns)].name
