"""All of a model's members evaluated together."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wdgui.model.members.member import Member, outputs_in_blocks
from wdgui.model.transforms.scaling import Scaling


class Ensemble:
    """`members` are those that have a share, with the alike ones stacked."""

    def __init__(self, members: Sequence[Member]) -> None:
        groups = defaultdict(list)
        for each in members:
            if each.share:
                groups[each.stacking_key].append(each)
        self.members = [first.stacked(others) for first, *others in groups.values()]
        ordered = [each for group in groups.values() for each in group]
        self._shares = np.concatenate([np.full(each.count, each.share / each.count) for each in ordered])
        self._outputs = ordered[0].outputs

    def moments(
        self, inputs: np.ndarray, spread: bool = True, scaling: Scaling | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the predictors' mean and, with `spread`, their variance about it, each [rows, outputs]."""
        mean, variance = np.zeros((2, self._outputs, len(inputs)))
        for rows, outputs in outputs_in_blocks(self.members, inputs, scaling):
            mean[:, rows] = self._weighed(outputs)
            if spread:
                outputs -= mean[:, rows]
                variance[:, rows] = self._weighed(np.square(outputs, out=outputs))
        return mean.T, variance.T

    def reliance(self, inputs: int) -> np.ndarray:
        """Return the size of the weights that leave each input, each times that of the weights after its unit."""
        total = np.zeros(inputs)
        edges = np.cumsum([each.count for each in self.members])[:-1]
        for member, shares in zip(self.members, np.split(self._shares, edges), strict=True):
            paths = shares[:, None, None] * np.ones(self._outputs)
            for layer in reversed(member.layers):
                paths = paths @ layer.weights[:, :, :-1] ** 2
            if member.layers:
                total += paths.sum(axis=(0, 1))
        return np.sqrt(total)

    def _weighed(self, outputs: np.ndarray) -> np.ndarray:
        return (self._shares @ outputs.reshape(len(outputs), -1)).reshape(self._outputs, -1)
