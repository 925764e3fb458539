"""A table as the window offers it: with the choices that it opens with. Made in a worker."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from wdgui.data.choice import choose_features, suggest, unusable
from wdgui.data.dataset import Dataset, prepare
from wdgui.data.readers import read
from wdgui.data.series import find_time
from wdgui.data.table import Table
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings


@dataclass(frozen=True)
class Source:
    """`settings` names its inputs outright. `remarks` says, by column, why it is no input by default."""

    table: Table
    settings: DatasetSettings
    time: str
    remarks: dict[str, str]
    test_table: Table | None = None  # from a session, which does not need the file
    # Runs on the same choices share one dataset, whose inputs are as large as the table.
    _latest: dict[DatasetSettings, Dataset] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, table: Table, settings: DatasetSettings | None = None, test_table: Table | None = None) -> "Source":
        settings = settings or suggest(table)
        with suppress(UserError):  # it is shown when the dataset is prepared
            features, _ = choose_features(table, settings)
            settings = replace(settings, target=features.targets, inputs=features.inputs, group=features.group)
        time = ""
        with suppress(UserError):
            time = find_time(table, settings.group, lagged=True)
        return cls(table, settings, time, {column.name: unusable(column) for column in table.columns}, test_table)

    def prepare(self, settings: DatasetSettings) -> Dataset:
        if not settings.test:
            dataset = self._latest.get(settings) or prepare(self.table, settings)
            self._latest.clear()
            self._latest[settings] = dataset
            return dataset
        kept = self.test_table if settings.test == self.settings.test else None
        try:
            test_table = kept or read(settings.test)
        except UserError as error:
            raise UserError(str(error), "test") from error
        return prepare(self.table, settings, test_table)
