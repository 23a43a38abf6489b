"""Search time after many single writes, as a ratio to that after one bulk load. Needs the `semantic` extra.

python tests/benchmarks/vector_upkeep.py [WRITES] [SEARCH_EVERY]
"""

import os
import statistics
import sys
import tempfile
import time

from palace.memory.records import NOTES_PATH, Record
from palace.operations.notes.recall import recall
from palace.project import Project

SEARCHES = 40


def filled(folder, writes, search_every):
    """Each search in between writes to the vectors, and so leaves a fragment."""
    project = Project(tempfile.mkdtemp(dir=folder))
    for number in range(writes):
        text = f"Worker {number} drains queue {number % 97} before a deploy."
        project.memory.shared.add(Record.new("learning", NOTES_PATH, text))
        if number % search_every == search_every - 1:
            recall(project, "shutting down cleanly")
    while recall(project, "shutting down cleanly").caveat.startswith("Older"):
        pass
    return project


def seconds(project, number):
    started = time.perf_counter()
    assert not recall(project, f"emptying job list {number} at release time").caveat
    return time.perf_counter() - started


def main(writes=2000, search_every=1):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PALACE_HOME"] = os.path.join(folder, "home")
        with filled(folder, writes, writes) as bulk, filled(folder, writes, search_every) as single:
            pairs = [(seconds(bulk, number), seconds(single, number)) for number in range(SEARCHES)]
    at_once, one_by_one = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"bulk {at_once:.1f} ms, single writes {one_by_one:.1f} ms, ratio {one_by_one / at_once:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
