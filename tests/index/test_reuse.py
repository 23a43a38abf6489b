"""A scan reuses what earlier scans learned, here or elsewhere, and still equals a scan from nothing."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from palace.index.postings import PostingsBuilder
from palace.index.scan import indexer, linking
from palace.index.scan.parse_cache import FILE_NAME, ParseCache
from palace.index.scan.records import Job, SkippedFile
from palace.operations.admin.scan import scan
from palace.project import Project
from palace.workspace.files.reading import SkipReason
from support.repo import Repo
from support.snapshot import snapshot

# Files whose edges depend on each other in every way that the import rules know. A list gives the versions.
WORLD = {
    "pyproject.toml": ["", '[tool.pytest.ini_options]\npythonpath = ["tools"]\n'],
    "app/__init__.py": [""],
    "app/main.py": ["import helper\nimport cart\nfrom app import cart\nfrom . import tax\n"],
    "app/cart.py": ["def total(): pass\n"],
    "app/tax/__init__.py": [""],
    "tools/helper.py": ["from app.cart import total\n"],
    "web/tsconfig.json": ['{"extends": "./base"}'],
    "web/base.json": [json.dumps({"compilerOptions": {"paths": {"@cart": [f"./lib/{to}"]}}}) for to in "ab"],
    "web/one.ts": ['import "@cart"\nimport "./lib"\nimport "ui"\n'],
    "web/two.ts": ['import "@cart"\nimport "./lib/a"\n'],
    "web/lib/a.js": [""],
    "web/lib/a.ts": [""],
    "web/lib/b.ts": [""],
    "web/lib/index.ts": [""],
    "ui/package.json": ['{"name": "ui", "main": "go.js"}', '{"name": "other"}'],
    "ui/go.js": [""],
    "c/main.c": ['#include "box.h"\nint main() { return open_box() + a(); }\n'],
    "c/box.h": ["int open_box();\n"],
    "include/box.h": ["#define SIZE LIMIT\n"],
    "include/limits.h": ["#define LIMIT 1\n", "#define OTHER 1\n"],
    **{f"c/{n}.c": ["int open_box() { return 1; }\n", "int a() { return 1; }\n"] for n in "xyz"},
    "go.mod": ["module shop\n", "module other\n"],
    "cmd/main.go": ['package main\nimport "shop/till"\nfunc main() { till.Open(); till.Shut() }\n'],
    "till/open.go": ["package till\nfunc Open() { Shut() }\n", "package other\nfunc Open() { Shut() }\n"],
    "till/shut.go": ["package till\nfunc Shut() {}\n", "package till\nfunc Stop() {}\n"],
    "j/App.java": ["package a;\nimport b.Till;\nimport c.*;\nclass App { Till t; Box b; Near n; }\n"],
    "j/Till.java": [f"package {name};\npublic class Till {{}}\n" for name in "bc"],
    "j/Box.java": [f"package {name};\npublic class Box {{}}\n" for name in "cd"],
    "j/Near.java": ["package a;\nclass Near {}\n"],
    "cs/App.cs": ["namespace A;\nclass App { Till t; }\n"],
    "cs/GlobalUsings.cs": ["global using B;\n"],
    "cs/Till.cs": ["namespace B;\nclass Till {}\n"],
    "rs/Cargo.toml": ['[package]\nname = "shop"\n'],
    "rs/src/lib.rs": ["mod till;\n"],
    "rs/src/till.rs": ["use crate::x;\n"],
    "rs/src/till/mod.rs": [""],
    "ex/a.ex": ["defmodule A do\n  alias Shop.Till\nend\n"],
    "ex/b.ex": ["defmodule Shop.Till do\nend\n", "defmodule Shop do\nend\n"],
    "Sources/App/a.swift": ["import Till\nfunc a() { open() }\n"],
    "Sources/Till/b.swift": ["public func open() {}\n"],
}


def edges(project):
    def read(index):
        paths = {file.id: path for path, file in index.catalog.by_path.items()}
        return {(paths[source], paths[target]) for source, target in index.edges()}

    return project.index.read(read)


def write_world(repo):
    for path, versions in WORLD.items():
        repo.write(path, versions[0])


@pytest.mark.slow
def test_after_each_change_the_edges_are_those_of_linking_everything(repo):
    write_world(repo)
    chance = random.Random(5)
    steps = [(path, text) for path, versions in WORLD.items() for text in (None, *versions[::-1])]
    steps += [(path, chance.choice([None, *WORLD[path]])) for path in chance.choices([*WORLD], k=60)]
    seen = set()
    with Project(repo.root) as project:
        scan(project)
        for path, text in steps:
            (repo.root / path).unlink(missing_ok=True) if text is None else repo.write(path, text)
            project.index.refresh()
            with closing(sqlite3.connect(project.workspace.index_dir / "index.db")) as connection:
                kept = set(connection.execute("SELECT * FROM imports"))
                linking.link_all(connection, repo.root)
                assert kept == set(connection.execute("SELECT * FROM imports")), (path, text)
            seen.add(frozenset(edges(project)))
    assert len(seen) > 40, "the steps must change the edges"


def test_a_new_file_links_only_what_depends_on_it(repo, monkeypatch):
    write_world(repo)
    (repo.root / "web/lib/b.ts").unlink()
    (repo.root / "web/lib/index.ts").unlink()
    with Project(repo.root) as project:
        scan(project)
        linked, link = [], linking._link
        monkeypatch.setattr(linking, "_link", lambda *given: (linked.extend(given[2]), link(*given)))
        repo.write("web/lib/index.ts", "")
        repo.write("c/new.c", "int a() { return 2; }\nint unheard_of;\n")
        scan(project)
        paths = project.index.read(lambda index: {index.catalog.by_id[each].path for each in linked})
    # The last three hold the word `a`.
    assert paths - {"c/main.c", "j/App.java", "j/Near.java"} == {"web/lib/index.ts", "web/one.ts", "c/new.c"}


def scanned(root, **options):
    with Project(root) as project:
        return scan(project, **options).updated_count, snapshot(project)


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_worktrees_and_clones_with_moved_files_equal_a_scan_from_nothing(repo, tmp_path, seed):
    write_world(repo)
    repo.write("logo.png", "\0\0\0")
    repo.write("settings.py", 'password = "hunter2hunter2"\n')
    repo.commit()
    scanned(repo.root)
    repo.git("worktree", "add", "-q", str(tmp_path / "worktree"))
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    chance = random.Random(seed)
    for root in (tmp_path / "worktree", tmp_path / "clone"):
        for path in chance.sample([*WORLD], 6):
            (root / path).rename(root / f"moved_{len(path)}{chance.choice([Path(path).suffix, '.h'])}")
        (root / "locale").mkdir()
        shutil.copy(root / "settings.py", root / "locale/de.py")
        nested = Repo.create(root / "nested")
        nested.write("main.py", WORLD["app/main.py"][0])
        updated, reused = scanned(root)
        assert (updated < 16) == (root.name == "worktree")
        assert reused == scanned(root, full=True)[1]


def test_an_index_that_a_branch_committed_is_not_copied(repo, tmp_path, monkeypatch):
    repo.write("a.py", "def real(): pass\n")
    repo.commit()
    with monkeypatch.context() as stranger:
        stranger.setenv("PALACE_HOME", str(tmp_path / "stranger"))
        scanned(repo.root)
    repo.git("worktree", "add", "-q", str(tmp_path / "worktree"))
    assert scanned(tmp_path / "worktree")[0] == 1


def test_a_cache_inside_the_repository_is_not_used(repo, monkeypatch):
    repo.write("a.py", "x = 1\n")
    scanned(repo.root)
    assert Path(os.environ["PALACE_HOME"], "scans", FILE_NAME).exists()
    monkeypatch.setenv("PALACE_HOME", str(repo.root / "home"))
    scanned(repo.root, full=True)
    assert not (repo.root / "home/scans").exists()


def test_the_same_content_is_parsed_once_unless_its_kind_differs(tmp_path, monkeypatch):
    parsed, scan_text = [], indexer.scan_text
    monkeypatch.setattr(indexer, "scan_text", lambda *given: (parsed.append(given[0]), scan_text(*given))[1])
    for path in ("a.c", "b.c", "a.h"):
        (tmp_path / path).write_text("int open_box();\n")
        with closing(ParseCache(tmp_path / "cache")) as cache:
            indexer.index_file(tmp_path, Job(1, path), cache, PostingsBuilder())
            cache.save()
    assert parsed == ["a.c", "a.h"]


def test_the_cache_stays_within_its_bound_and_keeps_what_is_used(tmp_path):
    entry = SkippedFile(SkipReason.BINARY, "x" * 3000)
    for batch in range(40):
        with closing(ParseCache(tmp_path, max_bytes=200_000)) as cache:
            assert batch == 0 or cache.get(b"0 0") == entry
            for n in range(5):
                cache.put(f"{batch} {n}".encode(), entry)
            cache.save()
    assert (tmp_path / FILE_NAME).stat().st_size < 250_000
    with closing(ParseCache(tmp_path)) as cache:
        assert cache.get(b"0 1") is None


@pytest.mark.parametrize("damage", ["file", "entry"])
def test_a_damaged_cache_changes_no_result(repo, damage):
    repo.write("a.py", "def one(): pass\n")
    expected = scanned(repo.root)
    file = Path(os.environ["PALACE_HOME"], "scans", FILE_NAME)
    if damage == "file":
        file.write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute("UPDATE parses SET data = CAST(replace(data, 'one', 'two') AS BLOB)")
    shutil.rmtree(repo.root / ".palace/index")
    assert scanned(repo.root) == expected
