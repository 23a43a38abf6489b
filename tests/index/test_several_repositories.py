"""Clones inside the root, and the `include` setting."""

import json
import sqlite3
from contextlib import closing

import pytest

from palace import Palace, PalaceError
from palace.index.watch.watcher import Watcher
from palace.operations.admin.scan import scan
from palace.operations.code.history import history_of
from palace.project import Project
from palace.workspace.files.reading import SkipReason
from palace.workspace.listing import list_files
from palace.workspace.workspace import Workspace
from support.repo import Repo
from support.snapshot import snapshot

SETTINGS = ".palace/palace.jsonc"
GUARDED = json.dumps({"guardrails": {"doNotTouchGlobs": ["/vault"], "readOnlyGlobs": ["fixed.py"]}})


def library_in(root, folder="lib"):
    library = Repo.create(root / folder)
    library.write(SETTINGS, GUARDED)
    library.write(".gitignore", "made/\n")
    for path in ("a.py", "fixed.py", "vault/a.py", "vault/.env", "made/a.py"):
        library.write(path, "def ledger(): pass\n")
    return library


def listed(root):
    return {path for path in list_files(Workspace.open(root)).stamps if not path.endswith(".gitignore")}


@pytest.mark.parametrize("is_git", [True, False])
def test_each_clone_keeps_its_own_rules(tmp_path, is_git):
    outer = Repo.create(tmp_path / "all") if is_git else Repo(tmp_path / "all")
    library = library_in(outer.root)
    library.write("mine.py", "")
    library.write(".git/info/exclude", "mine.py\n")
    library.commit()
    library.git("worktree", "add", "-q", str(outer.root / "second"))
    outer.write(".gitignore", "a.py\n")
    outer.write("vault/fixed.py", "def ledger(): pass\n")
    assert listed(outer.root) == {"lib/a.py", "lib/fixed.py", "vault/fixed.py"}
    assert Workspace.open(outer.root).guardrails.rule_for("lib/x/fixed.py") == ("readOnly", "lib/**/fixed.py")
    with Palace(outer.root) as palace:
        assert palace.scan()["skipped"] == [{"path": "second", "reason": "nested worktree"}]
    files = outer.json("explore", "ledger", "--full")["files"]
    editable = {file["path"]: file["editable"] for file in files}
    assert editable == {"lib/a.py": True, "lib/fixed.py": False, "vault/fixed.py": True}


def test_guardrails_hold_in_a_tracked_folder_that_became_a_repository(repo):
    repo.write("lib/vault/a.py", "")
    repo.commit()
    library_in(repo.root)
    assert listed(repo.root) == {"lib/a.py", "lib/fixed.py"}


def test_a_clone_with_broken_settings_is_hidden_whole(repo):
    library_in(repo.root).write(SETTINGS, '{"guardrails": ')
    repo.write("b.py", "")
    workspace = Workspace.open(repo.root)
    assert list(list_files(workspace).stamps) == ["b.py"]
    assert "All of lib is treated as do-not-touch" in workspace.warnings[0]


def test_scan_names_an_ignored_clone_until_it_is_included(repo):
    repo.write(".gitignore", "repos/\nnode_modules/\n")
    library_in(repo.root, "repos/lib")
    library_in(repo.root, "node_modules/lib")
    shown = " ".join(repo.palace("scan").stdout.split())
    assert 'not indexed: repos/lib. To index one, add its path to "include"' in shown
    repo.write(SETTINGS, '{"include": ["repos/lib"]}')
    with Palace(repo.root) as palace:
        report = palace.scan()
    assert (report["ignoredRepositories"], report["fileCount"]) == ([], 4)


