"""Checking a MATLAB 5 file before it is loaded: a struct declares no size, and SciPy crashes on a wrong tag."""

import struct
import zlib
from pathlib import Path
from typing import IO

from wdgui.tables.readers.size_checks import check_unpacked

HEADER_BYTES, BYTES_AT_ONCE = 128, 2**16
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
PLAIN_CLASSES, COMPLEX = range(4, 16), 0x800


def check_elements(path: Path, order: str) -> None:
    """Count what the compressed variables unpack to, which tests their checksums, and follow the others' tags."""
    unpacked, length = 0, path.stat().st_size
    with path.open("rb") as file:
        file.seek(HEADER_BYTES)
        while tag := file.read(8):
            kind, size = struct.unpack(order + "2I", tag)
            if (end := file.tell() + size) > length:
                raise ValueError("it ends within a variable")
            if kind == MATRIX:
                _check_matrix(file, end, order)
            unpacker = zlib.decompressobj()
            while kind == COMPRESSED and (packed := file.read(min(BYTES_AT_ONCE, end - file.tell()))):
                unpacked += len(unpacker.decompress(packed))
                check_unpacked(path, unpacked)
            file.seek(end)


def _check_matrix(file: IO[bytes], end: int, order: str) -> None:
    """An array of numbers or text is its flags, shape, name, values and, if it is complex, imaginary parts."""
    if file.tell() == end:
        return
    flags, parts = struct.unpack(order + "4I", file.read(16))[2], 1
    is_plain = flags & 0xFF in PLAIN_CLASSES
    while file.tell() + 8 <= end:
        kind, size = struct.unpack(order + "2I", file.read(8))
        if kind >> 16:  # up to four bytes lie within the tag
            kind, size = kind & 0xFFFF, 0
        following = file.tell() + size
        if kind == MATRIX and not is_plain:
            _check_matrix(file, following, order)
        elif kind not in PLAIN_TYPES:
            raise ValueError("a variable is of no known type")
        file.seek(following + -size % 8)
        parts += 1
    if is_plain and parts < 4 + bool(flags & COMPLEX):
        raise ValueError("a variable lacks its values")
