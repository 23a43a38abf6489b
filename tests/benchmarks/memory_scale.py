"""How `store`, `recall` and `context_auto_inject` slow down as memory grows.

    python tests/benchmarks/memory_scale.py [SMALL LARGE]

Notes are twelve words drawn from a Zipf vocabulary. A third are about one of 200 files, a third about a room
and a third about the project. Each figure is the median of 40 calls through the server's dispatch.
The verdict goes by CPU time, which other work on the machine disturbs least. It omits waits for the disk.
"""

import itertools
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from palace.mcp.call import ServerState
from palace.mcp.server.dispatch import call_tool
from palace.memory.records import NOTES_PATH, Record
from palace.operations.notes.anchored import about, room_of
from palace.project import Project

FILES = [f"app/part{n % 10}/module{n}.py" for n in range(200)]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmprt" for vowel in "aou"]
WORDS = ["".join(parts) for parts in itertools.product(SYLLABLES, repeat=3)][:20_000]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
CALLS = 40
MAX_RATIO, FAST_ENOUGH_MS = 3, 20


class Timing(NamedTuple):
    cpu: float
    elapsed: float

    def __str__(self):
        return f"{self.cpu:.1f} ms of CPU ({self.elapsed:.1f} elapsed)"


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def sentence(chance, length):
    return " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=length))


def fill(project, count, chance):
    anchors = {path: about(project, "", path, f"work_{n}") for n, path in enumerate(FILES)}
    rooms = {path: room_of(project, path) for path in FILES}
    with project.memory.shared.transaction():
        for n in range(count):
            path = chance.choice(FILES)
            scope = (f"file:{path}", f"room:{rooms[path]}", "palace")[n % 3]
            record = Record.new(
                "learning", NOTES_PATH, sentence(chance, 12), scope=scope, confidence=chance.random()
            )
            project.memory.shared.restore(record, [] if n % 3 else [replace(anchors[path], source=record.id)])


def timings(count):
    chance = random.Random(count)
    calls = {
        "store": lambda: {"content": sentence(chance, 12), "scopePath": chance.choice(FILES)},
        "recall": lambda: {"query": sentence(chance, 4)},
        "context_auto_inject": lambda: {"filePath": chance.choice(FILES)},
    }
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        for n, path in enumerate(FILES):
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(
                f"def work_{n}(items):\n    return [item * {n} for item in items]\n"
            )
        with Project(folder) as project:
            project.index.scan()
            fill(project, count, chance)
            server = ServerState(project, frozenset())

            def milliseconds(tool):
                arguments, cpu, clock = calls[tool](), cpu_seconds(), time.perf_counter()
                with project.operation():
                    call_tool(server, tool, arguments)
                return 1000 * (cpu_seconds() - cpu), 1000 * (time.perf_counter() - clock)

            def medians(tool):
                samples = [milliseconds(tool) for _ in range(CALLS)]
                return Timing(*map(statistics.median, zip(*samples, strict=True)))

            return {tool: medians(tool) for tool in calls}


def main(small=1000, large=100_000):
    with tempfile.TemporaryDirectory() as home:
        os.environ["PALACE_HOME"] = home
        before, after = timings(small), timings(large)
    for tool in before:
        print(f"{tool}: {before[tool]} at {small:,}, {after[tool]} at {large:,}")
    return any(after[tool].cpu > max(FAST_ENOUGH_MS, MAX_RATIO * before[tool].cpu) for tool in before)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
