import pytest

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)  # offscreen
TITLE = "Compare methods"


def test_one_action_compares_the_methods_and_lists_their_runs(user, two_methods):
    user.set(method="fixed", lambda_=1, epochs=40, wild="keep")
    action = next(action for action in user.window.studies.actions() if action.text() == TITLE)
    action.trigger()
    window = user.window.studies.windows[TITLE]
    user.wait_until(window.start.isEnabled)
    assert window.headline.text() == "On the 40 test rows, Early stopping beats Fixed λ."
    stopped, fixed = user.workspace.runs.all
    assert [line.text(0) for line in window.table.lines] == ["Fixed λ", "Early stopping"]
    shown = [float(line.text(5)) for line in window.table.lines]
    assert shown == pytest.approx([run.evaluation.scores[0].rmse for run in (fixed, stopped)], rel=0.01)
    assert [10 ** each[0] for each in window.plot.items_drawn["fixed"].getData()] == pytest.approx(
        [1, fixed.validation_rmse]
    )
    action.trigger()  # nothing has changed, so it only comes forward
    assert window.job is None
    user.settle()
