"""Notes in .palace/notes: the file is the truth, however it was typed."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from palace import PalaceError
from palace.operations.notes.note_files import list_notes
from palace.operations.notes.store import review, store_note
from palace.project import Project

NOTE = """\
---
id: l_cart
kind: decision
anchor: shop/cart/basket.py::Cart.total
confidence: 0.8
tags: [money, no]
---

Totals are in cents, café or not.
"""
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def read(repo):
    with Project(repo.root) as project:
        return list_notes(project).notes, project.workspace.warnings


def test_reading_with_no_notes_creates_nothing(shop, tmp_path):
    shutil.rmtree(tmp_path / "palace-home")
    assert read(shop) == ([], [])
    assert not (shop.root / ".palace").exists()
    assert not (tmp_path / "palace-home").exists()


def test_unchanged_notes_are_not_parsed_again(shop):
    shop.write(".palace/notes/cart.md", NOTE)
    code = (
        "import sys; from palace.project import Project\n"
        "Project().memory.refreshed_stores(); print('yaml' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-P", "-c", code], cwd=shop.root) for _ in range(3)]
    assert (runs[0].strip(), runs[-1].strip()) == (b"True", b"False")


def test_a_shared_note_reaches_a_clone_and_notices_change(shop, tmp_path):
    with Project(shop.root) as project:
        place = {"scope_path": "shop/cart/basket.py", "symbol": "Cart.total"}
        stored = store_note(project, "Totals: in cents.", kind="learning", tags=["007"], share=True, **place)
        (anchor,) = project.memory.copies.links(sources=[stored.id])
    assert stored.source == f".palace/notes/totals-in-cents-{stored.id[-4:]}.md"
    assert shop.git("status", "--porcelain", "-uall") == f"?? {stored.source}"
    assert (shop.root / stored.source).read_text().replace("'", "") == (
        f"---\nid: {stored.id}\nkind: learning\nscope: file\nanchor:\n  path: shop/cart/basket.py\n"
        f"  symbol: Cart.total\n  hash: {anchor.hash}\nconfidence: 0.5\ntags:\n- 007\n"
        "---\n\nTotals: in cents.\n"
    )
    shop.commit()
    shop.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = type(shop)(tmp_path / "clone")
    assert [(n.id, n.anchor, n.tags) for n in read(clone)[0]] == [(stored.id, "current", ["007"])]
    code = clone.root / "shop/cart/basket.py"
    code.write_text(code.read_text().replace("item.price", "item.cents"))
    assert read(clone)[0][0].anchor == "changed"
    shutil.rmtree(clone.root / ".palace/index")
    assert read(clone)[0][0].anchor == "changed"


@pytest.mark.parametrize(
    "content",
    [
        NOTE,
        NOTE.encode("utf-8-sig"),
        NOTE.encode("utf-16"),
        NOTE.encode("cp1252"),
        NOTE.replace("\n", "\r\n"),
        "\n" + NOTE.replace("---\n", "---  \n").rstrip(),
        NOTE.replace("kind: decision", "Kind: DECISION").replace("anchor:", "ANCHOR:"),
        NOTE.replace("shop/cart/", ".\\shop\\cart\\").replace("Cart.total", "total"),
        NOTE.replace("0.8", "80%").replace("[money, no]", "money, no"),
        NOTE.replace("0.8", "0,8"),
        NOTE.replace(": ", ":\xa0"),
        NOTE.replace(" [money, no]", "\n\xa0\xa0-\xa0money\n\xa0\xa0-\xa0no"),
        NOTE.replace("shop/", "\u201cshop/").replace("Cart.total", "Cart.total\u201d"),
        NOTE.replace("money", "\u2018money\u2019").replace("decision", "\u201cdecision\u201d"),
        NOTE.replace("[money, no]", "\u2018money\u2019, \u2018no\u2019"),
    ],
)
def test_every_spelling_is_the_same_note(shop, content):
    shop.write(".palace/notes/Cart.MD", content)
    (note,), warnings = read(shop)
    assert (note.id, note.kind, note.confidence, note.tags) == ("l_cart", "decision", 0.8, ["money", "no"])
    assert (note.scope_path, note.symbol, note.anchor) == ("shop/cart/basket.py", "Cart.total", "current")
    assert (note.content, warnings) == ("Totals are in cents, café or not.", [])


def test_the_file_wins_and_its_note_goes_with_it(tools, shop):
    file = shop.write(".palace/notes/plain.md", "Deploy on Monday.")
    (first,) = tools.json("recall", query="deploy")["records"]
    file.write_text("Deploy on Friday.")
    (second,) = tools.json("recall", query="deploy")["records"]
    assert (second["id"], second["content"]) == (first["id"], "Deploy on Friday.")
    file.unlink()
    assert tools.json("recall", query="deploy")["records"] == []


def test_a_copied_file_gets_an_id_of_its_own_until_the_original_goes(shop):
    original = shop.write(".palace/notes/cart.md", NOTE)
    shop.write(".palace/notes/cart copy.md", NOTE)
    (copy, first), (warning,) = read(shop)
    assert first.id == "l_cart" != copy.id
    assert "cart copy.md has the same id as cart.md" in warning
    original.unlink()
    notes, warnings = read(shop)
    assert ([note.id for note in notes], warnings) == (["l_cart"], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD\nYes\n=======\nNo\n>>>>>>> other\n", "merge-conflict"),
        ("---\nkind: idea\nrationale: a: b\n---\nText", "line 3 is not valid YAML"),
        ("---\nkind: idea\nText", "never ends"),
        ("---\nkind: idea\n---\n", "no text"),
        ("---\nkind: rumour\n---\nText", "'rumour'"),
        ("---\nkind: idea\nKind: idea\n---\nText", "twice"),
        ("---\nconfidence: 80\n---\nText", "from 0 to 1"),
        ("---\nanchor: ../outside.py\n---\nText", "from the project's root"),
        ("---\na: &a [x]\nb: [*a, *a]\n---\nText", "alias"),
        (f"---\na: {'[' * 99}{']' * 99}\n---\nText", "nested"),
        ("---\nmeta: !!python/name:os.getcwd\n---\nText", "plain YAML"),
        (bytes(range(8)) * 99, "not text"),
    ],
)
def test_a_bad_file_is_a_warning_every_time_and_spoils_no_other(repo, content, cause):
    repo.write(".palace/notes/bad.md", content)
    repo.write(".palace/notes/good.md", "Fine.")
    for _ in range(2):
        notes, (warning,) = read(repo)
        assert [note.content for note in notes] == ["Fine."]
        assert ".palace/notes/bad.md" in warning and cause in warning


def test_scan_reports_a_bad_note(shop):
    shop.write(".palace/notes/bad.md", "---\nkind: rumour\n---\nText")
    assert "bad.md was left out of memory" in shop.palace("scan").stderr


def test_a_rewrite_changes_only_its_own_lines_and_never_writes_a_mask(repo):
    text = f"---\n# Ask Ana\nid: 007\nOwner:   [ana,  bo]\nStatus: active\n# end\n---\n\nUse {TOKEN}\n"
    text = text.replace("\n", "\r\n")
    file = repo.write(".palace/notes/key.md", text)
    assert TOKEN not in read(repo)[0][0].content
    with Project(repo.root) as project:
        review(project, "007", "retire", "rotated")
        assert project.memory.get("007").meta["reason"] == "rotated"
    expected = text.replace("Status: active", "status: obsolete")
    assert file.read_bytes().decode() == expected.replace("end\r\n", "end\r\nmeta:\r\n  reason: rotated\r\n")


@pytest.mark.parametrize("front", ["", "---\n{owner: ana, tags: [a]}\n---\n", "---\n  owner: ana\n---\n"])
def test_a_rewrite_pins_a_derived_id(repo, front):
    file = repo.write(".palace/notes/a.md", f"{front}Text")
    (note,), _ = read(repo)
    with Project(repo.root) as project:
        review(project, note.id, "retire")
    assert ("owner: ana" in file.read_text()) == bool(front)
    file.rename(file.with_name("b.md"))
    assert [(n.id, n.status, n.content) for n in read(repo)[0]] == [(note.id, "obsolete", "Text")]


def test_symlinks_are_not_followed(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "private.md").write_text("Private")
    (folder := repo.root / ".palace/notes").mkdir(parents=True)
    (folder / "link.md").symlink_to(outside / "private.md")
    notes, (warning,) = read(repo)
    assert not notes and "symlink" in warning
    shutil.rmtree(folder)
    folder.symlink_to(outside)
    notes, (warning,) = read(repo)
    assert not notes and "symlink" in warning
    with Project(repo.root) as project, pytest.raises(PalaceError, match="symlink"):
        store_note(project, "Mine", share=True)
    assert [file.name for file in outside.iterdir()] == ["private.md"]


@pytest.mark.parametrize("statement", ["", "DROP TABLE records", "PRAGMA user_version = 99"])
def test_unusable_copies_are_rebuilt(shop, statement):
    shop.write(".palace/notes/cart.md", NOTE)
    before = read(shop)
    database = shop.root / ".palace/index/notes.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute(statement)
    if not statement:
        database.write_bytes(b"rubbish" * 999)
    assert read(shop) == before
