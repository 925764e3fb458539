"""Draw the examples' pictures for the first screen, from their data: python scripts/draw_examples.py"""

import numpy as np

from wdgui.data.examples import EXAMPLES, RESOURCES
from wdgui.plots.colours import BLUE, GREEN, ORANGE, PURPLE, SKY
from wdgui.tables.table import Table
from wdgui.tables.waveforms import waveforms

WIDTH, HEIGHT, EDGE = 240, 88, 4
COLOURS = (BLUE, ORANGE, GREEN, SKY, PURPLE)
Series = list[tuple[np.ndarray, np.ndarray]]


def by_level(table: Table, x: str, y: str, levels: np.ndarray) -> Series:
    across, up = table.column(x).values, table.column(y).values
    order = np.argsort(across)
    return [(across[order][levels[order] == each], up[order][levels[order] == each]) for each in np.unique(levels)]


def curves(values: np.ndarray) -> Series:
    return [(np.arange(len(each)), each) for each in values]


def drawing(lines: Series, points: Series) -> str:
    x, y = map(np.concatenate, zip(*lines, *points, strict=True))

    def places(across: np.ndarray, up: np.ndarray) -> list[str]:
        across = np.interp(across, (x.min(), x.max()), (EDGE, WIDTH - EDGE))
        up = np.interp(up, (y.min(), y.max()), (HEIGHT - EDGE, EDGE))
        return [f"{a:.1f} {b:.1f}" for a, b in zip(across, up, strict=True)]

    paths = [(f"M{' '.join(places(*each))}", colour, 1.5) for each, colour in zip(lines, COLOURS, strict=False)]
    for each, colour in zip(points, COLOURS, strict=False):
        paths.append(("".join(f"M{place}h.1" for place in places(*each)), colour, 4.5))
    style = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
    body = "".join(f'  <path d="{path}" stroke="{colour}" stroke-width="{width}"/>\n' for path, colour, width in paths)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {style}>\n{body}</svg>\n'


def picture(key: str) -> str:
    table = EXAMPLES[key].load()
    values = {column.name: column.values for column in table.columns}
    match key:
        case "calibration":
            means = [values[name].reshape(-1, 3).mean(axis=1) for name in ("concentration", "signal")]
            return drawing([(means[0], means[1])], [(values["concentration"], values["signal"])])
        case "experiment":
            chosen = values["catalyst"] == 1
            series = by_level(table, "temperature", "yield", np.where(chosen, values["duration"], 0))[1:]
            return drawing(series, series)
        case "rivers":
            return drawing(curves(np.array([values["jokulsa"][::3]])), [])
        case "sunspots":
            return drawing(curves(np.array([values["sunspots"][-120:]])), [])
        case "engine":
            return drawing([], by_level(table, "E", "NOx", values["C"] > np.median(values["C"])))
        case "bilinear":
            return drawing([], by_level(table, "x1", "y", values["x2"] > 0))
        case "pulses":
            pulses = waveforms(table)[0].curves(slice(None))
            means = np.array([pulses[values["particle"] == each].mean(axis=0) for each in ("gamma", "neutron")])
            heights = (means - means[:, :8].mean())[:, 9:48]
            return drawing(curves(np.log(np.maximum(heights / heights.max(axis=1, keepdims=True), 0.004))), [])
    return drawing(curves(waveforms(table)[0].curves(slice(4))), [])


if __name__ == "__main__":
    for key in EXAMPLES:
        (RESOURCES / "pictures" / f"{key}.svg").write_text(picture(key))
