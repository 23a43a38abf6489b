"""The text that an anchor keeps of its code, and a one-line description of how the code has changed since."""

from __future__ import annotations

import difflib
import functools
import hashlib
import re
import textwrap
from typing import TYPE_CHECKING

from palace.memory.anchors.anchor import Anchor
from palace.memory.anchors.clues import WORD, code_words
from palace.workspace.secrets.masking import mask_secrets
from palace_outputs.blocks import MASK
from palace_scanners.facts import CALLABLE_KINDS, TYPE_KINDS

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Unit

MAX_SNAPSHOT = 3000
_MAX_QUOTE = 80
_LEAD = 20
_MAX_COMPARED = 50
_LAYOUT = re.compile(r"""[\s'",;]""")


@functools.lru_cache(maxsize=4)  # the notes on one file are checked one after another
def _masked_lines(text: str, path: str) -> list[str]:
    return mask_secrets(text, path).split("\n")


def masked_text(unit: Unit) -> str:
    file = unit.file
    start, end = min(first for first, _ in unit.ranges), max(last for _, last in unit.ranges)
    lines = _masked_lines("\n".join(file.lines), file.path)[start - 1 : end]
    return "\n".join(line for first, last in unit.ranges for line in lines[first - start : last - start + 1])


def cut(text: str) -> str:
    if len(text) <= MAX_SNAPSHOT:
        return text
    return text[:MAX_SNAPSHOT].rpartition("\n")[0] or text[:MAX_SNAPSHOT]


def text_hash(unit: Unit) -> str:
    return hashlib.sha256(unit.text.encode("utf-8", "replace")).hexdigest()[:16]


def signature_of(unit: Unit, masked: str) -> str:
    """The signature, or "" if the code holds a secret: a shortened signature could show half
    of one unmasked.
    """
    if unit.symbol is None or unit.symbol.kind not in CALLABLE_KINDS | TYPE_KINDS or MASK in masked:
        return ""
    return unit.symbol.signature


def describe_change(anchor: Anchor, unit: Unit) -> str:
    if not anchor.scheme:
        return "its code changed" if anchor.symbol else "the file changed"
    masked = masked_text(unit)
    signature = signature_of(unit, masked)
    renamed = _renamed(anchor.signature, anchor.symbol, unit.qualified)
    is_new = signature and renamed and _LAYOUT.sub("", signature) != _LAYOUT.sub("", renamed)
    lines = _changed_lines(anchor, _renamed(anchor.snapshot, anchor.symbol, unit.qualified), masked)
    return f"signature is now {_short(signature)}; {lines}" if is_new else lines


def _renamed(text: str, old: str, new: str) -> str:
    """Apply a symbol's rename to its old text, so that the rename isn't reported as a change."""
    names = dict(zip(old.split(".")[::-1], new.split(".")[::-1], strict=False))
    return WORD.sub(lambda word: names.get(word[0], word[0]), text)


def _changed_lines(anchor: Anchor, before: str, masked: str) -> str:
    old, new = (
        [line for line in textwrap.dedent(text).split("\n") if line.strip()]
        for text in (before, masked[: 4 * MAX_SNAPSHOT] if anchor.sample else masked)
    )
    bare_old, bare_new = ([_LAYOUT.sub("", line) for line in side] for side in (old, new))
    matcher = difflib.SequenceMatcher(None, bare_old, bare_new)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    if anchor.sample and edits and edits[-1][2] == len(old):
        # The snapshot was cut short, so the lines after it can't be called new.
        tag, start, end, new_start, _ = edits.pop()
        if end > start:
            edits.append((tag, start, end, new_start, new_start + end - start))
    added = [line for *_, start, end in edits for line in new[start:end]]
    removed = [line for _, start, end, *_ in edits for line in old[start:end]]
    if added or removed:
        # Prefer to quote a line that gained or lost a word over one that was only wrapped differently.
        shared = set(code_words(before)) & set(code_words(masked))
        quoted = min(
            [*added, *removed], key=lambda line: (_is_comment(line), set(code_words(line)) <= shared)
        )
        counts = f"{'at least ' if anchor.sample else ''}+{len(added)} -{len(removed)} lines"
        is_new = quoted in added
        for _, start, end, new_start, new_end in edits:
            own, opposite = (new[new_start:new_end], old[start:end])[:: 1 if is_new else -1]
            if quoted in own and opposite:
                (other,) = difflib.get_close_matches(
                    quoted[:MAX_SNAPSHOT], opposite[:_MAX_COMPARED], n=1, cutoff=0
                )
                return f"{counts}: {_then_and_now(*((other, quoted) if is_new else (quoted, other)))}"
        return f"{counts}: {'added' if is_new else 'removed'} `{_short(quoted)}`"
    if respaced := [(then, now) for then, now in zip(old, new, strict=False) if then != now]:
        return f"indentation or punctuation changed: {_then_and_now(*respaced[0])}"
    if anchor.sample:
        return f"changed after its first {len(before.splitlines())} lines"
    return "a masked value changed" if MASK in masked else "its code changed"


def _then_and_now(then: str, now: str) -> str:
    """Quote a line before and after its edit. Long lines are quoted from just before they differ."""
    then, now = " ".join(then.split()), " ".join(now.split())
    if then == now:
        return f"`{_short(now)}`"
    differences = (at for at, (old, new) in enumerate(zip(then, now, strict=False)) if old != new)
    start = next(differences, min(len(then), len(now))) - _LEAD
    if max(len(then), len(now)) > _MAX_QUOTE and start > 0:
        then, now = f"…{then[start:]}", f"…{now[start:]}"
    return f"`{_short(then)}` → `{_short(now)}`"


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//", "/*", "* "))


def _short(text: str) -> str:
    line = " ".join(text.replace("`", "'").split())
    return line if len(line) <= _MAX_QUOTE else f"{line[: _MAX_QUOTE - 1]}…"
