"""Tables of texts, for the window and the terminal."""

Cells = list[list[str]]  # the first line is the header


def aligned(cells: Cells) -> str:
    def width(text: str) -> int:
        return len(text) - text.count("\N{COMBINING CIRCUMFLEX ACCENT}")

    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    padded = ((text + " " * (most - width(text)) for text, most in zip(line, widths, strict=True)) for line in cells)
    return "\n".join("  ".join(line).rstrip() for line in padded)
