"""Ways in which an acknowledged note was lost, altered or leaked, through the real program."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from palace import Palace
from palace.errors import PalaceError
from palace.memory.records import NOTES_PATH, Record
from palace.operations.notes.store import store_note
from palace.project import Project
from support.repo import PALACE
from support.server import serve
from support.tools import Tools

pytestmark = pytest.mark.slow

CODE = "def total():\n    return 1\n"
MOVED = "moved, removed or replaced"


@pytest.fixture
def small(repo):
    repo.write("cart.py", CODE)
    repo.commit()
    return repo


def remembered(repo):
    with Palace(repo.root) as palace:
        return sorted(note["content"] for note in palace.recall()["records"])


def test_a_server_whose_folder_has_moved_refuses_and_does_not_make_it_again(small, tmp_path):
    with serve(small) as client:
        client.call("store", content="Before")
        client.call("explore", query="total")
        small.root.rename(moved := tmp_path / "moved")
        assert MOVED in client.error("store", content="While away")
        assert MOVED in client.error("explore", query="total")
        assert not small.root.exists()
        small.root.mkdir()
        assert MOVED in client.error("store", content="Into another folder")
        small.root.rmdir()
        moved.rename(small.root)
        client.call("store", content="Back")
    assert remembered(small) == ["Back", "Before"]


@pytest.mark.parametrize("event", ["worktree removed", "main checkout moved", "plain folder moved"])
def test_each_write_checks_for_itself_that_the_project_is_there(small, tmp_path, event):
    root, gone = tmp_path / "side", tmp_path / "side"
    if event == "plain folder moved":
        root.mkdir()
    else:
        small.git("worktree", "add", "-q", str(root))
    with Project(root) as project:
        memory, note = project.memory, Record.new("learning", NOTES_PATH, "Late")
        store = memory.shared
        store.add(Record.new("learning", NOTES_PATH, "Early"))
        if event == "worktree removed":
            small.git("worktree", "remove", "--force", str(root))
        else:
            gone = small.root if event == "main checkout moved" else root
            gone.rename(tmp_path / "moved")
        for write in (lambda: store.add(note), lambda: memory.write_team_note(note, []), project.index.scan):
            with pytest.raises(PalaceError, match=MOVED):
                write()
    assert not gone.exists()


def test_an_uncommitted_team_note_is_restored_after_a_clean(small):
    with Project(small.root) as project:
        deleted = store_note(project, "Deleted on purpose", share=True).source
        small.commit()
        small.git("rm", "-q", deleted)
        small.commit()
        lost = store_note(project, "Totals are in cents", share=True).source
    text = (small.root / lost).read_text()
    small.git("clean", "-xfdq")
    assert small.json("notes", "restore")["files"] == [lost]
    assert (small.root / lost).read_text() == text
    (small.root / lost).rename(small.root / ".palace/notes/renamed.md")
    assert "No uncommitted team note" in small.palace("notes", "restore").stdout


def test_notes_from_outside_git_survive_git_init_and_a_clean(repo):
    shutil.rmtree(repo.root / ".git")
    with Palace(repo.root) as palace:
        palace.store("First")
        repo.palace("store", "Shared", "--share")
        shutil.rmtree(repo.root / ".palace/memory")
        palace.store("Second")
    repo.git("init", "-q")
    repo.git("clean", "-xfdq")
    assert not (repo.root / ".palace").exists()
    assert "restored from its spare copy" in repo.palace("recall").stderr
    repo.palace("notes", "restore")
    assert remembered(repo) == ["First", "Second", "Shared"]


def test_storing_and_linking_refuse_to_supersede_the_same_records(small):
    with (tools := Tools(small)).project as project:
        personal = project.memory.personal.add(Record.new("learning", NOTES_PATH, "Mine")).id
        handoff = project.memory.shared.add(Record.new("handoff", "/project/handoffs", "Finish")).id
        session = project.memory.shared.add(Record.new("session", "/project/sessions", "Work")).id
        note = tools.json("store", content="A note")["id"]
        for old in (personal, handoff, session):
            refusal = tools.error("recall_link", sourceId=note, targetId=old, relation="supersedes")
            assert tools.error("store", content="New", supersedes=old) == refusal
            assert project.memory.get(old).status == "active"
    assert (
        "of kind handoff" in small.palace("store", "New", "--share", "--supersedes", handoff, code=2).stderr
    )
    assert remembered(small) == ["A note", "Finish"]
    assert not (small.root / ".palace/notes").exists()


def test_exports_and_packs_are_never_indexed(small):
    small.palace("store", "The zanzibar total is confidential", "--path", "cart.py")
    small.palace("export", "memory.jsonl")
    for form, ending in (("json", "json"), ("markdown", "md")):
        small.palace("explore", "total", "--full", "--format", form)
        shutil.copy(small.root / f".palace/outputs/context-pack.{ending}", small.root / f"pack.{ending}")
    export, pack = ((small.root / name).read_text() for name in ("memory.jsonl", "pack.json"))
    small.write("backup.txt", export.encode("utf-16"))
    small.write("large.jsonl", export * (2**21 // len(export) + 1))
    small.write("pretty.json", json.dumps(json.loads(pack), indent=2))
    small.write("old.md", "# Context pack: x\nScan 9e847b44715f of 2026-01-02T20:02:13Z.\n- zanzibar total\n")
    small.write("about.md", '# Context pack\n\nOn zanzibar, its "kind": "palace/context-pack".\n')
    holders = [file.name for file in small.root.glob("[a-z]*") if b"zanzibar" in file.read_bytes()]
    assert {"memory.jsonl", "pack.json", "pack.md"} < set(holders)
    assert [hit["path"] for hit in small.json("explore", "zanzibar")["results"]] == ["about.md"]
    assert "confidential" not in small.palace("explore", "--uses", "zanzibar", code=None).stdout


@pytest.mark.parametrize(
    ("arguments", "data", "stored"),
    [
        (["store", "-"], "The café closes".encode("utf-16"), ["The café closes"]),
        (["store", "-"], b"The caf\xe9 closes", []),
        (["store", "-"], "Größe für alle Länder, außer ".encode() + b"\xff", []),
        (["store", "The caf\udce9 closes"], b"", []),
    ],
    ids=["utf-16", "latin-1", "stray byte", "argument"],
)
def test_piped_text_is_stored_exactly_or_refused(small, arguments, data, stored):
    done = subprocess.run([*PALACE, *arguments], cwd=small.root, input=data, capture_output=True)
    assert (done.returncode, b"UTF-8" in done.stderr) == ((0, False) if stored else (2, True))
    assert remembered(small) == stored


def test_a_request_that_is_not_utf_8_is_refused(small):
    call = {"name": "store", "arguments": {"content": "The café closes"}}
    request = json.dumps(
        {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": call}, ensure_ascii=False
    )
    line = f"{request}\n".encode("latin-1")
    answer = json.loads(
        subprocess.run([*PALACE, "serve"], cwd=small.root, input=line, capture_output=True).stdout
    )
    assert (answer["id"], "UTF-8" in answer["error"]["message"]) == (7, True)


def test_a_note_on_a_symbol_needs_no_scan_and_says_where_it_is(small):
    assert "on cart.py::total." in small.palace("store", "In cents", "--symbol", "total").stdout
    small.write("tax.py", "class Tax:\n    def rate(self):\n        return 2\n")
    stored = small.json("store", "In percent", "--symbol", "rate")
    assert (stored["path"], stored["symbol"], stored["anchor"]) == ("tax.py", "Tax.rate", "current")


def test_the_outcome_note_of_a_go_decision_is_shown(small, tmp_path):
    with closing(sqlite3.connect(go := tmp_path / "memory.db")) as database:
        database.executescript("""
            CREATE TABLE learnings (id, content, created_at);
            CREATE TABLE sessions (id);
            CREATE TABLE ideas (id);
            CREATE TABLE decisions (id, content, outcome, outcome_note, created_at);
            INSERT INTO decisions VALUES
                ('d_1', 'Use tokens', 'failed', 'They leaked', '2025-01-04T00:00:00Z'),
                ('d_2', 'Use queues', 'unknown', 'Too early', '2025-01-04T00:00:00Z');
        """)
    small.palace("import", str(go))
    with Project(small.root) as project:
        as_released = {"outcome": "mixed", "outcomeNote": "Slow at night"}
        project.memory.shared.add(Record.new("decision", NOTES_PATH, "Use cron", meta=as_released))
    shown = small.palace("recall").stdout
    for outcome in ("failed: They leaked", "unknown: Too early", "mixed: Slow at night"):
        assert f"[outcome {outcome}]" in shown
