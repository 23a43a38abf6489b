"""Fit the ranking weights from case files, and score each project with weights fitted on the others.

    python run.py python tests/benchmarks/quality.py CASES.jsonl... [--locate COMMAND] [--write]

docs/benchmarks.md gives the method and the format of a case.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from cases import folder_of, read_cases
from fitting import Example, fit

from palace.index.roles import Role
from palace.operations.arguments import query_of
from palace.operations.code.pack import build_pack
from palace.project import Project
from palace.retrieval.pack.selection import shortlist_of
from palace.retrieval.search.features import FILE_FEATURES
from palace.retrieval.search.features.chunks import CHUNK_FEATURES
from palace.retrieval.search.pipeline import search
from palace.retrieval.search.ranker import measure
from palace.retrieval.search.weights import WEIGHTS_FILE, committed_weights
from palace_scanners.facts import CALLABLE_KINDS

DEPTHS = (1, 3, 5, 10)
PACK_TOKENS = 8000
ALL_PROJECTS = None
NAMES = {"files": [s.name for s in FILE_FEATURES], "chunks": [s.__name__ for s in CHUNK_FEATURES]}


def each_case(cases, locate, work):
    """`work(project, index, case)` for every case, opening each corpus once."""
    by_corpus = defaultdict(list)
    for case in cases:
        by_corpus[case.corpus].append(case)
    results = []
    for corpus, group in by_corpus.items():
        with Project(folder_of(corpus, locate)) as project:
            results += project.index.answer(lambda index: [work(project, index, c) for c in group])  # noqa: B023
    return results


def file_example(project, index, case):
    candidates = search(index, query_of(case.query)).candidates
    files = candidates.files
    return Example(
        case,
        candidates.query.length,
        np.array(list(measure(candidates).values())).T,
        np.array([file.path in case.gold for file in files], dtype=bool),
        np.array([file.role == Role.SOURCE for file in files], dtype=bool),
        # A report is there twice, whole and as its title.
        importance=1 if case.gold_symbols or "titles" in case.group or "\n" in case.query else 2,
    )


def chunk_example(project, index, case):
    candidates, hits, _ = search(index, query_of(case.query))
    shortlist = shortlist_of(candidates, hits)
    chunks = shortlist.chunks
    right = [
        p.symbol is not None
        and f"{p.file.path}::{p.symbol.qualified}" in case.gold_symbols
        and p.chunk.start_line <= p.symbol.line
        for p in chunks
    ]
    values = np.array([[feature(shortlist, found) for feature in CHUNK_FEATURES] for found in chunks], float)
    return Example(case, candidates.query.length, values, np.array(right, bool), np.ones(len(chunks), bool))


def fit_leaving_each_out(examples, group):
    """Weights by the project that they never saw."""
    names = NAMES[group]
    fixed = {feature.name for feature in FILE_FEATURES if not feature.fitted} if group == "files" else set()
    free = [column for column, name in enumerate(names) if name not in fixed]
    by_hand = np.array([committed_weights()[group][n] if n in fixed else (0, 0) for n in names], float)
    projects = sorted({example.case.project for example in examples})
    fits, start = {}, None
    for project in [ALL_PROJECTS, *projects]:
        others = [e for e in examples if e.case.project != project] or examples
        fits[project] = by_hand.copy()
        fits[project][free] = start = fit(others, free, signed=group == "chunks", start=start)
    return fits


def use(group, weights):
    committed_weights()[group] = dict(zip(NAMES[group], map(tuple, weights.tolist()), strict=True))


def ranking_hits(example, weights):
    order = np.argsort(-example.scores(weights), kind="stable")
    return {f"Acc@{k}": example.right[order[:k]].sum() == len(example.case.gold) for k in DEPTHS}


def holds_every_symbol(project, index, case):
    """Every line of a changed function, or the first line of a changed class."""
    pack = build_pack(project, case.query, max_tokens=PACK_TOKENS)
    shown = {(f.path, n) for f in pack.files for e in f.excerpts for n in range(e.start_line, e.end_line + 1)}
    for path, _, name in (symbol.partition("::") for symbol in case.gold_symbols):
        file = index.catalog.by_path.get(path)
        named = [s for s in index.symbols(file) if s.qualified == name] if file else []
        if not named:
            return False
        symbol, lines = named[0], index.lines(file)
        last = symbol.end_line if symbol.kind in CALLABLE_KINDS else symbol.line
        if any(lines[n - 1].strip() and (path, n) not in shown for n in range(symbol.line, last + 1)):
            return False
    return True


def report(results):
    """A line of percentages for each group, and then for each project in it."""
    rows = defaultdict(list)
    for case, hits in results:
        rows[case.group, ""].append(hits)
        rows[case.group, case.project].append(hits)
    for (group, project), all_hits in sorted(rows.items()):
        scores = [f"{key} {100 * np.mean([hits[key] for hits in all_hits]):5.1f}" for key in all_hits[0]]
        print(f"{'  ' + project if project else group:42}{len(all_hits):5}  ", "  ".join(scores))


def write(path):
    groups = [
        f'  "{group}": {{\n'
        + ",\n".join(f'    "{name}": {json.dumps(pair)}' for name, pair in weights.items())
        + "\n  }"
        for group, weights in committed_weights().items()
    ]
    path.write_text("{\n" + ",\n".join(groups) + "\n}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--locate", default="", help="a command that prints the folder of a case's corpus")
    parser.add_argument("--files-only", action="store_true", help="leave chunk weights and packs alone")
    parser.add_argument("--write", nargs="?", type=Path, const=WEIGHTS_FILE, help="save the fit on all cases")
    arguments = parser.parse_args()
    cases = [case for path in arguments.cases for case in read_cases(path)]

    examples = each_case(cases, arguments.locate, file_example)
    for_files = fit_leaving_each_out(examples, "files")
    report((e.case, ranking_hits(e, for_files[e.case.project])) for e in examples)

    with_symbols = [] if arguments.files_only else [case for case in cases if case.gold_symbols]
    if with_symbols:
        use("files", for_files[ALL_PROJECTS])
        for_chunks = fit_leaving_each_out(each_case(with_symbols, arguments.locate, chunk_example), "chunks")

        def pack_hits(project, index, case):
            use("files", for_files[case.project])
            use("chunks", for_chunks[case.project])
            return case, {"pack holds every changed symbol": holds_every_symbol(project, index, case)}

        report(each_case([c for c in with_symbols if "titles" not in c.group], arguments.locate, pack_hits))
        use("chunks", for_chunks[ALL_PROJECTS])
    use("files", for_files[ALL_PROJECTS])
    if arguments.write:
        write(arguments.write)


if __name__ == "__main__":
    main()
