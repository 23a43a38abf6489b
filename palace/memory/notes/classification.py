"""Tells from English wording what kind of note a text is, and which sentences of a chat are worth keeping."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

Kind = Literal["learning", "decision", "idea"]

READ_CHARACTERS = 2000
"""Only this much of a note is read, because its opening says what kind it is."""
SHORTEST_WORDS, LONGEST_CHARACTERS = 4, 500
SPEAKERS_IGNORED = ("system", "developer", "tool", "function")


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


_LABELS: dict[str, Kind] = {
    **dict.fromkeys(("decision", "decided", "adr", "agreed", "policy", "convention"), "decision"),
    **dict.fromkeys(("idea", "proposal", "suggestion", "todo"), "idea"),
    **dict.fromkeys(("learning", "lesson", "til", "gotcha", "warning", "caveat"), "learning"),
}
_SETTLED = _any_of(
    "decided|agreed|chose|opted|settled on|standardi[sz]ed? on|went with|going with|go with",
    "(?:we|i|team) (?:have |has )?(?:picked|selected|adopted|rejected|ruled out|dropped|switched|moved)",
    "(?:was|were|been|is) (?:chosen|picked|selected|adopted|approved)|^(?:switched|migrated) to",
    "(?:the|our) (?:decision|plan|policy|convention) is|from now on|going forward|henceforth|by design",
)
_PROPOSED = _any_of(
    "what if|how about|what about|why not|why don't we|maybe|perhaps|some ?day|one day|i wonder",
    "we (?:could|might)(?! not)|^(?:can|could|should|might) we|^could(?! not)",
    "^consider|^explore|^investigate",
    r"(?:would|could|might|may|it'd) be (?:\w+ )?(?:nice|good|great|cool|useful|handy|better|worth|helpful)",
    r"worth (?:\w+ing|a (?:try|look))|nice to have|i (?:suggest|propose)|(?:an|one|another) (?:idea|option)",
    "(?:would|could|might) (?:help|simplify|speed|save|reduce|cut|improve|let|make)",
    "should (?:probably|consider)|^eventually|i'd (?:love|like)",
)
_INTENDED = _any_of(
    "we(?:'ll| will| won't| shall| should)(?! (?:probably|consider|see|take a look|check))",
    "we(?:'re| are) (?:not )?(?:going to|switching|moving|dropping|keeping|adopting|staying|sticking)",
    "let's (?:use|keep|stick|switch|adopt|drop|move|stay)",
    "we (?:use|keep|prefer|store|don't support|no longer)|will (?:be (?:used|kept|stored)|stay|remain)",
    "^(?:adopt|switch to|stick (?:with|to))|^use .{1,80} (?:instead of|rather than|over|because)",
)
_DISCOVERED = _any_of(
    "turn(?:s|ed) out|learn(?:ed|t)|(?:found|discovered|noticed|reali[sz]ed) (?:out|that)",
    "the (?:fix|cause|problem|bug|issue|trick|catch|culprit|reason|workaround) (?:is|was)",
    "root cause|caused by|due to|happens (?:because|when|if)|gotcha|beware|watch out|unless|otherwise",
    "note that|keep in mind|be careful|remember (?:to|that)|make sure|^always|^never",
    "must(?! have)|ha(?:s|ve) to be|you (?:need|have) to|silently|only works",
    "(?:fails?|breaks?|crash(?:es)?|hangs?) (?:when|if|because|on|with|without)",
)
# Sentences about the conversation itself, or about what a speaker is doing now, have no lasting value.
_PASSING = _any_of(
    "^(?:(?:ok(?:ay)?|now|first|next|then|sure),? )*(?:let me|i'll|i will|i'm going to|thanks|thank you)",
    "^sorry|^(?:can|could|would|maybe|perhaps) you",
)
_FENCED = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.DOTALL | re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+|\n(?! *[a-z])")
_BULLET = re.compile(r"^(?:[-*>#]+|\d+[.)])\s+")


def classify(text: str) -> Kind:
    """Return "decision" or "idea" if the wording settles or proposes something, and else "learning"."""
    return _marked_kind(text[:READ_CHARACTERS]) or "learning"


def extract(messages: Sequence[tuple[str, str]]) -> list[tuple[Kind, str]]:
    """The sentences of (role, content) pairs that decide, propose or discover something, each once."""
    found: dict[str, tuple[Kind, str]] = {}
    for role, content in messages:
        for sentence in () if role.lower() in SPEAKERS_IGNORED else sentences(content):
            if len(sentence) > LONGEST_CHARACTERS or len(sentence.split()) < SHORTEST_WORDS:
                continue
            kind = None if _PASSING.search(_plain(sentence)) else _marked_kind(sentence)
            if kind and (kind == "idea" or not sentence.endswith("?")):
                found.setdefault(sentence.casefold(), (kind, sentence))
    return list(found.values())


def sentences(text: str) -> Iterator[str]:
    """Split a text into sentences, leaving out fenced code."""
    for piece in _SENTENCE_END.split(_FENCED.sub("", text)):
        if sentence := _BULLET.sub("", " ".join(piece.split())):
            yield sentence


def _marked_kind(text: str) -> Kind | None:
    text = _plain(text)
    label, colon, _ = text.partition(":")
    if colon and label.lower() in _LABELS:
        return _LABELS[label.lower()]
    # The earliest cue is in the main clause: "We chose X, though maybe Y" is a decision.
    cues: tuple[tuple[re.Pattern[str], Kind], ...] = (
        (_SETTLED, "decision"),
        (_PROPOSED, "idea"),
        (_INTENDED, "decision"),
    )
    if found := [(match.start(), kind) for pattern, kind in cues if (match := pattern.search(text))]:
        return min(found)[1]
    return "learning" if _DISCOVERED.search(text) else None


def _plain(text: str) -> str:
    return text.replace("\u2019", "'").replace("**", "").strip()
