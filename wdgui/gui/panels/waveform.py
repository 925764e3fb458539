"""The panel for pulses and spectra: their steps, previewed on some of the training curves."""

from functools import cached_property

import numpy as np
from PySide6.QtWidgets import QWidget

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.gui.controls.labels import Caption, localised
from wdgui.gui.panels.panel import Panel
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.settings import EditedSettings
from wdgui.model.transforms.waveform import WaveformSteps
from wdgui.plots.previews import waveform_steps
from wdgui.run.record import Run
from wdgui.settings import WaveformSettings
from wdgui.tables.waveforms import spread_rows
from wdgui.text.steps import in_words

MOST_CURVES, MOST_VALUES, CURVES_DRAWN = 200, 150_000, 6  # so few that a fit takes no noticeable time
AMPLITUDE = "Normalising discards amplitude, so it does not suit a target such as energy."
PLOT_HEIGHT = 200


class WaveformPanel(Panel):
    """All but the first control are folded away with the preview, as Auto usually sets them."""

    def __init__(self, edited: EditedSettings) -> None:
        self._dataset: Dataset | None = None
        self._curves: np.ndarray | None = None
        self._chosen: WaveformSettings | None = None  # by Auto, in the run in view
        self.warning, self.chosen = Caption(), Caption()
        super().__init__("Pulses and spectra", WaveformSettings, edited)
        self.advanced.setText("Set and preview")
        self.insert_below(self.control_for("normalise"), self.warning)
        self.insert_below(self.control_for("steps"), self.chosen)
        self.advanced.toggled.connect(self.preview)
        self.preview()

    @cached_property
    def before(self) -> PlotView:
        return self._plot_under(self.chosen)

    @cached_property
    def after(self) -> PlotView:
        return self._plot_under(self.before)

    def _plot_under(self, above: QWidget) -> PlotView:
        self.insert_below(above, plot := PlotView(compact=True))
        plot.setFixedHeight(PLOT_HEIGHT)
        return plot

    def settings_changed(self, names: set[str]) -> None:
        super().settings_changed(names)
        if names & self.names:
            self.preview()

    def describe(self, dataset: Dataset | None) -> None:
        self._dataset, self._curves = dataset if dataset and dataset.features.waveforms else None, None
        if self._dataset:
            block = self._dataset.features.waveforms[0]
            low, high = (localised(f"{end:.6g}") for end in sorted(block.positions[[0, -1]]))
            self.control_for("crop_axis").setPlaceholderText(f"within {low} to {high} {block.axis_unit}")
        self.preview()

    def show_run(self, run: Run | None) -> None:
        """Name the steps that Auto chose, and preview them for as long as the user sets none."""
        waveforms = run.model.waveforms if run and run.settings.waveform.open else ()
        chosen = waveforms[0].steps.settings if waveforms else None
        steps = in_words(chosen, run.model.features.waveforms[0]) if run and chosen and chosen.any else ""
        self._chosen = chosen if steps else None
        self.chosen.say(f"{run.name} chose {steps}." if run and steps else "")
        self.preview()

    def preview(self) -> None:
        self.warning.say(AMPLITUDE if self.edited.is_set("normalise") else "")
        curves = self._training_curves() if self.advanced.isChecked() else None
        for plot in self.findChildren(PlotView) if curves is None else (self.before, self.after):
            plot.setVisible(curves is not None)
        if curves is None or not self._dataset:
            return
        block = self._dataset.features.waveforms[0]
        drawn = curves[spread_rows(len(curves), CURVES_DRAWN)]
        self.before.draw(waveform_steps(drawn, "As recorded", block))
        try:
            settings = WaveformSettings(**self.edited.entries_of(WaveformSettings))
            settings = self._chosen if self._chosen and settings.open else settings
            steps = WaveformSteps.fitted(curves, block.in_samples(settings))
        except UserError as error:
            self.after.draw(waveform_steps(drawn[:0], "After the steps"))
            self.show_error(error)
        else:
            whose = "Auto's" if settings is self._chosen else "the"
            self.alert.hide()
            title = f"After {whose} steps, by component" if settings.components else f"After {whose} steps"
            self.after.draw(waveform_steps(steps.apply(drawn), title, block, steps.settings))

    def _training_curves(self) -> np.ndarray | None:
        """Return some complete curves of the first waveform, [rows, samples]."""
        if self._curves is None and (dataset := self._dataset):
            block, training = dataset.features.waveforms[0], np.flatnonzero(~dataset.test)
            count = np.clip(MOST_VALUES // block.length, CURVES_DRAWN, MOST_CURVES)
            curves = dataset.inputs_at(training[spread_rows(len(training), count)])[:, block.places]
            complete = np.isfinite(curves).all(axis=1)
            self._curves = curves[complete] if complete.sum() > 1 else _bridged(curves)
        return self._curves


def _bridged(curves: np.ndarray) -> np.ndarray:
    """Join the samples on either side of each gap."""
    samples, known = np.arange(curves.shape[1]), np.isfinite(curves)
    pairs = zip(curves, known, strict=True)
    return np.array([np.interp(samples, samples[k], curve[k]) if k.any() else 0.0 * samples for curve, k in pairs])
