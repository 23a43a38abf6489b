"""Case files for the quality benchmark: queries, and the files and lines that answer them."""

import functools
import json
import random
import re
import shlex
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass(frozen=True)
class Case:
    group: str
    """The case file, and the way of asking."""
    corpus: str
    query: str
    gold: tuple[str, ...]
    """Empty for a task from another project, which has no answer here."""
    gold_symbols: tuple[str, ...] = ()
    """Each as `path::Class.method`."""
    lines: dict[str, list[int]] = field(default_factory=dict)
    names: tuple[str, ...] = ()
    language: str = ""
    importance: float = 1.0

    @property
    def project(self):
        """Versions of one project are left out of a fit together."""
        return re.sub(r"(==|@)[\w.]+$", "", self.corpus)


def read_cases(path):
    """Each row in every way of asking: whole, as its title or a guess, and in the wrong project."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    cases = []
    for row in rows:
        symbols, lines = tuple(row.get("gold_symbols") or ()), row.get("lines") or {}
        case = Case(path.stem, row["corpus"], row["query"], tuple(row["gold"]), symbols, lines)
        case = replace(case, language=row.get("language", ""))
        if guess := row.get("guess"):
            named = replace(
                case, group=f"{path.stem}, guess", query=guess["line"], names=tuple(guess["names"])
            )
            cases += [case, named]
        elif "\n" in case.query.strip():
            title = case.query.strip().partition("\n")[0]
            case = replace(case, importance=1.5)  # the smaller files count for more
            cases += [case, replace(case, group=f"{path.stem}, titles only", query=title)]
        else:
            cases.append(replace(case, importance=3.0))
    return cases + _foreign(cases)


def _foreign(cases):
    """Other projects' tasks asked in each case's corpus, and the case's own line with their names."""
    draw, foreign = random.Random(0), []
    for case in cases:
        others = [
            other
            for other in cases
            if other.group == case.group
            and other.project != case.project
            and (not case.language or other.language != case.language)
        ]
        if others and ("\n" not in case.query.strip() or draw.random() < 0.4):
            other = draw.choice(others)
            foreign.append(Case(f"{case.group}, foreign", case.corpus, other.query, (), names=other.names))
            if case.names and draw.random() < 0.5:
                foreign.append(
                    replace(case, group=f"{case.group}, wrong names", names=other.names, importance=0.25)
                )
    return foreign


@functools.cache
def folder_of(corpus, locate):
    if not locate:
        return Path(corpus)
    printed = subprocess.run(
        [*shlex.split(locate), corpus], check=True, capture_output=True, text=True
    ).stdout
    return Path(printed.splitlines()[-1])
