"""Where a file's symbols are, for an editor that must not wait for a scan or start one."""

from palace.errors import PalaceError
from palace.memory.paths import shared_file
from palace.project import Project
from palace_outputs.documents.code.symbol_lines import SymbolLines, SymbolSpan


def symbol_lines(project: Project, file: str) -> SymbolLines:
    path = shared_file(project.workspace, file)
    if not (project.workspace.root / path).exists():
        raise PalaceError(f"There is no file {path!r}. Check the path.")
    spans = [
        SymbolSpan(
            symbol=unit.qualified,
            kind=unit.symbol.kind if unit.symbol else "",
            first_line=first,
            last_line=last,
        )
        for unit in project.memory.tracker.symbols_in(path)
        for first, last in unit.ranges
    ]
    return SymbolLines(path=path, symbols=sorted(spans, key=lambda span: (span.first_line, -span.last_line)))
