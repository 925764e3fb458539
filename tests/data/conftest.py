from contextlib import suppress

import pytest

from wdgui.tables.readers import AS_FOUND
from wdgui.tables.readers.streaming import Pieces
from wdgui.tables.readers.text.streaming import ReadAgain


@pytest.fixture
def read_in_pieces(monkeypatch):
    """Make blocks and pieces tiny, and return a function that lists a file's or a folder's pieces."""
    monkeypatch.setattr("wdgui.tables.readers.text.blocks.BLOCK_BYTES", 1301)
    monkeypatch.setattr("wdgui.tables.readers.text.blocks.SAMPLE_BYTES", 1)
    monkeypatch.setattr("wdgui.tables.readers.text.body.LARGEST_BLOCK", 250)
    monkeypatch.setattr("wdgui.tables.readers.text.streaming.PIECE_CELLS", 100)
    monkeypatch.setattr("wdgui.tables.readers.streaming.WHOLE_BYTES", 0)

    def read(path, earlier=AS_FOUND):
        pieces = Pieces([path], earlier, AS_FOUND)
        while True:
            with suppress(ReadAgain):
                return list(pieces.tables(lambda share: None))

    return read