@pytest.mark.parametrize(
    ("include", "expected"),
    [
        (["out"], {"out/a.py", "out/deep/b.ts"}),
        (["out/**", "!*.ts"], {"out/a.py"}),
        (["*.ts"], {"out/deep/b.ts"}),
        (["./o*/{deep,none}/*.ts"], {"out/deep/b.ts"}),
        (["out\\deep"], {"out/deep/b.ts"}),
        (["out/node_modules/x"], {"out/node_modules/x/c.ts"}),
        (["out/link/**", "out/skip.py", ".git/**"], set()),
        (["lib/**"], {"lib/a.py", "lib/fixed.py"}),
        (["lib", "lib/made"], {"lib/a.py", "lib/fixed.py", "lib/made/a.py"}),
        (["lib/*/a.py"], {"lib/made/a.py"}),
    ],
)
def test_include(repo, tmp_path, include, expected):
    repo.write(".gitignore", "out/\nlib/\n")
    repo.write(SETTINGS, json.dumps({"include": include, "exclude": ["skip.py"]}))
    for path in ("a.py", "skip.py", ".env", "deep/b.ts", "node_modules/x/c.ts"):
        repo.write(f"out/{path}", "")
    (repo.root / "out/link").symlink_to(Repo(tmp_path / "outside").write("d.ts", "").parent)
    library_in(repo.root)
    assert listed(repo.root) == expected
    if include == ["out"]:
        assert list_files(Workspace.open(repo.root)).skipped["out/.env"] == SkipReason.SECRET


def test_include_refuses_a_way_out_of_the_root(repo):
    repo.write(SETTINGS, '{"include": ["../library/**"]}')
    with pytest.raises(PalaceError, match="nothing outside the root"):
        listed(repo.root)


@pytest.mark.parametrize("kind", ["plain", "git", "ignored"])
def test_the_watcher_follows_clones_and_included_files(tmp_path, kind, monkeypatch):
    # With the usual margin, a run this quick would distrust git's files and sweep at every step.
    monkeypatch.setattr("palace.workspace.listing._FINE_TICK_NS", 0)
    outer = Repo(tmp_path / "all") if kind == "plain" else Repo.create(tmp_path / "all")
    outer.write(".gitignore", "out/\nlib/\n" if kind == "ignored" else "out/\n")
    outer.write(SETTINGS, '{"include": ["/lib"]}' if kind == "ignored" else "{}")
    library = library_in(outer.root)
    workspace = Workspace.open(outer.root)
    watcher = Watcher(workspace)
    steps = [
        (lambda: outer.write("out/a.py", ""), "lib/a.py"),
        (lambda: library.write("a.py", "longer = 1\n" * 9), "lib/a.py"),
        (lambda: library.write("new/b.py", ""), "lib/new/b.py"),
        (lambda: library.git("add", "-f", "made/a.py"), "lib/made/a.py"),
        (lambda: library.write(SETTINGS, "{}"), "lib/vault/a.py"),
        (lambda: outer.write(SETTINGS, '{"include": ["/lib", "/out"]}'), "out/a.py"),
        (lambda: outer.write("out/b.py", ""), "out/b.py"),
        (lambda: Repo.create(outer.root / "more").write("c.py", ""), "more/c.py"),
    ]
    try:
        for step, path in steps:
            step()
            workspace.reload()
            seen = watcher.listing()
            assert path in seen.stamps and watcher.is_watching
            assert seen == list_files(workspace)
    finally:
        watcher.close()


@pytest.mark.parametrize("is_git", [True, False])
def test_history_comes_from_the_repository_that_holds_the_file(tmp_path, is_git):
    outer = Repo.create(tmp_path / "all") if is_git else Repo(tmp_path / "all")
    for name in ("lib", "app"):
        clone = Repo.create(outer.root / name)
        clone.write("old.py", "def ledger(): pass\n")
        clone.commit(f"Start {name}")
        clone.git("mv", "old.py", "a.py")
        clone.commit(f"Rename in {name}")
    with Project(outer.root) as project:
        for name in ("lib", "app", "lib"):
            history = history_of(project, f"{name}/a.py")
            assert {commit.subject for commit in history.commits} == {f"Start {name}", f"Rename in {name}"}
            assert (history.earlier_paths, history.uncommitted) == ([f"{name}/old.py"], False)


