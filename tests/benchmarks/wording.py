"""How well wording alone classifies, compares and extracts notes: python tests/benchmarks/wording.py"""

import sys
from pathlib import Path

from palace.memory.notes.claims import disagreement, say_the_same
from palace.memory.notes.classification import classify, extract

DATA = Path(__file__).with_name("wording_data")


def compare(one, other):
    return (
        "contradiction"
        if disagreement(one, other)
        else "duplicate"
        if say_the_same(one, other)
        else "neither"
    )


JUDGES = {
    "classify": classify,
    "pairs": compare,
    "extract": lambda sentence: "keep" if extract([("assistant", sentence)]) else "skip",
}


def judged(name):
    """(task, label, answer, texts) for each line of a set."""
    for line in (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            task = line.strip("[]")
        elif not line.startswith("#"):
            label, *texts = line.split(" | ")
            yield task, label, JUDGES[task](*texts), texts


def scores(name):
    """By label: how many were right, how many were given it, and how many have it."""
    rows = [(label, answer) for _, label, answer, _ in judged(name)]
    return {
        label: (
            rows.count((label, label)),
            sum(a == label for _, a in rows),
            sum(t == label for t, _ in rows),
        )
        for label, _ in rows
    }


if __name__ == "__main__":
    for name in sys.argv[1:] or ("development", "held_out"):
        print(name)
        for label, (right, given, labelled) in scores(name).items():
            print(f"  {label:14} precision {right}/{given}  recall {right}/{labelled}")
        # The held-out mistakes aren't shown, so that nobody tunes on them.
        for _, label, answer, texts in judged(name) if name == "development" else ():
            if label != answer:
                print(f"  {label}, not {answer}: {' | '.join(texts)}")
