"""A watched answer is the swept one, whatever happens to the files or to the watches."""

import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from palace.index.watch import events
from palace.index.watch.streams import TreeStream, open_stream, shared_file_system
from palace.index.watch.watcher import MAX_MISSES, Watcher
from palace.operations.code.explore import explore
from palace.project import Project
from palace.workspace.listing import list_files
from support.repo import PALACE, Repo
from support.server import serve

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about inotify")
FOLDERS = ["", "a/", "a/b/", "c/", "out/", "c/out/deep/"]
NAMES = ["one.py", "two.py", "notes.log", "naïve name.py", ".env"]
RULES = ["", "out/\n", "*.log\n", "*\n", "b/\n*.log\n", "*.py\n!one.py\n"]


@contextmanager
def watched(root, stream=open_stream):
    with Project(root) as project:
        yield project, project.index.watch(Watcher(project.workspace, stream))


def found(project, query):
    with project.operation():
        return [result.path for result in explore(project, query).results]


def settled(watcher):
    """The listing, once git's own files are old enough for their times to be trusted."""
    deadline, last = time.monotonic() + 10, None
    while (listing := watcher.listing()) is not last:
        assert time.monotonic() < deadline, "every listing is a sweep"
        last = listing
    return listing


def disturb(repo, chance, step):
    folder, other = (repo.root / chance.choice(FOLDERS[1:]) for _ in range(2))
    path = chance.choice(FOLDERS) + chance.choice(NAMES)
    file, text = repo.root / path, f"def step_{step:04}(): pass\n"
    existing = sorted(p for p in repo.root.rglob("*.py") if p.is_file())
    old = chance.choice(existing) if existing else repo.write(path, text)

    def git(*words):
        subprocess.run(["git", *words], cwd=repo.root, capture_output=True)

    def link():
        file.unlink(missing_ok=True)
        file.symlink_to("nowhere")

    def write():
        if file.is_symlink():
            file.unlink()
        repo.write(path, text)

    actions = [
        *[write] * 5,
        *[lambda: old.write_text(text)] * 3,
        lambda: repo.write("saving.tmp", text).replace(old),
        old.unlink,
        link,
        lambda: old.rename(file),
        lambda: folder.mkdir(parents=True),
        lambda: folder.rename(other),
        lambda: shutil.rmtree(folder),
        lambda: shutil.rmtree(repo.root / ".palace" / "index"),
        lambda: repo.write(chance.choice(FOLDERS) + ".gitignore", chance.choice(RULES)),
        lambda: (repo.root / ".git/info/exclude").write_text(chance.choice(RULES)),
        lambda: repo.write(".palace/palace.jsonc", chance.choice(["{}", '{"exclude": ["a/**"]}'])),
        lambda: git("add", "--force", str(old)),
        lambda: git("rm", "--cached", str(old)),
        lambda: (git("add", "-A"), git("commit", "-m", "step"), git("branch", "earlier")),
        lambda: git("checkout", "--force", chance.choice(["main", "earlier"])),
    ]
    with suppress(OSError):  # such as moving a folder that isn't there
        chance.choice(actions)()


@pytest.mark.parametrize(
    ("seed", "kind"), [(1, "git"), (3, "plain"), (4, "subfolder"), (5, "one recursive watch")]
)
def test_a_watched_listing_equals_a_sweep(repo, seed, kind, monkeypatch):
    # With the usual margin, a run this quick would distrust git's files and sweep at nearly every step.
    monkeypatch.setattr("palace.workspace.listing._FINE_TICK_NS", 10_000_000)
    if kind == "plain":
        shutil.rmtree(repo.root / ".git")
    if kind == "subfolder":
        repo = Repo(repo.write("inner/first.py", "first = 1\n").parent)
    chance = random.Random(seed)
    with watched(repo.root, TreeStream if "recursive" in kind else open_stream) as (project, watcher):
        for step in range(50 if kind == "git" else 25):
            for _ in range(chance.choice([1, 1, 3])):
                disturb(repo, chance, step)
            with project.operation():
                seen, swept = watcher.listing(), list_files(project.workspace)
                assert (seen.stamps, seen.skipped) == (swept.stamps, swept.skipped), step
                assert watcher.is_watching
                if step % 25 == 24:
                    project.index.refresh()
                    assert not project.index.inspect(strict=True)[1].is_stale


