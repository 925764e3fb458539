"""The Regularization panel: the method, its settings, and the stages of a schedule."""

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.gui.panels.fields import Field
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.stages import StagesEditor
from wdgui.methods.sizes import committee_ceiling
from wdgui.settings import RegularizationSettings, Setting, Settings


class RegularizationPanel(Panel):
    stages: StagesEditor

    def __init__(self, model: Panel) -> None:
        super().__init__("Regularization", RegularizationSettings)
        self._model = model
        self._sizes = (1000, 1, 1)  # training rows, inputs and targets; these stand in until there are data
        self.stages.preset_chosen.connect(self._preset_chosen)
        for field in (*model.fields.values(), *self.fields.values()):
            field.changed.connect(self.preview)

    def _add(self, setting: Setting) -> None:
        if setting.refers_to != "stages":
            super()._add(setting)
            return
        editor = self.stages = StagesEditor()
        self.fields[setting.name] = Field(editor, editor.text, editor.put, editor.changed)
        editor.put(setting.default)
        editor.changed.connect(self.edited)
        self.form.addRow(editor)

    def describe(self, dataset: Dataset | None) -> None:
        if dataset:
            self._sizes = (int((~dataset.test).sum()), dataset.features.width, dataset.features.outputs)
            self.preview()

    def preview(self) -> None:
        if self.fields["method"].get() != "schedule":
            return
        try:
            settings = Settings.of(**self._model.values(), **self.values())
        except UserError:
            self.stages.show_plan(None, 0)
        else:
            self.stages.show_plan(settings.regularization, committee_ceiling(settings, *self._sizes))

    def _preset_chosen(self, start: float | None, floor: float | None) -> None:
        self.fields["lambda_"].put(start)
        self.fields["floor"].put(floor)
