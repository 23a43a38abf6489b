"""A short run of scripts/fuzz.py, and the inputs that longer runs found."""

import runpy
from pathlib import Path

import pytest

from palace import Palace, PalaceError
from palace.agents.install.additions import JsonServer
from palace.agents.install.undo_records import UndoRecord


def test_a_short_run_finds_nothing(shop):
    shop.commit()
    fuzz = runpy.run_path(str(Path(__file__).parents[2] / "scripts/fuzz.py"))
    assert list(fuzz["failures"](shop.root, 5)) == []


def test_a_range_with_half_a_character(shop):
    with Palace(shop.root) as palace, pytest.raises(PalaceError, match="Can't resolve"):
        palace.check(diff="HE\ud800~1")


@pytest.mark.parametrize("space", ["\x85", "\xa0", "\u2028"])
@pytest.mark.parametrize("shape", ['{"a":1 // c_\n}', '{\n"servers": { // c_\n}\n}'])
def test_a_comment_that_ends_in_unusual_white_space_is_kept(shape, space):
    text, server, receipt = shape.replace("_", space), JsonServer("servers", "palace", {"a": 1}), UndoRecord()
    added = server.insert(text, receipt)
    assert f"// c{space}\n" in added
    assert server.remove(added, receipt) == text
