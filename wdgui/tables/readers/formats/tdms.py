"""LabVIEW's TDMS. Each group of channels is a table, with the file's scaling applied."""

import io
import logging
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from nptdms import TdmsChannel, TdmsFile, TdmsGroup
from nptdms.log import log_manager
from nptdms.scaling import get_scaling

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.formats.arrays import TOP, Array, Unusable, as_text, levelled, typed, with_rows
from wdgui.tables.readers.formats.store import Store

log_manager.set_level(logging.ERROR)  # it would print its warnings, which are of scales and of the file's end

LEAD_IN_BYTES = 28
BIG_ENDIAN = 1 << 6  # in a segment's table of contents
UNFINISHED = 2**64 - 1  # the length of a segment that LabVIEW has not closed
SCALE_TYPE = re.compile(r"NI_Scale\[\d+\]_Scale_Type")


class Segments(io.BufferedReader):
    """A file that ends with its last segment, though a crash may have left zeros after that."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self.size = self.end = path.stat().st_size
        self.is_unfinished = False

    def find_end(self) -> None:
        start = 0
        while len(lead_in := self.read(LEAD_IN_BYTES)) == LEAD_IN_BYTES and lead_in.startswith(b"TDSm"):
            (length,) = struct.unpack_from(">Q" if lead_in[4] & BIG_ENDIAN else "<Q", lead_in, 12)
            if start == 0 and length != UNFINISHED and LEAD_IN_BYTES + length > self.size:
                raise ValueError("it ends within its first segment")
            start += LEAD_IN_BYTES + length
            self.seek(min(start, self.size))
        self.is_unfinished = start != self.size
        self.seek(min(start, self.size))
        if not any(any(block) for block in iter(partial(self.read, 2**20), b"")):
            self.end = min(start, self.size)
        self.seek(0)

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size) if self.tell() < self.end else b""


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    # Given a path, the library would trust an index file beside it, which may be out of date.
    with Segments(path) as stream:
        stream.find_end()
        with TdmsFile.open(stream) as file:
            arrays = [
                array for group in file.groups() for array in _arrays(file, group, path.name, stream.is_unfinished)
            ]
            cause = "its writer was stopped or is still at work, or it was not copied whole"
            if stream.is_unfinished and not any(array.size for array in arrays):
                raise UserError(f"{path.name} ends before its first whole row: {cause}.")
            yield Store(path, arrays, [Note.info("unfinished_file")] if stream.is_unfinished else [])


def _arrays(file: TdmsFile, group: TdmsGroup, source: str, is_unfinished: bool) -> Iterator[Array]:
    lengths = _whole_rows(file, group)
    if is_unfinished:
        lengths = levelled(lengths)
    for channel in group.channels():
        properties = channel.properties
        unit = as_text(properties.get("unit_string") or properties.get("NI_UnitDescription"))
        array = Array(group.name or TOP, channel.name, (len(channel),), channel.read_data, unit)
        if scales := _unknown_scales(properties, group.properties, file.properties):
            warning = Note.warning("scale_not_applied", source=source, channel=channel.name, scales=scales)
            array = replace(array, load=partial(_unscaled, channel), unit=None, notes=(warning,))
        array = with_rows(array, lengths[channel.path])
        yield from typed(array, channel.dtype) if array.size and not scales else [array]


def _whole_rows(file: TdmsFile, group: TdmsGroup) -> dict[str, int]:
    """Return each channel's length, by its path. Channels that were to be of one length get that of the shortest."""
    last_chunk = file.file_status.channel_statuses or {}
    alike = defaultdict(list)
    for channel in group.channels():
        status = last_chunk.get(channel.path)
        lost = status.expected_length - status.read_length if status else 0
        alike[len(channel) + lost].append(channel)
    return {channel.path: min(map(len, channels)) for channels in alike.values() for channel in channels}


def _unknown_scales(*levels: dict[str, Any]) -> list[str]:
    """Return the types of the scales that are due, if the library lacks one. The first level with any counts."""
    for properties in levels:
        types = [str(value) for name, value in properties.items() if SCALE_TYPE.fullmatch(name)]
        if types and properties.get("NI_Scaling_Status") != "scaled" and properties.get("NI_Number_Of_Scales") != 0:
            try:
                return [] if get_scaling(properties, {}, {}) else types
            except (KeyError, ValueError):  # a variant that it lacks
                return types
    return []


def _unscaled(channel: TdmsChannel) -> np.ndarray:
    values = channel.read_data(scaled=False)
    if not isinstance(values, dict):
        return values
    if len(values) != 1:  # DAQmx keeps an array for each of a channel's raw inputs
        raise Unusable("made of several raw inputs, by a scale that cannot be applied")
    return next(iter(values.values()))
