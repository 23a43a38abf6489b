"""The index of git history, on real repositories."""

import json
import random
import shutil
import sqlite3
import subprocess
import threading
from contextlib import closing

import psutil
import pytest

from palace.index.history import log, store, tables
from palace.index.watch.watcher import Watcher
from palace.project import Project
from palace_scanners.terms import terms_of
from support.repo import PALACE, Repo

DATABASE = ".palace/index/history.db"
WORDS = ["retry", "cache", "parser", "socket"]


def text(name):
    return "".join(f"{name} line {number}\n" for number in range(20))


def change(repo, message, *paths):
    for path in paths:
        file = repo.root / path
        repo.write(path, (file.read_text() if file.exists() else text(path)) + f"{message}\n")
    return repo.commit(message)


def commits(index):
    """Each commit's files, oldest first."""
    return [list(index.history.files_of(commit)) for commit in range(index.history.size)]


def everything(index):
    history, files = index.history, commits(index)
    return (
        files,
        [history.file_count(commit) for commit in range(history.size)],
        {path: list(history.commits_of(path)) for paths in files for path in paths},
        {word: list(history.commits_with(terms_of(word)[0])) for word in WORDS},
    )


def built(root, ask=commits):
    with Project(root) as project:
        return project.index.answer(ask, needs_history=True)


@pytest.fixture
def three(repo):
    change(repo, "Add the parser", "a.txt", "b.txt")
    change(repo, "Retry when the socket closes", "a.txt", "b.txt", "c.txt")
    change(repo, "Retries wait\n\nThe cache was cold.\n\nSigned-off-by: Parser <parser@example.com>", "a.txt")
    return repo


THREE = [["a.txt", "b.txt"], ["a.txt", "b.txt", "c.txt"], ["a.txt"]]


@pytest.fixture
def git_calls(monkeypatch):
    calls, run_git = [], log.run_git

    def recording(root, command, *arguments, **options):
        calls.append((command, len((options["feed"] or b"").split())))
        return run_git(root, command, *arguments, **options)

    monkeypatch.setattr(log, "run_git", recording)
    return calls


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not turn a small update into one that answers don't wait for."""
    monkeypatch.setattr(store, "SMALL_UPDATE_SECONDS", 60)
    monkeypatch.setattr(store, "LAST_STEP_SECONDS", 60)


def test_messages_and_files_are_indexed_without_trailers(three):
    assert built(three.root, everything) == (
        THREE,
        [2, 3, 1],
        {"a.txt": [0, 1, 2], "b.txt": [0, 1], "c.txt": [1]},
        {"retry": [1, 2], "cache": [2], "parser": [0], "socket": [1]},
    )
    assert built(three.root, lambda i: (i.history.changed_with("a.txt"), i.history.age(0))) == (
        [("b.txt", 2), ("c.txt", 1)],
        2,
    )


def test_a_large_commit_counts_only_for_its_renames_and_only_the_newest_are_kept(three, monkeypatch):
    monkeypatch.setattr(tables, "MAX_COMMITS", 2)
    three.git("mv", "a.txt", "z.txt")
    change(three, "Import", *(f"vendor/{number}.txt" for number in range(30)))
    three.commit("Empty")
    assert built(three.root) == [["b.txt", "c.txt", "z.txt"], ["z.txt"]]


def test_a_rename_is_followed_across_branches_and_a_reused_name_is_a_new_file(repo):
    change(repo, "Add", "old.txt")
    repo.git("branch", "side")
    repo.git("mv", "old.txt", "new.txt")
    repo.commit("Rename")
    repo.git("checkout", "-q", "side")
    change(repo, "Edit under the old name", "old.txt")
    repo.git("checkout", "-q", "-")
    repo.git("merge", "-q", "--no-edit", "side")
    assert built(repo.root) == [["new.txt"]] * 3
    change(repo, "Reuse the name", "old.txt")
    assert built(repo.root) == [*[["new.txt"]] * 3, ["old.txt"]]


