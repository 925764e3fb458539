"""Try every reader, optimizer and export, the recipe and Solve, to show that this installation works."""

import tempfile
import traceback
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(arguments: Namespace) -> int:
    from wdgui.cli.self_test.checks import Checks

    failed = []
    with tempfile.TemporaryDirectory() as folder:
        for name, check in Checks(Path(folder)).all().items():
            try:
                passed = check()
            except Exception:  # one missing library should not hide the next
                traceback.print_exc()
                passed = False
            print(f"{name}: {'ok' if passed else 'FAILED'}", flush=True)
            if not passed:
                failed.append(name)
    print(f"Failed: {', '.join(failed)}." if failed else "All passed.")
    return int(bool(failed))
