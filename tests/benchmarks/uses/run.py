"""`palace explore --uses` against a compiler's or Jedi's references, on a seeded sample of symbols.

The sample is drawn from the oracle's declarations, so a symbol that Palace can't find loses all its uses.
scoring.py defines the figures, and each oracle's file says what it takes as an answer.
"""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path

import msgspec
from scoring import Answers, Declaration, Place, Score, Truth, sample

from palace.errors import PalaceError
from palace.index.snapshot import Index
from palace.operations.code.uses import definitions_meant
from palace.project import Project
from palace.retrieval.graph.calls import Graph
from palace.retrieval.uses.finder import find_uses

HERE = Path(__file__).parent


def ask_oracle(options: argparse.Namespace) -> Answers:
    root, size, seed = options.folder, options.symbols, options.seed
    command = {
        "python": [sys.executable, HERE / "oracle_jedi.py", root, size, seed],
        "typescript": ["node", HERE / "oracle_typescript.cjs", options.modules.resolve(), root],
        "go": ["go", "run", HERE / "oracle.go", root],
        "java": ["java", HERE / "Oracle.java", root],
    }[options.language]
    kept = options.cache and options.cache / f"uses-{options.language}-{root.name}-{size}-{seed}.json"
    if kept and kept.exists():
        return msgspec.json.decode(kept.read_bytes(), type=Answers)
    output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(output)
    return msgspec.json.decode(output, type=Answers)


def grep(root: Path, word: str) -> set[Place]:
    output = subprocess.run(["git", "grep", "-nwIFz", "-e", word], cwd=root, capture_output=True).stdout
    rows = (row.split(b"\0") for row in output.split(b"\n") if row)
    return {(row[0].decode(), int(row[1])) for row in rows}


def our_uses(index: Index, graph: Graph, truth: Truth, target: Declaration) -> dict[Place, bool] | None:
    """None if Palace has no such symbol."""
    for name in (target.name, target.symbol.rpartition(":")[2]):
        try:
            candidates = definitions_meant(index, graph, name, target.path)
        except PalaceError:
            continue
        for found in candidates:
            if (found.file.path, found.symbol.line) in truth.declarations(target):
                return {
                    (use.file.path, use.line): use.resolved for use in find_uses(index, graph, found).uses
                }
    return None


def compare(root: Path, truth: Truth, targets: list[Declaration], index: Index) -> Score:
    graph, score = Graph(index), Score()
    for target in targets:
        ours = our_uses(index, graph, truth, target)
        score.add(truth, target, ours or {}, grep(root, target.name))
        if ours is None:
            score.counts["unknown"] += 1
            score.differences.append(("unknown", target, (target.path, target.line)))
    return score


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=("python", "typescript", "go", "java"))
    parser.add_argument("folder", type=lambda folder: Path(folder).resolve(), help="a git work tree")
    parser.add_argument("--symbols", type=int, default=40, help="how many of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--modules", type=Path, default=Path("node_modules"), help="where typescript is")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the oracle's answers between runs")
    parser.add_argument("--differences", action="store_true", help="list each line on which the two differ")
    options = parser.parse_args()
    root, answers = options.folder, ask_oracle(options)
    targets = sample(answers.declarations, options.symbols, options.seed)
    with Project(root) as project:
        project.index.scan()
        score = project.index.answer(partial(compare, root, Truth(answers), targets))
    for label, target, (path, line) in score.differences if options.differences else ():
        text = (root / path).read_text("utf-8", "replace").split("\n")[line - 1].strip()
        print(label, target.kind, target.name, target.symbol, f"{path}:{line}", text[:120], sep="\t")
    print(f"{root.name}: {score.counts['symbols']} symbols, {score.counts['unknown']} unknown to Palace")
    for name, (part, whole) in score.figures().items():
        print(f"  {name}: {part / max(whole, 1):.1%} ({part}/{whole})")
    return 0 if score.reaches_targets() else 1


if __name__ == "__main__":
    sys.exit(main())
