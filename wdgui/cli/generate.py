"""Write a synthetic problem as a CSV, Excel or HDF5 file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from inspect import signature
from pathlib import Path

from wdgui.data.bragg import NOISE, bayes_error
from wdgui.data.synthetic.bilinear import GENERATORS
from wdgui.data.synthetic.laboratory import calibration, experiment, spectra
from wdgui.errors import UserError
from wdgui.files import check_output
from wdgui.settings import ALL_SETTINGS, Setting
from wdgui.tables.table import Table
from wdgui.tables.writers import write_table
from wdgui.tables.writers.hdf5_file import write_hdf5

PROBLEMS: dict[str, Callable[..., Table]] = {
    **GENERATORS,
    "calibration": calibration,
    "spectra": spectra,
    "experiment": experiment,
}
ROWS = "How many rows; by default 200 (bilinear), 45100 (bragg), 4000 (pulses) or 150 (spectra)."
DEVIATION = "The noise's standard deviation; by default 0.1, or 0.3 mV for pulses."
OPTIONS = (
    Setting("Rows", ROWS, 1, 1e7, name="rows", type=int),
    Setting("Noise", DEVIATION, 0, 1e6, name="noise", type=float),
    Setting("Seed", "The same seed gives the same rows.", 0, ALL_SETTINGS["seed"].high, name="seed", type=int),
)


def add_arguments(parser: ArgumentParser) -> None:
    problems = (
        "bilinear: y = x1·x2 plus noise. bragg: pulses of 81 samples, with their energy and peak. "
        "pulses: neutron and gamma pulses of 64 samples, with their particle. "
        "The others are the window's examples of those names."
    )
    parser.add_argument("problem", choices=PROBLEMS, help=problems)
    parser.add_argument("--out", metavar="FILE", required=True, help="CSV, or .tsv, .xlsx, .h5 or .hdf5.")
    for option in OPTIONS:
        parser.add_argument(f"--{option.name}", type=option.parse, help=option.help)


def run(arguments: Namespace) -> None:
    check_output(arguments.out)
    given = {o.name: getattr(arguments, o.name) for o in OPTIONS if getattr(arguments, o.name) is not None}
    generate = PROBLEMS[arguments.problem]
    for name in sorted(given.keys() - signature(generate).parameters.keys()):
        raise UserError(f"{arguments.problem} has a fixed design and takes no --{name}; leave it out.")
    table = generate(**given)
    if Path(arguments.out).suffix.lower() in (".h5", ".hdf5"):
        # HDF5 has checksums only for text of a fixed width.
        columns = (replace(c, values=c.values.astype("S")) if c.kind == "text" else c for c in table.columns)
        write_hdf5(replace(table, columns=tuple(columns)), arguments.out)
    else:
        write_table(table, arguments.out)
    if arguments.problem == "bragg":
        print(f"Wrote {len(table):,} Bragg curves to {arguments.out}.")
        error = bayes_error(table, given.get("noise", NOISE))
        print(f"Bayes error {error:.3g} (mean squared error over each target's variance, averaged over the targets).")
