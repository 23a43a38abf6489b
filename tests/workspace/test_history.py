import os
from pathlib import Path

import pytest

from palace.errors import PalaceError
from palace.workspace.git.revisions import (
    FileChange,
    changed_files,
    contents_at,
    guardrails_at,
    resolve_range,
)
from palace.workspace.listing import list_files
from palace.workspace.workspace import Workspace
from support.repo import Repo


def changes(root: Path, text: str) -> list[FileChange]:
    workspace = Workspace.open(root)
    return changed_files(workspace, resolve_range(workspace, text))


def test_range_forms(repo: Repo) -> None:
    fork, main = repo.commit("fork"), repo.commit("main")
    repo.git("switch", "-c", "topic", fork)
    topic = repo.commit("topic")
    expected = {
        "main..topic": (main, topic),
        "main...topic": (fork, topic),
        "main..": (main, topic),
        "..main": (topic, main),
        "main^!": (fork, main),
        "main": (main, None),
    }
    found = {text: resolve_range(Workspace.open(repo.root), text) for text in expected}
    assert {text: (ends.base, ends.head) for text, ends in found.items()} == expected


def test_errors_name_their_cause(repo: Repo, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def fails(root: Path, text: str, cause: str) -> None:
        with pytest.raises(PalaceError, match=cause):
            changes(root, text)

    fails(tmp_path, "HEAD", "not a git repository")
    fails(repo.root, "HEAD", "no commits")
    repo.commit()
    fails(repo.root, "HEAD~1..HEAD", "first commit")
    for text in ("nope..HEAD", "--output=x", "HEAD@{9}", "HEAD@{upstream}", "HEAD^{tree}"):
        fails(repo.root, text, "unknown revision")
    repo.commit()
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    fails(tmp_path / "shallow", "HEAD~1..HEAD", "shallow clone.*--unshallow")
    monkeypatch.setenv("PATH", "")
    fails(repo.root, "HEAD", "Install git")


def test_changes_in_the_working_tree_and_once_committed(repo: Repo) -> None:
    for name in ("edited", "gone", "moved", "touched", "unstaged"):
        repo.write(name, f"{name}\n")
    repo.commit()
    repo.write("edited", "new\n")
    repo.write("账单/año nuevo.py", "x\n")
    (repo.root / "gone").unlink()
    (repo.root / "moved").rename(repo.root / "there")
    repo.git("rm", "--cached", "unstaged")
    os.utime(repo.root / "touched", (1, 1))
    expected = [
        FileChange("edited", "modified"),
        FileChange("gone", "deleted"),
        FileChange("there", "renamed", "moved"),
        FileChange("账单/año nuevo.py", "added"),
    ]
    index = (repo.root / ".git/index").read_bytes()
    assert changes(repo.root, "HEAD") == expected
    assert (repo.root / ".git/index").read_bytes() == index
    repo.commit()
    assert changes(repo.root, "HEAD^!") == expected


def test_a_subfolder_as_root(repo: Repo) -> None:
    for text in ("1", "2"):
        repo.write("lib/a.py", text)
        repo.write("b.py", text)
        repo.commit()
    for text in ("HEAD~1", "HEAD^!"):
        assert changes(repo.root / "lib", text) == [FileChange("a.py", "modified")]
    assert contents_at(Workspace.open(repo.root / "lib"), "HEAD~1", "a.py") == b"1"


def test_contents_and_guardrails_at_each_end(repo: Repo) -> None:
    before = repo.commit()
    repo.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["a.py"]}}')
    (repo.root / "link").symlink_to(repo.write("a.py", "old\n"))
    commit = repo.commit()
    repo.write(".palace/palace.jsonc", "{}")
    repo.write("a.py", "new\n")
    workspace, ends = Workspace.open(repo.root), (before, commit, None)
    assert [contents_at(workspace, end, "a.py") for end in ends] == [None, b"old\n", b"new\n"]
    assert [contents_at(workspace, end, "link") for end in ends] == [None, None, None]
    assert [guardrails_at(workspace, end).editable("a.py") for end in ends] == [True, False, True]


def test_changes_inside_a_submodule(repo: Repo, tmp_path: Path) -> None:
    library = Repo.create(tmp_path / "library")
    library.write("a.py", "old")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    base = repo.commit()
    repo.write("lib/a.py", "newer")
    assert changes(repo.root, "HEAD") == [FileChange("lib/a.py", "modified")]
    Repo(repo.root / "lib").commit()
    repo.commit()
    assert changes(repo.root, "HEAD^!") == [FileChange("lib/a.py", "modified")]
    assert contents_at(Workspace.open(repo.root), base, "lib/a.py") == b"old"


def test_a_repositorys_config_runs_no_program(repo: Repo, tmp_path: Path) -> None:
    repo.write(".gitattributes", "*.py filter=a=b diff=x\n")
    repo.write("a.py", "old")
    commit = repo.commit()
    marker = tmp_path / "ran"
    for key in ("core.fsmonitor", "diff.external", "diff.x.textconv", "filter.a=b.clean"):
        repo.git("config", key, f"touch '{marker}'; false")
    repo.git("config", "filter.a=b.required", "true")
    repo.write("a.py", "new")
    workspace = Workspace.open(repo.root)
    assert "a.py" in list_files(workspace).stamps
    assert changes(repo.root, "HEAD") == [FileChange("a.py", "modified")]
    assert contents_at(workspace, commit, "a.py") == b"old"
    assert not marker.exists()
