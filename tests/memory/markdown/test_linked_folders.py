"""Folders of Markdown that recall searches and Palace never writes to."""

import pytest

from palace import PalaceError
from palace.memory.markdown import copies
from palace.memory.markdown.linked_folders import SECTION_CHARACTERS, sections
from palace.operations.admin.scan import scan
from palace.operations.notes.note_files import link_folder, list_notes, unlink_folder
from palace.project import Project


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault/.trash").mkdir(parents=True)
    files = {
        "AGENTS.md": "Cite the page that you used.",
        "Runbook.md": f"---\nx: [\n---\n# Backups\n\n{'Nightly. ' * 200}\n\n"
        f"# Failover\n\nPromote the replica.{' So.' * 99}",
        ".trash/old.md": "Promote nobody.",
    }
    for name, text in files.items():
        (tmp_path / "vault" / name).write_text(text)
    return tmp_path / "vault"


def test_recall_finds_a_section_with_the_rules_until_unlinked(tools, shop, vault):
    before = {file: file.stat().st_mtime_ns for file in (vault, *vault.rglob("*"))}
    assert shop.json("notes", "link", str(vault))["folders"] == [
        {"path": str(vault), "fileCount": 2, "hasRules": True}
    ]
    answer = tools.json("recall", query="promote")
    (found,) = answer["records"]
    assert (found["kind"], found["source"]) == ("document", str(vault / "Runbook.md"))
    assert found["content"].startswith("# Failover")
    assert "Cite the page" in answer["remarks"][0]
    with pytest.raises(PalaceError, match="never writes"):
        tools.project.memory.update(tools.project.memory.get(found["id"]), status="obsolete")
    assert shop.git("status", "--porcelain") == ""
    unlink_folder(tools.project, str(vault))
    assert tools.json("recall", query="promote")["records"] == []
    assert before == {file: file.stat().st_mtime_ns for file in (vault, *vault.rglob("*"))}


def test_a_large_folder_is_listed_by_a_scan_not_by_every_call(tools, vault, monkeypatch):
    link_folder(tools.project, str(vault))
    (vault / "a.md").write_text("Aardvark")
    assert tools.json("recall", query="aardvark")["records"]
    monkeypatch.setattr(copies, "LARGE_FOLDER_FILES", 1)
    monkeypatch.setattr(copies, "LARGE_FOLDER_SECONDS", 10**6)
    (vault / "z.md").write_text("Zebra")
    assert not tools.json("recall", query="zebra")["records"]
    scan(tools.project)
    assert tools.json("recall", query="zebra")["records"]


def test_worktrees_share_the_list_and_a_missing_folder_can_be_unlinked(tools, shop, vault, tmp_path):
    link_folder(tools.project, str(vault))
    shop.git("worktree", "add", "-q", str(tmp_path / "other"))
    vault.rename(tmp_path / "moved")
    with Project(tmp_path / "other") as project:
        assert [folder.path for folder in list_notes(project).folders] == [str(vault)]
        assert "is missing" in project.workspace.warnings[0]
        assert unlink_folder(project, str(vault)).folders == []


def test_mistakes_are_refused(tools, vault):
    link_folder(tools.project, str(vault))
    for operation, path, cause in [
        (link_folder, vault / "Runbook.md", "not a folder"),
        (link_folder, vault / ".trash", "overlaps"),
        (unlink_folder, vault.parent, "not linked"),
    ]:
        with pytest.raises(PalaceError, match=cause):
            operation(tools.project, str(path))


def test_sections_lose_nothing_and_keep_code_together():
    code = "```sh\n# not a heading\nls\n```"
    text = f"# Title\n\n## One\n\n{code}\n\n## Two\n\n{'word ' * 900}\n\n{'退' * 5000}"
    pieces = sections(text)
    assert pieces[0] == f"# Title\n\n## One\n\n{code}"
    assert max(map(len, pieces)) <= SECTION_CHARACTERS
    assert "".join("".join(pieces).split()) == "".join(text.split())