@pytest.mark.parametrize("seed", range(3))
def test_an_updated_history_equals_one_built_from_scratch(repo, tmp_path, seed, monkeypatch):
    monkeypatch.setattr(log, "COMMITS_READ", 6)
    monkeypatch.setattr(tables, "COMMITS_READ", 4)
    monkeypatch.setattr(tables, "MAX_COMMITS", 5)
    choose, names = random.Random(seed), [f"{letter}.txt" for letter in "abcdef"]
    seen = [change(repo, "First", *names[:3])]
    with Project(repo.root) as project:
        for step in range(14):
            message = f"{choose.choice(WORDS)} {step}"
            present = [name for name in names if (repo.root / name).exists()]
            absent = [name for name in names if name not in present]
            match choose.choice(["edit", "edit", "rename", "delete", "amend", "reset", "branch", "merge"]):
                case "rename" if present and absent:
                    repo.git("mv", choose.choice(present), choose.choice(absent))
                    repo.commit(message)
                case "delete" if present:
                    repo.git("rm", "-q", choose.choice(present))
                    repo.commit(message)
                case "amend":
                    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", message)
                case "reset":
                    repo.git("reset", "-q", "--hard", choose.choice(seen))
                case "branch":
                    repo.git("checkout", "-q", "-b", f"branch{step}", choose.choice(seen))
                    repo.git("pack-refs", "--all")
                case "merge":
                    other = choose.choice(seen)
                    repo.git("merge", "-q", "-sours", "--allow-unrelated-histories", "-m", message, other)
                case _:
                    change(repo, message, *choose.sample(names, 2))
            seen.append(repo.git("rev-parse", "HEAD"))
            updated = project.index.answer(everything)
            copy = shutil.copytree(repo.root, tmp_path / f"copy{step}")
            (copy / DATABASE).unlink()
            assert updated[0] and updated == built(copy, everything), step


def test_git_runs_only_when_head_has_moved_and_reads_only_new_commits(three, git_calls):
    built(three.root)
    git_calls.clear()
    with Project(three.root) as project:
        assert (project.index.answer(commits), git_calls) == (THREE, [])
        change(three, "More", "c.txt")
        assert project.index.answer(commits) == [*THREE, ["c.txt"]]
        assert git_calls == [("rev-list", 0), ("diff-tree", 1)]


def test_a_server_sees_a_deleted_database_and_one_that_another_process_updated(three):
    with Project(three.root) as project:
        project.index.watch(Watcher(project.workspace))
        assert project.index.answer(commits) == THREE
        change(three, "More", "c.txt")
        three.palace("scan")
        assert project.index.answer(commits) == [*THREE, ["c.txt"]]
        shutil.rmtree(three.root / ".palace/index", ignore_errors=True)
        three.git("reset", "-q", "--hard", "HEAD~")
        assert project.index.answer(commits) == THREE


def test_an_answer_does_not_wait_for_a_long_update(three, monkeypatch):
    monkeypatch.setattr(store, "COMMITS_IN_STEP", 1)
    answered, read = threading.Event(), log.Log.read
    monkeypatch.setattr(log.Log, "read", lambda self, hashes: answered.wait() and read(self, hashes))
    with Project(three.root) as project:
        try:
            assert project.index.answer(commits) == []
        finally:
            answered.set()
        assert project.index.answer(commits, needs_history=True) == THREE


def test_short_commands_each_save_a_step_and_leave_nothing_running(three, monkeypatch, git_calls):
    monkeypatch.setattr(store, "COMMITS_IN_STEP", 1)
    children, threads = set(psutil.Process().children()), set(threading.enumerate())
    for _ in range(3):
        with Project(three.root) as project:
            project.index._history.start()
        assert set(psutil.Process().children()) <= children and set(threading.enumerate()) <= threads
    assert [call for call in git_calls if call[0] == "diff-tree"] == [("diff-tree", 1)] * 3
    git_calls.clear()
    assert (built(three.root), git_calls) == (THREE, [])


def test_a_plain_folder_and_a_repository_without_commits_have_no_history(repo, tmp_path):
    for folder in (repo, Repo(tmp_path / "plain")):
        folder.write("a.txt", "a")
        assert "history" not in folder.palace("scan").stderr
        assert built(folder.root, everything) == ([], [], {}, {word: [] for word in WORDS})


def test_a_root_below_the_top_sees_its_own_files(repo):
    change(repo, "Both", "app/a.txt", "other/b.txt")
    change(repo, "Elsewhere", "other/b.txt")
    repo.git("mv", "app/a.txt", "app/c.txt")
    repo.commit()
    assert built(repo.root / "app") == [["c.txt"], ["c.txt"]]


def test_a_worktree_follows_its_own_head(three, tmp_path):
    three.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"), "HEAD~")
    side = Repo(tmp_path / "side")
    assert built(side.root) == THREE[:2]
    change(side, "Aside", "d.txt")
    assert (built(side.root), built(three.root)) == ([*THREE[:2], ["d.txt"]], THREE)


def test_a_shallow_clone_leaves_out_its_oldest_commit_until_it_is_deepened(three, tmp_path):
    three.git("clone", "-q", "--depth=2", three.root.as_uri(), str(tmp_path / "clone"))
    assert built(tmp_path / "clone") == THREE[2:]
    Repo(tmp_path / "clone").git("fetch", "-q", "--unshallow")
    assert built(tmp_path / "clone") == THREE


