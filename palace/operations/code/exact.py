"""Every line that holds a text or matches a regular expression."""

import re
from collections.abc import Callable, Iterator

from palace.errors import PalaceError
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_filter, positive
from palace.operations.patterns import Pattern
from palace.project import Project
from palace.retrieval.uses.lines import enclosing_names, line_text
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.search import SearchResult, TextMatches

SECONDS = 10


def find_text(
    project: Project,
    pattern: str,
    *,
    is_regex: bool,
    limit: int | None = None,
    room: str | None = None,
    path: str | None = None,
    tests: bool = True,
) -> TextMatches:
    """Only masked text is matched, so that no series of patterns can spell out a secret."""
    if not pattern:
        raise PalaceError("The pattern is empty. Give the text to look for.")
    if limit is not None:
        positive("limit", limit)

    def ask(index: Index) -> TextMatches:
        timed = Pattern(pattern, SECONDS, re.MULTILINE) if is_regex else None

        def find(text: str, start: int) -> int:
            return timed.find(text, start) if timed else text.find(pattern, start)

        files = filter(file_filter(index, room, path, tests=tests), index.catalog.by_path.values())
        found = []
        for file in sorted(files, key=lambda file: (file.role, file.path)):
            if lines := list(_matching_lines(index.text(file), find)):
                found.append((file, lines))
        unlisted = len(found[limit:]) if limit else 0
        return TextMatches(
            scan_id=index.summary.scan_id,
            results=[_result(index, file, lines) for file, lines in found[:limit]],
            total=sum(len(lines) for _, lines in found),
            unsearched=len({*index.summary.skipped, *index.excluded}),
            omitted={"results": unlisted} if unlisted else {},
        )

    return project.index.answer(ask)


def _matching_lines(text: str, find: Callable[[str, int], int]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line on which a match begins."""
    number, start = 1, 0
    while start < len(text) and 0 <= (at := find(text, start)) < len(text) + (not text.endswith("\n")):
        number += text.count("\n", start, at)
        first = text.rfind("\n", 0, at) + 1
        end = text.find("\n", at) % (len(text) + 1)
        yield number, line_text(text[first:end], at - first)
        number, start = number + 1, end + 1


def _result(index: Index, file: FileEntry, lines: list[tuple[int, str]]) -> SearchResult:
    symbols = enclosing_names(index, file, [number for number, _ in lines])
    return SearchResult(
        path=file.path,
        room=index.rooms.room_of(file.path),
        score=len(lines),
        why="holds the pattern",
        matches=[
            Excerpt(
                symbol=symbols[n], start_line=n, end_line=n, content=text, masked=index.is_masked(file, text)
            )
            for n, text in lines
        ],
    )
