"""What the call benchmarks share: an oracle's answers, ours, and the two figures that compare them.

A site is a file, a line and the called name; calls that share all three are one site with all their answers.
A definition is a file and the line of its name. A constructor also stands for its class.

Agreement: of the sites that Palace resolves and the oracle can answer, the share where each of our targets is
among the oracle's. An answer outside the project counts against us.
Coverage: of the sites that the oracle resolves inside the project, the share that we resolve to the same
definition. Guesses count in neither figure.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import msgspec

from palace.index.snapshot import Index
from palace.project import Project

MIN_AGREEMENT = 0.95
MIN_COVERAGE = 0.75

Place = tuple[str, int]
Key = tuple[str, int, str]


class Site(msgspec.Struct):
    path: str
    line: int
    name: str
    answered: bool
    inside: list[Place]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=lambda folder: Path(folder).resolve())
    parser.add_argument("--cache", type=Path, help="a folder that keeps the oracle's answers between runs")
    parser.add_argument("--differences", action="store_true", help="list each wrong and each missed site")
    return parser


def cached(cache: Path | None, name: str, ask_oracle: Callable[[], list[Site]]) -> list[Site]:
    if cache is None:
        return ask_oracle()
    file = cache / f"{name}.json"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.encode(ask_oracle()))
    return msgspec.json.decode(file.read_bytes(), type=list[Site])


class Comparison:
    def __init__(self, root: Path, sites: list[Site]) -> None:
        self._root = root
        self._expected: dict[Key, set[Place]] = {}
        for site in sites:
            if site.answered:
                self._expected.setdefault((site.path, site.line, site.name), set()).update(site.inside)
        with Project(root) as project:
            project.index.scan(full=True)
            self._ours = project.index.answer(self._resolved)

    def _resolved(self, index: Index) -> dict[Key, list[set[Place]]]:
        from palace.retrieval.graph.calls import Graph

        graph, found = Graph(index), defaultdict(list)
        for path in sorted({path for path, _, _ in self._expected} & index.catalog.by_path.keys()):
            for edge in graph.calls_in(index.catalog.by_path[path]):
                if edge.resolved and (key := (path, edge.line, edge.name)) in self._expected:
                    file, symbol = edge.target.file, edge.target.symbol
                    places = {(file.path, symbol.line)}
                    if symbol.kind == "constructor":
                        places.add((file.path, index.symbols(file)[symbol.parent].line))
                    found[key].append(places)
        return dict(found)

    def _agrees(self, key: Key) -> bool:
        return key in self._ours and all(places & self._expected[key] for places in self._ours[key])

    def report(self, label: str, includes: Callable[[str], bool] = lambda path: True) -> bool:
        """Print the figures for some of the files, and say whether they reach the targets."""
        keys = [key for key in self._expected if includes(key[0])]
        agreed = sum(map(self._agrees, keys))
        resolved = sum(key in self._ours for key in keys)
        inside = sum(bool(self._expected[key]) for key in keys)
        agreement, coverage = agreed / max(resolved, 1), agreed / max(inside, 1)
        print(
            f"{label}: agreement {agreement:.1%} ({agreed}/{resolved}),"
            f" coverage {coverage:.1%} ({agreed}/{inside})"
        )
        return agreement >= MIN_AGREEMENT and coverage >= MIN_COVERAGE

    def list_differences(self) -> None:
        for key, expected in sorted(self._expected.items()):
            path, line, name = key
            if not self._agrees(key) and (expected or key in self._ours):
                ours = sorted(set().union(*self._ours.get(key, [])))
                text = (self._root / path).read_text("utf-8").split("\n")[line - 1].strip()
                verdict = "wrong" if ours else "missed"
                print(verdict, f"{path}:{line}", name, text[:120], sorted(expected)[:2], ours, sep="\t")
