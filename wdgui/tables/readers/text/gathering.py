"""Collecting a column from the blocks of a file."""

import numpy as np


class Gathering:
    """Copies numbers of one type to their final place as they come, as long as there is room for them.

    The next block then reuses their memory. Keeping every piece to join them later would take twice as much
    from the system, which costs a third as much time as parsing does.
    """

    def __init__(self, kind: np.dtype, room: int) -> None:
        self.store = np.empty(room if kind.kind in "if" else 0, kind)
        self.count = 0
        self.rest: list[np.ndarray] = []

    def add(self, piece: np.ndarray) -> None:
        end = self.count + len(piece)
        if self.rest or piece.dtype != self.store.dtype or end > len(self.store):
            self.rest.append(piece)
        else:
            self.store[self.count : end] = piece
            self.count = end

    @property
    def pieces(self) -> list[np.ndarray]:
        return [self.store[: self.count], *self.rest] if self.count else self.rest
