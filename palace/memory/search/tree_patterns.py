"""Patterns over the labels of a tree's path: `*`, `*{2,4}`, `a|b` and `!a`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from palace.errors import PalaceError

MAX_LABELS = 64
MAX_LABEL_CHARACTERS = 128
_RUN = re.compile(r"\*(?:\{(\d{0,4})(,?)(\d{0,4})\})?")
_SPECIAL = re.compile(r"[*|{}]|^!")


class _Step(NamedTuple):
    least: int
    most: int
    labels: frozenset[str] = frozenset()
    negated: bool = True


class TreePattern:
    def __init__(self, text: str) -> None:
        labels = _split(text)
        self._steps = [_step(label) for label in labels]
        special = [position for position, label in enumerate(labels) if _SPECIAL.search(label)]
        self.prefix = labels[: special[0]] if special else labels
        """Labels that every match starts with."""
        self.is_plain = not special
        if self.is_plain:
            self._steps.append(_Step(0, MAX_LABELS))

    def matches(self, labels: Sequence[str]) -> bool:
        reached = {0}
        for step in self._steps:
            reached = {
                start + count
                for start in reached
                for count in range(step.least, min(step.most, len(labels) - start) + 1)
                if not step.labels or (labels[start] in step.labels) != step.negated
            }
        return len(labels) in reached


def labels_of(tree: str) -> list[str]:
    """Split a plain path into its labels. A path with wildcards is refused."""
    labels = _split(tree)
    for label in labels:
        if _SPECIAL.search(label) or label in (".", "..") or not label.isprintable():
            raise PalaceError(
                f"{label!r} can't be a label of a tree. Give a plain path, such as /share/design."
            )
    return labels


def _split(text: str) -> list[str]:
    labels = [label for label in map(str.strip, text.split("/")) if label]
    if len(labels) > MAX_LABELS or any(len(label) > MAX_LABEL_CHARACTERS for label in labels):
        raise PalaceError(
            f"A tree has at most {MAX_LABELS} labels of {MAX_LABEL_CHARACTERS} characters each. Shorten it."
        )
    return labels


def _step(label: str) -> _Step:
    if run := _RUN.fullmatch(label):
        least, comma, most = run.groups(default="")
        step = _Step(int(least or 0), int(most or (least if least and not comma else MAX_LABELS)))
        if step.least <= step.most:
            return step
    choices = label.removeprefix("!").split("|")
    if not all(choices) or any(map(_SPECIAL.search, choices)):
        raise PalaceError(f"{label!r} is not a tree pattern. Each label is a name, *, *{{2,4}}, a|b or !a.")
    return _Step(1, 1, frozenset(choices), label.startswith("!"))
