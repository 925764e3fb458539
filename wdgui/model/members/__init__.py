"""The parts of a model whose outputs are averaged. To add a kind of member, write its file and list it here."""

from wdgui.model.members.committee import Committee
from wdgui.model.members.linear import Linear
from wdgui.model.members.member import DirectFit, Member
from wdgui.model.members.pls import PartialLeastSquares
from wdgui.model.members.polynomial import Polynomial
from wdgui.model.members.wide import WideCommittee

__all__ = [
    "MEMBERS",
    "Committee",
    "DirectFit",
    "Linear",
    "Member",
    "PartialLeastSquares",
    "Polynomial",
    "WideCommittee",
]

# Auto tries each `DirectFit` beside its networks, and the best of them is the baseline. The simplest comes first.
MEMBERS: list[type[Member]] = [Committee, WideCommittee, Linear, PartialLeastSquares, Polynomial]
