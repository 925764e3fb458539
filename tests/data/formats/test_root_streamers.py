import ast

import numpy as np
import pytest
import uproot


@pytest.mark.parametrize("name", ['a" + stray + "', "a' + stray + '", "a{stray}", 'a\\" + stray #', "a\nstray"])
def test_the_names_in_a_root_file_stay_text_in_the_source_that_uproot_compiles(tmp_path, name):
    with uproot.recreate(tmp_path / "a.root") as file:
        file.mktree("tree", {"x": float}).extend({"x": np.ones(3)})
    with uproot.open(tmp_path / "a.root") as file:
        streamers = [each for versions in file.file.streamers.values() for each in versions.values()]
    assert streamers
    for streamer in streamers:
        records = [streamer, *streamer.elements]
        for record in records:
            records += record.bases
            for field in {"fName", "fTitle", "fCountName", "fCountClass"} & set(record.members):
                record.members[field] = name
        nodes = list(ast.walk(ast.parse(streamer.class_code())))
        assert any(isinstance(node, ast.Constant) and node.value == name for node in nodes)
        assert not any(isinstance(node, ast.Name) and node.id == "stray" for node in nodes)
