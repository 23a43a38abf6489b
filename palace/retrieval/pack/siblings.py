"""For a goal that adds a field, an option or an endpoint: the existing ones that it will be like.

A sibling is given by the caller, is a member of the type to extend, or is named like the new thing.
"""

import functools
import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.query import Query
from palace.retrieval.search.excerpts import is_comment
from palace_scanners.facts import TYPE_KINDS, VALUE_KINDS, Symbol
from palace_scanners.terms import identifier_parts, terms_of

MAX_SIBLINGS = 6
MAX_HOLDERS = 40
"""A name that stands in more files than this is a common word, unless they name its type too."""
MAX_READ = 60
"""How many files are searched for one sibling's spellings."""
MAX_TYPES = 4
BEST_FILES, BEST_CHUNKS = 40, 6

_ADDS = (
    r"(?i)^\W*(?:[\w()/, !-]{1,40}: *)?(?:add|introduce|expose)\b"
    r"(?! (?:an? |the )?(?:missing|tests?|checks?|guards?)\b)"
)
_THING = (
    r"(?i)\b(?:field|column|propert(?:y|ie)|prop|attribute|option|flag|setting|toggle|config(?:uration)?"
    r"|(?:env|environment) var(?:iable)?|endpoint|route|output|response)s?\b"
)
_OWNER = (
    r"\b(?:to|on) (?:the |an? |each )?`?(\w+)`?"
    r"(?: *[:,(]|\.?$| (?:model|entity|table|type|class|and|like)\b)"
)
_LIKE = (
    r"(?i)\b(?:like|similar to|next to|alongside|same as|as with) (?:the |an? )?(?:existing )?"
    r"[`'\"-]*([\w.-]*\w)"
)
_WORD = r"[A-Za-z]\w*(?:-[a-z]\w*)*"
_KEY = rf"""^\s*["']?({_WORD})["']?\??\s*:(?!:)"""


class Sibling(NamedTuple):
    name: str
    weight: float
    """1 for the best."""
    lines: dict[FileEntry, int]
    """The files that hold it in any spelling, each with a line."""
    is_certain: bool
    """Whether the caller named it or its type, or its name is of the new name's family."""


def is_additive(query: Query) -> bool:
    """Whether the goal starts by asking for something new. A report with a stack trace is about a fault."""
    return bool(re.search(_ADDS, query.title)) and not query.frames


def siblings_of(forecast: Forecast) -> list[Sibling]:
    """Best first. A goal that adds no field, option or endpoint has none."""
    query = forecast.ranking.candidates.query
    return _Search(forecast).siblings() if is_additive(query) and forecast.chunks else []


