"""A file that gets a grammar has not changed. The schemes and hashes are those of release 0.1.0."""

import pytest
from msgspec.structs import replace

from palace.memory.anchors.anchor import Anchor
from palace.project import Project

RELEASED = [
    ("a.lua", "", "local function add(a)\n  return a + 1\nend\n", "1", "f78a62e6c749cb16"),
    ("a.cu", "", "__global__ void add(int *a) { *a += 1; }\n", "1", "463ff794c6b94949"),
    ("a.ex", "", "defmodule A do\n  def add(a), do: a + 1\nend\n", "1", "517afbd02569e2eb"),
    ("a.sql", "", "CREATE TABLE a (n int DEFAULT 1);\n", "1", "8739e55e7f87adda"),
    ("a.h", "", "@interface A\n- (int)add;\n@end\nint one() { return 1; }\n", "1.8637", "6a272e050abba606"),
    (
        "a.h",
        "one",
        "@interface A\n- (int)add;\n@end\nint one() { return 1; }\n",
        "1.8637",
        "2846dc5b460b3d3b",
    ),
    ("a.m", "", '#import "a.h"\nint one() { return 1; }\n', "1", "c64e80d71a295f33"),
]


@pytest.mark.parametrize(("path", "symbol", "text", "scheme", "old_hash"), RELEASED)
def test_only_an_edit_puts_an_older_anchor_in_doubt(repo, path, symbol, text, scheme, old_hash):
    shared = Anchor(path=path, symbol=symbol, hash=old_hash)
    own = replace(shared, scheme=scheme, snapshot=text, sample=(1,))  # too long to be hashed again
    with Project(repo.root) as project:
        locate = project.memory.tracker.locate
        for now, state in (
            (text, "current"),
            (f"\n{text}\n", "current"),
            (text.replace("1", "22"), "changed"),
        ):
            repo.write(path, now)
            assert (locate(shared).state, locate(own).state) == (state, state)
