"""The chunks for a diff-scoped pack: what changed, then what that code uses."""

import difflib
from collections.abc import Iterator, Mapping

from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.selection import Piece, in_order, pieces_of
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
    changed: list[Piece] = []
    rest: list[Piece] = []
    used: list[Piece] = []
    for file, old_text in before.items():
        lines = candidates.index.lines(file)
        edited = _changed_lines(old_text.split("\n"), lines)
        words: set[bytes] = set()
        relevance = candidates.chunk_scores.get(file.id, ({}, {}))[0]
        taken = 0
        for position, (chunk, symbol) in enumerate(pieces_of(candidates, file)):
            focus = next((n for n in range(chunk.start_line, chunk.end_line + 1) if n in edited), 0)
            # Every file gets its first change in before any gets its second.
            priority = relevance.get(position, 0.0) - taken - 2 * (file.role != Role.SOURCE)
            (changed if focus else rest).append(Piece(file, chunk, symbol, priority, focus))
            if focus:
                taken += 1
                words.update(split_words("\n".join(lines[chunk.start_line - 1 : chunk.end_line]).encode()))
        for imported in candidates.index.imports(file):
            if imported not in before and imported.role != Role.GENERATED:
                used += _definitions(candidates, imported, words)
    return in_order(changed), in_order(used), in_order(rest)


def _definitions(candidates: Candidates, file: FileEntry, words: set[bytes]) -> Iterator[Piece]:
    for chunk, symbol in pieces_of(candidates, file):
        if symbol:
            is_used = chunk.start_line <= symbol.line and all(
                p.encode() in words for p in symbol.qualified.split(".")
            )
        else:
            inside = (
                s for s in candidates.index.symbols(file) if chunk.start_line <= s.line <= chunk.end_line
            )
            is_used = any(constant.name.encode() in words for constant in inside)
        if is_used:
            yield Piece(file, chunk, symbol, chunk.start_line - chunk.end_line)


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