def test_a_partial_clone_fetches_nothing_and_follows_the_renames_that_it_can(three, tmp_path):
    three.git("mv", "b.txt", "same.txt")
    three.commit()
    three.git("mv", "c.txt", "edited.txt")
    change(three, "Rename and edit", "edited.txt")
    three.git("config", "uploadpack.allowFilter", "true")
    three.git("clone", "-q", "--filter=blob:none", three.root.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    objects = clone.git("count-objects", "-v")
    assert built(three.root)[1] == ["a.txt", "edited.txt", "same.txt"]
    assert built(clone.root)[1] == ["a.txt", "c.txt", "same.txt"]
    assert clone.git("count-objects", "-v") == objects


def test_a_missing_file_costs_only_the_renames_of_its_own_commit(three):
    lost = three.git("rev-parse", "HEAD:c.txt")
    for old, new in (("b.txt", "b2.txt"), ("c.txt", "c2.txt"), ("a.txt", "a2.txt")):
        three.git("mv", old, new)
        change(three, "Rename and edit", new)
    file = three.root / ".git/objects" / lost[:2] / lost[2:]
    file.chmod(0o600)
    file.unlink()
    assert built(three.root)[1] == ["a2.txt", "b2.txt", "c.txt"]


def test_a_history_that_git_cannot_read_is_reported_by_a_scan_and_not_tried_for_each_answer(three, git_calls):
    lost = three.git("rev-parse", "HEAD~^{tree}")
    file = three.root / ".git/objects" / lost[:2] / lost[2:]
    file.chmod(0o600)
    file.unlink()
    assert "Git history was not indexed" in three.palace("scan").stderr
    with Project(three.root) as project:
        assert project.index.answer(commits) == []
        git_calls.clear()
        assert (project.index.answer(commits), git_calls) == ([], [])


def test_sha256_odd_names_and_odd_settings(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "-q", "--object-format=sha256")
    for name, value in (("i18n.logOutputEncoding", "UTF-16"), ("log.showRoot", "no"), ("color.ui", "always")):
        repo.git("config", name, value)
    names = sorted(["M", "R100", "-n", "a" * 64, "é 日本.txt", " space", "it's"])
    change(repo, "M\n\nA\x01", *names)
    repo.write("M", "more")
    repo.git("commit", "-qa", "--allow-empty-message", "-m", "")
    assert built(repo.root) == [names, ["M"]]
    assert built(repo.root, lambda index: index.history.commits_of("\udcff")) == ()


def test_do_not_touch_paths_are_never_named(three):
    with Project(three.root) as project:
        assert project.index.answer(commits) == THREE
        three.write(".palace/palace.jsonc", json.dumps({"guardrails": {"doNotTouchGlobs": ["b.txt"]}}))
        with project.operation():
            assert project.index.answer(commits) == [["a.txt"], ["a.txt", "c.txt"], ["a.txt"]]
            assert project.index.answer(lambda index: index.history.changed_with("b.txt")) == []


@pytest.mark.parametrize(
    "damage",
    [
        "",
        "DROP TABLE paths",
        "UPDATE paths SET data = x'ffff'",
        "UPDATE commits SET data = x'ff'",
        "UPDATE log SET data = NULL; DELETE FROM meta WHERE key != 'format'",
        "UPDATE meta SET value = 'older' WHERE key = 'format'; DELETE FROM paths",
        "DROP TABLE terms; CREATE VIEW terms AS WITH RECURSIVE r(key, data) AS"
        " (SELECT 1, 1 UNION ALL SELECT * FROM r) SELECT * FROM r",
    ],
)
def test_a_damaged_or_planted_database_fails_no_answer_and_is_rebuilt(three, damage):
    whole = built(three.root, everything)
    if damage:
        with closing(sqlite3.connect(three.root / DATABASE)) as connection:
            connection.executescript(damage)
    else:
        three.write(DATABASE, b"rubbish" * 1000)
    built(three.root, everything)
    assert built(three.root, everything) == whole


def test_a_link_in_place_of_the_database_is_not_followed(three, tmp_path):
    (three.root / DATABASE).parent.mkdir(parents=True)
    (three.root / DATABASE).symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in three.palace("scan").stderr
    assert built(three.root) == [] and not (tmp_path / "elsewhere").exists()


def test_scans_in_several_processes_build_one_history(three, git_calls):
    command = [*PALACE, "scan"]
    scans = [subprocess.Popen(command, cwd=three.root, stderr=subprocess.PIPE) for _ in range(3)]
    assert [(scan.communicate()[1], scan.returncode) for scan in scans] == [(b"", 0)] * 3
    assert (built(three.root), git_calls) == (THREE, [])
