"""Write a synthetic problem as a CSV file."""

from argparse import ArgumentParser, Namespace

from wdgui.data.generators import GENERATORS
from wdgui.data.writer import write_csv
from wdgui.settings import ALL_SETTINGS, Setting

OPTIONS = (
    Setting("Rows", "How many rows; by default 200.", 1, 1e7, name="rows", type=int),
    Setting("Noise", "The standard deviation of the noise; by default 0.1.", 0, 1e6, name="noise", type=float),
    Setting("Seed", "The same seed gives the same rows.", 0, ALL_SETTINGS["seed"].high, name="seed", type=int),
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("problem", choices=GENERATORS, help="bilinear: y = x1·x2 plus noise.")
    parser.add_argument("--out", metavar="FILE", required=True)
    for option in OPTIONS:
        parser.add_argument(f"--{option.name}", type=option.parse, help=option.help)


def run(arguments: Namespace) -> None:
    given = {o.name: getattr(arguments, o.name) for o in OPTIONS if getattr(arguments, o.name) is not None}
    write_csv(GENERATORS[arguments.problem](**given), arguments.out)
