import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from palace.errors import PalaceError
from palace.workspace.clock import utc_now
from palace.workspace.files.safe_io import write_atomically
from palace.workspace.git.command import head_commit
from palace.workspace.workspace import Workspace
from support.repo import Repo


def test_root_is_the_enclosing_repository_unless_given(repo: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    folder = repo.write("lib/deep/a.py", "").parent
    monkeypatch.chdir(folder)
    assert Workspace.open().root == repo.root
    explicit = Workspace.open(".")
    assert (explicit.root, explicit.is_git, explicit.git_common_dir) == (folder, True, repo.root / ".git")


def test_worktrees_share_the_common_directory(repo: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    commit = repo.commit()
    repo.git("worktree", "add", "trees/b")
    monkeypatch.chdir(repo.root / "trees/b")
    workspace = Workspace.open()
    assert (workspace.root, workspace.git_common_dir) == (repo.root / "trees/b", repo.root / ".git")
    assert head_commit(workspace) == commit


def test_plain_root_is_the_nearest_palace_but_not_home(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    for folder in (".palace", "project/.palace", "project/src", "other"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / "project/src")
    assert Workspace.open().root == tmp_path / "project"
    monkeypatch.chdir(tmp_path / "other")
    workspace = Workspace.open()
    assert (workspace.root, workspace.is_git, head_commit(workspace)) == (tmp_path / "other", False, None)


def test_a_root_must_be_a_folder(repo: Repo) -> None:
    with pytest.raises(PalaceError, match="does not exist"):
        Workspace.open(repo.root / "missing")
    with pytest.raises(PalaceError, match="not a folder"):
        Workspace.open(repo.write("a.py", ""))


def test_opening_loads_nothing_heavy(repo: Repo) -> None:
    code = (
        "import sys; from palace.workspace.workspace import Workspace; Workspace.open();"
        "print({'chardet', 'git', 'pyjson5', 'subprocess', 'wcmatch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=repo.root, text=True) == "set()\n"


def test_every_spelling_gives_one_path(repo: Repo, tmp_path: Path) -> None:
    (tmp_path / "alias").symlink_to(repo.root)
    workspace = Workspace.open(repo.root)
    spellings = ["lib/cart.py", "./lib//cart.py", "lib\\cart.py", "x/../lib/cart.py"]
    spellings += [f"{repo.root}/lib/cart.py", f"{tmp_path}/alias/lib/cart.py"]
    assert {workspace.relative(spelling) for spelling in spellings} == {"lib/cart.py"}
    assert {workspace.relative(spelling) for spelling in ("", ".", str(repo.root))} == {""}
    for outside in ("../a.py", f"{repo.root}-2/a.py"):
        with pytest.raises(PalaceError, match="outside"):
            workspace.relative(outside)


def test_the_current_folder_is_the_second_choice(repo: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    for path in ("both.py", "lib/both.py", "lib/only.py"):
        repo.write(path, "")
    monkeypatch.chdir(repo.root / "lib")
    found = [Workspace.open().relative(path) for path in ("both.py", "only.py", "new.py", "../both.py")]
    assert found == ["both.py", "lib/only.py", "new.py", "both.py"]


def test_generated_folders_keep_git_status_clean(repo: Repo) -> None:
    workspace = Workspace.open(repo.root)
    workspace.ensure_generated(workspace.index_dir)
    write_atomically(workspace.index_dir / "scan.json", b"{}")
    assert sorted(os.listdir(workspace.index_dir)) == [".gitignore", "scan.json"]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("link", [".palace", ".palace/index"])
def test_nothing_is_generated_behind_a_symlink(repo: Repo, tmp_path: Path, link: str) -> None:
    (tmp_path / "elsewhere").mkdir()
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(tmp_path / "elsewhere")
    workspace = Workspace.open(repo.root)
    with pytest.raises(PalaceError, match="symlink"):
        workspace.ensure_generated(workspace.index_dir)
    assert os.listdir(tmp_path / "elsewhere") == []


def test_a_failed_write_names_the_remedy(repo: Repo) -> None:
    repo.write(".palace", "a file")
    workspace = Workspace.open(repo.root)
    with pytest.raises(PalaceError, match="move that aside"):
        workspace.ensure_generated(workspace.index_dir)


def test_writing_replaces_a_symlink_and_spares_its_target(repo: Repo) -> None:
    target = repo.write("target", "kept")
    (repo.root / "link").symlink_to(target)
    write_atomically(repo.root / "link", b"new")
    assert (target.read_text(), (repo.root / "link").read_text()) == ("kept", "new")


def test_time_format() -> None:
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", utc_now())
