"""The ranking signals. Each gives files a value; `weights.json` says how much each counts."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from palace.index.postings import Field
from palace.index.roles import Role
from palace.retrieval.evidence import Evidence
from palace.retrieval.text_scores import Scores

TOP_CHUNKS = 40


@dataclass(frozen=True)
class Signal:
    name: str
    measure: Callable[[Evidence], Scores]
    reason: str
    """For `why`. Signals with none only adjust the order."""
    scaled: bool
    """Whether values are divided by the best source file's."""


SIGNALS: list[Signal] = []
Measure = Callable[[Evidence], Scores]


def signal(reason: str = "", *, scaled: bool = True) -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        SIGNALS.append(Signal(measure.__name__, measure, reason, scaled))
        return measure

    return register


@signal("matches {terms}")
def text(evidence: Evidence) -> Scores:
    return evidence.whole[Field.BODY]


@signal("matches {terms}")
def title_text(evidence: Evidence) -> Scores:
    return evidence.title[Field.BODY]


@signal("matches {terms}")
def best_chunk(evidence: Evidence) -> Scores:
    return {file: max(whole.values(), default=0.0) for file, (whole, _) in evidence.chunks.items()}


@signal("matches {terms}")
def title_best_chunk(evidence: Evidence) -> Scores:
    return {file: max(title.values(), default=0.0) for file, (_, title) in evidence.chunks.items()}


@signal("matches {terms}")
def top_chunks(evidence: Evidence) -> Scores:
    """Reciprocal ranks of a file's chunks among the best in the source."""
    chunks = (
        (score, file.path, file.id)
        for file in evidence.candidates
        if file.role in (Role.SOURCE, evidence.query.asks_for)
        for score in evidence.chunks[file.id][0].values()
    )
    scores: Scores = defaultdict(float)
    for rank, (_, _, file_id) in enumerate(heapq.nlargest(TOP_CHUNKS, chunks)):
        scores[file_id] += 1 / (rank + 2)
    return scores


@signal("path matches")
def path(evidence: Evidence) -> Scores:
    return evidence.whole[Field.PATH]


@signal("path matches")
def title_path(evidence: Evidence) -> Scores:
    return evidence.title[Field.PATH]


@signal()
def names(evidence: Evidence) -> Scores:
    return evidence.whole[Field.NAMES]


@signal()
def title_names(evidence: Evidence) -> Scores:
    return evidence.title[Field.NAMES]


@signal("defines {name}")
def defines(evidence: Evidence) -> Scores:
    return evidence.defined[0]


@signal("defines {name}")
def title_defines(evidence: Evidence) -> Scores:
    return evidence.definers(evidence.query.title_identifiers)[0]


@signal("defines {name}")
def defines_member(evidence: Evidence) -> Scores:
    return evidence.defined_members[0]


@signal("named in the query", scaled=False)
def named_path(evidence: Evidence) -> Scores:
    return evidence.named_paths


@signal("named in the query", scaled=False)
def named_module(evidence: Evidence) -> Scores:
    return evidence.named_modules


@signal("in the traceback", scaled=False)
def traceback(evidence: Evidence) -> Scores:
    ours = dict.fromkeys(file.id for frame in evidence.query.frames[:50] for file in evidence.locate(frame))
    return {file_id: 1 / (depth + 1) for depth, file_id in enumerate(ours)}


def _having_role(evidence: Evidence, *roles: Role) -> Scores:
    asked = evidence.query.asks_for
    return {file.id: 1.0 for file in evidence.candidates if file.role in roles and file.role != asked}


@signal(scaled=False)
def is_test(evidence: Evidence) -> Scores:
    return _having_role(evidence, Role.TEST)


@signal(scaled=False)
def is_docs(evidence: Evidence) -> Scores:
    return _having_role(evidence, Role.DOCS, Role.EXAMPLE)


@signal(scaled=False)
def is_data(evidence: Evidence) -> Scores:
    return _having_role(evidence, Role.CONFIG, Role.DATA)


@signal(scaled=False)
def is_not_ours(evidence: Evidence) -> Scores:
    return _having_role(evidence, Role.VENDORED, Role.GENERATED)


@signal("the kind of file asked for", scaled=False)
def is_asked_for(evidence: Evidence) -> Scores:
    return {file.id: 1.0 for file in evidence.candidates if file.role == evidence.query.asks_for}
