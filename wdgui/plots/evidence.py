"""The course of the evidence: γ and λ against the epoch."""

from collections.abc import Iterator, Sequence

from wdgui.plots.plot import BLUE, GREY, PURPLE, RUN_SYMBOLS, Plot, Shown, signed
from wdgui.run.history import Evidence


class EvidencePlot(Plot):
    awaiting = "The evidence is computed once the fit has settled."
    needs = "evidence"

    def courses(self, shown: Sequence[Shown], colour: str) -> Iterator[tuple[Shown, Evidence, str, str]]:
        """Yield each run that has a course to draw, with its colour and the start of its legend."""
        for run in shown:
            if (evidence := run.history.evidence) and len(evidence.epochs):
                yield (run, evidence, colour, "") if len(shown) == 1 else (run, evidence, run.colour, f"{run.name}, ")

    def course(self, key: str, evidence: Evidence, values: object, colour: str, legend: str) -> None:
        self.line(key, evidence.epochs, values, colour, legend)
        self.points(f"{key}/points", evidence.epochs, values, colour, size=6, symbol=RUN_SYMBOLS[colour])


class GammaPlot(EvidencePlot):
    heading = "γ: the weights that the data determine"

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Epoch", "γ")
        for run, evidence, colour, prefix in self.courses(shown, PURPLE):
            legend = f"{prefix}γ = {evidence.gamma[-1]:.1f} of {evidence.weights}"
            self.course(f"{run.name}/gamma", evidence, evidence.gamma, colour, legend)
            ends = [0, evidence.epochs[-1]]
            self.line(f"{run.name}/all", ends, [evidence.weights] * 2, GREY, dashed=True, width=1)
            self.line(f"{run.name}/none", ends, [0, 0], GREY, dashed=True, width=1)


class EvidenceLambdaPlot(EvidencePlot):
    heading = "λ as the evidence re-estimates it"

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Epoch", "log₁₀ λ")
        for run, evidence, colour, prefix in self.courses(shown, BLUE):
            legend = f"{prefix}log₁₀ λ = {signed(evidence.log_lambda[-1])}"
            self.course(f"{run.name}/lambda", evidence, evidence.log_lambda, colour, legend)
