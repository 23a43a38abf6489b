"""Every use of a symbol."""

import re
from collections import Counter
from itertools import groupby
from typing import get_args

from palace.errors import PalaceError
from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.operations.arguments import path_filter
from palace.operations.code.stand_ins import lines_with
from palace.operations.code.symbols import MAX_OTHERS, definitions_meant
from palace.project import Project
from palace.retrieval.definitions import Definition, canonical
from palace.retrieval.graph.calls import Graph
from palace.retrieval.links.names import provided_name
from palace.retrieval.uses import finder
from palace.retrieval.uses.lines import enclosing_names, line_text
from palace_outputs.documents.code.uses import TextCount, Use, UseKind, Uses
from palace_outputs.phrases import counted

MAX_PLACES = 20


def list_uses(
    project: Project,
    symbol: str,
    file: str | None = None,
    kind: str | None = None,
    path: str | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> Uses:
    """`limit` spares the work of writing out more uses than a budget could hold."""
    if kind and kind not in get_args(UseKind):
        raise PalaceError(
            f"There is no kind of use called {kind!r}. Use one of: {', '.join(get_args(UseKind))}."
        )
    if offset < 0:
        raise PalaceError(f"The offset is {offset}. Give 0 or more.")

    def ask(index: Index) -> Uses:
        graph = Graph(index)
        keep = path_filter(index, path)
        try:
            found, *others = _without_headings(definitions_meant(index, graph, symbol, file), symbol, file)
            usage = finder.find_uses(index, graph, found, keep)
        except PalaceError as error:
            if file:
                raise
            if not (provided := provided_name(index, symbol)):
                raise PalaceError(f"{error}{_where_it_stands(index, symbol)}") from None
            found, others = provided.definition(symbol), []
            usage = finder.uses_of_provided(index, provided, keep)
        uses = [use for use in usage.uses if not kind or use.kind == kind]
        listed = uses[offset : offset + limit if limit else None]
        namesakes = {each.identity: each for each in others if each.identity != found.identity}.values()
        unlisted = max(0, len(uses) - offset - len(listed))
        return Uses(
            symbol=found.symbol.qualified,
            path=found.file.path,
            line=found.symbol.line,
            uses=described(index, listed, found.symbol.name),
            total=len(uses),
            possible=sum(not use.resolved for use in uses),
            offset=min(offset, len(uses)),
            others=usage.others,
            in_text=text_counts_of(usage.in_text),
            unsearched=usage.unsearched,
            namesakes=[f"{each.file.path}:{each.symbol.line}" for each in namesakes][:MAX_OTHERS],
            omitted={"uses": unlisted} if unlisted else {},
        )

    return project.index.answer(ask)


def _without_headings(found: list[Definition], symbol: str, file: str | None) -> list[Definition]:
    """A document's heading is about a name, and doesn't define it. One that is asked for by place stays."""
    if file or not any(each.symbol.name.lower() == canonical(symbol).lower() for each in found):
        return found
    if code := [each for each in found if each.symbol.kind != "section" or each.file.role != Role.DOCS]:
        return code
    raise PalaceError(f"There is no symbol {symbol[:200]!r}, only a heading.")


def _where_it_stands(index: Index, symbol: str) -> str:
    """A name that was just renamed, or that a library defines, has lines but no definition."""
    word = canonical(symbol)
    if not re.fullmatch(r"[\w$]+", word):
        return ""
    if not (lines := lines_with(index, word, None)):
        return " No indexed file has the word."
    places = ", ".join(f"{file.path}:{number}" for file, number in lines[:MAX_PLACES])
    rest = f" and {len(lines) - MAX_PLACES:,} more" if len(lines) > MAX_PLACES else ""
    return f" The word stands on {counted(len(lines), 'line')}: {places}{rest}."


def described(index: Index, uses: list[finder.Use], name: str) -> list[Use]:
    found = []
    for file, group in groupby(uses, key=lambda use: use.file):
        own = list(group)
        numbers = [use.line for use in own]
        lines, symbols = index.lines(file), enclosing_names(index, file, numbers)
        found += [
            Use(
                path=file.path,
                line=use.line,
                symbol=symbols[use.line],
                kind=use.kind,
                resolved=use.resolved,
                text=line_text(lines[use.line - 1], lines[use.line - 1].find(name)),
                masked=index.is_masked(file, lines[use.line - 1]),
            )
            for use in own
        ]
    return found


def text_counts_of(counts: Counter[str]) -> list[TextCount]:
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [TextCount(path=path, count=count) for path, count in ordered]
