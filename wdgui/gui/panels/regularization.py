"""The Regularization panel: the method, its settings, and the stages of a schedule."""

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.gui.panels.fields import Field
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.stages import StagesEditor
from wdgui.gui.state.settings import EditedSettings
from wdgui.methods.sizes import committee_ceiling
from wdgui.settings import ModelSettings, RegularizationSettings, Setting, Settings


class RegularizationPanel(Panel):
    stages: StagesEditor

    def __init__(self, edited: EditedSettings) -> None:
        super().__init__("Regularization", RegularizationSettings, edited)
        self._sizes = (1000, 1, 1)  # training rows, inputs and targets; these stand in until there are data
        self.stages.preset_chosen.connect(lambda start, floor: edited.assign(lambda_=start, floor=floor))
        edited.changed.connect(lambda _: self.preview())

    def _add(self, setting: Setting) -> None:
        if setting.refers_to != "stages":
            super()._add(setting)
            return
        editor = self.stages = StagesEditor()
        self._bind(setting, Field(editor, editor.text, editor.put, editor.changed))
        self.form.addWidget(editor)

    def describe(self, dataset: Dataset | None) -> None:
        if dataset:
            self._sizes = (int((~dataset.test).sum()), dataset.features.width, dataset.features.outputs)
            self.preview()

    def preview(self) -> None:
        if not self.edited.applies("stages"):
            return
        try:
            settings = Settings.of(**self.edited.entries_of(ModelSettings, RegularizationSettings))
        except UserError:
            self.stages.show_plan(None, 0)
        else:
            self.stages.show_plan(settings.regularization, committee_ceiling(settings, *self._sizes))