@linux_only
def test_only_a_new_file_costs_a_listing(repo, monkeypatch):
    repo.write(".gitignore", "*.log\nout/\n")
    for path in ("a.py", "debug.log", "out/x.py", "logs/only.log"):
        repo.write(path, "apple = 1\n")
    with watched(repo.root) as (project, watcher):
        settled(watcher)
        assert found(project, "apple") == ["a.py"]
        listings, real = [], list_files
        monkeypatch.setattr(
            "palace.index.watch.watcher.list_files", lambda space: listings.append(1) or real(space)
        )
        for path in ("debug.log", "out/y.py", "a.py"):
            repo.write(path, "mango = 1\n")
        assert found(project, "mango") == ["a.py"]
        repo.write("a.py.tmp", "lemon = 1\n").replace(repo.root / "a.py")
        assert (found(project, "lemon"), listings) == (["a.py"], [])
        repo.write("logs/new.py", "peach = 1\n")
        assert (found(project, "peach"), listings) == (["logs/new.py"], [1])


@linux_only
def test_ignored_folders_take_no_watches(repo):
    repo.write(".gitignore", "node_modules/\n")
    repo.write(".venv/.gitignore", "*\n")
    repo.write("src/a.py", "a = 1\n")
    for number in range(2000):
        (repo.root / ("node_modules" if number % 2 else ".venv/lib") / str(number)).mkdir(parents=True)
    added = []

    def recording(*arguments):
        stream = open_stream(*arguments)
        add, stream.add = stream.add, lambda prefix: (added.append(prefix), add(prefix))
        return stream

    with watched(repo.root, recording) as (_, watcher):
        watcher.listing()
    assert sorted(added) == ["", ".venv/", "src/"]


