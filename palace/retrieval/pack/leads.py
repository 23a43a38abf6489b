"""One-line pointers to the other places that a change may need."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from palace.index.postings import Field, key_of
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.connections import Connection, matching_line
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.pack.pieces import useful_lines, window_of
from palace.retrieval.pack.shortlist import FileChunk
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.pack import Lead
from palace_scanners.summaries import shorten

MAX_LEADS = 30
MAX_WEAK_LEADS = 5
MIN_VALUE = 0.001
"""A lead that is less likely than this to matter is noise."""
NEW_FILE_VALUE = 0.08
"""What a file's first lead gains, times the chance that the file will change."""
MAX_LINES = 120
"""A lead into a longer symbol points to this many of its lines, so that opening it stays cheap."""
MAX_JOINED_LINES = 100
WORDS_IN_REASON = 2
UNRANKED = -5.0
"""A file whose log chance is below this is in the answer for its tie to another, not for its words."""

Shown = Mapping[FileEntry, list[Excerpt]]


@dataclass
class _Option:
    found: FileChunk
    value: float = 0.0
    why: str = ""
    line: int = 0


class Leads:
    """The places that could be leads. Which of them are depends on the code that is shown."""

    def __init__(self, forecast: Forecast, *, weak: bool, ranked: bool) -> None:
        """Without `ranked`, the only leads are the connections that the caller gives."""
        self._forecast, self._candidates, self._weak = forecast, forecast.ranking.candidates, weak
        self._ranked = forecast.chunks if ranked else []

    def besides(self, shown: Shown, connections: Iterable[Connection]) -> list[Lead]:
        """Best first. Neighbouring symbols share one lead."""
        options = [option for option in self._options(connections) if not _is_shown(option, shown)]
        named = set(shown)
        for option in sorted(options, key=lambda option: -option.value):
            if option.found.file in named:
                option.value *= not self._weak
            elif related := self._forecast.files.get(option.found.file):
                option.value += NEW_FILE_VALUE * related.chance
            named.add(option.found.file)
        chosen: list[tuple[FileEntry, Lead]] = []
        for option in sorted(options, key=lambda option: -round(option.value, 9)):
            if option.value < MIN_VALUE:
                break
            file, span = option.found.file, self._span(option, shown)
            same_file = [lead for other, lead in chosen if other == file]
            if not option.why and any(self._join(lead, option.found, span) for lead in same_file):
                continue
            if len(chosen) < (MAX_WEAK_LEADS if self._weak else MAX_LEADS):
                why = option.why or ("the rest of it" if _overlaps(span, shown.get(file, ())) else "")
                chosen.append((file, lead_to(option.found, span, why or self._why(option.found, span))))
        return [lead for _, lead in chosen]

    def _options(self, connections: Iterable[Connection]) -> list[_Option]:
        options = {found[:2]: _Option(found, chance) for chance, found in self._ranked}
        for connection in connections:
            option = options.setdefault(connection.found[:2], _Option(connection.found))
            option.value += connection.value
            if not option.why:
                option.why, option.line = connection.why, connection.line
        return list(options.values())

    def _span(self, option: _Option, shown: Shown) -> tuple[int, int]:
        start, end = option.found.chunk.start_line, option.found.chunk.end_line
        if end - start >= MAX_LINES:
            start, end = useful_lines(self._candidates, option.found, option.line)
        if end - start < MAX_LINES:
            return start, end
        for excerpt in shown.get(option.found.file, ()):
            if (
                start <= excerpt.start_line <= end and not option.line
            ):  # take the longer side of what is shown
                before, after = (start, excerpt.start_line - 1), (excerpt.end_line + 1, end)
                start, end = max(before, after, key=lambda side: side[1] - side[0])
        return window_of(self._candidates, option.found, (start, end), MAX_LINES, option.line)

    def _join(self, lead: Lead, found: FileChunk, span: tuple[int, int]) -> bool:
        """Stretch a lead over a neighbouring chunk, if the two are short together."""
        first, last = min(lead.start_line, span[0]), max(lead.end_line, span[1])
        gap = max(lead.start_line - span[1], found.chunk.start_line - lead.end_line)
        if gap > 12 or last - first >= MAX_JOINED_LINES:
            return False
        lead.start_line, lead.end_line = first, last
        return True

    def _why(self, found: FileChunk, span: tuple[int, int]) -> str:
        candidates, related = self._candidates, self._forecast.files.get(found.file)
        guesses = candidates.guesses_by_chunk(found.file).get(found.position, {})
        for guess in sorted(guesses, key=lambda guess: -candidates.rarities[guess]):
            if lines := [line for line in guesses[guess] if span[0] <= line <= span[1]]:
                return matching_line(candidates, found, guess, lines)
        if related and related.tie and related.score < UNRANKED:
            return related.tie
        terms = candidates.lookup.scorer.chunk_terms(found.file)
        words = self._forecast.ranking.reasons.words(
            lambda term: found.position in dict(terms.occurrences(key_of(Field.BODY, term)))
        )
        if words:
            return f"matches {', '.join(words[:WORDS_IN_REASON])}"
        return related.tie if related and related.tie else "in a matching file"


def lead_to(found: FileChunk, span: tuple[int, int], why: str) -> Lead:
    symbol = shorten(found.name, 80)
    return Lead(path=found.file.path, symbol=symbol, start_line=span[0], end_line=span[1], why=why)


def _is_shown(option: _Option, shown: Shown) -> bool:
    """Whether the line that the lead is for is shown, or else all of its code."""
    chunk, symbol = option.found.chunk, option.found.symbol
    first = option.line or max(chunk.start_line, min(symbol.line if symbol else 0, chunk.end_line))
    last = option.line or chunk.end_line
    return any(
        (excerpt.start_line <= first or not excerpt.partial)
        and excerpt.start_line <= last <= excerpt.end_line
        for excerpt in shown.get(option.found.file, ())
    )


def _overlaps(span: tuple[int, int], excerpts: Iterable[Excerpt]) -> bool:
    return any(excerpt.start_line <= span[1] and span[0] <= excerpt.end_line for excerpt in excerpts)
