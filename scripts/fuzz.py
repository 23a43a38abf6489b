"""Feed mutated text to the parsers that we wrote. Each must soon answer, or refuse with a PalaceError.

python scripts/fuzz.py [ROUNDS] [SEED]
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from palace import Palace, PalaceError
from palace.agents.install.additions import JsonServer
from palace.agents.install.undo_records import UndoRecord
from palace.memory.markdown import note_format
from palace.memory.records import Record
from palace.memory.search.predicates import parse_predicate
from palace.memory.search.tree_patterns import TreePattern
from palace.memory.sessions import task_text
from palace.workspace.clock import instant
from palace.workspace.config.settings import parse_config

SLOW_SECONDS = 5
PIECES = [
    *"\"'`\\/*|!&$.,:;#@-+=<>()[]{}~^? \t\n\r\0\x85\u2028\ufeff\ud800é退İ²٣",
    *("..", "...", "---\n", "{2,4}", "9" * 5000, "1e999", "NaN", "null", "!!", "&a ", ": ", "- ", "@{", "--"),
]
NOTE = "---\nid: l_1\nkind: learning\nscope: file:a.py\nanchor:\n- path: a.py\n  symbol: f\ntags: [a, b]\n"
NOTE += "confidence: 0.5\ncreated: 2026-04-09\n---\n\nText\n"
Target = tuple[Callable[[str], object], str]


def targets(palace: Palace) -> dict[str, Target]:
    """Each parser, with a valid input to start from."""

    def front_matter(text: str) -> None:
        # It only ever gets what was decoded from a file.
        text = text.encode(errors="replace").decode().replace("\r", "").replace("\0", "")
        note = note_format.parse(text)
        note_format.parse(note_format.render(note, text, note))

    def handoff(text: str) -> None:
        if fields := task_text.handoff_fields(text, None):
            assert task_text.text_of(Record.new(path="/", **fields)) == text

    def splice(text: str) -> None:
        server, receipt = JsonServer("servers", "palace", {"args": ["serve"]}), UndoRecord()
        added = server.insert(text, receipt)
        assert server.find(added) == server.value
        assert server.remove(added, receipt) == text

    return {
        "query": (
            lambda text: palace.explore(text, fuzzy=True),
            'a.f() fails\nFile "a.py", line 1, in Cart::f',
        ),
        "goal": (palace.pack, "tests for `a.f` in a.py"),
        "recall": (palace.recall, 'why "port" NOT 8080*'),
        "range": (lambda text: palace.check(diff=text), "HEAD~1...HEAD"),
        "tree pattern": (lambda text: TreePattern(text).matches(["a", "b", "c"]), "/a|b/*{1,2}/!c/*"),
        "predicate": (
            lambda text: parse_predicate(text)({"a": [1]}),
            '!($.a[*] > 1.5) && exists($."b") || $.c == "d"',
        ),
        "front matter": (front_matter, NOTE),
        "handoff": (handoff, "[TASK:ongoing] t-1 | Do it\n\nwriter_agent: me"),
        "time": (instant, "2026-04-09T14:30:00.5+02:00"),
        "splice": (splice, '{\n  "servers": {\n    "a": [1, 2] /* b */ // c\n  },\n}\n'),
        "config": (
            lambda text: parse_config(text, "config", print_nothing),
            '{"exclude": ["a/**/[b-c]*"], /**/}',
        ),
    }


def print_nothing(_warning: str) -> None:
    pass


def mutated(text: str, chance: random.Random) -> str:
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(text))
        end = min(len(text), start + chance.choice((0, 0, 1, 2, 8)))
        piece = chance.choice((*chance.sample(PIECES, 4), "", text[start:end] * chance.choice((2, 300))))
        text = text[:start] + piece + text[end:]
    return text


def failures(root: Path, rounds: int, seed: int = 0) -> Iterator[str]:
    """The first input for each parser and kind of failure."""
    chance, seen = random.Random(seed), set()
    with Palace(root) as palace:
        palace.store("The port is 8080")
        for name, (parse, sample) in targets(palace).items():
            parse(sample)
            # The first four run the whole product, which is a hundred times slower.
            for _ in range(rounds if name in ("query", "goal", "recall", "range") else 30 * rounds):
                text, started, problem = mutated(sample, chance), time.monotonic(), ""
                try:
                    parse(text)
                except PalaceError:
                    pass
                except Exception as error:
                    problem = repr(error)[:60]
                problem = problem or "slow" * (time.monotonic() - started > SLOW_SECONDS)
                if problem and (name, problem[:20]) not in seen:
                    seen.add((name, problem[:20]))
                    yield f"{name}: {problem}: {text.replace('9' * 5000, '9…')[:300]!a}"


def main(rounds: int = 1000, seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.py").write_text("def f():\n    pass\n")
        commit = [
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
            "commit",
            "--allow-empty",
            "-qm",
            "a",
        ]
        for command in (["init", "-q"], ["add", "."], commit, commit):
            subprocess.run(["git", *command], cwd=folder, check=True)
        found = list(failures(Path(folder), rounds, seed))
    print(*found, f"{len(found)} kinds of failure.", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
