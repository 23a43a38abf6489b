"""Files and symbols, looked up by name."""

import re

from palace.errors import PalaceError
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_at, positive, room_filter, suggestion
from palace.operations.code.shown_guidance import guidance_for
from palace.operations.lessons import lessons_about
from palace.operations.notes.anchored import memory_optional, notes_about
from palace.project import Project
from palace.retrieval.definitions import Definition, canonical, definitions_in, definitions_named
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.walks import Walk, caller_link
from palace.retrieval.search.excerpts import excerpt_of
from palace.retrieval.uses.finder import Usage, find_uses
from palace.retrieval.uses.mentions import mentions, other_callers
from palace.retrieval.uses.target import implied_definitions
from palace_outputs.documents.code.search import FileOutline, FileText, SymbolDetails, SymbolEntry, Symbols
from palace_scanners.facts import CALLABLE_KINDS, KINDS, NO_SYMBOL, VALUE_KINDS

MAX_OTHERS = 5
MAX_CALLERS = 5


def outline_file(project: Project, path: str) -> FileOutline:
    def ask(index: Index) -> FileOutline:
        file = file_at(index, path)
        details, symbols = index.details(file), index.symbols(file)
        outer = [
            found
            for found in definitions_in(index, [file])
            if found.symbol.parent == NO_SYMBOL or symbols[found.symbol.parent].kind not in VALUE_KINDS
        ]
        return FileOutline(
            path=file.path,
            room=index.rooms.room_of(file.path),
            language=details.language,
            line_count=details.line_count,
            editable=index.workspace.guardrails.editable(file.path),
            doc=details.doc,
            symbols=[entry_of(found) for found in outer],
            imports=[imported.path for imported in index.imports(file)],
        )

    return project.index.answer(ask)


def file_text(project: Project, path: str) -> FileText:
    def ask(index: Index) -> FileText:
        file = file_at(index, path)
        return FileText(path=file.path, source=excerpt_of(index, file, "", 1, index.details(file).line_count))

    return project.index.answer(ask)


def describe_symbol(project: Project, index: Index, name: str, file: str | None) -> SymbolDetails:
    found, *others = symbols_named(index, name, file)
    symbol = found.symbol
    inside = f"{symbol.qualified}."
    members = [d for d in definitions_in(index, [found.file]) if d.symbol.qualified == inside + d.symbol.name]
    graph = Graph(index)
    steps = Walk(graph, [found], 1).up()
    usage = find_uses(index, graph, found) if symbol.kind != "section" else Usage()
    callers = [*(caller_link(step.edge) for step in steps), *other_callers(index, usage, steps)]
    omitted = {"others": len(others) - MAX_OTHERS, "callers": len(callers) - MAX_CALLERS}
    notes = []
    with memory_optional(project):
        notes = notes_about(project, found.file.path, symbol.qualified)
    return SymbolDetails(
        definition=entry_of(found),
        room=index.rooms.room_of(found.file.path),
        editable=index.workspace.guardrails.editable(found.file.path),
        source=excerpt_of(index, found.file, symbol.qualified, symbol.first_line, symbol.end_line),
        members=[] if symbol.kind in CALLABLE_KINDS else [entry_of(member) for member in members],
        callers=callers[:MAX_CALLERS],
        mentions=mentions(index, usage, steps)[: max(1, MAX_CALLERS - len(callers))],
        use_count=len(usage.uses),
        possible_count=sum(not use.resolved for use in usage.uses),
        notes=notes,
        guidance=guidance_for(project, index, [(found.file.path, symbol.qualified)]),
        history=lessons_about(project, index, [(found.file, (symbol.first_line - 1, symbol.end_line))])[0],
        others=[entry_of(other) for other in others[:MAX_OTHERS]],
        omitted={name: count for name, count in omitted.items() if count > 0},
    )


def find_symbols(
    project: Project,
    query: str | None = None,
    kind: str | None = None,
    room: str | None = None,
    limit: int = 30,
) -> Symbols:
    if kind and kind not in KINDS:
        raise PalaceError(
            f"There is no kind of symbol called {kind!r}. Use one of: {', '.join(sorted(KINDS))}."
        )
    positive("limit", limit)
    words = canonical(query or "").lower().replace("*", " ").split()

    def closeness(found: Definition) -> tuple[object, ...]:
        name, whole = found.symbol.name.lower(), "".join(words)
        exact = whole in (name, found.symbol.qualified.lower())
        by_name = (not exact, found.file.role, not name.startswith(whole), whole not in name, len(name))
        return (*(by_name if words else (found.file.role,)), found.file.path, found.symbol.line)

    def ask(index: Index) -> Symbols:
        files: list[FileEntry] = list(
            filter(room_filter(index, room), index.files_naming(max(words, key=len, default="")))
        )
        found = [
            d
            for d in definitions_in(index, files)
            if (d.symbol.kind == kind if kind else words or d.symbol.kind != "section")
            and all(word in d.symbol.qualified.lower() for word in words)
        ]
        found.sort(key=closeness)
        omitted = {"symbols": len(found) - limit} if len(found) > limit else {}
        return Symbols(symbols=[entry_of(d) for d in found[:limit]], omitted=omitted)

    return project.index.answer(ask)


def definitions_meant(index: Index, graph: Graph, name: str, file: str | None) -> list[Definition]:
    """At least one, likeliest first. The name may also be an attribute's, an accessor's or a component's."""
    try:
        return symbols_named(index, name, file)
    except PalaceError:
        if found := implied_definitions(graph, index, name, file_at(index, file) if file else None):
            return found
        raise


def symbols_named(index: Index, name: str, file: str | None) -> list[Definition]:
    """At least one, likeliest first."""
    within = file_at(index, file) if file else None
    if place := re.fullmatch(r"(.+\.\w+|.*/.+):(\d{1,9})", name.strip()):
        return [_symbol_at(index, file_at(index, place[1]), int(place[2]))]
    if found := definitions_named(index, name, within):
        return found
    last = canonical(name).rpartition(".")[2]
    nearby = [within] if within else index.files_naming(last[:4])[:300]
    known = {
        spelling for d in definitions_in(index, nearby) for spelling in (d.symbol.name, d.symbol.qualified)
    }
    where = f" in {within.path}" if within else ""
    hint = suggestion(canonical(name), known) or " Search for it with `explore`."
    raise PalaceError(f"There is no symbol {name[:200]!r}{where}.{hint}")


def _symbol_at(index: Index, file: FileEntry, line: int) -> Definition:
    """The outermost symbol whose name is on a line, or else the innermost that holds the line."""
    holding = [d for d in definitions_in(index, [file]) if d.symbol.first_line <= line <= d.symbol.end_line]
    if not holding:
        raise PalaceError(
            f"No symbol is at {file.path}:{line}. Give the line of its definition, or its name."
        )
    return next((found for found in holding if found.symbol.line == line), holding[-1])


def entry_of(found: Definition) -> SymbolEntry:
    symbol = found.symbol
    return SymbolEntry(
        symbol=symbol.qualified,
        kind=symbol.kind,
        path=found.file.path,
        start_line=symbol.line,
        end_line=symbol.end_line,
        signature=symbol.signature,
        doc=symbol.doc,
    )
