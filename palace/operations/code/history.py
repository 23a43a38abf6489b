"""Why code is as it is: the commits that changed a file, a symbol or a range of lines."""

import os
import re

from palace.errors import PalaceError
from palace.index.history.hunks import Span
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_at
from palace.operations.code.symbols import MAX_OTHERS, symbols_named
from palace.operations.lessons import commit_of, repeated_fixes
from palace.project import Project
from palace.retrieval.definitions import definitions_named
from palace_outputs.documents.history import CodeHistory

_RANGE = re.compile(r"(.+):L?(\d{1,9})-L?(\d{1,9})")
_GAPS = {
    "": "",
    "no git": "This folder is not in a git repository, so it has no history.",
    "shallow": "History is cut: this is a shallow clone. `git fetch --unshallow` gets the rest.",
    "partial": "History is cut: this partial clone lacks old files. For all of it, clone without `--filter`.",
    "hidden": "History is cut where the code was in a do-not-touch file.",
    "long": "History is cut: it is too long to follow to its start.",
}


def history_of(project: Project, target: str, file: str | None = None) -> CodeHistory:
    if not (target := target.strip().strip("`")):
        raise PalaceError("Nothing was named. Give a file, a symbol or a range, such as cart.py:10-40.")

    def ask(index: Index) -> CodeHistory:
        entry, label, span, namesakes = _place(index, target, file)
        trace = project.index.tracer.trace(index.trace_target(entry, span))
        changes = trace.newest_first()
        return CodeHistory(
            path=entry.path,
            symbol=label,
            commits=[commit_of(change) for change in changes],
            reformats=len(trace.reformats),
            repeated_fixes=repeated_fixes(changes) if span else 0,
            earlier_paths=trace.earlier_paths,
            uncommitted=trace.is_edited,
            cut=_GAPS[trace.gap],
            namesakes=namesakes[:MAX_OTHERS],
        )

    return project.index.answer(ask)


def _place(index: Index, target: str, file: str | None) -> tuple[FileEntry, str, Span | None, list[str]]:
    """Return the file, a label for its lines, their range, and the places of the symbol's namesakes."""
    if lines := _RANGE.fullmatch(target):
        entry, first, last = file_at(index, lines[1]), int(lines[2]), int(lines[3])
        count = index.details(entry).line_count
        if not 1 <= first <= min(last, count):
            raise PalaceError(f"{entry.path} has no lines {first}-{last}. Give a range within 1-{count}.")
        return entry, f"L{first}-{min(last, count)}", (first - 1, min(last, count)), []
    owner, _, name = target.partition(":")
    if owner in index.catalog.by_path and name and not name.isdigit():
        target, file = name.lstrip(":"), owner
    elif not file and not name.isdigit():
        path = index.workspace.relative(target)
        is_path = (
            "/" in target or path in index.catalog.by_name or os.path.exists(index.workspace.root / path)
        )
        if path in index.catalog.by_path or (is_path and not definitions_named(index, target)):
            if any(each.startswith(f"{path}/") or not path for each in index.catalog.by_path):
                raise PalaceError(f"{target} is a folder. Give a file or a symbol.")
            return file_at(index, target), "", None, []
    found, *others = symbols_named(index, target, file)
    namesakes = [f"{each.file.path}:{each.symbol.line}" for each in others if each.identity != found.identity]
    return found.file, found.symbol.qualified, (found.symbol.first_line - 1, found.symbol.end_line), namesakes
