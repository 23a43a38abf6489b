"""Check, at full size, that an acknowledged write is never lost.

    python scripts/stress_memory.py

Everything happens in a temporary repository. Only writers that this script started are killed.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from dataclasses import dataclass, fields
from pathlib import Path

from palace.memory.records import NOTES_PATH, Link, Record
from palace.memory.storage.merging import Contents, contents_of
from palace.operations.admin.transfer import export_to, import_file
from palace.operations.notes.store import store_note
from palace.project import Project


@dataclass
class Sizes:
    writers: int = 8
    notes: int = 250
    kills: int = 100
    records: int = 20_000
    files: int = 300


def write_notes(root: str, label: str, count: int) -> None:
    """A writer process. Printing an id acknowledges that note."""
    with Project(root) as project:
        for number in range(count):
            with project.operation():
                anchor = {"scope_path": "module_0.py", "symbol": "step_0"} if number % 5 == 4 else {}
                stored = store_note(
                    project, f"Writer {label} saw fault ERR_{number}", kind="learning", **anchor
                )
            os.write(1, f"{stored.id}\n".encode())


def write_during_scans(root: Path, sizes: Sizes) -> set[str]:
    writers = [_start_writer(root, f"w{number}", sizes.notes) for number in range(sizes.writers)]
    scans = 0
    while not scans or any(writer.poll() is None for writer in writers):
        _palace(root, "scan", "--full")
        scans += 1
    acknowledged = {note for writer in writers for note in writer.communicate()[0].split()}
    _require(not any(writer.returncode for writer in writers), "a writer failed")
    _require(len(acknowledged) == sizes.writers * sizes.notes, "too few notes were acknowledged")
    _require_present(root, acknowledged)
    print(
        f"{sizes.writers} writers stored {len(acknowledged):,} notes during {scans} full scans, with no error"
    )
    return acknowledged


def kill_writers(root: Path, sizes: Sizes) -> set[str]:
    acknowledged: set[str] = set()
    for number in range(sizes.kills):
        with _start_writer(root, f"k{number}", 10**9) as writer:
            try:
                assert writer.stdout
                acknowledged.add(writer.stdout.readline().strip())  # it is in its loop now
                time.sleep(random.uniform(0, 0.1))
                _require(writer.poll() is None, "a writer failed before it was killed")
            finally:
                writer.kill()
            acknowledged.update(writer.stdout.read().split())
    _require_present(root, acknowledged)
    print(f"After {sizes.kills} kills, all {len(acknowledged):,} acknowledged notes are there")
    return acknowledged


def survive_cleaning(root: Path, acknowledged: set[str]) -> None:
    _palace(root, "scan", "--full")
    _require_present(root, acknowledged)
    shutil.rmtree(root / ".palace" / "index")
    _require_present(root, acknowledged)
    _palace(root, "scan")
    _git(root, "clean", "-xfdq")
    _require(not (root / ".palace").exists(), "git clean removed nothing")
    _require_present(root, acknowledged)
    print(f"All {len(acknowledged):,} survive scan --full, deleting the index and git clean -xfd")


def export_and_import(root: Path, elsewhere: Path, sizes: Sizes) -> None:
    file = str(root.parent / "memory.jsonl")
    with Project(root) as project:
        store = project.memory.shared
        with store.transaction():
            for number in range(store.count(), sizes.records):
                record = store.add(
                    Record.new("idea", NOTES_PATH, f"Idée {number}\n退款\u2028", meta={"n": number})
                )
                if number % 10 == 0:
                    store.update(record, body=f"Revised {number}")
                    store.link(
                        Link(source=record.id, relation="related", target="l_0", detail={"reason": "why"})
                    )
        started = time.monotonic()
        export_to(project, file)
        exported = time.monotonic()
    with Project(elsewhere) as project:
        import_file(project, file)
    imported = time.monotonic()
    contents = _contents(elsewhere)
    _require(contents == _contents(root), "the import differs from what was exported")
    print(
        f"Export ({exported - started:.1f} s) then import ({imported - exported:.1f} s) gave back "
        f"{len(contents.records):,} records, {len(contents.revisions):,} revisions "
        f"and {len(contents.links):,} links"
    )


def run(sizes: Sizes) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALACE_HOME"] = f"{scratch}/home"
        root = _repository(Path(scratch, "project"), sizes.files)
        survive_cleaning(root, write_during_scans(root, sizes) | kill_writers(root, sizes))
        export_and_import(root, _repository(Path(scratch, "elsewhere"), 1), sizes)


def _repository(root: Path, files: int) -> Path:
    root.mkdir()
    for number in range(files):
        functions = (f"def step_{step}(x):\n    return x * {number} + {step}\n" for step in range(20))
        (root / f"module_{number}.py").write_text("\n\n".join(functions))
    _git(root, "init", "-q")
    _git(root, "add", ".")
    return root


def _start_writer(root: Path, label: str, count: int) -> subprocess.Popen[str]:
    command = [sys.executable, __file__, "--write", str(root), label, str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def _palace(root: Path, *arguments: str) -> None:
    subprocess.run(
        [sys.executable, "-P", "-m", "palace", *arguments], cwd=root, check=True, stdout=subprocess.DEVNULL
    )


def _git(root: Path, *arguments: str) -> None:
    # Inside a git hook, these variables would point `git clean` at the caller's own repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    subprocess.run(["git", *arguments], cwd=root, env=environment, check=True)


def _contents(root: Path) -> Contents:
    with Project(root) as project:
        return contents_of(project.memory.shared)


def _require_present(root: Path, acknowledged: Collection[str]) -> None:
    lost = set(acknowledged) - {record.id for record in _contents(root).records}
    _require(not lost, f"{len(lost)} acknowledged notes were lost")


def _require(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {failure}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", nargs=3, help=argparse.SUPPRESS)
    for size in fields(Sizes):
        parser.add_argument(f"--{size.name}", type=int, default=size.default)
    options = vars(parser.parse_args())
    if writer := options.pop("write"):
        write_notes(writer[0], writer[1], int(writer[2]))
    else:
        run(Sizes(**options))


if __name__ == "__main__":
    main()
