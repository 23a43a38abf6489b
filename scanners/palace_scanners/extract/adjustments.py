"""What a query can't say about a language. A module here defines `Adjustments`; most languages need none."""

import importlib

from palace_scanners.extract.grammars import Match
from palace_scanners.facts import FileFacts
from palace_scanners.language import Language

Found = dict[str, list[Match]]
"""Matches by their main capture."""


class SyntaxAdjustments:
    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.source = source

    def parsable(self) -> bytes:
        """The text for the grammar. Every offset and line break must stay where it is."""
        return self.source

    def refine(self, found: Found) -> None:
        """Change the matches before they are read."""

    def finish(self, facts: FileFacts) -> None:
        """Change the facts that were read."""


def adjustments_for(language: Language, path: str, source: bytes) -> SyntaxAdjustments:
    if not language.adjustments:
        return SyntaxAdjustments(path, source)
    adjustments: type[SyntaxAdjustments] = importlib.import_module(
        f"palace_scanners.languages.{language.adjustments}.adjustments"
    ).Adjustments
    return adjustments(path, source)
