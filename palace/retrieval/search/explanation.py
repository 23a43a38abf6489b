"""Why a file was ranked: a reason in a few words, and the lines that show it."""

from collections.abc import Callable, Iterator

from palace.index.postings import Field
from palace.index.snapshot import FileEntry
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.excerpts import best_window, excerpt_of
from palace.retrieval.search.features import FILE_FEATURES
from palace.retrieval.search.ranker import Hit
from palace.workspace.secrets.masking import mask_secrets
from palace_outputs.document import Excerpt
from palace_scanners.facts import NO_SYMBOL, Symbol
from palace_scanners.summaries import shorten
from palace_scanners.terms import split_words, terms_of, word_terms

MAX_REASONS = 3
MAX_NAMED_TERMS = 4
MAX_MATCHES = 2
MATCH_LINES = 5
WORTH_SHOWING = 0.6
"""A further match needs this share of the best one's score."""

LineRange = tuple[str, int, int]


class Reasons:
    """Why a file is in an answer, in a few words."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._spellings: dict[str, str] = {}
        for word in dict.fromkeys(
            split_words(mask_secrets(candidates.query.text).encode("utf-8", "replace"))
        ):
            terms = word_terms(word)
            for term in terms if not word.isascii() else terms[-1:]:
                self._spellings.setdefault(term, word.decode("utf-8", "replace")[:40])

    def why(self, hit: Hit, most: int = MAX_REASONS) -> str:
        lookup, file = self._candidates.lookup, hit.file
        for handler in lookup.handlers_in(file):
            return f"handles {handler.method} {handler.route}"
        totals: dict[str, float] = {}
        for feature in FILE_FEATURES:
            if feature.reason and hit.shares.get(feature.name, 0) > 0:
                totals[feature.reason] = totals.get(feature.reason, 0) + hit.shares[feature.name]
        name = lookup.defined_members.rarest.get(file.id) or lookup.defined.rarest.get(file.id, "")
        guesses = [guess.name for guess in self._candidates.rarities if guess.lines_in(file)]
        held = self.words(lambda term: file.id in lookup.scorer.postings(Field.BODY, term))
        blanks = {
            "name": mask_secrets(name),
            "guesses": mask_secrets(
                ", ".join([shorten(g, 40) for g in guesses if g != name][:MAX_NAMED_TERMS])
            ),
            "terms": ", ".join([word for word in held if word not in (name, *guesses)][:MAX_NAMED_TERMS]),
        }
        empty = [f"{{{blank}}}" for blank, text in blanks.items() if not text]
        reasons = sorted(totals, key=totals.__getitem__, reverse=True)
        said = [reason.format(**blanks) for reason in reasons if not any(blank in reason for blank in empty)]
        return "; ".join(said[:most]) or "matches the query"

    def words(self, is_held: Callable[[str], bool]) -> list[str]:
        """The query's words, as they were written, whose terms pass a test. The rarest come first."""
        lookup = self._candidates.lookup
        terms = (term for term in {**lookup.title_weights, **lookup.weights} if term in self._spellings)
        return list(dict.fromkeys(self._spellings[term] for term in terms if is_held(term)))


def matches_in(candidates: Candidates, file: FileEntry) -> list[Excerpt]:
    shown: list[LineRange] = []
    for name, start, end in _places(candidates, file):
        overlaps = any(start <= last and first <= end for _, first, last in shown)
        if not overlaps and (not name or all(name != other for other, _, _ in shown)):
            shown.append((name, start, end))
        if len(shown) == MAX_MATCHES:
            break
    return [excerpt_of(candidates.index, file, *place) for place in shown]


def is_named(candidates: Candidates, symbol: Symbol) -> bool:
    return symbol.name.lower() in candidates.query.identifiers


def _places(candidates: Candidates, file: FileEntry) -> Iterator[LineRange]:
    symbols, lines = candidates.index.symbols(file), candidates.index.lines(file)
    for each in candidates.lookup.handlers_in(file):
        yield _head(each.handler.symbol) if each.handler else ("", each.line, each.line)
    if candidates.query.is_identifier:
        yield from map(_head, _named_exactly(candidates, symbols))
    chunks = candidates.lookup.scorer.chunk_terms(file).chunks
    whole, title = candidates.chunk_scores[file.id]
    scores = {position: score + title[position] for position, score in whole.items()} or {0: 0.0}
    best = max(scores.values())
    for position in sorted(scores, key=lambda p: (-round(scores[p], 6), p)):
        if not chunks or scores[position] < WORTH_SHOWING * best:
            return
        chunk = chunks[position]
        symbol = symbols[chunk.symbol] if chunk.symbol != NO_SYMBOL else None
        if symbol and chunk.start_line <= symbol.line <= chunk.end_line and _name_matches(candidates, symbol):
            yield _head(symbol)
        else:
            window = best_window(
                lines, chunk.start_line, chunk.end_line, MATCH_LINES, candidates.lookup.weights
            )
            yield (symbol.qualified if symbol else "", *window)


def _named_exactly(candidates: Candidates, symbols: list[Symbol]) -> list[Symbol]:
    query = candidates.query
    wanted = query.dotted_names[0][-1].lower() if query.dotted_names else next(iter(query.identifiers), "")
    named = [symbol for symbol in symbols if symbol.name.lower().strip("$") == wanted]
    return sorted(named, key=lambda s: (s.qualified.lower() not in query.members, s.name not in query.text))


def _name_matches(candidates: Candidates, symbol: Symbol) -> bool:
    """Whether the name carries enough of the query for the definition to be the place to show."""
    weights = candidates.lookup.title_weights
    in_name = sum(weights.get(term, 0.0) for term in set(terms_of(symbol.name)))
    return is_named(candidates, symbol) or in_name >= 0.5 * sum(weights.values())


def _head(symbol: Symbol) -> LineRange:
    return symbol.qualified, symbol.line, min(symbol.end_line, symbol.line + MATCH_LINES - 1)
