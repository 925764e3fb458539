"""Taking numbers and text out of a binary file, none of which may lie beyond its end."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_table, check_unpacked


class Bytes:
    """A whole file. `order` is its byte order, as `struct` spells it."""

    def __init__(self, path: Path, order: str = "<") -> None:
        check_unpacked(path, path.stat().st_size)
        self.path, self.raw, self.order = path, path.read_bytes(), order

    def require(self, start: int, size: int) -> None:
        if start < 0 or size < 0:
            raise ValueError("its header has a negative size")
        if start + size > len(self.raw):
            raise ValueError(f"it ends after {len(self.raw):,} bytes, and its header asks for {start + size:,}")

    def numbers(self, start: int, layout: str) -> tuple[Any, ...]:
        self.require(start, struct.calcsize(self.order + layout))
        return struct.unpack_from(self.order + layout, self.raw, start)

    def number(self, start: int, code: str) -> Any:
        return self.numbers(start, code)[0]

    def text(self, start: int, size: int) -> str:
        """Return the text up to the first NUL."""
        return decoded(self.number(start, f"{size}s").partition(b"\0")[0]).strip()

    def array(self, start: int, dtype: DTypeLike, count: int) -> np.ndarray:
        """Return a view of the file, once it is clear that its values will fit in columns."""
        ordered = np.dtype(dtype).newbyteorder("<" if self.order == "<" else ">")
        self.require(start, count * ordered.itemsize)
        check_table(self.path.name, count, 0)
        check_unpacked(self.path, VALUE_BYTES * count)
        return np.frombuffer(self.raw, ordered, count, start)