class _Search:
    def __init__(self, forecast: Forecast) -> None:
        self._forecast, self._candidates = forecast, forecast.ranking.candidates
        self._index, self._scorer = self._candidates.index, self._candidates.lookup.scorer
        self._query = self._candidates.query
        best = max(self._candidates.first_pass.values(), default=0.0) or 1.0
        self._relevance = {file_id: score / best for file_id, score in self._candidates.first_pass.items()}

    def siblings(self) -> list[Sibling]:
        title = self._query.title
        extends_a_type = any(self._types_named(word) for word in re.findall(_OWNER, title))
        if not (re.search(_THING, title) or re.search(_LIKE, title) or extends_a_type):
            return []
        given = [name for name in self._given() if 2 <= len(self._holders(name)) <= MAX_HOLDERS]
        scores = {name: affinity * self._spread(name) for name, affinity in self._affinities().items()}
        guessed = heapq.nlargest(MAX_SIBLINGS, scores, key=lambda name: (round(scores[name], 6), name))
        weights = {name: scores[name] / scores[guessed[0]] for name in guessed if scores[name]}
        weights = dict.fromkeys(given[:MAX_SIBLINGS], 1.0) | {
            name: weight * (0.3 if given else 1.0)
            for name, weight in weights.items()
            if _term(name) not in map(_term, given)
        }
        return [
            Sibling(name, weight, self._lines(name), name in given or bool(self._types) or self._is_kin(name))
            for name, weight in weights.items()
        ]

    @functools.cached_property
    def _new_names(self) -> list[str]:
        """The goal's names that have several words."""
        names = (*self._query.title_identifiers.values(), *self._query.names)
        return [name for name in names if re.fullmatch(_WORD, name) and len(identifier_parts(name)) > 1]

    def _is_kin(self, name: str) -> bool:
        """Whether it is named like a new name, most of whose words are this repository's."""

        def is_familiar(new: str) -> bool:
            terms = terms_of(" ".join(identifier_parts(new)))
            return 2 * sum(bool(self._scorer.postings(Field.NAMES, term)) for term in terms) >= len(terms)

        return any(_likeness(name, new) and is_familiar(new) for new in self._new_names)

    def _given(self) -> list[str]:
        """The caller's names that exist and are not types, with those that the goal compares with first."""
        compared = re.findall(_LIKE, self._query.title)
        # A plain word of the goal is the new thing itself, or its subject.
        others = [name for name in self._query.names if _term(name) not in self._goal_terms]
        names = (name.rpartition(".")[2].strip("-") for name in (*compared, *others))
        found = {_term(name): name for name in names if re.fullmatch(_WORD, name)}
        return [name for name in found.values() if not self._types_named(name)]

    @functools.cached_property
    def _goal_terms(self) -> set[str]:
        return {*terms_of(self._query.title.replace("-", "_")), *self._query.joined_terms}

    @functools.cached_property
    def _types(self) -> list[tuple[FileEntry, Symbol]]:
        """The types that the goal or its names give, the most relevant of each name."""
        words = [*self._query.title_identifiers.values(), *re.findall(_OWNER, self._query.title)]
        distinct = dict.fromkeys(word.lower() for word in words)
        return [each for word in distinct for each in self._types_named(word)[:2]][:MAX_TYPES]

    def _types_named(self, word: str) -> list[tuple[FileEntry, Symbol]]:
        definers = self._scorer.postings(Field.DEFINES, word.lower()).keys() & self._scorer.corpus.source_ids
        return [
            (file, symbol)
            for file in self._most_relevant(definers, MAX_TYPES)
            for symbol in self._index.symbols(file)
            if symbol.kind in TYPE_KINDS and symbol.name.lower() == word.lower()
        ]

    def _affinities(self) -> dict[str, float]:
        """For each name that could be a sibling, how close it stands to the new thing."""
        evidence: dict[str, dict[str, float]] = defaultdict(dict)
        spellings: dict[str, str] = {}
        for name, kind, value in self._evidence():
            if value and (term := _term(name)) and (kind == "itself" or term not in self._query.title_terms):
                found = evidence[spellings.setdefault(term, name)]
                found[kind] = max(found.get(kind, 0.0), value)
        return {name: sum(found.values()) for name, found in evidence.items()}

    def _evidence(self) -> Iterator[tuple[str, str, float]]:
        """Names, each with a kind of closeness and its strength."""
        # The new name may already stand elsewhere, as another command's flag does.
        yield from ((name, "itself", 3.0) for name in self._new_names if not self._types_named(name))
        for file, symbol in self._types:
            # A model's fields are often in a base beside it.
            for other in self._index.symbols(file):
                if other.kind in TYPE_KINDS and other.name in re.findall(r"\w+", symbol.signature):
                    yield from ((n, "member", 1.0) for n in self._members(file, other.line, other.end_line))
        for rank, (_, (file, _, chunk, _)) in enumerate(self._forecast.chunks[:BEST_CHUNKS], 2):
            yield from ((n, "near", 1 / rank) for n in self._members(file, chunk.start_line, chunk.end_line))
        for file in list(self._forecast.files)[:BEST_FILES] if self._new_names else ():
            for name in dict.fromkeys(self._members(file, 1, len(self._index.lines(file)))):
                yield name, "alike", 3 * max(_likeness(name, new) for new in self._new_names)

    def _members(self, file: FileEntry, first: int, last: int) -> Iterator[str]:
        """The fields, variables and keys that some lines declare."""
        symbols = self._index.symbols(file)
        yield from (each.name for each in symbols if each.kind in VALUE_KINDS and first <= each.line <= last)
        yield from re.findall(_KEY, "\n".join(self._index.lines(file)[first - 1 : last]), re.MULTILINE)

    def _holders(self, name: str) -> set[int]:
        holders = set(self._scorer.postings(Field.BODY, _term(name)))
        return self._narrowed(holders, is_plain=len(identifier_parts(name)) == 1)

    def _narrowed(self, holders: set[int], *, is_plain: bool = False) -> set[int]:
        """A plain or common word is a sibling only in the files that name its type, or are named for it."""
        terms = {_term(symbol.name) for _, symbol in self._types}
        for field, most in ((Field.BODY, 0 if is_plain else MAX_HOLDERS), (Field.NAMES, MAX_HOLDERS)):
            if terms and len(holders) > most:
                about = (self._scorer.postings(each, term) for each in (field, Field.PATH) for term in terms)
                holders = holders & set[int]().union(*about)
        return holders

    def _spread(self, name: str) -> float:
        """A good sibling stands in several files and kinds of file, and mostly in ones that fit the goal."""
        everywhere, holders = self._scorer.postings(Field.BODY, _term(name)), self._holders(name)
        if not 2 <= len(holders) <= MAX_HOLDERS:
            return 0.0
        by_id = self._index.catalog.by_id
        kinds = {(by_id[i].role, by_id[i].path.rpartition(".")[2]) for i in holders}
        fit = sum(self._relevance.get(file_id, 0.0) for file_id in sorted(holders))
        if self._scorer.corpus.source_ids & self._scorer.postings(Field.PATH, _term(name)).keys():
            fit /= 3  # A word that files are named for is a subject of its own, and stands all over it.
        return fit * math.sqrt(len(kinds) / len(holders)) * math.pow(len(holders) / len(everywhere), 0.25)

    def _lines(self, name: str) -> dict[FileEntry, int]:
        parts = identifier_parts(name)
        by_part = [set(self._scorer.postings(Field.BODY, term)) for term in terms_of(" ".join(parts))]
        whole = self._holders(name)
        # `due-date` and `maxDueDate` are indexed by their parts alone, so those files have to be read.
        apart = self._narrowed(set.intersection(*by_part)) - whole if len(parts) > 1 and by_part else set()
        spelling = re.compile("[-_]?".join(map(re.escape, parts)))
        if len(parts) == 1:  # One word is too often a part of other names.
            spelling = re.compile(rf"(?<![\w-])(?:get|set|is)?_?{spelling.pattern}(?![\w-])")
        found = {}
        for file in (*self._most_relevant(whole, MAX_READ), *self._most_relevant(apart, MAX_READ // 2)):
            text = self._scorer.lower_text(file)
            if self._candidates.keeps(file) and spelling.search(text):
                imports = {each.line for each in self._index.import_statements(file)}
                held = [(n, line) for n, line in enumerate(text.split("\n"), 1) if spelling.search(line)]
                found[file] = min(held, key=lambda each: (is_comment(each[1]), each[0] in imports))[0]
        return found

    def _most_relevant(self, file_ids: set[int], count: int) -> list[FileEntry]:
        files = (file for i in file_ids if (file := self._index.catalog.by_id[i]).role != Role.VENDORED)
        return heapq.nsmallest(
            count, files, key=lambda f: (-round(self._relevance.get(f.id, 0.0), 6), f.path)
        )


def _term(name: str) -> str:
    """The one search term of `dueDate`, `due_date` and `DUE_DATE`."""
    return "".join(terms_of(name.replace("-", "_"))[-1:])


def _likeness(name: str, new_name: str) -> float:
    """From 0 to 1. Names of one family start or end alike, as `SMTP_HOST` and `SMTP_PORT` do."""
    parts, new = identifier_parts(name), identifier_parts(new_name)
    if len(parts) < 2 or (parts[0] != new[0] and parts[-1] != new[-1]):
        return 0.0
    return math.sqrt(len({*parts} & {*new}) / len({*parts} | {*new}))
