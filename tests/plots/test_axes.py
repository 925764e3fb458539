import pytest
from PySide6.QtGui import QTextDocumentFragment

from wdgui.plots.plot import Plot, Shown
from wdgui.run.history import History


class Labelled(Plot):
    def compose(self, shown):
        self.name_axes(shown[0].name, shown[0].name)
        self.line("line", [0, 1], [0, 1], "red", "a legend")


@pytest.mark.parametrize("label", ["Measured − predicted (% transmittance)", "Temperature of the probe " * 9 + "(°C)"])
def test_a_long_label_keeps_its_unit_and_stays_between_the_legend_and_the_edge(qtbot, label):
    qtbot.addWidget(plot := Labelled())
    plot.resize(400, 210)
    plot.draw([Shown(label, "red", History())])
    plot.show()
    qtbot.wait(20)
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        box = axis.label.sceneBoundingRect().adjusted(5, 5, -5, -5)  # without the text's margins
        assert plot.sceneRect().contains(box)
        assert box.top() >= plot.plotItem.vb.sceneBoundingRect().top()
        assert QTextDocumentFragment.fromHtml(axis.labelText).toPlainText().endswith(label[label.index("(") :])
    assert plot.figure().left.ruler.words == label
