"""Opens code by name or by lines: one symbol with its callers, or several items that share a budget."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_at
from palace.operations.code.shown_guidance import guidance_for
from palace.operations.code.stand_ins import full_path, stand_ins
from palace.operations.code.symbols import describe_symbol, symbols_named
from palace.operations.lessons import lessons_about
from palace.operations.notes.anchored import memory_optional, notes_about
from palace.project import Project
from palace.retrieval.outlines import enclosing_symbol, members_within, shortened
from palace.retrieval.search.excerpts import excerpt_of
from palace_outputs.document import Document, Excerpt, to_json
from palace_outputs.documents.code.search import SymbolDetails
from palace_outputs.documents.code.sources import Section, Source, Sources
from palace_outputs.render.markdown import to_markdown
from palace_outputs.tokens import estimate_tokens
from palace_scanners.facts import Symbol

SYMBOL_TOKENS = 2000
"""With no budget given, a symbol may take this much."""
RANGE_TOKENS = 4000
"""With no budget given, a range may take this much, as the caller knew its length."""
TOTAL_TOKENS = 8000
LEAST_TOKENS_FOR_HISTORY = 800
"""In a smaller budget, unasked commits would push out the code that was asked for."""
MAX_ITEMS = 40
MAX_OTHERS = 3
LINES_AROUND = 20
"""A single line opens its symbol. If that is long, it opens this many lines on each side."""

Format = Literal["markdown", "json"]
# A lead goes on after its range, with a symbol and a reason.
_RANGE = re.compile(r"(?P<path>.+?):L?(?P<first>\d{1,9})(?:-L?(?P<last>\d{1,9}))?(?:[`\s:].*)?", re.DOTALL)
_SYMBOL_IN_FILE = re.compile(r"(?P<path>[^:]+)::?(?P<symbol>.+)")


class _Opened(NamedTuple):
    whole: Source
    start: int
    """Its first line below any comment."""
    members: list[Symbol]
    """What its outline lists if it doesn't fit."""
    default_tokens: int


