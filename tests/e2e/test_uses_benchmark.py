"""The scoring of the benchmark of uses, on an oracle's answers that are small enough to count."""

import runpy
from pathlib import Path
from types import SimpleNamespace

scoring = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/uses/scoring.py")))

BASE = scoring.Declaration("Base.run", "a.py", 1, "run", "method")
ANSWERS = scoring.Answers(
    ["a.py"],
    [
        BASE,
        scoring.Declaration("Middle.run", "a.py", 2, "run", "method", ["Base.run"]),
        scoring.Declaration("Leaf.run", "a.py", 3, "run", "", ["Middle.run"]),
    ],
    [
        scoring.Reference("a.py", line, "run", symbols)
        for line, symbols in {1: ["Base.run"], 4: ["Base.run"], 5: ["Leaf.run"], 6: ["other"], 7: []}.items()
    ],
)


def score_of(ours):
    score = scoring.Score()
    grep = {("a.py", line) for line in range(1, 9)} | {("notes.md", 1)}
    score.add(scoring.Truth(ANSWERS), BASE, {("a.py", line): sure for line, sure in ours.items()}, grep)
    return score


def test_each_kind_of_error_lowers_its_own_figure():
    score = score_of({2: True, 3: True, 4: False, 6: True, 7: True, 8: False})
    assert list(score.figures().values()) == [(3, 4), (2, 3), (2, 4), (3, 5), (4, 6)]
    differences = [(label, line) for label, _, (_, line) in score.differences]
    assert differences == [("missed", 5), ("wrong", 6), ("unresolved", 4), ("noise", 8)]
    assert not score.reaches_targets()


def test_only_a_full_answer_reaches_the_targets():
    assert score_of(dict.fromkeys((2, 3, 4, 5), True)).reaches_targets()
    assert not score_of({}).reaches_targets()


def test_the_sample_skips_declarations_without_a_kind():
    assert {each.symbol for each in scoring.sample(ANSWERS.declarations, 5, 0)} == {"Base.run", "Middle.run"}
