"""The open table, the recipe that made it, and the choices that it opens with. Made in a worker."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.data.choosing.roles import choose_features, suggest, unusable
from wdgui.data.columns.categories import holds_labels
from wdgui.data.columns.codes import without_codes
from wdgui.data.columns.series import find_time
from wdgui.data.dataset import Dataset, prepare
from wdgui.data.recipe import apply_recipe
from wdgui.data.recipe.applying import read_reference
from wdgui.data.recipe.suggestions import suggest_recipe
from wdgui.errors import UserError
from wdgui.gui.state.origin import Origin
from wdgui.run.record import Run
from wdgui.settings import DatasetSettings, RecipeSettings
from wdgui.tables.readers import read, read_like
from wdgui.tables.table import ProgressCallback, Table


@dataclass(frozen=True)
class Source:
    """`settings` names its inputs outright. `remarks` says, by column, why it is no input by default."""

    table: Table
    settings: DatasetSettings
    time: str
    remarks: dict[str, str]
    test_table: Table | None = None  # from a session, which does not need the file
    origin: Origin | None = None  # where it can be read again
    labelled: tuple[str, ...] = ()  # the columns that are categories by default
    raw: Table | None = None  # the table as read, where it is at hand
    failed: tuple[RecipeSettings, UserError] | None = None  # the recipe that it was to open with, and why it did not
    # Runs on the same choices share one dataset, whose inputs are as large as the table.
    _latest: dict[DatasetSettings, Dataset] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, table: Table, settings: DatasetSettings | None = None, test_table: Table | None = None) -> "Source":
        settings = settings or suggest(table)
        with suppress(UserError):  # it is shown when the dataset is prepared
            features, _ = choose_features(table, settings)
            settings = replace(settings, target=features.targets, inputs=features.inputs, group=features.group)
            settings = replace(settings, uncertainty=features.uncertainty)
            settings = replace(settings, categories=ColumnFinder(table).all_of(settings.categories))
        time = ""
        with suppress(UserError):
            time = find_time(table, settings.group, lagged=True)
        remarks = {column.name: unusable(column) for column in without_codes(table).columns}
        labelled = tuple(column.name for column in table.columns if holds_labels(column))
        return cls(table, settings, time, remarks, test_table, labelled=labelled)

    @classmethod
    def of_run(cls, run: Run) -> "Source":
        return cls.of(run.dataset.table, run.settings.dataset, run.dataset.test_table)

    @classmethod
    def opened(cls, origin: Origin, watch: ProgressCallback, earlier: "Source | None" = None) -> "Source":
        """Read a table. `earlier` is the same file read in another way, with the user's choices as its settings."""
        origin, raw = origin.read(watch)
        recipe, failed = origin.recipe, None
        if recipe is None:
            recipe = _suggested(raw, origin.join)
        try:
            table = apply_recipe(raw, recipe, lambda _: watch(1))
        except UserError as error:
            table, failed = apply_recipe(raw, suggest_recipe(raw)), (recipe, error)
        watch(1)
        source = cls.of(table, earlier.carried_to(table) if earlier else None)
        return replace(source, origin=origin, raw=raw, failed=failed)

    def with_recipe(self, recipe: RecipeSettings, watch: ProgressCallback) -> "Source":
        """Return the source after other steps, with those of its `settings` that still apply."""
        raw = self._as_read(watch)
        table = apply_recipe(raw, recipe, watch)
        origin = self.origin and replace(self.origin, recipe=recipe)
        return replace(Source.of(table, self.carried_to(table)), origin=origin, raw=raw)

    def recipe_joining(self, path: Path, watch: ProgressCallback) -> RecipeSettings | None:
        """Return the recipe with a join to another table; or None if no key ties that one to these files."""
        raw, own = self._as_read(watch), self.table.recipe.settings
        wanted = replace(own, join=str(path), join_select=(), on="")
        with suppress(UserError):
            reference = read_reference(wanted, raw.reading)
            if set(reference.names) <= set(raw.names):  # one more file of the same kind
                return None
            if not (self.origin and self.origin.recipe is None):
                return apply_recipe(raw, wanted, watch, reference).recipe.settings
            if (suggested := suggest_recipe(raw, str(path), reference)).on:
                return suggested
        return None

    def _as_read(self, watch: ProgressCallback) -> Table:
        """A session holds only what its recipe made, so its files are read again."""
        if self.raw is not None:
            return self.raw
        if not self.table.recipe.settings:
            return self.table
        try:
            return read(self.table.paths, self.table.reading, watch)
        except UserError as error:
            raise UserError(f"To change the recipe, its files have to be read again. {error}") from error

    def carried_to(self, table: Table) -> DatasetSettings:
        """Return the choices for another reading: what the user changed, where it applies, and else its defaults."""
        chosen, names = Source.of(self.table, self.settings).settings, set(table.names)
        suggested, fresh = Source.of(self.table).settings, suggest(table)
        changed = {name: value for name, value in vars(chosen).items() if value != getattr(suggested, name)}
        changed["target"] = tuple(name for name in changed.get("target", ()) if name in names) or fresh.target
        changed["categories"] = tuple(name for name in chosen.categories if name in names)
        for setting in ("group", "uncertainty"):
            if getattr(chosen, setting) not in (*names, ""):
                changed[setting] = getattr(fresh, setting)
        if len(table) != len(self.table) or table.reading.select != self.table.reading.select:
            changed["exclude"] = ""  # the numbers would name other rows
        settings = replace(replace(fresh, **changed), inputs=(), ignore=())
        usual = set(Source.of(self.table, replace(chosen, inputs=(), ignore=())).settings.inputs)
        added, removed = set(chosen.inputs) - usual, usual - set(chosen.inputs)
        inputs = (set(Source.of(table, settings).settings.inputs) | added) - removed - set(settings.target)
        return replace(settings, inputs=tuple(name for name in table.names if name in inputs))

    def prepare(self, settings: DatasetSettings) -> Dataset:
        if not settings.test:
            dataset = self._latest.get(settings) or prepare(self.table, settings)
            self._latest.clear()
            self._latest[settings] = dataset
            return dataset
        kept = self.test_table if settings.test == self.settings.test else None
        try:
            test_table = kept or read_like(settings.test, self.table.reading)
        except UserError as error:
            raise UserError(str(error), "test") from error
        return prepare(self.table, settings, test_table)


def _suggested(raw: Table, join: str) -> RecipeSettings:
    try:
        return suggest_recipe(raw, join)
    except UserError:  # the second table cannot be read, which is then said beside its step
        return replace(suggest_recipe(raw), join=join)
