"""Finding the symbols that a note can go on, and moving a note to one."""

import pytest

from palace import PalaceError
from palace.operations.code.symbol_lines import symbol_lines
from palace.operations.notes.recall import recall
from palace.operations.notes.store import move_note, store_note
from palace.project import Project

CART = "class Cart:\n    @property\n    def total(self):\n        return 1\n"


@pytest.fixture
def project(repo):
    repo.write("cart.py", CART)
    repo.write("old.py", "def rounded(cents):\n    return cents // 100\n")
    with Project(repo.root) as project:
        yield project


def test_a_symbol_starts_at_its_decorator_and_needs_no_scan(repo, project):
    spans = symbol_lines(project, "cart.py").symbols
    assert [(s.symbol, s.first_line, s.last_line) for s in spans] == [("Cart", 1, 4), ("Cart.total", 2, 4)]
    assert not (repo.root / ".palace/index/scan.json").exists()
    with pytest.raises(PalaceError, match=r"no file 'carts\.py'"):
        symbol_lines(project, "carts.py")


def test_a_do_not_touch_file_shows_no_symbols(repo):
    repo.write("cart.py", CART)
    repo.write(".palace/palace.jsonc", '{"guardrails": {"doNotTouchGlobs": ["cart.py"]}}')
    with Project(repo.root) as project:
        assert symbol_lines(project, "cart.py").symbols == []


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize(("asked", "symbol"), [("total", "Cart.total"), ("", "")])
def test_a_moved_note_keeps_everything_but_its_place(repo, project, share, asked, symbol):
    stored = store_note(
        project,
        "Round down",
        kind="decision",
        scope_path="old.py",
        symbol="rounded",
        tags=["tax"],
        share=share,
    )
    (repo.root / "old.py").unlink()
    move_note(project, stored.id, "cart.py", asked)
    (note,) = recall(project, scope_path="cart.py").records
    assert (note.id, note.kind, note.tags, note.source) == (stored.id, "decision", ["tax"], stored.source)
    assert (note.anchor, note.scope_path, note.symbol) == ("current", "cart.py", symbol)


@pytest.mark.parametrize(
    ("file", "symbol", "cause"),
    [("carts.py", "", "no file"), ("cart.py", "totl", "Did you mean Cart.total"), (".", "", "folder")],
)
def test_a_note_stays_if_its_new_place_is_wrong(project, file, symbol, cause):
    stored = store_note(project, "Round down", scope_path="old.py", symbol="rounded")
    with pytest.raises(PalaceError, match=cause):
        move_note(project, stored.id, file, symbol)
    assert [note.symbol for note in recall(project).records] == ["rounded"]
