from wdgui.engine import loop
from wdgui.gui.shell.precompiler import Precompiler


def test_train_finds_its_loops_compiled_and_the_precompiler_leaves_no_run(user):
    precompiler, before = Precompiler(user.window, user.workspace), loop.compiled.cache_info().misses
    user.set(method="fixed", hidden=(7, 2), optimizer="rprop", epochs=20, test_share=0.2)
    user.wait_until(lambda: user.workspace.workers.computing and not precompiler.isActive())
    user.wait_until(lambda: not user.workspace.workers.computing)
    assert (loop.compiled.cache_info().misses, user.workspace.runs.all) == (before + 1, [])
    assert user.train().training.epochs == 20
    assert loop.compiled.cache_info().misses == before + 1