@pytest.mark.parametrize("is_git", [True, False])
def test_the_commits_of_clones_are_indexed(tmp_path, is_git):
    outer = Repo.create(tmp_path / "all") if is_git else Repo(tmp_path / "all")
    outer.write(SETTINGS, '{"exclude": ["/old"]}')
    for name in ("repos/lib", "app", "old"):
        clone = Repo.create(outer.root / name)
        clone.write("a.py", "")
        clone.write("b.py", "x = 1\n")
        clone.commit("Add ledger")
    with Project(outer.root) as project:
        for count in (1, 2):
            scan(project)
            with project.index.history() as history:
                assert history.changed_with("repos/lib/a.py") == [("repos/lib/b.py", count)]
                assert len(history.commits_with("ledger")) == 2
            for path in ("a.py", "b.py"):
                outer.write(f"repos/lib/{path}", f"y = {count}\n")
            Repo(outer.root / "repos/lib").commit("Change both")


def test_imports_cross_repositories_by_package_name(tmp_path):
    files = {
        "lib/pyproject.toml": '[project]\nname = "money"\n',
        "lib/src/money/__init__.py": "def round_py(): pass\n",
        "app/pyproject.toml": '[project]\nname = "app"\ndependencies = ["money"]\n',
        "app/app/main.py": "import money\ndef pay():\n    money.round_py()\n",
        "lib/package.json": '{"name": "@acme/money", "main": "index.js"}',
        "lib/index.js": "export function roundJs() {}\n",
        "app/package.json": '{"workspaces": ["parts/*"], "dependencies": {"@acme/money": "^1"}}',
        "app/main.js": 'import { roundJs } from "@acme/money"\nroundJs()\n',
        "lib/go.mod": "module example.com/money\n",
        "lib/money.go": "package money\nfunc RoundGo() {}\n",
        "app/go.mod": "module example.com/app\nrequire example.com/money v1.0.0\n",
        "app/main.go": 'package main\nimport "example.com/money"\nfunc main() { money.RoundGo() }\n',
        "lib/Cargo.toml": '[package]\nname = "acme-money"\n',
        "lib/src/lib.rs": "pub fn round_rs() {}\n",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nacme-money = "1"\n',
        "app/src/main.rs": "use acme_money::round_rs;\nfn main() { round_rs() }\n",
    }
    for name in ("lib", "app"):
        Repo.create(tmp_path / "all" / name)
    for path, text in files.items():
        Repo(tmp_path / "all").write(path, text)
    with Palace(tmp_path / "all") as palace:
        palace.scan()
    with closing(sqlite3.connect(tmp_path / "all/.palace/index/index.db")) as index:
        edges = index.execute(
            "SELECT a.path, b.path FROM imports JOIN files a ON a.id = source JOIN files b ON b.id = target"
        )
        assert dict(edges) == {
            "app/app/main.py": "lib/src/money/__init__.py",
            "app/main.js": "lib/index.js",
            "app/main.go": "lib/money.go",
            "app/src/main.rs": "lib/src/lib.rs",
        }


def test_the_index_equals_a_new_one_as_clones_come_change_and_go(repo):
    def clone(name):
        made = Repo.create(repo.root / name)
        made.write("package.json", '{"name": "money", "main": "a.js"}')
        made.write("a.js", "export function round() {}\n")

    repo.write("main.js", 'import { round } from "money"\nround()\n')
    steps = [
        lambda: clone("lib"),
        lambda: repo.write("lib/package.json", '{"name": "coins", "main": "a.js"}'),
        lambda: clone("repos/money"),
        lambda: repo.write(f"repos/money/{SETTINGS}", '{"guardrails": {"doNotTouchGlobs": ["a.js"]}}'),
        lambda: repo.write(f"repos/money/{SETTINGS}", "{}"),
        lambda: repo.write(".gitignore", "repos/\n"),
        lambda: repo.write(SETTINGS, '{"include": ["repos/money"]}'),
        lambda: (repo.root / "repos/money").rename(repo.root / "money"),
        lambda: (repo.root / "money").rename(repo.root.parent / "gone"),
    ]
    with Project(repo.root) as project:
        scan(project)
        for number, step in enumerate(steps):
            step()
            project.workspace.reload()
            project.index.refresh()
            incremental = snapshot(project)
            scan(project, full=True)
            assert incremental == snapshot(project), number
