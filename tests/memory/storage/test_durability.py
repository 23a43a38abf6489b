"""What was stored stays: across releases, moves, kills and other writers."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from palace import PalaceError
from palace.memory.storage import sqlite_schema
from palace.memory.storage.merging import contents_of
from palace.operations.admin.transfer import export_text
from palace.operations.notes.recall import recall
from palace.operations.notes.store import store_note
from palace.project import Project
from support.repo import Repo
from support.server import serve

FIXTURES = Path(__file__).parents[1] / "fixtures"
STRESS = Path(__file__).parents[3] / "scripts" / "stress_memory.py"


def format_1(file, then=""):
    file.parent.mkdir(parents=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((FIXTURES / "format-1.sql").read_text(encoding="utf-8") + then)
    return file


def version_of(file):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_format_1_opens_whole(shop):
    format_1(shop.root / ".git/palace/memory.db")
    with Project(shop.root) as project:
        expected = (FIXTURES / "format-1.jsonl").read_text(encoding="utf-8")
        assert export_text(project).split("\n")[1:] == expected.split("\n")[1:-1]
        (note,) = recall(project, "退款").records
        assert (note.symbol, note.anchor) == ("Cart.total", "current")


def test_a_newer_format_is_refused_untouched(shop):
    file = format_1(shop.root / ".git/palace/memory.db", "PRAGMA user_version = 99;")
    before = file.read_bytes()
    with Project(shop.root) as project, pytest.raises(PalaceError, match=r"format 99.*Upgrade"):
        store_note(project, "New")
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


@pytest.mark.parametrize("fails", [False, True])
def test_a_migration_makes_a_backup_first_and_is_all_or_nothing(shop, monkeypatch, fails):
    file = format_1(shop.root / ".git/palace/memory.db")
    step = ["DELETE FROM records", *["NOT SQL"] * fails]
    monkeypatch.setattr(sqlite_schema, "MIGRATIONS", [sqlite_schema.MIGRATIONS[0], step])
    with Project(shop.root) as project:
        if fails:
            with pytest.raises(PalaceError):
                project.memory.shared.count()
        else:
            assert project.memory.shared.count() == 0
    backup = file.with_name("memory.db.format-1.backup")
    assert (version_of(backup), version_of(file)) == (1, 1 if fails else 2)
    with closing(sqlite3.connect(file if fails else backup)) as connection:
        assert connection.execute("SELECT count(*) FROM records").fetchone() == (9,)


def test_memory_moves_when_a_folder_becomes_a_repository(repo):
    shutil.rmtree(repo.root / ".git")
    plain = format_1(repo.root / ".palace/memory/memory.db")
    with Project(repo.root) as unaware:
        before = contents_of(unaware.memory.shared)
        Repo.create(repo.root)
        with Project(repo.root) as project:
            assert contents_of(project.memory.shared) == before
        assert not plain.exists()
        late = store_note(unaware, "Written by a server that hasn't noticed yet")
    with Project(repo.root) as project:
        assert project.memory.get(late.id)
        repo.git("clean", "-xfdq")
        assert project.memory.shared.count() == len(before.records) + 1


def test_a_database_that_came_with_a_clone_is_not_adopted(repo):
    format_1(repo.root / ".palace/memory/memory.db")
    repo.commit()
    with Project(repo.root) as project:
        assert project.memory.shared.count() == 0
        assert "isn't trusted" in project.workspace.warnings[0]
    assert repo.git("status", "--porcelain") == ""


def test_writers_kills_cleaning_and_export_at_a_small_size():
    sizes = ["--writers=2", "--notes=10", "--kills=3", "--records=300", "--files=2"]
    done = subprocess.run([sys.executable, STRESS, *sizes], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "stored 20 notes" in done.stdout and "After 3 kills" in done.stdout


def test_four_servers_store_while_the_command_line_rescans(shop):
    def store_25(server):
        with serve(shop) as client:
            return [client.json("store", content=f"Server {server} saw {n}")["id"] for n in range(25)]

    with ThreadPoolExecutor(4) as pool:
        servers = [pool.submit(store_25, number) for number in range(4)]
        while not all(server.done() for server in servers):
            shop.palace("scan", "--full")
    stored = {note for server in servers for note in server.result()}
    with Project(shop.root) as project:
        kept = {record.id for record in project.memory.shared.find() if record.kind != "session"}
        assert len(stored) == 100 and kept == stored
