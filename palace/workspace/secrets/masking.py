"""Keeping credentials out of answers. Masking never adds or removes a line."""

from collections.abc import Iterable, Iterator
from operator import itemgetter

from palace.workspace.secrets.assignments import LINES_OF_CONTEXT, assigned_secrets
from palace.workspace.secrets.names import TextKind, text_kind_of
from palace.workspace.secrets.shapes import Finding, known_tokens, private_keys, url_passwords

MASK = "[REDACTED]"


def mask_secrets(text: str, path: str = "") -> str:
    without_keys = _mask(text, private_keys(text))
    return _mask(without_keys, _within_lines(without_keys, text_kind_of(text, path)))


def masked_lines(lines: list[str], start: int, end: int, path: str = "") -> str:
    """Return lines `start` to `end`, counted from 1, masked as they would be if the whole file were."""
    return _masked_window(*_without_keys(lines, path), start, end)


def masked_numbers(lines: list[str], numbers: Iterable[int], path: str = "") -> dict[int, str]:
    """Return single lines by their numbers, each masked as `masked_lines` would."""
    lines, text_kind = _without_keys(lines, path)
    return {number: _masked_window(lines, text_kind, number, number) for number in numbers}


def _without_keys(lines: list[str], path: str) -> tuple[list[str], TextKind]:
    """Only a private key spans any number of lines, so only that needs the whole file."""
    text = "\n".join(lines)
    keys = list(private_keys(text))
    return _mask(text, keys).split("\n") if keys else lines, text_kind_of(text, path)


def _masked_window(lines: list[str], text_kind: TextKind, start: int, end: int) -> str:
    first = max(start, 1) - 1
    context = min(first, LINES_OF_CONTEXT)
    window = "\n".join(lines[first - context : max(end, 0)])
    masked = _mask(window, _within_lines(window, text_kind))
    return "\n".join(masked.split("\n")[context:])


def find_credential(text: str) -> str | None:
    """What kind of credential the text holds, such as "GitHub token"."""
    # In a note, as in code, a bare word after "password:" is rarely the password.
    found = next(private_keys(text), None) or next(_within_lines(text, "like code"), None)
    return found.kind if found else None


def _within_lines(text: str, text_kind: TextKind) -> Iterator[Finding]:
    yield from known_tokens(text)
    yield from url_passwords(text)
    yield from assigned_secrets(text, text_kind)


def _mask(text: str, findings: Iterable[Finding]) -> str:
    pieces, position = [], 0
    for start, end, _ in sorted(findings, key=itemgetter(0)):
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join(pieces) + text[position:]
