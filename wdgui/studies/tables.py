"""Tables of texts, for the window and the terminal."""

from wdgui.words import aligned_lines

Cells = list[list[str]]  # the first line is the header


def aligned(cells: Cells) -> str:
    return "\n".join(aligned_lines(cells))
