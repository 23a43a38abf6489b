"""C#'s grammar skips the `#else` branch of a conditional, so the directives are blanked as they are in C."""

from palace_scanners.extract.adjustments import SyntaxAdjustments
from palace_scanners.languages.c.preprocessor import without_conditionals


class Adjustments(SyntaxAdjustments):
    def parsable(self) -> bytes:
        return without_conditionals(self.source) if b"#if" in self.source else self.source
