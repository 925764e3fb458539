"""Names and numbers as plots write them."""

from wdgui.words import typeset


def one_line(text: str) -> str:
    """Put a space for each line break or control character, which a label or an SVG file cannot hold."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def elided(name: str, length: int = 18) -> str:
    """Return a name on one line. A long one loses its middle, since its end often tells it from the others."""
    name = " ".join(one_line(name).split())
    return name if len(name) <= length else f"{name[: (length - 1) // 2]}…{name[len(name) - length // 2 :]}"


def signed(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}".replace("-", "−")


def numeral(value: float, digits: int = 12) -> str:
    """Write, say, -5e-05 as "−5×10⁻⁵"."""
    return typeset(f"{value:.{digits}g}").replace("-", "−")
