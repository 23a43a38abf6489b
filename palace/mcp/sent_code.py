"""The code that a client was sent lately, so that a context pack need not repeat it."""

import time
from collections import deque
from typing import NamedTuple

from palace_outputs.document import Document
from palace_outputs.documents.code.pack import ContextPack
from palace_outputs.documents.code.search import SymbolDetails
from palace_outputs.documents.code.sources import Sources

REMEMBERED_CALLS = 8
REMEMBERED_SECONDS = 600
"""A server outlives its client's conversations, and a long pause is the only sign of a new one."""


class SentExcerpt(NamedTuple):
    path: str
    start_line: int
    end_line: int
    content: str


class SentCode:
    """The excerpts in the answers to one client's last few calls, to any tool."""

    def __init__(self) -> None:
        self._answers: deque[tuple[float, list[SentExcerpt]]] = deque(maxlen=REMEMBERED_CALLS)

    def add(self, answer: Document | None) -> None:
        self._answers.append((time.time(), _excerpts_in(answer)))

    def recent(self) -> set[SentExcerpt]:
        oldest = time.time() - REMEMBERED_SECONDS
        # The copy is atomic, so another call may add an answer meanwhile.
        return {each for sent, excerpts in self._answers.copy() if sent >= oldest for each in excerpts}


def _excerpts_in(answer: Document | None) -> list[SentExcerpt]:
    match answer:
        case ContextPack():
            shown = [(file.path, excerpt) for file in answer.files for excerpt in file.excerpts]
        case SymbolDetails():
            shown = [(answer.definition.path, answer.source)]
        case Sources():
            shown = [(each.path, each.source) for each in answer.sources]
        case _:
            shown = []
    return [SentExcerpt(path, e.start_line, e.end_line, e.content) for path, e in shown if e.content]
