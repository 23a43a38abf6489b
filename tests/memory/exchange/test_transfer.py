"""Export, import and clean."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from palace import PalaceError
from palace.memory.records import NOTES_PATH, Link, Record
from palace.memory.sessions import activities, conversations, lifecycle
from palace.memory.storage.merging import contents_of
from palace.operations.admin.clean import clean
from palace.operations.admin.transfer import export_text, export_to, import_data, import_file
from palace.operations.notes.anchored import notes_about
from palace.project import Project
from support.repo import Repo

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXPORT = (FIXTURES / "format-1.jsonl").read_text(encoding="utf-8")


@pytest.fixture
def project(shop):
    with Project(shop.root) as opened:
        yield opened


@pytest.fixture
def other(repo, tmp_path):
    with Project(Repo.create(tmp_path / "other").root) as opened:
        yield opened


def carry(source, destination, **flags):
    return import_data(destination, export_text(source, **flags).encode(), "export", **flags)


def note(body="Text", **fields):
    return Record.new("learning", NOTES_PATH, body, **fields)


def test_the_commands_carry_everything_and_can_be_repeated(shop, project, other, tmp_path):
    store = project.memory.shared
    record = store.update(store.add(note("a\u2028b\r\n退款\ufffd", meta={"n": [1, None]})), confidence=0.25)
    store.link(Link(source="a_team_note", relation="supports", target=record.id, detail={"reason": "why"}))
    there = Repo(other.workspace.root)
    assert there.json("import", "-", stdin=shop.palace("export").stdout)["addedCount"] == 1
    assert contents_of(other.memory.shared) == contents_of(store)
    assert shop.json("export", file := str(tmp_path / "memory.jsonl"))["revisionCount"] == 1
    assert import_file(other, file).unchanged_count == 1
    assert contents_of(other.memory.shared) == contents_of(store)


def test_personal_memory_travels_only_when_asked_at_both_ends(project):
    record = project.memory.personal.add(note("Mine"))
    assert "Mine" not in export_text(project)
    data = export_text(project, personal=True).encode()
    project.memory.personal.delete([record.id])
    assert import_data(project, data, "export").added_count == 0
    assert "--personal" in project.workspace.warnings[0]
    import_data(project, data, "export", personal=True)
    assert project.memory.personal.get(record.id) == record


def test_the_newer_side_wins_and_the_other_becomes_a_revision(project, other):
    record = project.memory.shared.add(note("First"))
    carry(project, other)
    project.memory.shared.update(record, body="Earlier edit")
    other.memory.shared.update(record, body="Later edit")
    assert carry(project, other).kept == [record.id]
    assert carry(other, project).updated_count == 1
    assert carry(other, project).unchanged_count == 1
    merged = contents_of(project.memory.shared)
    assert [r.body for r in (*merged.revisions, *merged.records)] == ["First", "Earlier edit", "Later edit"]


def test_two_records_with_one_name_are_both_kept(project, other):
    theirs = other.memory.shared.add(note(name="plan"))
    project.memory.shared.add(note(name="plan"))
    assert carry(other, project).renamed == [theirs.id]
    assert carry(other, project).unchanged_count == 1
    assert project.memory.shared.count() == 2


@pytest.mark.parametrize(
    "data", [EXPORT.encode("utf-8-sig"), EXPORT.encode("utf-16"), EXPORT.replace("\n", "\r\n\r\n").encode()]
)
def test_an_export_that_a_shell_or_editor_saved_again(project, data):
    import_data(project, data, "export")
    assert export_text(project).split("\n")[1:] == EXPORT.split("\n")[1:-1]


def with_line_3(change):
    lines = EXPORT.split("\n")
    lines[2] = change(lines[2])
    return "\n".join(lines).encode(errors="surrogateescape")


def with_field(**fields):
    return with_line_3(
        lambda line: json.dumps({"space": "project", "record": json.loads(line)["record"] | fields})
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "line 1 is not"),
        (with_line_3(lambda line: line[:40]), "line 3 "),
        (with_line_3(lambda line: EXPORT.split("\n")[1]), "line 3 .*line 2 has the same id"),
        (with_line_3(lambda line: line.replace('"body":"', '"body":"\udcff')), "line 3 is not valid UTF-8"),
        (with_field(confidence=7), "line 3 .*confidence"),
        (with_field(updatedAt="yesterday"), "line 3 .*yesterday"),
        (with_field(body=None), "line 3 .*body"),
        (with_line_3(lambda line: ""), "promises"),
        (EXPORT.replace('"schemaVersion":1', '"schemaVersion":2').encode(), "Upgrade"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_export_imports_nothing_and_names_the_cause(project, data, cause):
    with pytest.raises(PalaceError, match=cause):
        import_data(project, data, "export")
    assert not project.memory.shared.database.file.exists()


def test_export_replaces_only_an_earlier_export(project, shop):
    for _ in range(2):
        export_to(project, str(shop.root / "memory.jsonl"))
    with pytest.raises(PalaceError, match="not an earlier export"):
        export_to(project, str(shop.root / "README.md"))


def test_a_go_mind_palace_is_read_and_left_untouched(project, tmp_path):
    (folder := tmp_path / "go #1?").mkdir()
    with closing(sqlite3.connect(file := folder / "memory.db")) as connection:
        connection.executescript("PRAGMA journal_mode = WAL;" + (FIXTURES / "go-mind-palace.sql").read_text())
        before = {each: each.read_bytes() for each in folder.iterdir()}
        assert import_file(project, str(file)).added_count == 8
        assert before == {each: each.read_bytes() for each in folder.iterdir()}
    assert import_file(project, str(file)).unchanged_count == 8
    get = project.memory.get
    assert (get("lrn_1").created_at, get("lrn_2").status) == ("2025-01-02T08:00:00.000000Z", "archived")
    assert (get("d_1").scope, get("d_1").meta["tags"]) == ("room:auth", ["security"])
    assert conversations.messages_of(get("c_1")) == [("user", "Round half up?"), ("assistant", "Half even.")]
    assert activities.edited_files(project.memory.shared, get("ses_1")) == ["shop/cart/basket.py"]
    for path, record_id in {"cart/basket": "lrn_1", "auth/login": "d_1", "auth/tokens": "pm_1"}.items():
        assert [(n.id, n.anchor) for n in notes_about(project, f"shop/{path}.py")] == [(record_id, "current")]
    assert {link.source for link in project.memory.shared.links(target="d_1")} == {"i_1", "lrn_1"}
    with pytest.raises(PalaceError, match="not a Go Mind Palace"):
        import_file(project, str(project.memory.shared.database.file))


def test_clean_removes_old_traces_and_nothing_else(project, shop):
    import_data(project, EXPORT.encode(), "export")
    store = project.memory.shared
    live = lifecycle.start(store, project.workspace, "agent", "Work")
    activities.log(store, live.id, "search", "tax", "", "")
    names = ("context-pack.json", "change-signal.json", "replaced/x/palace.jsonc")
    old, recent, backup = (shop.write(f".palace/outputs/{name}", "{}") for name in names)
    for file in (old, backup):
        os.utime(file, (0, 0))
    before = {record.id for record in store.find()}
    planned = shop.json("clean", "--dry-run")
    assert (planned["sessionCount"], planned["activityCount"]) == (1, 1)
    assert planned["files"] == [".palace/outputs/context-pack.json"]
    assert old.exists() and store.count() == len(before)
    clean(project, days=30)
    assert not old.exists() and recent.exists()
    clean(project, days=0)
    assert backup.exists()
    assert before - {record.id for record in store.find()} == {"ses_1", "act_1"}
