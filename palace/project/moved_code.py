"""Which files may hold code that has left its place. This never scans and never waits for a scan."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from os.path import splitext
from typing import NamedTuple

from palace.errors import PalaceError
from palace.index.postings import Field
from palace.index.snapshot import Index
from palace.index.store import IndexStore
from palace.memory.anchors.following import MissingCode, shared_parts
from palace_scanners.languages import language_of
from palace_scanners.terms import terms_of

PATHS_PER_LIST = 5
MAX_UNSCANNED = 1500
"""How many files that the index doesn't know are read, nearest first."""
MIN_SHARE = 0.4
"""Of the wanted words, in a file that doesn't have the name."""


class _Lead(NamedTuple):
    path: str
    naming: int
    """2 if the file has the qualified name, 1 if it has the bare one."""
    share: float


class Finder:
    def __init__(self, open_index: Callable[[], IndexStore]) -> None:
        self._open_index = open_index
        self._drift: tuple[bool, list[str], set[str]] | None = None

    def forget(self) -> None:
        self._drift = None

    def find(self, wanted: MissingCode, text_of: Callable[[str], str]) -> list[str]:
        has_index, unscanned, outdated = self._drift = self._drift or self._inspect()
        nearest = sorted(_of_same_language(wanted, unscanned), key=lambda path: _distance(wanted, path))
        paths = _best(wanted, (_read_lead(wanted, path, text_of(path)) for path in nearest[:MAX_UNSCANNED]))
        if has_index:
            try:
                leads = self._open_index().read(lambda index: _indexed_leads(index, wanted))
            except PalaceError:  # damaged or deleted just now; memory answers without it
                return paths
            paths += _best(wanted, (lead for lead in leads if lead.path not in outdated))
        return paths

    def _inspect(self) -> tuple[bool, list[str], set[str]]:
        summary, drift = self._open_index().inspect()
        return summary is not None, [*drift.added, *drift.modified], {*drift.modified, *drift.deleted}


def _of_same_language(wanted: MissingCode, paths: Iterable[str]) -> list[str]:
    family = language_of(wanted.path).family
    is_script = not splitext(wanted.path)[1]  # its language is in its first line
    return [
        path for path in paths if path != wanted.path and (is_script or language_of(path).family == family)
    ]


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _distance(wanted: MissingCode, path: str) -> tuple[bool, int, str]:
    return _file_name(path) != _file_name(wanted.path), -shared_parts(wanted.path, path), path


def _read_lead(wanted: MissingCode, path: str, text: str) -> _Lead:
    if wanted.symbol:
        *owners, name = wanted.symbol.split(".")
        naming = (name in text) * (1 + all(owner in text for owner in owners[-1:]))
    else:
        naming = _file_name(path) == _file_name(wanted.path)
    return _Lead(path, naming, sum(word in text for word in wanted.words) / max(len(wanted.words), 1))


def _indexed_leads(index: Index, wanted: MissingCode) -> list[_Lead]:
    files = index.catalog.by_id
    weights: dict[int, float] = {}
    total = 0.0
    for term in sorted({term for word in wanted.words for term in terms_of(word)[-1:]}):
        holders = index.postings(Field.BODY, term)
        weight = math.log(1 + len(files) / len(holders)) if holders else 0.0
        total += weight
        for file_id in holders:
            weights[file_id] = weights.get(file_id, 0.0) + weight
    naming: Counter[int] = Counter()
    if wanted.symbol:
        parts = wanted.symbol.lower().split(".")
        for name in (parts[-1], ".".join(parts[-2:])):
            naming.update(index.postings(Field.DEFINES, name).keys())
    else:
        naming.update(file.id for file in index.catalog.by_name.get(_file_name(wanted.path), ()))
    leads = {
        files[file_id].path: _Lead(
            files[file_id].path, naming[file_id], weights.get(file_id, 0) / (total or 1)
        )
        for file_id in {*weights, *naming}
    }
    return [leads[path] for path in _of_same_language(wanted, leads)]


def _best(wanted: MissingCode, leads: Iterable[_Lead]) -> list[str]:
    """The best by name, for code that was edited, and the best by words, for code that was renamed."""
    likely = [lead for lead in leads if lead.naming or lead.share >= MIN_SHARE]
    by_words = sorted(likely, key=lambda lead: (-lead.share, _distance(wanted, lead.path)))
    by_name = sorted((lead for lead in by_words if lead.naming), key=lambda lead: -lead.naming)
    return list(dict.fromkeys(lead.path for lead in by_name[:PATHS_PER_LIST] + by_words[:PATHS_PER_LIST]))
