"""Callers, callees, impact and imports."""

from typing import Literal

from palace.errors import PalaceError
from palace.index.scan.linking import repository_files
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_at
from palace.operations.code.symbols import MAX_OTHERS, definitions_meant
from palace.operations.code.uses import text_counts_of
from palace.project import Project
from palace.retrieval.definitions import Definition, definitions_in, definitions_named
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.impact import file_dependents, nearest_first
from palace.retrieval.graph.walks import MAX_DEPTH, Walk, caller_link, definition_link
from palace.retrieval.links.names import template_users
from palace.retrieval.links.requests import requests_into
from palace.retrieval.testing.selection import select_tests
from palace.retrieval.uses.dependents import MAX_SEARCHED, Dependents, naming, symbol_dependents
from palace.retrieval.uses.finder import Usage, find_uses
from palace.retrieval.uses.mentions import mentions, other_callers, unlisted_calls
from palace_outputs.documents.code.graph import CallMap, Dependencies, Dependent, Impact, Import
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, TYPE_KINDS
from palace_scanners.languages import BY_NAME

Direction = Literal["up", "down", "both"]
MAX_MENTIONS = 10
MAX_TOGETHER = 10


def call_map(
    project: Project,
    symbol: str | None,
    file: str | None = None,
    depth: int = 1,
    direction: Direction = "both",
) -> CallMap:
    """Return the callers and callees of a symbol, or of everything that a file defines."""
    if not symbol and not file:
        raise PalaceError("Give a symbol, a file, or both.")
    if not 1 <= depth <= MAX_DEPTH:
        raise PalaceError(f"The depth is {depth}. Give 1 to {MAX_DEPTH}.")

    def ask(index: Index) -> CallMap:
        graph = Graph(index)
        named = definitions_meant(index, graph, symbol, file) if symbol else []
        home = named[0].file if named else file_at(index, file or "")
        starts = named[:1] or [
            d for d in definitions_in(index, [home]) if d.symbol.kind in CALLABLE_KINDS | TYPE_KINDS
        ]
        others = list({d.identity: d for d in named if d.identity != named[0].identity}.values())
        walk = Walk(graph, starts, depth)
        up = walk.up() if direction != "down" else []
        down = walk.down() if direction != "up" else []

        def via(origin: Definition) -> str:
            return "" if origin in named[:1] else origin.symbol.qualified

        usage = find_uses(index, graph, named[0]) if named and direction != "down" else Usage()
        callers = [caller_link(s.edge, s.depth, via(s.origin)) for s in up if named or s.edge.file != home]
        mentioned = mentions(index, usage, up)
        omitted = {
            "others": len(others) - MAX_OTHERS,
            "mentions": len(mentioned) - MAX_MENTIONS,
            "branches": walk.unfollowed,
        }
        return CallMap(
            symbol=named[0].symbol.qualified if named else "",
            path=home.path,
            line=named[0].symbol.line if named else 1,
            direction=direction,
            callers=sorted([*callers, *other_callers(index, usage, up)], key=lambda link: link.depth),
            callees=[definition_link(s.edge.target, s.edge.resolved, s.depth, via(s.origin)) for s in down],
            bases=[definition_link(base) for start in named[:1] for base in graph.types.bases(start)],
            subtypes=[
                definition_link(derived) for start in named[:1] for derived in graph.types.subtypes(start)
            ],
            others=[definition_link(other) for other in others[:MAX_OTHERS]],
            unattributed=max(walk.unattributed, unlisted_calls(usage, up)),
            mentions=mentioned[:MAX_MENTIONS],
            in_text=text_counts_of(usage.in_text),
            omitted={name: count for name, count in omitted.items() if count > 0},
        )

    return project.index.answer(ask)


def impact(project: Project, target: str, file: str | None = None) -> Impact:
    """Return what could be affected by changing a file, a folder or a symbol."""

    def ask(index: Index) -> Impact:
        changed = [] if file else _files_under(index, target)
        symbols = [] if changed else [_symbol(index, target, file)]
        if symbols:
            symbol = symbols[0]
            label = f"{symbol.symbol.qualified} in {symbol.file.path}"
            found, changed = symbol_dependents(index, [symbol]), [symbol.file]
        else:
            label, found = index.workspace.relative(target) or ".", _dependents_of_files(index, changed)
        dependents = found.depths
        nearest = [*changed, *(dependent for dependent, depth in dependents.items() if depth == 1)]
        together = index.history.usually_changed_with({entry.path for entry in changed})
        tests = select_tests(index, changed, dependents, symbols)
        return Impact(
            target=label,
            dependents=[
                Dependent(path=each.path, depth=depth, resolved=each not in found.possible)
                for each, depth in dependents.items()
            ],
            tests=tests.paths,
            test_commands=tests.commands,
            rooms=list(dict.fromkeys(index.rooms.room_of(near.path) for near in nearest)),
            changed_together=[path for path in together if path in index.catalog.by_path][:MAX_TOGETHER],
            in_text=text_counts_of(found.in_text),
            others=found.others,
            unsearched=found.unsearched,
            unfollowed=found.unfollowed,
        )

    return project.index.answer(ask, needs_history=True)


def dependencies(project: Project, paths: list[str]) -> Dependencies:
    def ask(index: Index) -> Dependencies:
        tree = repository_files(index.connection, index.workspace.root)
        found: dict[tuple[str, str], Import] = {}
        used: set[str] = set()
        for file in (file_at(index, path) for path in paths):
            language, linked = (
                BY_NAME[index.details(file).language],
                {other.path for other in index.imports(file)},
            )
            used |= linked
            for statement in index.import_statements(file):
                blank = Import(file=file.path, module=statement.module, line=statement.line, paths=[])
                entry = found.setdefault((file.path, statement.module), blank)
                if target := tree.resolve(language, file.path, statement):
                    entry.paths = sorted({*entry.paths, *(linked.intersection(target.paths) or target.paths)})
        imported = {path for entry in found.values() for path in entry.paths}
        return Dependencies(imports=list(found.values()), unimported=sorted(used - imported))

    return project.index.answer(ask)


def _dependents_of_files(index: Index, files: list[FileEntry]) -> Dependents:
    """Imports and requests decide. Before saying that nothing depends on the files, look for their names."""
    requesting = [each.file for each in requests_into(index, files) if each.resolved]
    rendering = template_users(index, files)
    direct = [*requesting, *(file for file, depth in rendering.items() if depth == 1)]
    if depths := nearest_first(rendering | file_dependents(index, files, direct)):
        return Dependents(depths)
    top_level = [d for d in definitions_in(index, files) if d.symbol.parent == NO_SYMBOL]
    found = symbol_dependents(index, [d for d in top_level if d.symbol.kind != "section"], depth=1)
    found.in_text |= naming(index, files[:MAX_SEARCHED])
    return found


def _files_under(index: Index, spelling: str) -> list[FileEntry]:
    path = index.workspace.relative(spelling)
    if path in index.catalog.by_path:
        return [index.catalog.by_path[path]]
    return [file for other, file in index.catalog.by_path.items() if other.startswith(f"{path}/") or not path]


def _symbol(index: Index, name: str, file: str | None) -> Definition:
    looks_like_path = (
        "/" in name or "\\" in name or name in index.catalog.by_name or name in index.summary.skipped
    )
    if looks_like_path and not definitions_named(index, name):
        file_at(index, name)  # says why there is no such file
    return definitions_meant(index, Graph(index), name, file)[0]
