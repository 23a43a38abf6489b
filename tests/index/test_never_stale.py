"""Promise 2, over random histories of a real repository."""

import os
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from palace.operations.admin.scan import scan
from palace.operations.changes.check import check
from palace.operations.code.explore import explore
from palace.operations.code.pack import build_pack
from palace.project import Project
from support.repo import Repo
from support.snapshot import snapshot

PATHS = [
    "pkg/__init__.py",
    "pkg/a.py",
    "pkg/b.py",
    "b.py",
    "web/a.ts",
    "web/b.ts",
    "notes with space.md",
    "go/a.go",
    "go/b.go",
]
BLOCKS = {
    "py": [
        "def ledger_one():\n    return 1\n",
        "def ledger_two():\n    return 2\n",
        "from pkg.a import ledger_one\nledger_one()\n",
        "from . import b\n",
        "import b\nclass Ledger(b.Base):\n    def post(self):\n        b.ledger_two()\n",
        "\0",
    ],
    "ts": [
        "export const ledger = () => 1\n",
        'import { ledger } from "./a"\nledger()\n',
        'export * from "./b"\n',
    ],
    "go": ["package ledger\nfunc A() { B() }\n", "package ledger\nfunc B() {}\n"],
    "md": ["# Ledger\n", "text about the ledger\n"],
}
paths = st.sampled_from(PATHS)
writes = st.tuples(st.just("write"), paths, st.lists(st.integers(0, 10), max_size=4))
steps = st.one_of(
    writes,
    st.tuples(st.just("rename"), paths, paths),
    st.tuples(st.sampled_from(["delete", "disguised edit"]), paths),
    st.tuples(st.just("switch"), st.sampled_from(["main", "other"])),
    st.tuples(st.just("undo")),
)


def apply(repo, step):
    file = repo.root / (step[1] if len(step) > 1 else "")
    match step:
        case "write", path, picks:
            blocks = BLOCKS[path.rpartition(".")[2]]
            repo.write(path, "\n".join(blocks[pick % len(blocks)] for pick in picks))
        case "rename", _, target if file.exists():
            (repo.root / target).parent.mkdir(exist_ok=True)
            file.replace(repo.root / target)
        case "delete", _:
            file.unlink(missing_ok=True)
        case "disguised edit", _ if file.exists():
            before = file.stat()
            file.write_bytes(file.read_bytes().swapcase())
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        case "switch", branch:
            repo.commit()
            repo.git("switch", "-q", branch)
        case ("undo",):
            repo.git("reset", "-q", "--hard")


def text_files(repo):
    contents = {path: (repo.root / path).read_bytes() for path in PATHS if (repo.root / path).exists()}
    return {path: data for path, data in contents.items() if b"\0" not in data}


@settings(max_examples=20)
@given(st.lists(writes, min_size=4, max_size=8), st.lists(steps, min_size=6, max_size=14))
def test_answers_show_the_tree_as_it_is_and_the_index_equals_a_new_one(start, history):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder))
        for step in start:
            apply(repo, step)
        repo.commit()
        repo.git("branch", "other")
        with Project(repo.root) as project:
            scan(project)
            for step in history:
                before = text_files(repo)
                apply(repo, step)
                now = text_files(repo)
                differing = {path for path, _ in before.items() ^ now.items()}
                assert {change.path for change in check(project).changes} == differing

                results = explore(project, "ledger").results
                shown = [(r.path, match) for r in results for match in r.matches]
                shown += [(f.path, e) for f in build_pack(project, "ledger").files for e in f.excerpts]
                for path, excerpt in shown:
                    lines = now[path].decode().split("\n")
                    assert excerpt.content == "\n".join(lines[excerpt.start_line - 1 : excerpt.end_line])
                assert {r.path for r in results} >= {path for path, data in now.items() if b"ledger" in data}
            incremental = snapshot(project)
            scan(project, full=True)
            assert incremental == snapshot(project)
