"""Fit the ranking weights from case files, and score each project with weights fitted on the others.

    python run.py python tests/benchmarks/quality.py CASES.jsonl... [--locate COMMAND] [--write]

docs/benchmarks.md gives the method and the format of a case.
"""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from answer_scores import answer_scores
from cases import folder_of, read_cases
from examples import examples_of
from fitting import fit

from palace.project import Project
from palace.retrieval.search.features import FILE_FEATURES
from palace.retrieval.search.weights import WEIGHTS_FILE, committed_weights

DEPTHS = (1, 3, 5, 10)
ALL_PROJECTS = None
SET_BY_HAND = {feature.name for feature in FILE_FEATURES if not feature.fitted}
METHODS = {
    "files": {"signed": False},
    "related_files": {"logistic": True},
    "chunks": {},
    "first_is_right": {"logistic": True, "shrinkage": 0.5},
    "absent": {"logistic": True, "shrinkage": 0.5},
}


def each_case(cases, locate, work):
    """`work(project, index, case)` for every case, opening each corpus once."""
    by_corpus = defaultdict(list)
    for case in cases:
        by_corpus[case.corpus].append(case)
    with ProcessPoolExecutor() as pool:
        return [r for part in pool.map(partial(_in_corpus, locate, work), by_corpus.values()) for r in part]


def _in_corpus(locate, work, cases):
    with Project(folder_of(cases[0].corpus, locate)) as project:
        project.index.scan()
        return [project.index.read(partial(work, project, case=case)) for case in cases]


def fit_group(group, found, projects):
    """A group's weights by the project that they never saw."""
    names = next(each[group][0] for each in found if group in each)
    examples = [each[group][1] for each in found if group in each]
    fixed = SET_BY_HAND if group == "files" else set()
    free = [column for column, name in enumerate(names) if name not in fixed]
    by_hand = np.array([committed_weights()[group][n] if n in fixed else (0, 0, 0) for n in names], float)
    fits, start = {}, None
    for project in [ALL_PROJECTS, *projects]:
        others = [e for e in examples if e.case.project != project] or examples
        weights = by_hand.copy()
        weights[free] = fitted = fit(others, free, start=start, **METHODS[group])
        fits[project] = dict(zip(names, weights.tolist(), strict=True))
        start = fitted if start is None else start
    return fits


def ranking_hits(example, weights):
    order = np.argsort(-example.scores(np.array(list(weights.values()))), kind="stable")
    hits = {f"Acc@{k}": example.right[order[:k]].sum() == len(example.case.gold) for k in DEPTHS}
    return example.case, {"first": example.right[order[:1]].any()} | hits


def left_out_scores(fits, project, index, case):
    committed_weights().update({group: by_project[case.project] for group, by_project in fits.items()})
    return case, answer_scores(project, index, case)


def report(results, by_project):
    """A line of percentages for each way of asking, and if wanted for each project in it."""
    rows = defaultdict(list)
    for case, hits in results:
        for project in ("", case.project)[: 1 + by_project] if hits else ():
            rows[case.group, project].append(hits)
    for (group, project), all_hits in sorted(rows.items()):
        keys = dict.fromkeys(key for hits in all_hits for key in hits)
        means = {key: np.mean([hits[key] for hits in all_hits if key in hits]) for key in keys}
        scores = [
            f"{k} {mean:.0f}" if k == "tokens" else f"{k} {100 * mean:5.1f}" for k, mean in means.items()
        ]
        print(f"{'  ' + project if project else group:34}{len(all_hits):5}  ", "  ".join(scores), flush=True)


def write(weights, path):
    groups = [
        f'  "{group}": {{\n' + ",\n".join(f'    "{n}": {json.dumps(w)}' for n, w in named.items()) + "\n  }"
        for group, named in weights.items()
    ]
    path.write_text("{\n" + ",\n".join(groups) + "\n}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--locate", default="", help="a command that prints the folder of a case's corpus")
    parser.add_argument("--files-only", action="store_true", help="don't score whole answers, which is slow")
    parser.add_argument("--by-project", action="store_true", help="also give a line for each project")
    parser.add_argument("--write", nargs="?", type=Path, const=WEIGHTS_FILE, help="save the fit on all cases")
    arguments = parser.parse_args()
    cases = [case for path in arguments.cases for case in read_cases(path)]
    projects = sorted({case.project for case in cases})

    found = each_case(cases, arguments.locate, examples_of)
    fits = {group: fit_group(group, found, projects) for group in METHODS if any(group in e for e in found)}
    if arguments.write:
        write(
            committed_weights() | {group: each[ALL_PROJECTS] for group, each in fits.items()}, arguments.write
        )
    files = [each["files"][1] for each in found if "files" in each]
    report((ranking_hits(e, fits["files"][e.case.project]) for e in files), arguments.by_project)
    if not arguments.files_only:
        report(each_case(cases, arguments.locate, partial(left_out_scores, fits)), arguments.by_project)


if __name__ == "__main__":
    main()
