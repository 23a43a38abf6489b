"""Case files for the quality benchmark: queries, and the files and symbols that answer them."""

import functools
import json
import re
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Case:
    group: str
    corpus: str
    query: str
    gold: tuple[str, ...]
    gold_symbols: tuple[str, ...]
    """Each as `path::Class.method`."""

    @property
    def project(self):
        """Versions of one project are left out of a fit together."""
        return re.sub(r"(==|@)[\w.]+$", "", self.corpus)


def read_cases(path):
    """A file's cases. Reports of several lines also give a case each that has only the title."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    cases = [
        Case(path.stem, r["corpus"], r["query"], tuple(r["gold"]), tuple(r.get("gold_symbols") or ()))
        for r in rows
    ]
    if not any("\n" in case.query.strip() for case in cases):
        return cases
    titles = [
        replace(case, group=f"{path.stem}, titles only", query=case.query.strip().partition("\n")[0])
        for case in cases
    ]
    return cases + titles


@functools.cache
def folder_of(corpus, locate):
    if not locate:
        return Path(corpus)
    printed = subprocess.run(
        [*shlex.split(locate), corpus], check=True, capture_output=True, text=True
    ).stdout
    return Path(printed.splitlines()[-1])
