"""The recipe being edited, which may be ahead of the one that made the open table."""

from dataclasses import replace
from typing import Any

from wdgui.errors import UserError
from wdgui.gui.state.notifier import Notifier
from wdgui.settings import RecipeSettings


class EditedRecipe:
    """The open table is that of `applied`. `fault` says why `entered` could not be applied."""

    def __init__(self) -> None:
        self.assigned: Notifier[[]] = Notifier()  # by other means than its controls, which must now show it
        self.changed: Notifier[[]] = Notifier()
        self.entered = self.applied = RecipeSettings()
        self.fault: UserError | None = None
        self.earlier: list[RecipeSettings] = []  # for Undo
        self._step: object = None

    @property
    def obstacle(self) -> str:
        """Say why the open table is not the one that the user has asked for; or return ""."""
        if self.fault:
            return "A step of the recipe on the Data tab has an error. Mend it, remove it or press Undo."
        return "Wait until the recipe has been applied." if self.entered != self.applied else ""

    def open(self, applied: RecipeSettings, wanted: RecipeSettings, fault: UserError | None) -> None:
        """Start anew, on another table."""
        self.applied, self.earlier = applied, []
        self._assign(wanted, fault)

    def enter(self, step: object, **entries: Any) -> None:
        """Take what the user has entered in a step. Changes to one step in a row are undone together."""
        if (entered := replace(self.entered, **entries)) != self.entered:
            if step is not self._step:
                self.earlier.append(self.entered)
            self.entered, self._step, self.fault = entered, step, None
            self.changed.emit()

    def assign(self, recipe: RecipeSettings) -> None:
        self.earlier.append(self.entered)
        self._assign(recipe)

    def undo(self) -> None:
        if self.earlier:
            self._assign(self.earlier.pop())

    def settle(self, recipe: RecipeSettings, fault: UserError | None) -> None:
        """Take the outcome of applying a recipe. The user may have typed on since."""
        self.applied = self.applied if fault else recipe
        self.fault = fault if recipe == self.entered else None
        self.changed.emit()

    def _assign(self, recipe: RecipeSettings, fault: UserError | None = None) -> None:
        self.entered, self._step, self.fault = recipe, None, fault
        self.assigned.emit()
        self.changed.emit()
