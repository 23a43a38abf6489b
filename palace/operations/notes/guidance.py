"""Chooses the decision records and rules that go with some code, and cuts each to a few lines."""

from collections.abc import Callable, Container, Iterable
from functools import partial

from palace.project import Project
from palace.workspace.guidance.decisions import Decision
from palace.workspace.guidance.finder import BY_FILE, BY_FOLDER, BY_SYMBOL, GuidanceFinder
from palace.workspace.guidance.markup import plain
from palace.workspace.guidance.rules import Rule
from palace.workspace.secrets.masking import mask_secrets
from palace_outputs.documents.guidance import Guidance
from palace_scanners.summaries import shorten

MOST_FOR_A_FILE = 5
MOST_BESIDE_CODE = 2
_WHOLE_RULE_CHARACTERS = 600
_CHARACTERS = 240
_SHORT_CHARACTERS = 110
_STATUS_CHARACTERS = 70
_MOST_GONE = 2
# A rule binds whoever edits the file, so it comes before a record that names only the file's folder.
_RULE_RANK = 1
_RANKS = {BY_SYMBOL: 0, BY_FILE: 2, BY_FOLDER: 3}

MeansSymbol = Callable[[str, str], bool]
"""Whether a name that a record quotes means the code that is being shown from a file."""


def file_guidance(project: Project, path: str, symbols: Container[str] = ()) -> tuple[list[Guidance], int]:
    """Return what to know before editing a file, and how many more entries there are.

    `symbols` are names that mean this file's code. Without them, records are matched by path alone.
    """
    finder = GuidanceFinder(project.workspace)
    found = _ranked(finder, [path], lambda _, name: name in symbols)
    return [_entry(finder, each, _CHARACTERS) for each in found[:MOST_FOR_A_FILE]], len(
        found[MOST_FOR_A_FILE:]
    )


def brief_guidance(project: Project, paths: Iterable[str], means_symbol: MeansSymbol) -> list[Guidance]:
    """Return a line or two to stand beside code from some files, of which the first matters most."""
    finder = GuidanceFinder(project.workspace)
    found = _ranked(finder, paths, means_symbol)
    return [_entry(finder, each, _SHORT_CHARACTERS) for each in found[:MOST_BESIDE_CODE]]


def _ranked(finder: GuidanceFinder, paths: Iterable[str], means_symbol: MeansSymbol) -> list[Rule | Decision]:
    """Decisions that are not in force come last, and of equally close ones the highest number comes first."""
    ranked: list[tuple[tuple[bool, int, int], Rule | Decision]] = []
    for position, path in enumerate(dict.fromkeys(paths)):
        ranked += [((False, position, _RULE_RANK), rule) for rule in finder.rules(path)]
        for closeness, record in reversed(finder.decisions(path, partial(means_symbol, path))):
            ranked.append(((bool(record.status), position, _RANKS[closeness]), record))
    ranked.sort(key=lambda pair: pair[0])
    return list({each.path: each for _, each in ranked}.values())


def _entry(finder: GuidanceFinder, found: Rule | Decision, most: int) -> Guidance:
    if isinstance(found, Decision):
        text = _joined(found.title, "" if found.status else found.summary)
        return Guidance(
            kind="decision",
            source=found.path,
            text=_cut(text, most),
            status=_cut(found.status, _STATUS_CHARACTERS),
            gone=finder.gone(found)[:_MOST_GONE],
        )
    whole = _joined(found.title, plain(mask_secrets(found.body, found.path)))
    if len(whole) > (_WHOLE_RULE_CHARACTERS if most == _CHARACTERS else most):
        whole = f"{_cut(_joined(found.title, found.outline), most).removesuffix('…')}…"
    return Guidance(kind="rule", source=found.path, text=whole)


def _joined(title: str, text: str) -> str:
    return f"{title.rstrip('.:')}. {text}" if title and text else title or text


def _cut(text: str, most: int) -> str:
    return shorten(mask_secrets(text), most)
