"""Rank files: gather evidence, measure each signal, and sum with the committed weights."""

from dataclasses import dataclass

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features import FILE_FEATURES
from palace.retrieval.search.weights import weights_for
from palace.workspace.secrets.masking import mask_secrets
from palace_scanners.terms import split_words, word_terms

MAX_SCALED = 2.0
"""A test or a doc may match better than any source file, but only this much of that counts."""
MAX_REASONS = 3
MAX_NAMED_TERMS = 4


@dataclass(frozen=True)
class Hit:
    file: FileEntry
    score: float
    shares: dict[str, float]
    """What each signal added."""

    def rounded_shares(self) -> dict[str, float]:
        """The largest first, without those that round to nothing."""
        ordered = sorted(self.shares.items(), key=lambda pair: -abs(pair[1]))
        return {name: rounded for name, share in ordered if (rounded := round(share, 2))}


def measure(evidence: Candidates) -> dict[str, list[float]]:
    """Each signal's value for each candidate."""
    yardstick = [f for f in evidence.candidates if f.role in (Role.SOURCE, evidence.query.asks_for)]
    columns = {}
    for signal in FILE_FEATURES:
        scores = signal.measure(evidence)
        values = [scores.get(file.id, 0.0) for file in evidence.candidates]
        if signal.scaled and any(values):
            best = max((scores.get(file.id, 0.0) for file in yardstick), default=0.0)
            best = max(best, max(values) / MAX_SCALED)
            values = [value / best for value in values]
        columns[signal.name] = values
    return columns


def rank(evidence: Candidates) -> list[Hit]:
    weights, columns = weights_for("files", evidence.query), measure(evidence)
    hits = []
    for position, file in enumerate(evidence.candidates):
        shares = {
            name: weights[name] * column[position] for name, column in columns.items() if column[position]
        }
        hits.append(Hit(file, sum(shares.values()), shares))
    return sorted(hits, key=lambda hit: (-round(hit.score, 6), hit.file.path))


class Reasons:
    """Why a file is in an answer, in a few words."""

    def __init__(self, evidence: Candidates) -> None:
        self._evidence = evidence
        self._spellings: dict[str, str] = {}
        for word in dict.fromkeys(split_words(mask_secrets(evidence.query.text).encode("utf-8", "replace"))):
            terms = word_terms(word)
            for term in terms if not word.isascii() else terms[-1:]:
                self._spellings.setdefault(term, word.decode("utf-8", "replace")[:40])

    def why(self, hit: Hit) -> str:
        evidence, file_id = self._evidence, hit.file.id
        totals: dict[str, float] = {}
        for signal in FILE_FEATURES:
            if signal.reason and hit.shares.get(signal.name, 0) > 0:
                totals[signal.reason] = totals.get(signal.reason, 0) + hit.shares[signal.name]
        name = evidence.defined_members[1].get(file_id) or evidence.defined[1].get(file_id, "")
        reasons = sorted(totals, key=totals.__getitem__, reverse=True)[:MAX_REASONS]
        terms = self._matched_terms(file_id, but=name)
        said = [
            reason.format(terms=terms, name=name) for reason in reasons if terms or "{terms}" not in reason
        ]
        return "; ".join(said) or "matches the query"

    def _matched_terms(self, file_id: int, but: str) -> str:
        evidence = self._evidence
        terms = (t for t in {**evidence.title_weights, **evidence.weights} if t in self._spellings)
        held = (self._spellings[t] for t in terms if file_id in evidence.scorer.postings(Field.BODY, t))
        return ", ".join([word for word in dict.fromkeys(held) if word != but][:MAX_NAMED_TERMS])
