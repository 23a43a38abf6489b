import os
import shutil
from pathlib import Path

import pytest

from palace.workspace.files.reading import SkipReason
from palace.workspace.listing import FileListing, list_files, stamp_of
from palace.workspace.workspace import Workspace
from support.repo import Repo


def listed(root: Path) -> FileListing:
    return list_files(Workspace.open(root))


@pytest.mark.parametrize("has_git", [True, False])
def test_the_same_files_as_git(repo: Repo, monkeypatch: pytest.MonkeyPatch, has_git: bool) -> None:
    repo.write(".gitignore", "*.gen.py\nout/\nlogs/**\n!logs/keep\nbad\\\n")
    repo.write("app/.gitignore", "!keep.gen.py\n/top.py\n")
    repo.write(".git/info/exclude", "mine.py\n")
    for path in ("a.gen.py", "app/keep.gen.py", "app/top.py", "app/x/top.py", "mine.py", "out/a.py"):
        repo.write(path, "")
    for path in ("logs/keep", "logs/a", "logs/b/c", "账单/año nuevo.py"):
        repo.write(path, "")
    expected = set(repo.git("ls-files", "-coz", "--exclude-standard").split("\0")[:-1])
    if not has_git:
        monkeypatch.setenv("PATH", "")
    assert set(listed(repo.root).stamps) == expected
    assert {"app/keep.gen.py", "logs/keep"} <= expected


def test_force_added_files_are_in_and_deleted_ones_out(repo: Repo) -> None:
    repo.write(".git/info/exclude", "*.py\n")
    repo.write("forced.py", "")
    gone = repo.write("gone.py", "")
    repo.git("add", "-f", "forced.py", "gone.py")
    gone.unlink()
    assert listed(repo.root) == FileListing({"forced.py": stamp_of(repo.root, "forced.py")}, {})


def test_a_plain_folder_leaves_out_dependencies(tmp_path: Path) -> None:
    for path in ("a.py", "node_modules/x/i.js", "env/pyvenv.cfg", "go.mod", "vendor/x.go", "src/build/b.py"):
        Repo(tmp_path).write(path, "")
    assert set(listed(tmp_path).stamps) == {"a.py", "go.mod", "src/build/b.py"}


@pytest.mark.parametrize("ignored", ["", "lib/"])
def test_a_subfolder_as_root(repo: Repo, ignored: str) -> None:
    repo.write(".gitignore", ignored)
    repo.write("lib/a.py", "")
    assert set(listed(repo.root / "lib").stamps) == {"a.py"}


def test_hidden_files_are_never_named(repo: Repo) -> None:
    repo.write(".palace/palace.jsonc", '{"exclude": ["docs"], "guardrails": {"doNotTouchGlobs": ["vault"]}}')
    for path in ("docs/a.md", "vault/.env", "vault/a.py", ".env", ".env.example"):
        repo.write(path, "")
    listing = listed(repo.root)
    assert (set(listing.stamps), listing.skipped) == ({".env.example"}, {".env": SkipReason.SECRET})


def test_symlinks_are_never_followed(repo: Repo, tmp_path: Path) -> None:
    repo.write("lib/deep/a.py", "")
    repo.commit()
    shutil.move(repo.root / "lib", tmp_path / "outside")
    links = {"lib": tmp_path / "outside", "up": ".", "self": "self", "nowhere": "missing"}
    for name, target in links.items():
        (repo.root / name).symlink_to(target)
    assert listed(repo.root) == FileListing({}, dict.fromkeys(links, SkipReason.SYMLINK))
    assert stamp_of(repo.root, "lib/deep/a.py") is None


def test_submodules_worktrees_and_clones(repo: Repo, tmp_path: Path) -> None:
    library = Repo.create(tmp_path / "library")
    library.write("lib.py", "")
    library.commit()
    for name in ("present", "absent"):
        repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), name)
    repo.commit()
    repo.git("submodule", "deinit", "absent")
    repo.git("worktree", "add", "trees/b")
    repo.git("clone", str(library.root), "clone")
    repo.write("present/new.py", "")
    listing = listed(repo.root)
    assert set(listing.stamps) == {".gitmodules", "present/lib.py", "present/new.py", "clone/lib.py"}
    assert listing.skipped == {
        "absent": SkipReason.SUBMODULE,
        "trees/b": SkipReason.NESTED_WORKTREE,
    }


@pytest.mark.parametrize("has_git", [True, False])
def test_a_nested_repository_is_listed_unless_hidden(repo, monkeypatch, has_git):
    repo.write(".palace/palace.jsonc", '{"guardrails": {"doNotTouchGlobs": ["vault/**"]}}')
    for name in ("libs/inner", "vault"):
        Repo.create(repo.root / name).write("a.py", "")
    if not has_git:
        monkeypatch.setenv("PATH", "")
    assert listed(repo.root) == FileListing({"libs/inner/a.py": stamp_of(repo.root, "libs/inner/a.py")}, {})


def test_a_file_replaced_by_a_folder_is_no_submodule(repo: Repo) -> None:
    file = repo.write("tool", "")
    repo.commit()
    file.unlink()
    repo.write("tool/main.py", "")
    listing = listed(repo.root)
    assert (set(listing.stamps), listing.skipped) == ({"tool/main.py"}, {})


def test_a_name_that_is_not_utf8(repo: Repo) -> None:
    try:
        repo.write(os.fsdecode(b"caf\xe9.py"), "")
    except OSError:
        pytest.skip("this file system refuses such names")
    assert listed(repo.root) == FileListing({}, {"caf\\xe9.py": SkipReason.BAD_NAME})
