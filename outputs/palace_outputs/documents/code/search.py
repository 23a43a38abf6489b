"""Documents that answer questions about code."""

from collections.abc import Iterator

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Span, Text, as_span, dim, name
from palace_outputs.document import Excerpt, Part, Trimmable
from palace_outputs.documents.code.graph import Link
from palace_outputs.documents.code.sources import Section, outline_view
from palace_outputs.documents.guidance import Guidance, guidance_section
from palace_outputs.documents.history import Lessons, lessons_view
from palace_outputs.documents.notes import Note, notes_section
from palace_outputs.phrases import aside, counted, labelled_names, line_range, names


class MatchingLine(Part, kw_only=True, omit_defaults=True):
    line: int
    symbol: str
    text: str
    """The line without its indentation, shortened if it is long."""
    masked: bool = False
    """True when `[REDACTED]` stands for a secret in the text."""

    def parts(self) -> list[str | Span]:
        """Its symbol, unless the line itself says as much, and its text."""
        symbol: list[str | Span] = [] if self.symbol in self.text else [" ", name(self.symbol)]
        return [*symbol, ": ", name(self.text)]


class SearchResult(Part, kw_only=True, omit_defaults=True):
    path: str
    room: str
    score: float
    why: str
    matches: list[Excerpt]
    lines: list[MatchingLine] = field(default_factory=list)
    """The line that best shows each match. When the query is a name that some result holds as it was
    written, these are only lines that hold it.
    """
    signals: dict[str, float] = field(default_factory=dict)
    """With `--explain`, what each ranking feature added to the score. The features' names may change
    between releases.
    """

    def item(self) -> Item:
        parts: list[str | Span] = [] if self.lines else [name(self.path)]
        for line in self.lines:
            parts += [f" | L{line.line}" if parts else name(f"{self.path}:{line.line}"), *line.parts()]
        return Item(*parts)

    def explanation(self) -> Iterator[Block]:
        if self.signals:
            shares = ", ".join(f"{signal} {share:+.2f}" for signal, share in self.signals.items())
            yield Text(f"Score {self.score:.2f}: ", dim(shares))


class SearchResults(Trimmable, kw_only=True):
    """The files that best match a query, the best first."""

    scan_id: str
    results: list[SearchResult]

    def view(self) -> Iterator[Block]:
        """One line for each file. The last files are only counted if they have no line to show."""
        count = max((n for n, each in enumerate(self.results, 1) if each.lines), default=len(self.results))
        for result in self.results[:count]:
            yield result.item()
            yield from result.explanation()
        yield from self._the_rest(len(self.results) - count)

    def terminal_view(self) -> Iterator[Block]:
        for rank, result in enumerate(self.results, 1):
            yield Heading(f"{rank}. ", name(result.path), aside(result.why))
            yield from result.explanation()
            yield from (match.code(result.path) for match in result.matches)
        yield from self._the_rest(0)

    def footnotes(self) -> Iterator[Block]:
        """Each view counts the files that it leaves out, which leaves the other cuts to report here."""
        return Trimmable(omitted=self.omitted | {"results": 0}).footnotes()

    def _the_rest(self, unlisted: int) -> Iterator[Block]:
        if more := unlisted + self.omitted.get("results", 0):
            yield Text(dim(f"{counted(more, 'more file')} matched less well."))
        elif not self.results:
            yield Text("Nothing matched. Try other words, or the name of a symbol.")


class TextMatches(SearchResults, kw_only=True):
    """Every line that matches exactly, source first. Each match is one line, without its indentation."""

    total: int
    """How many lines match, listed or not."""
    unsearched: int = 0
    """How many files are not indexed and so were not searched: binary, very large, secret or guarded ones."""

    def view(self) -> Iterator[Block]:
        for result in self.results:
            yield Heading(name(result.path), level=2)
            previous = ""
            for match in result.matches:
                is_new = match.symbol != previous and match.symbol not in match.content
                label: list[str | Span] = [" ", name(match.symbol)] if is_new else []
                yield Item(str(match.start_line), *label, ": ", name(match.content))
                previous = match.symbol
        listed = sum(len(result.matches) for result in self.results)
        if listed < self.total:
            yield Text(f"{listed:,} of {self.total:,} lines are shown. Narrow the pattern or the path.")
        elif not self.total:
            unsearched = f" Not searched: {counted(self.unsearched, 'unindexed file')}."
            yield Text("No line matches.", unsearched if self.unsearched else "")

    def terminal_view(self) -> Iterator[Block]:
        return self.view()

    def footnotes(self) -> Iterator[Block]:
        """The view says how many lines were left out."""
        yield from ()


_MAX_ROOMS_IN_FULL = 10
_COLUMNS = 80
_ROOMS_LEGEND = "Room, summary, first entry point → rooms it uses most. Ask for a room for more."


class Room(Part, kw_only=True):
    name: str
    summary: str
    entry_points: list[str]
    depends_on: list[str]
    file_count: int
    curated: bool

    def view(self) -> Iterator[Block]:
        yield Heading(*self.title())
        if self.summary:
            yield Item(self.summary)
        if self.entry_points:
            yield Item(dim("Entry points: "), *names(self.entry_points))
        if self.depends_on:
            yield Item(dim("Depends on: "), *names(self.depends_on))

    def title(self) -> list[str | Span]:
        return [name(self.name), aside(counted(self.file_count, "file"), "curated" if self.curated else "")]

    def doors(self, dependencies: int) -> list[str | Span]:
        """Its first entry point and its strongest dependencies."""
        parts = names(self.entry_points[:1])
        if used := ", ".join(self.depends_on[:dependencies]):
            parts += [dim(" → "), used]
        return parts


