"""Kotlin's grammar wants a line break or a semicolon after a type's last member, and the language doesn't."""

import re

from palace_scanners.extract.adjustments import SyntaxAdjustments

_ONE_LINE_BODY = re.compile(
    rb"^[\w @\t]{0,80}?\b(?:class|object|interface)\b[^{\n]*+\{.*[^\s{;,](?= \})", re.MULTILINE
)


class Adjustments(SyntaxAdjustments):
    def repaired(self, parsable: bytes) -> bytes:
        text = bytearray(parsable)
        for found in _ONE_LINE_BODY.finditer(parsable):
            text[found.end()] = ord(";")
        return bytes(text)
