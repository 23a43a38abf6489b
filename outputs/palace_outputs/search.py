"""Documents that answer questions about code."""

from palace_outputs.document import Excerpt, Listing, Part


class SearchResult(Part, kw_only=True):
    path: str
    room: str
    score: float
    why: str
    matches: list[Excerpt]


class SearchResults(Listing, kw_only=True):
    scan_id: str
    results: list[SearchResult]


class Room(Part, kw_only=True):
    name: str
    summary: str
    entry_points: list[str]
    depends_on: list[str]
    file_count: int
    curated: bool


class Rooms(Listing, kw_only=True):
    scan_id: str
    rooms: list[Room]


class RoomContents(Listing, kw_only=True):
    room: Room
    files: list[str]


class SymbolEntry(Part, kw_only=True):
    symbol: str
    kind: str
    path: str
    start_line: int
    end_line: int
    signature: str
    doc: str


class Symbols(Listing, kw_only=True):
    symbols: list[SymbolEntry]


class FileOutline(Listing, kw_only=True):
    path: str
    room: str
    language: str
    line_count: int
    editable: bool
    doc: str
    symbols: list[SymbolEntry]
    imports: list[str]
    """Files of this repository that it imports."""


class FileText(Listing, kw_only=True):
    path: str
    source: Excerpt


class SymbolDetails(Listing, kw_only=True):
    definition: SymbolEntry
    room: str
    editable: bool
    source: Excerpt
    members: list[SymbolEntry]
    others: list[SymbolEntry]
    """Other definitions of the same name."""
