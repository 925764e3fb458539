"""Okabe and Ito's colours, which stay apart for colour-blind eyes, on light and on dark. A colour is #rrggbb[aa]."""

BLUE, ORANGE, GREEN, PURPLE, SKY, RED = "#1a82c4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
GREY = "#8c8c8c"
INK = "#000000"  # on screen, the colour of the theme's text
RUN_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
SYMBOLS = "osvD^*x+"  # more than there are colours, so that runs of one colour differ
RUN_SYMBOLS = dict(zip(RUN_COLOURS, SYMBOLS, strict=False))


def run_colour(place: int) -> str:
    return RUN_COLOURS[place % len(RUN_COLOURS)]


def faded(colour: str, alpha: int) -> str:
    return f"{colour[:7]}{alpha:02x}"
