"""How long a job still needs."""

import time
from collections.abc import Callable

FIRST_GUESS_SECONDS = 1.0


class TimeLeft:
    """Goes by the pace since the first progress, which leaves out loading and compiling."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._first: tuple[float, float] | None = None

    def leave_out(self, seconds: float) -> None:
        """Do not count a pause."""
        if self._first:
            self._first = self._first[0] + seconds, self._first[1]

    def words(self, fraction: float) -> str:
        """Return, say, "about 3 min left"; or "" while it is too early to tell."""
        if self._first is None:
            self._first = (self._clock(), fraction) if fraction > 0 else None
            return ""
        seconds, gained = self._clock() - self._first[0], fraction - self._first[1]
        if seconds < FIRST_GUESS_SECONDS or gained <= 0:
            return ""
        return f"about {duration(seconds * (1 - fraction) / gained)} left"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 48 * 3600 else f"{seconds / 86_400:,.0f} days"
