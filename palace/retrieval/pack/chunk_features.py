"""Features that say which chunks of the likeliest files a change will touch."""

import math
from collections.abc import Callable, Collection

from palace.index.roles import Role
from palace.retrieval.pack.shortlist import TITLE, WHOLE, FileChunk, Shortlist
from palace.retrieval.search.name_terms import term_set
from palace_scanners.facts import CALLABLE_KINDS, TYPE_KINDS

_INITIALISERS = ("__init__", "__new__", "initialize", "constructor")

ChunkFeature = Callable[[Shortlist, FileChunk], float]
CHUNK_FEATURES: list[ChunkFeature] = []


def chunk_feature(measure: ChunkFeature) -> ChunkFeature:
    CHUNK_FEATURES.append(measure)
    return measure


@chunk_feature
def file_score(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.files[found.file].score / 2


@chunk_feature
def file_chance(shortlist: Shortlist, found: FileChunk) -> float:
    return math.log(max(shortlist.files[found.file].chance, 1e-6))


@chunk_feature
def text(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match(found, WHOLE)


@chunk_feature
def title_text(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match(found, TITLE)


@chunk_feature
def text_in_file(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match_in_file(found, WHOLE)


@chunk_feature
def title_in_file(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match_in_file(found, TITLE)


@chunk_feature
def beside_a_match(shortlist: Shortlist, found: FileChunk) -> float:
    return max(shortlist.match(found, WHOLE, -1), shortlist.match(found, WHOLE, 1))


@chunk_feature
def quoted(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.candidates.quotes.get((found.file.id, found.position), 0.0)


@chunk_feature
def is_named(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.name.lower() in shortlist.query.identifiers


@chunk_feature
def is_named_in_title(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.name.lower() in shortlist.query.title_identifiers


@chunk_feature
def is_a_word(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.name in shortlist.query_words


@chunk_feature
def is_named_member(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.qualified.lower() in shortlist.query.members


@chunk_feature
def owner_is_named(shortlist: Shortlist, found: FileChunk) -> float:
    return _owner(found) in shortlist.query.identifiers


@chunk_feature
def owner_is_named_in_title(shortlist: Shortlist, found: FileChunk) -> float:
    return _owner(found) in shortlist.query.title_identifiers


@chunk_feature
def owner_matches(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.type_matches.get((found.file.id, found.symbol.parent), 0.0) if found.symbol else 0.0


@chunk_feature
def name_cover(shortlist: Shortlist, found: FileChunk) -> float:
    return _name_share(found, shortlist.query.terms)


@chunk_feature
def title_name_cover(shortlist: Shortlist, found: FileChunk) -> float:
    return _name_share(found, shortlist.query.title_terms)


@chunk_feature
def used_by_leaders(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.used_words.get(found.symbol.name, 0.0) if found.symbol else 0.0


@chunk_feature
def is_function(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.kind in CALLABLE_KINDS


@chunk_feature
def is_initialiser(shortlist: Shortlist, found: FileChunk) -> float:
    symbol = found.symbol
    return symbol is not None and (symbol.kind == "constructor" or symbol.name in _INITIALISERS)


@chunk_feature
def length(shortlist: Shortlist, found: FileChunk) -> float:
    return math.log1p(found.chunk.end_line - found.chunk.start_line) / 4


@chunk_feature
def documented(shortlist: Shortlist, found: FileChunk) -> float:
    """A long docstring matches many words without being where the work is done."""
    return math.log1p(len(found.symbol.doc)) / 5 if found.symbol else 0.0


@chunk_feature
def crowd(shortlist: Shortlist, found: FileChunk) -> float:
    """A file's chance is shared among its chunks."""
    return math.log(len(shortlist.candidates.lookup.scorer.chunk_terms(found.file).chunks)) / 4


@chunk_feature
def share_of_guess(shortlist: Shortlist, found: FileChunk) -> float:
    """A guess that stands here and nowhere else in the file counts most."""
    guesses = shortlist.guesses(found).items()
    return math.sqrt(sum(len(lines) / len(guess.lines_in(found.file)) for guess, lines in guesses))


@chunk_feature
def guess_in_name(shortlist: Shortlist, found: FileChunk) -> float:
    name = found.symbol.name.lower() if found.symbol else ""
    return any(guess.symbol and guess.symbol.lower() in name for guess in shortlist.guesses(found))


@chunk_feature
def in_trace(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.frames.get((found.file.id, found.position), 0.0)


@chunk_feature
def uses_a_leader(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.users.get((found.file.id, found.position), 0.0)


@chunk_feature
def named_like_a_leader(shortlist: Shortlist, found: FileChunk) -> float:
    """An overload, an override, or the other half of a declaration."""
    name = found.symbol.name if found.symbol else None
    return any(
        each.symbol and each.symbol.name == name and each is not found for each in shortlist.leaders[:3]
    )


@chunk_feature
def is_type(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.kind in TYPE_KINDS


@chunk_feature
def is_outside_symbols(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is None


@chunk_feature
def is_declaration(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.declaration


@chunk_feature
def is_inline_test(shortlist: Shortlist, found: FileChunk) -> float:
    return found.file.role == Role.SOURCE and _owner(found).rpartition(".")[2] in ("test", "tests")


@chunk_feature
def body_length(shortlist: Shortlist, found: FileChunk) -> float:
    """Its length without the comment above it."""
    start = max(found.chunk.start_line, found.symbol.line if found.symbol else 0)
    return math.log1p(max(0, found.chunk.end_line - start)) / 4


@chunk_feature
def comment_asked_for(shortlist: Shortlist, found: FileChunk) -> float:
    """The length of the comment above it, when the task is about documentation."""
    above = found.symbol.line - found.chunk.start_line if found.symbol else 0
    return math.log1p(max(0, above)) / 4 * shortlist.query.is_about_comments


@chunk_feature
def is_near_the_top(shortlist: Shortlist, found: FileChunk) -> float:
    return 1 / (1 + found.position)


def _owner(found: FileChunk) -> str:
    return found.symbol.qualified.rpartition(".")[0].lower() if found.symbol else ""


def _name_share(found: FileChunk, said: Collection[str]) -> float:
    terms = term_set(found.symbol.name) if found.symbol else frozenset()
    return sum(term in said for term in terms) / len(terms) if terms else 0.0
