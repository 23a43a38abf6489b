"""Where a function is named without being called, as when it is passed as a callback."""

import re
from collections.abc import Iterator

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace_scanners.facts import NO_SYMBOL

_COMMENT_STARTS = ("#", "//", "/*", "*")


def mentions(index: Index, target: Definition) -> Iterator[tuple[FileEntry, int]]:
    """Files and lines, found by their text alone, in the target's file and in those that use that file."""
    before = r"(?<![\w$])" if target.symbol.parent == NO_SYMBOL else r"(?<=[.:])"
    word = re.compile(rf"{before}{re.escape(target.symbol.name)}(?![\w$(])")
    for file in [target.file, *sorted(index.importers(target.file), key=lambda f: (f.role, f.path))]:
        passed_over = {statement.line for statement in index.import_statements(file)}
        if file == target.file:
            passed_over.update(range(target.symbol.first_line, target.symbol.end_line + 1))
        for number, line in enumerate(index.lines(file), 1):
            if (
                word.search(line)
                and number not in passed_over
                and not line.lstrip().startswith(_COMMENT_STARTS)
            ):
                yield file, number
