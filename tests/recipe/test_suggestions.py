"""What the names of files suggest."""

import numpy as np

import wdgui
from wdgui.data.recipe import apply_recipe, suggest_recipe


def test_repeats_that_are_counted_in_the_extension_share_a_sample(tmp_path, write_curves):
    rng, samples = np.random.default_rng(0), [f"{site}_{n}.5" for site in ("north", "south") for n in range(3)]
    curves = {f"{each}.{n}": {"x": np.arange(400, 450), "y": rng.random(50)} for each in samples for n in range(3)}
    folder = write_curves(tmp_path / "spectra", curves)
    (reference := tmp_path / "carbon.csv").write_text(
        "id,C\n" + "".join(f"{each},{rng.random()}\n" for each in samples)
    )
    raw = wdgui.read(sorted(folder.iterdir()))
    table = apply_recipe(raw, suggest_recipe(raw, str(reference)))
    assert table.column("sample").values.tolist() == np.repeat(samples, 3).tolist()
    assert not table.column("C").missing.any()
