"""Search by keywords and by meaning together, or by keywords alone with the reason why."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from palace.memory.records import Selection
from palace.memory.search.by_code import CodeSearch
from palace.memory.search.keywords import Hit, search
from palace.memory.search.vectors import Vectors
from palace.memory.storage.store import Store
from palace.semantic.model import SemanticUnavailableError, chosen_model, load_model

Mode = Literal["hybrid", "meaning", "keywords"]

MIN_SIMILARITY = 0.25
"""Below this, the default model's cosines are those of unrelated sentences."""
WEAK_MATCH = 0.25
"""A record that scores less than this share of the best one shares only a common word with the query."""
CATCH_UP_SECONDS = 30
MIN_COMPARED = 20


class SearchResult(NamedTuple):
    hits: list[Hit]
    """The matches, best first. There may be more than were asked for."""
    mode: Mode
    caveat: str = ""
    """A sentence for the answer, if the search was less complete than was asked for."""


def find(
    stores: Sequence[Store],
    text: str,
    selection: Selection,
    limit: int,
    mode: Mode = "hybrid",
    but: str = "",
    code: CodeSearch | None = None,
) -> SearchResult:
    """Search the stores.

    If the model is unavailable, use keywords and say so. `but` is an id to leave out. With `code`, the
    keywords are also looked for in the code that notes are about.
    """

    def by_keywords() -> list[Hit]:
        hits = search(stores, text, selection, limit)
        hits = _summed([*hits, *code.hits(text, selection)]) if code else hits
        hits = [hit for hit in hits if hit.record.id != but]
        return [hit for hit in hits if hit.score >= WEAK_MATCH * hits[0].score]

    if mode == "keywords":
        return SearchResult(by_keywords(), mode)
    try:
        near, is_complete = _by_meaning(stores, text, selection, max(2 * limit, MIN_COMPARED))
    except SemanticUnavailableError as error:
        return SearchResult(by_keywords(), "keywords", keywords_only(error))
    near = [hit for hit in near if hit.record.id != but]
    caveat = "" if is_complete else "Older records have no vector yet. Each search adds more."
    return SearchResult(near if mode == "meaning" else _fused(by_keywords(), near), mode, caveat)


def merged(results: Sequence[SearchResult]) -> SearchResult:
    """One result from those of several wordings of a question. Each wording has the same say."""
    hits = [hit._replace(score=hit.score / each.hits[0].score) for each in results for hit in each.hits]
    return results[-1]._replace(hits=_summed(hits))


def _summed(hits: Sequence[Hit]) -> list[Hit]:
    """One hit for each record, with the sum of its scores, best first."""
    sums: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        key = hit.record.space, hit.record.id
        old = sums.get(key, Hit(hit.record, 0.0, 0.0))
        best = max(old.coverage, hit.coverage), max(old.similarity, hit.similarity)
        sums[key] = Hit(hit.record, old.score + hit.score, *best)
    return sorted(sums.values(), key=lambda hit: (round(hit.score, 6), hit.record.created_at), reverse=True)


def keywords_only(error: SemanticUnavailableError) -> str:
    return f"Keywords only: {error}."


def _by_meaning(
    stores: Sequence[Store], text: str, selection: Selection, limit: int
) -> tuple[list[Hit], bool]:
    name = chosen_model()
    if not (filled := [store for store in stores if store.count(selection, 1)]):
        return [], True

    model = load_model(name)
    (vector,) = model.embed([text])
    deadline = time.monotonic() + CATCH_UP_SECONDS
    answers = [Vectors(s, model).nearest(vector, selection, limit, MIN_SIMILARITY, deadline) for s in filled]
    hits = [Hit(record, cosine, 0.0, cosine) for pairs, _ in answers for record, cosine in pairs]
    return sorted(hits, key=lambda hit: -hit.score)[:limit], all(complete for _, complete in answers)


def _fused(by_words: list[Hit], by_meaning: list[Hit]) -> list[Hit]:
    """Merge two lists by score, not by rank, so that an exact match on a rare word beats a
    vague resemblance.
    """
    hits = {(hit.record.space, hit.record.id): hit for hit in by_meaning}
    for hit in by_words:
        key = hit.record.space, hit.record.id
        cosine = hits[key].similarity if key in hits else 0.0
        # Squared, so that one word in common doesn't outweigh a shared meaning.
        words = hit.coverage**2 * (1 + hit.score / by_words[0].score) / 2
        # A keyword match may be missing from the other list only because that was full. It is assumed to be
        # as similar as the last one there, in proportion to the words that it matched.
        assumed = hit.coverage * (by_meaning[-1].similarity if by_meaning else 0.0)
        hits[key] = Hit(hit.record, words + (cosine or assumed), hit.coverage, cosine)
    return sorted(hits.values(), key=lambda hit: (round(hit.score, 6), hit.record.created_at), reverse=True)
