"""From files of any size to a table with their predictions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from wdgui.errors import UserError
from wdgui.files import check_output
from wdgui.prediction.predictor import VALUES_AT_ONCE
from wdgui.prediction.sources import repetition_for
from wdgui.prediction.tables import OutOfOrder, TablePredictor
from wdgui.run.record import Run
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import AS_FOUND, read_like
from wdgui.tables.table import ProgressCallback, Table, ignore_progress
from wdgui.tables.writers import writing_table
from wdgui.text.notes import table_remarks
from wdgui.words import counted

MOST_NOTES = 30  # on the reading
READING_SHARE = 0.2


def predict_files(
    run: Run,
    paths: str | Path | Sequence[str | Path],
    out: str | Path,
    reading: ReadingSettings = AS_FOUND,
    watch: ProgressCallback = ignore_progress,
    forecast: bool = True,
    reference: Table | None = None,
) -> tuple[str, ...]:
    """Write the rows with their predictions, and return the notes. With `forecast`, a series gains rows."""
    from wdgui.tables.readers.streaming import Pieces  # late, as they bring in pandas
    from wdgui.tables.readers.text.streaming import NeedsWhole, ReadAgain

    paths = [paths] if isinstance(paths, str | Path) else paths
    check_output(out, paths)
    earlier, features, why = run.dataset.table.reading, run.model.features, ""
    pieces, share = Pieces(paths, earlier, reading), [0.0]
    repetition = repetition_for(run, reference)

    def tell(done: float) -> None:
        share[0] = done
        watch(done)

    def checked(tables: Iterable[Table]) -> Iterator[Table]:
        for table in tables:
            if features.lags and (time := table.find(features.time)) and time.kind == "text":
                raise NeedsWhole(f'not all of "{time.name}" can be read')
            yield repetition.of(table)

    try:
        # Only the whole of a series shows which rows follow its last known target.
        while not (repetition.needs_whole_files or features.ahead) and pieces.is_large:
            with suppress(ReadAgain), closing(pieces.tables(tell)) as tables:
                return _written(run, checked(tables), out, lambda _: watch(share[0]), forecast)
    except NeedsWhole as reason:
        why = str(reason)
    except OutOfOrder:
        why = "its rows are not in the order of time"
    try:
        table = read_like(paths, earlier, reading, lambda done: watch(READING_SHARE * done))
    except UserError as error:
        if not why:
            raise
        raise UserError(f"The data is read whole, because {why}. {error}", error.setting) from error
    return _written(
        run, [repetition.of(table)], out, lambda done: watch(READING_SHARE + (1 - READING_SHARE) * done), forecast
    )


def _written(
    run: Run, tables: Iterable[Table], out: str | Path, watch: ProgressCallback, forecast: bool
) -> tuple[str, ...]:
    """`watch` is told the share that is done of the table in hand."""
    job, rows = TablePredictor(run, forecast), 0
    notes: dict[str, None] = {}
    with writing_table(out, plain_wholes=True) as writer:
        for table in tables:
            notes |= dict.fromkeys(table_remarks(table, job.features.labels))
            # Only the whole of a series shows the order of its rows.
            step = len(table) if job.features.lags else max(VALUES_AT_ONCE // len(table.columns), 1000)
            for start in range(0, len(table), step):
                length = min(step, len(table) - start)

                def tell(done: float, start: int = start, length: int = length, rows: int = len(table)) -> None:
                    watch((start + done * length) / rows)

                piece, _ = job.piece(table.on_rows(slice(start, start + step)), lambda _: tell(0))
                writer.write(piece, tell)
            rows += len(table)
        ahead, _ = job.past_the_end() or (None, None)
        if ahead:
            writer.write(ahead)
        results = job.notes()
    more = [f"{len(notes) - MOST_NOTES:,} more notes on the reading are left out."] if len(notes) > MOST_NOTES else []
    written = f"Wrote {counted(rows)}{f' and {len(ahead):,} past the end' if ahead else ''} to {out}."
    return (*list(notes)[:MOST_NOTES], *more, *results, written)
