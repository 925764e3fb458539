"""Names and numbers as plots write them."""

from wdgui.words import superscript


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


def typeset(value: float, digits: int = 12) -> str:
    """Write, say, -5e-05 as "−5×10⁻⁵"."""
    mantissa, _, power = f"{value:.{digits}g}".partition("e")
    mantissa = mantissa.replace("-", "−")
    return f"{mantissa}×10{superscript(int(power))}".removeprefix("1×") if power else mantissa
