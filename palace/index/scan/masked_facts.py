"""Takes a file's secrets out of its symbols before they are stored, so that no answer has to."""

import re
from bisect import bisect_left, bisect_right

from palace.workspace.secrets.masking import Span, mask_secrets
from palace_outputs.blocks import MASK
from palace_scanners.facts import FileFacts

_SHORTEST_PART = 3


def mask_facts(facts: FileFacts, text: str, spans: list[Span]) -> None:
    """Mask, in place, each piece of text that the scanner copied from one of the spans."""
    if not spans:
        return
    line_ends = [match.start() for match in re.finditer("\n", text)]
    lines = [bisect_left(line_ends, start) + 1 for start, _ in spans]
    # The character before a value, usually a quote, tells the value from a name that is spelled like it.
    secrets = [(text[start - 1 : start].strip(), text[start:end]) for start, end in spans]
    facts.doc = _without(facts.doc, secrets)
    for symbol in facts.symbols:
        own = secrets[bisect_left(lines, symbol.first_line) : bisect_right(lines, symbol.end_line)]
        symbol.signature, symbol.doc = _without(symbol.signature, own), _without(symbol.doc, own)
        # A heading is a symbol too, and its text is part of the names of the headings below it.
        symbol.name, symbol.qualified = mask_secrets(symbol.name), mask_secrets(symbol.qualified)


def _without(copy: str, secrets: list[tuple[str, str]]) -> str:
    for lead, value in secrets if copy else ():
        copy = copy.replace(lead + value, lead + MASK)
        # The scanner cuts a long signature or comment, perhaps in the middle of a secret.
        before, found, rest = copy.rpartition(lead + value[:_SHORTEST_PART])
        if found and value[_SHORTEST_PART:].startswith(rest.rstrip("….")):
            copy = before + lead + MASK
    return copy
