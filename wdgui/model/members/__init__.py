"""The parts of a model whose outputs are averaged. To add a kind of member, write its file and list it here."""

from wdgui.model.members.committee import Committee
from wdgui.model.members.linear import Linear
from wdgui.model.members.member import DirectFit, Member

__all__ = ["MEMBERS", "Committee", "DirectFit", "Linear", "Member"]

MEMBERS: list[type[Member]] = [Committee, Linear]  # Auto tries each `DirectFit` beside its networks