class Rooms(Trimmable, kw_only=True):
    """The repository's rooms, which are its main areas of code."""

    scan_id: str
    rooms: list[Room]

    def view(self) -> Iterator[Block]:
        if not self.rooms and not self.omitted:
            yield Text("No rooms: there are no files to index.")
        if self._is_long():
            yield Text(dim(_ROOMS_LEGEND))
        for room in self.rooms:
            if self._is_long():
                yield Item(name(room.name), f": {room.summary} ", *room.doors(3))
            else:
                yield from room.view()

    def terminal_view(self) -> Iterator[Block]:
        if not self._is_long():
            yield from self.view()
            return
        yield Text(dim(_ROOMS_LEGEND))
        for room in self.rooms:
            yield Text(*room.title(), " ", room.summary)
            fitting = next((n for n in (4, 3, 2) if _width(room.doors(n)) <= _COLUMNS - 4), 1)
            if doors := room.doors(fitting):
                yield Text("    ", *doors)

    def _is_long(self) -> bool:
        return len(self.rooms) + self.omitted.get("rooms", 0) > _MAX_ROOMS_IN_FULL


def _width(parts: list[str | Span]) -> int:
    return sum(len(as_span(part).text) for part in parts)


class RoomContents(Trimmable, kw_only=True):
    """One room (area of code) and its files."""

    room: Room
    files: list[str]

    def view(self) -> Iterator[Block]:
        yield from self.room.view()
        if self.files:
            yield Heading("Files", level=2)
            yield from (Item(name(path)) for path in self.files)


class SymbolEntry(Part, kw_only=True):
    symbol: str
    kind: str
    path: str
    start_line: int
    end_line: int
    signature: str
    doc: str

    def item(self) -> Item:
        """Its lines, its signature and the first line of its docs."""
        # A member's signature doesn't say whose member it is.
        owner = self.symbol.rpartition(".")[0] if self.symbol not in self.signature else ""
        summary = self.doc.strip().partition("\n")[0]
        return Item(
            dim(f"{line_range(self.start_line, self.end_line)} "),
            name(f"{owner}: {self.signature}" if owner and self.signature else self.signature or self.symbol),
            dim(summary and f" - {summary}"),
        )


class Symbols(Trimmable, kw_only=True):
    """The symbols that match a search."""

    symbols: list[SymbolEntry]

    def view(self) -> Iterator[Block]:
        if not self.symbols and not self.omitted:
            yield Text("No symbol matched.")
        for path in dict.fromkeys(symbol.path for symbol in self.symbols):
            yield Heading(name(path))
            yield from (symbol.item() for symbol in self.symbols if symbol.path == path)


class FileOutline(Trimmable, kw_only=True):
    """The symbols that a file defines and the files that it imports."""

    path: str
    room: str
    language: str
    line_count: int
    editable: bool
    doc: str
    symbols: list[SymbolEntry]
    imports: list[str]
    """The files of this repository that this file imports."""

    def view(self) -> Iterator[Block]:
        size = counted(self.line_count, "line")
        yield Heading(name(self.path), aside(f"room {self.room}", size, "" if self.editable else "read-only"))
        if self.doc:
            yield Text(self.doc)
        yield from (symbol.item() for symbol in self.symbols)
        yield from labelled_names("Imports", self.imports)


class FileText(Trimmable, kw_only=True):
    """The current text of a file, with secrets masked."""

    path: str
    source: Excerpt

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path))
        yield self.source.code(self.path)


class SymbolDetails(Trimmable, kw_only=True):
    """A symbol's definition, source, members, callers and notes."""

    definition: SymbolEntry
    room: str
    editable: bool
    source: Excerpt
    members: list[SymbolEntry]
    callers: list[Link]
    notes: list[Note]
    others: list[SymbolEntry]
    """The other definitions that have the same name as this symbol."""
    outline: list[Section] = field(default_factory=list)
    """The rest of the symbol, if the whole did not fit the token budget."""
    mentions: list[Link] = field(default_factory=list)
    """The first few uses that are not among the callers."""
    guidance: list[Guidance] = field(default_factory=list)
    """The decision records and rules in the repository that name or cover this code."""
    use_count: int = 0
    """How many lines use the symbol, or may use it."""
    possible_count: int = 0
    """How many of those lines Palace could not attribute to this symbol for certain."""
    history: Lessons | None = None
    """Earlier reverts and fixes of these lines, if any is worth knowing."""

    def view(self) -> Iterator[Block]:
        found, source = self.definition, self.source
        yield Heading(name(found.path), aside("" if self.editable else "read-only"), level=2)
        # A docstring is in the source already; a comment above the definition may not be.
        if not source.partial and found.doc.strip().partition("\n")[0] not in source.content:
            yield Text(found.doc)
        yield source.code(found.path)
        # In some languages, a type's methods stand outside its definition.
        apart = [
            Section(start_line=member.start_line, end_line=member.end_line, label=member.symbol)
            for member in self.members
            if not found.start_line <= member.start_line <= found.end_line
        ]
        yield from outline_view(self.outline + apart)
        others = [f"{other.path}:{other.start_line}-{other.end_line}" for other in self.others]
        yield from labelled_names("Also defined at", others)
        yield from notes_section("Notes", self.notes)
        yield from guidance_section(self.guidance)
        yield from lessons_view(self.history)
        if users := [*self.callers, *self.mentions]:
            possible = f"{self.possible_count:,} only possible" if self.possible_count else ""
            total = counted(self.use_count, "use") if self.use_count > len(users) else ""
            yield Heading("Used by", aside(total, total and possible), level=2)
            yield from (user.item() for user in users)

    def footnotes(self) -> Iterator[Block]:
        """The view counts the uses, so the callers that were left out need no line."""
        return Trimmable(omitted=self.omitted | {"callers": 0}).footnotes()
