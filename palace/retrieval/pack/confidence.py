"""How sure an answer is: whether its first file is right, and whether the repository has an answer at all."""

import math
import re
from collections.abc import Callable

from palace.index.postings import Field
from palace.retrieval.query import Query
from palace.retrieval.search.pipeline import Ranking
from palace.retrieval.search.ranker import HANDLES_REQUEST
from palace.retrieval.search.weights import probability, softmax, weights_for
from palace_outputs.documents.code.pack import Match
from palace_scanners.terms import identifier_parts, terms_of

STRONG = 0.85
"""The chance that the first file is right, from which a match is called strong."""
WEAK, WEAK_WITHOUT_NAMES = 0.75, 0.85
"""The chance that nothing answers the task, from which a match is weak. Names make it easier to tell."""
MAX_MISSING_WORDS = 6

# Words that say what to do rather than what it is about. Their absence from a repository means nothing.
_TASK_WORDS = frozenset(
    terms_of(
        "fix bug issue problem broken wrong fail crash add remove change update implement support improve "
        "refactor make find show explain work handle code logic feature need want please"
    )
)
_WORD = re.compile(r"[^\W\d]\w{3,59}")


def match_of(ranking: Ranking) -> Match:
    if not ranking.hits:
        return "weak"
    if HANDLES_REQUEST in ranking.hits[0].shares:
        # Around a request, other words describe a task, whose change may lie in what the handler calls.
        return "strong" if len(ranking.candidates.query.text.split()) <= 2 else "fair"
    query, values = ranking.candidates.query, confidence_values(ranking)
    is_asked_by_name = {"is_the_definition", "is_the_path"} & ranking.hits[0].shares.keys()
    absent = 0.0 if is_asked_by_name else probability(weights_for("absent", query), values)
    if absent >= (WEAK if query.names else WEAK_WITHOUT_NAMES):
        return "weak"
    right = probability(weights_for("first_is_right", query), values)
    return "strong" if right * (1 - absent / 2) >= STRONG else "fair"


def missing_from(ranking: Ranking) -> list[str]:
    """The guessed names, and the title's distinctive words, that stand in no indexed file."""
    lookup = ranking.candidates.lookup
    names = [guess.name for guess in lookup.guesses if guess.is_missing()]
    words = [
        word
        for word in dict.fromkeys(_WORD.findall(lookup.query.title))
        if word not in lookup.query.names
        and (terms := terms_of(word))
        and terms[-1] not in lookup.title_weights
        and terms[-1] not in _TASK_WORDS
        and not lookup.scorer.postings(Field.BODY, terms[-1])
        and not lookup.index.history.commits_with(terms[-1])
        and not lookup.index.files_naming(word)
    ]
    return names + words[:MAX_MISSING_WORDS]


def confidence_values(ranking: Ranking) -> dict[str, float]:
    """What both chances are worked out from. None of these values is scaled to the best file's."""
    candidates, hits = ranking.candidates, ranking.hits
    lookup, first = candidates.lookup, hits[0].file
    chances = [*softmax(hit.score for hit in hits), 0.0]
    rarities, guesses = candidates.rarities, lookup.guesses
    distinctive = [guess for guess in guesses if guess.is_distinctive]
    title = _rarities(ranking, terms_of(lookup.query.title))
    everything = _rarities(ranking, [term for term, _ in lookup.query.terms.most_common(60)])
    compounds = _compounds(lookup.query)

    def in_any(term: str) -> bool:
        return bool(lookup.scorer.postings(Field.BODY, term))

    def in_source(term: str) -> bool:
        return not lookup.scorer.corpus.source_ids.isdisjoint(lookup.scorer.postings(Field.BODY, term))

    def in_first(term: str) -> bool:
        return any(first.id in lookup.scorer.postings(field, term) for field in (Field.BODY, Field.PATH))

    return {
        "bias": 1.0,
        "chance": chances[0],
        "margin": min(6.0, math.log(chances[0] / max(chances[1], 1e-9))) / 3,
        "score": sum(share for share in hits[0].shares.values() if share > 0) / 10,
        "title_known": _share(title, in_any),
        "title_in_source": _share(title, in_source),
        "title_in_first": _share(title, in_first),
        "text_known": _share(everything, in_source),
        "text_in_first": _share(everything, in_first),
        "title_in_chunk": candidates.best_chunks[1][first.id] / (sum(lookup.title_weights.values()) or 1.0),
        "compounds_known": math.log1p(sum(map(in_source, compounds))),
        "compounds_unknown": math.log1p(sum(not in_any(term) for term in compounds)),
        "guesses_found": len(rarities) / len(guesses) if guesses else 0.0,
        "guesses_in_first": sum(bool(g.lines_in(first)) for g in guesses) / len(guesses) if guesses else 0.0,
        "distinctive_found": math.sqrt(sum(guess in rarities for guess in distinctive)),
        "distinctive_defined": float(any(guess.definers for guess in distinctive)),
        "distinctive_missing": math.sqrt(sum(guess not in rarities for guess in distinctive)),
        "repository_size": math.log1p(len(lookup.scorer.corpus.source_ids)) / 6,
    }


def _rarities(ranking: Ranking, terms: list[str]) -> dict[str, float]:
    scorer = ranking.candidates.lookup.scorer
    return {t: scorer.idf(len(scorer.postings(Field.BODY, t))) for t in terms if t not in _TASK_WORDS}


def _share(rarities: dict[str, float], test: Callable[[str], bool]) -> float:
    total = sum(rarities.values())
    return sum(rarity for term, rarity in rarities.items() if test(term)) / total if total else 1.0


def _compounds(query: Query) -> list[str]:
    """The terms of the identifiers that have several words."""
    names = [name for name in query.identifiers.values() if len(identifier_parts(name)) > 1][:40]
    return [term for name in names for term in terms_of(name)[-1:]]
