"""Anchors on real change: functions of one release, looked for in the next, against Python's own `ast`.

The oracle knows a function by its path and qualified name. Where that remains, it is `current` if the dumps
are equal (docstring spacing aside) and otherwise `changed`. Where it doesn't, the oracle looks among the
functions that are new: `current` if one has the same dump but for its name, `changed` if one has the same
qualified name, or the same name in the same file, and otherwise `gone`. It can't see a function that was
renamed and edited.
"""

import argparse
import ast
import random
import shutil
import statistics
import sys
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from palace.memory.anchors.anchor import Anchor
from palace.memory.anchors.tracker import Tracker
from palace.project import Project
from palace.project.moved_code import Finder

TARGET = 0.98
Place = tuple[str, str]
Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions_under(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        if isinstance(child, Function | ast.ClassDef):
            yield from functions_under(child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from functions_under(child, prefix)


def nameless_dump(function: Function) -> str:
    for node in ast.walk(function):
        if isinstance(node, ast.Constant):
            node.kind = None
        elif isinstance(node, ast.Expr) and isinstance(text := node.value, ast.Constant):
            text.value = " ".join(text.value.split()) if isinstance(text.value, str) else text.value
    return ast.dump(function).replace(f"name={function.name!r}", "", 1)


def dumps_in(folder: Path) -> dict[Place, str]:
    dumps: dict[Place, str] = defaultdict(str)
    for file in sorted(folder.rglob("*.py")):
        try:
            tree = ast.parse(file.read_bytes())
        except SyntaxError:
            continue
        for name, function in functions_under(tree):
            dumps[file.relative_to(folder).as_posix(), name] += nameless_dump(function)
    return dict(dumps)


def expected_states(old: dict[Place, str], new: dict[Place, str]) -> dict[Place, str]:
    added = {place: dump for place, dump in new.items() if place not in old}
    added_dumps, added_names = set(added.values()), {name for _, name in added}
    added_in_file = {(path, name.rpartition(".")[2]) for path, name in added}

    def state(path: str, name: str) -> str:
        if (path, name) in new:
            return "current" if new[path, name] == old[path, name] else "changed"
        if old[path, name] in added_dumps:
            return "current"
        return (
            "changed" if name in added_names or (path, name.rpartition(".")[2]) in added_in_file else "gone"
        )

    return {place: state(*place) for place in old}


def put_tree(source: Path, root: Path) -> None:
    for entry in root.iterdir():
        if entry.is_file():
            entry.unlink()
        elif entry.name != ".palace":
            shutil.rmtree(entry)
    shutil.copytree(source, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".palace", ".git"))


def judge(title: str, tracker: Tracker, anchors: list[Anchor], expected: dict[Place, str]) -> float:
    outcomes: Counter[tuple[str, str]] = Counter()
    started = time.process_time()
    for anchor in anchors:
        found, wanted = tracker.locate(anchor), expected[anchor.path, anchor.symbol]
        outcomes[wanted, found.state] += 1
        if found.state != wanted:
            theirs, ours = f"{anchor.path} {anchor.symbol}", f"{found.path} {found.symbol}"
            print(f"  {theirs}: ast {wanted}, ours {found.state} at {ours}")
    right = sum(count for (wanted, found), count in outcomes.items() if wanted == found)
    milliseconds = 1000 * (time.process_time() - started) / len(anchors)
    print(f"{title}: {right} of {len(anchors)} right, {milliseconds:.0f} ms of CPU each")
    print("  " + ", ".join(f"{wanted} as {found}: {n}" for (wanted, found), n in sorted(outcomes.items())))
    return right / len(anchors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # old code has invalid escapes
    old, new = dumps_in(options.before), dumps_in(options.after)
    expected, choose = expected_states(old, new), random.Random(options.seed)
    pools = {"all functions": list(old), "changed, moved or gone": [p for p in old if old[p] != new.get(p)]}
    with tempfile.TemporaryDirectory() as scratch, Project(scratch) as project:
        tracker = Tracker(project.workspace, Finder(lambda: project.index))
        put_tree(options.before, Path(scratch))
        project.index.scan()
        samples, seconds = {}, []
        for title, pool in pools.items():
            anchors = samples[f"{title} ({len(pool)})"] = []
            for place in sorted(choose.sample(pool, min(options.count, len(pool)))):
                started = time.process_time()
                anchors.append(Anchor.from_link(tracker.capture(*place).to_link("note")))
                seconds.append(time.process_time() - started)
        print(f"capture: median {1000 * statistics.median(seconds):.0f} ms of CPU", flush=True)
        put_tree(options.after, Path(scratch))
        project.index.scan()
        tracker.forget()
        shares = [judge(title, tracker, anchors, expected) for title, anchors in samples.items()]
    return int(shares[0] < TARGET)


if __name__ == "__main__":
    sys.exit(main())