def test_a_submodule_is_watched_by_its_own_rules(repo, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.write(".gitignore", "made/\n")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    repo.write("lib/made/a.py", "a = 1\n")
    with watched(repo.root) as (_, watcher):
        assert "lib/made/a.py" not in settled(watcher).stamps
        Repo(repo.root / "lib").git("add", "--force", "made/a.py")
        assert "lib/made/a.py" in settled(watcher).stamps
        repo.write("lib/made/a.py", "longer = 1\n")
        assert watcher.listing().stamps["lib/made/a.py"][0] == 11


def test_the_users_own_ignore_file_counts(repo, tmp_path):
    repo.write("made/a.py", "a = 1\n")
    (tmp_path / "ignore").write_text("made/\n")
    repo.git("config", "core.excludesFile", str(tmp_path / "ignore"))
    with watched(repo.root) as (_, watcher):
        assert not settled(watcher).stamps
        (tmp_path / "ignore").write_text("")
        assert list(watcher.listing().stamps) == ["made/a.py"]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_failing_to_watch_warns_once_and_answers_stay_current(repo, code):
    def refusing(*_):
        raise OSError(code, os.strerror(code))

    with watched(repo.root, refusing) as (project, _):
        warnings = []
        for word in ("apple", "mango"):
            repo.write(f"{word}.py", f"{word} = 1\n")
            assert found(project, word) == [f"{word}.py"]
            warnings += project.workspace.warnings
    assert len(warnings) == 1 and os.strerror(code) in warnings[0]


def test_a_silent_file_system_is_given_up_on(repo, monkeypatch):
    monkeypatch.setattr(events, "MARKER_SECONDS", 0.01)

    def silent(root, folder, _inbox):
        return open_stream(root, folder, events.Inbox(folder))

    with watched(repo.root, silent) as (project, watcher):
        for number in range(2 * MAX_MISSES + 1):
            repo.write(f"{number}.py", "a = 1\n")
            assert len(watcher.listing().stamps) == number + 1
        assert not watcher.is_watching and len(project.workspace.warnings) == 1
    assert not list(repo.root.glob(".palace/index/.sync*"))


@linux_only
def test_an_overflowing_queue_loses_nothing(repo, monkeypatch):
    from watchdog.observers.inotify_c import InotifyConstants, InotifyEvent

    streams = []
    with watched(repo.root, lambda *a: streams.append(open_stream(*a)) or streams[-1]) as (_, watcher):
        settled(watcher)
        queue = streams[-1]._queue
        deliver = queue.handle_event
        overflow = InotifyEvent(-1, InotifyConstants.IN_Q_OVERFLOW, 0, b"")
        queue.handle_event = lambda event: deliver(overflow if event.name == b"a.py" else event)
        repo.write("a.py", "a = 1\n")
        assert list(watcher.listing().stamps) == ["a.py"]


def test_an_index_that_another_process_replaced_is_noticed(repo):
    repo.write("a.py", "apple = 1\n")
    with watched(repo.root) as (project, watcher):
        outdated = settled(watcher)
        repo.write("b.py", "mango = 1\n")
        assert found(project, "mango") == found(project, "mango") == ["b.py"]
        with Project(repo.root) as slower:
            slower.index.scan(listing=outdated)
        assert found(project, "mango") == ["b.py"]
        repo.write(".palace/index/index.db", b"rubbish" * 1000)
        assert found(project, "mango") == ["b.py"]


def test_a_change_without_an_event_never_shows_a_stale_line(repo, tmp_path):
    os.link(repo.write("a.py", "apple = 1\n"), tmp_path / "outside.py")
    with watched(repo.root) as (project, watcher):
        settled(watcher)
        assert found(project, "apple") == ["a.py"]
        (tmp_path / "outside.py").write_text("mango = 2\n")
        assert (found(project, "apple"), found(project, "mango")) == ([], ["a.py"])


def test_a_query_just_after_a_write_sees_it(repo):
    def results(query):
        return [(each["path"], each["room"]) for each in server.json("explore", query=query)["results"]]

    repo.write("src/a.py", "apple = 1\n")
    repo.commit()
    with serve(repo) as server:
        for word in ("mango", "lemon", "peach", "grape"):
            repo.write("src/a.py", f"{word} = 1\n")
            assert [path for path, _ in results(word)] == ["src/a.py"]
        repo.write(".palace/rooms/fruit.jsonc", '{"includeGlobs": ["src/**"]}')
        assert results("grape") == [("src/a.py", "fruit")]
        repo.git("checkout", "-qb", "other")
        repo.commit()
        repo.git("checkout", "-q", "main")
        assert results("grape") == []
        shutil.rmtree(repo.root / ".palace")
        repo.write("new/deep/b.py", "grape = 1\n")
        assert [path for path, _ in results("grape")] == ["new/deep/b.py"]


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_palace_watch_prints_a_line_for_each_scan(repo):
    repo.write("a.py", "a = 1\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell starts background jobs, such as a CI run, with Ctrl-C ignored.
    usual = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([*PALACE, "watch"], cwd=repo.root, preexec_fn=usual, **pipes) as process:
        try:
            assert "1 updated, 1 indexed" in process.stdout.readline()
            repo.write("b.tmp", "b = 1\n").replace(repo.root / "b.py")
            assert "1 updated, 2 indexed" in process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (0, "")
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("root", "kind"), [("/home/x", None), ("/mnt/my disk/x", "nfs4"), ("/mnt/my disk/local/x", None)]
)
def test_shared_file_systems_are_told_by_the_nearest_mount(root, kind):
    mounts = "a / ext4 rw\nb /mnt/my\\040disk nfs4 rw\nc /mnt/my\\040disk/local tmpfs rw\n"
    assert shared_file_system(Path(root), mounts) == kind
