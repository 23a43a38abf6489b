"""Keeping credentials out of text. Masking never adds or removes a line."""

from collections.abc import Iterable, Iterator

from palace.workspace.secrets.bindings import bound_secrets
from palace.workspace.secrets.names import TextKind, text_kind_of
from palace.workspace.secrets.shapes import Finding, known_tokens, private_keys, url_passwords
from palace_outputs.blocks import MASK

Span = tuple[int, int]


def mask_secrets(text: str, path: str = "") -> str:
    return mask_spans(text, secret_spans(text, path))


def secret_spans(text: str, path: str = "") -> list[Span]:
    """Return the start and end of each secret, in order. None overlaps another or holds a line break."""
    spans: list[Span] = []
    for start, end, _ in sorted(_findings(text, text_kind_of(text, path))):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    return spans


def mask_spans(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], MASK]
        position = end
    return "".join(pieces) + text[position:]


def find_credential(text: str) -> str | None:
    """What kind of credential the text holds, such as "GitHub token"."""
    # In a note, as in code, a bare word after "password:" is rarely the password.
    found = next(_findings(text, "like code"), None)
    return found.kind if found else None


def _findings(text: str, text_kind: TextKind) -> Iterator[Finding]:
    yield from private_keys(text)
    yield from known_tokens(text)
    yield from url_passwords(text)
    yield from bound_secrets(text, text_kind)
