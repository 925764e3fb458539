"""The smallest files of instruments' own formats. Each holds the whole numbers `y`, on an axis that counts from 0."""

import struct
from typing import Any

import numpy as np


def laid_out(size: int, *fields: tuple[Any, ...]) -> bytes:
    """Return zeros but for the fields, each an offset, a layout of `struct` and its values."""
    raw = bytearray(size)
    for offset, layout, *values in fields:
        struct.pack_into(f"<{layout}", raw, offset, *values)
    return bytes(raw)


def wavedump(y: np.ndarray) -> bytes:
    return b"".join(struct.pack("<6I2H", 28, 0, 0, 0, x, 0, x, int(value)) for x, value in enumerate(y))


def compass(y: np.ndarray) -> bytes:
    return b"\xe1\xca" + b"".join(struct.pack("<2HQHI", 0, 0, x, int(value), 0) for x, value in enumerate(y))


def jcamp(y: np.ndarray) -> bytes:
    labels = f"##TITLE=\n##JCAMP-DX=4.24\n##FIRSTX=0\n##LASTX={len(y) - 1}\n##NPOINTS={len(y)}\n##XYDATA=(X++(Y..Y))\n"
    return f"{labels}0 {' '.join(map(str, y))}\n##END=\n".encode()


def spc(y: np.ndarray) -> bytes:
    return laid_out(544, (1, "cxbI2dI", b"K", -128, len(y), 0, len(y) - 1, 1)) + y.astype("<f4").tobytes()


def opus(y: np.ndarray) -> bytes:
    """A directory of two blocks: an absorbance spectrum, and its parameters."""
    numbers = {b"FXV": 0, b"LXV": len(y) - 1, b"CSF": 1}
    status = b"".join(struct.pack("<4s2hd", key, 1, 4, value) for key, value in numbers.items())
    status += struct.pack("<4s2hi", b"NPT", 0, 2, len(y)) + b"END".ljust(8, b"\0")
    directory = struct.pack("<6i", 0x101F, len(status) // 4, 48, 0x100F, len(y), 48 + len(status))
    return b"\n\n\xfe\xfe" + struct.pack("<d3i", 920622, 24, 2, 2) + directory + status + y.astype("<f4").tobytes()


def wdf(y: np.ndarray) -> bytes:
    header = laid_out(512, (0, "4sIQ", b"WDF1", 1, 512), (60, "I2Q", len(y), 1, 1))
    blocks = {b"DATA": y.astype("<f4").tobytes(), b"XLST": bytes(8) + np.arange(len(y), dtype="<f4").tobytes()}
    return header + b"".join(struct.pack("<4sIQ", name, 0, 16 + len(part)) + part for name, part in blocks.items())


def lecroy(y: np.ndarray) -> bytes:
    names, sizes = (0, "16s16s", b"WAVEDESC", b"LECROY_2_3"), (32, "2hi20xi", 1, 1, 346, 2 * len(y))
    header = laid_out(346, names, sizes, (128, "i", len(y) - 1), (156, "f", 1), (176, "f", 1))
    return header + y.astype("<i2").tobytes()


def tektronix_wfm(y: np.ndarray) -> bytes:
    kind, record = (114, "2Ii", 1, 1, 2), (826, "3I", *[2 * len(y)] * 3)
    header = laid_out(838, (0, "10s6xi", b"\x0f\x0f:WFM#003", 838), kind, (168, "d", 1), (488, "d", 1), record)
    return header + y.astype("<i2").tobytes()


def tektronix_isf(y: np.ndarray) -> bytes:
    samples = ":WFMP:BYT_N 2;BN_F RI;BYT_O MSB;PT_F Y;"
    scales = 'XUN "s";XIN 1;XZE 0;PT_O 0;YUN "V";YMU 1;YOF 0;YZE 0;'
    return f"{samples}{scales}:CURV #6{2 * len(y):06}".encode() + y.astype(">i2").tobytes()


CONTENTS = {
    "WaveDump": wavedump,
    "CoMPASS": compass,
    "JCAMP-DX": jcamp,
    "SPC": spc,
    "OPUS": opus,
    "WDF": wdf,
    "LeCroy": lecroy,
    "Tektronix WFM": tektronix_wfm,
    "Tektronix ISF": tektronix_isf,
}
