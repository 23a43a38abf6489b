"""The chunks for a diff-scoped pack: what changed, then what that code uses."""

import difflib
from collections.abc import Iterator, Mapping

from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.pieces import Piece
from palace.retrieval.pack.shortlist import chunks_in
from palace.retrieval.search.candidates import Candidates
from palace_scanners.terms import split_words

MAX_DIFF_FILES = 200
"""More than any budget holds. The pack counts the rest as left out."""
MAX_COMPARED_LINES = 5000
"""Matching lines can take quadratic time, so a longer stretch counts as changed throughout."""


def diff_pieces(
    candidates: Candidates, before: Mapping[FileEntry, str]
) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """The changed chunks, the definitions that they use, and the rest of the changed files."""
    changed: list[tuple[float, Piece]] = []
    rest: list[tuple[float, Piece]] = []
    used: list[tuple[float, Piece]] = []
    for file, old_text in before.items():
        lines = candidates.index.lines(file)
        edited = _changed_lines(old_text.split("\n"), lines)
        words: set[bytes] = set()
        relevance = candidates.chunk_scores.get(file.id, ({}, {}))[0]
        taken = 0
        for found in chunks_in(candidates, file):
            start, end = found.chunk.start_line, found.chunk.end_line
            focus = next((n for n in range(start, end + 1) if n in edited), 0)
            # Every file gets its first change in before any gets its second.
            priority = relevance.get(found.position, 0.0) - taken - 2 * (file.role != Role.SOURCE)
            (changed if focus else rest).append((priority, Piece(found, focus=focus)))
            if focus:
                taken += 1
                words.update(split_words("\n".join(lines[start - 1 : end]).encode()))
        for imported in candidates.index.imports(file):
            if imported not in before and imported.role != Role.GENERATED:
                used += _definitions(candidates, imported, words)
    return _in_order(changed), _in_order(used), _in_order(rest)


def _in_order(pieces: list[tuple[float, Piece]]) -> list[Piece]:
    pieces.sort(key=lambda pair: (-round(pair[0], 6), pair[1].found.file.path, pair[1].found.position))
    return [piece for _, piece in pieces]


def _definitions(candidates: Candidates, file: FileEntry, words: set[bytes]) -> Iterator[tuple[float, Piece]]:
    """The chunks of a file that define these words. A shorter one has the higher priority."""
    for found in chunks_in(candidates, file):
        start, end, symbol = found.chunk.start_line, found.chunk.end_line, found.symbol
        if symbol:
            is_used = start <= symbol.line and all(p.encode() in words for p in symbol.qualified.split("."))
        else:
            inside = (s for s in candidates.index.symbols(file) if start <= s.line <= end)
            is_used = any(constant.name.encode() in words for constant in inside)
        if is_used:
            yield start - end, Piece(found)


def _changed_lines(old: list[str], new: list[str]) -> set[int]:
    """Lines of the new text that differ, or that follow a deletion."""
    head = next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    tail = 0
    while tail < min(len(old), len(new)) - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > MAX_COMPARED_LINES:
        return set(range(head + 1, head + len(new) + 2))
    changed: set[int] = set()
    for tag, _, _, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            changed.update(range(head + start + (end > start), head + max(end, start + 1) + 1))
    return changed
