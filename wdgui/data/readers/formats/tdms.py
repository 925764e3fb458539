"""LabVIEW's TDMS. Each group of channels is a table, with the file's scaling applied."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nptdms import TdmsChannel, TdmsFile
from nptdms.log import log_manager

from wdgui.data.readers.formats.arrays import TOP, Array, as_text, typed
from wdgui.data.readers.formats.store import Store

log_manager.set_level(logging.ERROR)  # it would print its warnings


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    # Given a path, the library would trust an index file beside it, which may be out of date.
    with path.open("rb") as stream, TdmsFile.open(stream) as file:
        if file.file_status.incomplete_final_segment:
            raise ValueError("it ends within a segment")
        channels = [channel for group in file.groups() for channel in group.channels()]
        yield Store(path, (array for channel in channels for array in _arrays(channel)))


def _arrays(channel: TdmsChannel) -> Iterator[Array]:
    properties = channel.properties
    unit = as_text(properties.get("unit_string") or properties.get("NI_UnitDescription"))
    array = Array(channel.group_name or TOP, channel.name, (len(channel),), channel.read_data, unit)
    return typed(array, channel.dtype) if len(channel) else iter([array])
