"""Train with each combination of some settings' values, and rank the runs."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from threading import Event

from wdgui import session
from wdgui.cli.flags import add_json, add_section, files_of, given_settings, table_of
from wdgui.cli.terminal import follow
from wdgui.errors import UserError
from wdgui.files import check_output
from wdgui.settings import SECTIONS, ReadingSettings, RecipeSettings
from wdgui.studies.cluster import Cluster, executor_at
from wdgui.studies.executors import JobExecutor
from wdgui.studies.sweep import plan, results
from wdgui.studies.sweep.job import Sweep
from wdgui.studies.sweep.variations import Variation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", nargs="+", help="A table, or a folder to stack. Each is swept apart.")
    parser.add_argument(
        "--vary",
        metavar="SETTING=A,B,…",
        action="append",
        default=[],
        help="A setting below and its values; bracket one that holds commas: 'hidden=4,8,[9,9]'. Repeat it for more.",
    )
    add_scheduler(parser)
    parser.add_argument("--out", metavar="SESSION.h5", help="Keep the runs here, and go on from those it holds.")
    add_json(parser)
    for section in (ReadingSettings, RecipeSettings, *SECTIONS):
        add_section(parser, section)


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="Train on this Dask cluster, on a trusted network only.")


def executor_of(arguments: Namespace) -> JobExecutor:
    executor = executor_at(arguments.scheduler)
    if isinstance(executor, Cluster) and not executor.workers:
        print(f"{arguments.scheduler} has no workers yet; the jobs wait for one.", file=sys.stderr)
    return executor


def say_stopped(ended: int, planned: int, out: str | None) -> int:
    going_on = f"The same command goes on from {out}." if out else "With --out, a sweep can go on later."
    print(f"Stopped after {ended} of {planned} runs. {going_on}", file=sys.stderr)
    return 130


def run(arguments: Namespace) -> int:
    given = given_settings(arguments)
    variations, out, stop = [Variation.typed(text) for text in arguments.vary], arguments.out, Event()
    if not (variations or arguments.data[1:]):
        raise UserError("There is nothing to sweep; add, say, --vary hidden=4,8,16, or more tables.")
    if len({Path(path).resolve() for path in arguments.data}) < len(arguments.data):
        raise UserError("A table is given twice as DATA; leave one out.")
    plan.not_also_fixed(given, variations)
    wanted = plan.combinations(given, variations, len(arguments.data))
    if out:
        check_output(out, [*files_of(arguments), *filter(None, {each.settings.dataset.test for each in wanted})])
        session.check_target(out)
    with executor_of(arguments) as executor:
        tables = {path: plan.preparer(table_of(arguments, path)) for path in arguments.data}
        trials = follow(plan.trials(tables, wanted, stop), stop)
        sweep = Sweep(trials, out)
        try:
            follow(sweep.run(executor, stop), stop)
        finally:  # a lost scheduler or a full disk must not cost the finished rows as well
            rows = sweep.rows
            print(json.dumps(results.as_json(rows, len(trials))) if arguments.json else results.as_text(rows))
    if stop.is_set():
        return say_stopped(len(rows), len(trials), out)
    if not any(row.run for row in rows):
        raise UserError(f"Every run failed. The first: {rows[0].failure}")
    if out and not arguments.json:
        print(f"The runs are in {out}.")
    return 0