def open_one(
    project: Project, item: str, file: str | None, max_tokens: int | None, format: Format
) -> SymbolDetails | Sources:
    """Describe a symbol in full. A range or a file is opened as it would be in a list."""

    def ask(index: Index) -> SymbolDetails | None:
        if _is_place(index, text := _bare(item)):
            return None
        details = describe_symbol(project, index, *_name_and_file(index, text, file))
        budget = max_tokens or SYMBOL_TOKENS
        if budget < LEAST_TOKENS_FOR_HISTORY:
            details.history = None
        nothing = replace(details.source, end_line=details.source.start_line - 1, content="")

        def cut(source: Excerpt, outline: list[Section]) -> SymbolDetails:
            left_out = {"lines": n} if (n := len(details.source.lines()) - len(source.lines())) else {}
            return replace(details, source=source, outline=outline, omitted=details.omitted | left_out)

        # Long lists of members and notes are cut when the answer is rendered, and don't push the code out.
        limit = max(budget, _tokens(cut(nothing, []), format) + budget // 2)
        members = members_within(index, index.catalog.by_path[details.definition.path], details.source)
        start = details.definition.start_line
        return cut(
            *shortened(details.source, start, members, lambda *part: _tokens(cut(*part), format) <= limit)
        )

    return project.index.answer(ask) or open_several(project, [item], file, max_tokens, format)


def open_several(
    project: Project, items: Sequence[str], file: str | None, max_tokens: int | None, format: Format
) -> Sources:
    """Open names, files and ranges. An item that is not found is an error only if none is found."""
    if not (wanted := list(dict.fromkeys(filter(None, map(_bare, items))))):
        raise PalaceError("Nothing was named. Give a symbol or a range, such as Cart.total or cart.py:10-40.")
    if len(wanted) > MAX_ITEMS:
        raise PalaceError(f"That is {len(wanted):,} items. Ask for at most {MAX_ITEMS} at a time.")

    def ask(index: Index) -> Sources:
        opened: list[_Opened] = []
        errors = []
        for text in wanted:
            found, problem = _open_or_stand_in(project, index, text, file)
            errors += [problem] if problem else []
            for item in found:
                if not any(_repeats(item, each) for each in opened):
                    opened.append(item)
        if not opened:
            raise PalaceError("\n".join(errors))
        places = [
            (
                index.catalog.by_path[each.whole.path],
                (each.whole.source.start_line - 1, each.whole.source.end_line),
            )
            for each in opened
        ]
        if (max_tokens or TOTAL_TOKENS) >= LEAST_TOKENS_FOR_HISTORY:
            for each, lessons in zip(opened, lessons_about(project, index, places), strict=True):
                each.whole.history = lessons
        guidance = guidance_for(project, index, [(o.whole.path, o.whole.source.symbol) for o in opened])
        frame = Sources(sources=[], errors=errors, guidance=guidance)
        spare = (max_tokens or TOTAL_TOKENS) - _tokens(frame, format)
        return replace(frame, sources=_shared(opened, spare, max_tokens is None, format))

    return project.index.answer(ask)


def _repeats(item: _Opened, earlier: _Opened) -> bool:
    """Whether an item lies inside an earlier one that is short enough to be shown whole."""
    inner, outer = item.whole.source, earlier.whole.source
    is_inside = outer.start_line <= inner.start_line and inner.end_line <= outer.end_line
    is_short = estimate_tokens(outer.content) <= SYMBOL_TOKENS // 2
    return item.whole == earlier.whole or (item.whole.path == earlier.whole.path and is_inside and is_short)


def _shared(opened: list[_Opened], spare: int, self_sized: bool, format: Format) -> list[Source]:
    """Give each item an equal share of the budget. The smallest go first, and pass on what they don't use."""
    empty = _tokens(Sources(sources=[], errors=[]), format)

    def cost(source: Source) -> int:
        return _tokens(Sources(sources=[source], errors=[]), format) - empty + 2

    def within(item: _Opened, share: int) -> Source:
        def cut(source: Excerpt, outline: list[Section]) -> Source:
            return replace(item.whole, source=source, outline=outline)

        return cut(
            *shortened(item.whole.source, item.start, item.members, lambda *part: cost(cut(*part)) <= share)
        )

    fitted: dict[int, Source] = {}
    for position, item in sorted(enumerate(opened), key=lambda pair: len(pair[1].whole.source.content)):
        share = spare // (len(opened) - len(fitted))
        fitted[position] = within(item, min(share, item.default_tokens) if self_sized else share)
        spare -= cost(fitted[position])
    return [fitted[position] for position in sorted(fitted)]


def _open_or_stand_in(
    project: Project, index: Index, text: str, file: str | None
) -> tuple[list[_Opened], str]:
    try:
        found = _open(project, index, text, file)
        # A name's overloads are one symbol to the caller, who would otherwise ask for them next.
        others = [_open(project, index, place, None) for place in found.whole.others]
        overloads = [each for each in others if _is_overload(each.whole, found.whole)]
        found.whole.others = [
            p for p, each in zip(found.whole.others, others, strict=True) if each not in overloads
        ]
        return [found, *overloads], ""
    except PalaceError as error:
        within = index.catalog.by_path.get(full_path(index, file)) if file else None
        if _is_place(index, text) or (file and not within):
            return [], str(error)
        places, said = stand_ins(index, text, within)
        return [_open(project, index, place, None) for place in places], said or str(error)


def _is_overload(other: Source, first: Source) -> bool:
    return (other.path, other.source.symbol) == (first.path, first.source.symbol)


def _open(project: Project, index: Index, text: str, file: str | None) -> _Opened:
    def source(entry: FileEntry, symbol: str, first: int, last: int) -> Source:
        editable = index.workspace.guardrails.editable(entry.path)
        return Source(
            path=entry.path, editable=editable, source=excerpt_of(index, entry, symbol, first, last)
        )

    is_place = _is_place(index, text)
    if is_place and (place := _RANGE.fullmatch(text)):
        entry = file_at(index, full_path(index, place["path"]))
        first, last = _lines(index, entry, int(place["first"]), int(place["last"]) if place["last"] else None)
        symbol = enclosing_symbol(index, entry, first, last)
        whole = source(entry, symbol.qualified if symbol else "", first, last)
        if symbol and (first > symbol.line or last < symbol.end_line):
            whole.source.partial = True
            return _Opened(whole, first, [], RANGE_TOKENS)
        return _Opened(
            whole, first, members_within(index, entry, whole.source) if symbol else [], RANGE_TOKENS
        )
    if is_place:
        entry, first = file_at(index, text), 1
        whole = source(entry, "", 1, max(1, index.details(entry).line_count))
    else:
        found, *others = symbols_named(index, *_name_and_file(index, text, file))
        entry, first = found.file, found.symbol.line
        whole = source(entry, found.symbol.qualified, found.symbol.first_line, found.symbol.end_line)
        whole.others = [f"{o.file.path}:{o.symbol.line}-{o.symbol.end_line}" for o in others[:MAX_OTHERS]]
        with memory_optional(project):
            whole.notes = notes_about(project, entry.path, found.symbol.qualified)
    return _Opened(whole, first, members_within(index, entry, whole.source), SYMBOL_TOKENS)


def _lines(index: Index, file: FileEntry, first: int, last: int | None) -> tuple[int, int]:
    count = index.details(file).line_count
    if last is not None and last < first:
        raise PalaceError(f"{file.path}:{first}-{last} ends before it starts. Give the first line first.")
    if (first := max(first, 1)) > count:
        raise PalaceError(f"{file.path} has no line {first}: it ends at line {count}.")
    if last is not None:
        return first, min(max(first, last), count)
    symbol = enclosing_symbol(index, file, first, first)
    start, end = (min(first, symbol.line), symbol.end_line) if symbol else (1, count)
    if end - start <= 3 * LINES_AROUND:
        return start, end
    return max(start, first - LINES_AROUND), min(end, first + LINES_AROUND)


def _bare(item: str) -> str:
    """Remove the list marker and the code quotes that come along when a lead is copied."""
    return item.strip().removeprefix("- ").strip("` ")


def _is_place(index: Index, text: str) -> bool:
    """Tell whether the text is a range or a file. A symbol that is spelled like either comes first."""
    if not (_RANGE.fullmatch(text) or text.removeprefix("./") in index.catalog.by_path):
        return False
    return not any(s.name == text for file in index.files_naming(text) for s in index.symbols(file))


def _name_and_file(index: Index, text: str, file: str | None) -> tuple[str, str | None]:
    found = _SYMBOL_IN_FILE.fullmatch(text)
    if found and found["path"] in index.catalog.by_path:
        return found["symbol"], found["path"]
    return text, file and full_path(index, file)


def _tokens(document: Document, format: Format) -> int:
    return estimate_tokens(to_json(document) if format == "json" else to_markdown(document))
