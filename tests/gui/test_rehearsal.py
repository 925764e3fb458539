from wdgui.engine import loop
from wdgui.gui.rehearsal import Rehearsal


def test_train_finds_its_loops_compiled_and_the_rehearsal_leaves_no_run(user):
    rehearsal, before = Rehearsal(user.workspace, user.sidebar), loop.compiled.cache_info().misses
    user.set(method="fixed", hidden=(7, 2), optimizer="rprop", epochs=20, test_share=0.2)
    user.wait_until(lambda: user.workspace.computing and not rehearsal.isActive())
    user.wait_until(lambda: not user.workspace.computing)
    assert (loop.compiled.cache_info().misses, user.workspace.runs) == (before + 1, [])
    assert user.train().training.epochs == 20
    assert loop.compiled.cache_info().misses == before + 1
