"""Finds the sentence with which a README or a doc comment describes its subject."""

import html
import re
from collections.abc import Iterator

SHORT_CHARACTERS = 110
"""A longer sentence is ended after its main clause, if it has one."""
MAX_CHARACTERS = 220
MIN_CLAUSE_CHARACTERS = 30
README_CHARACTERS = 12_000

_BOILERPLATE = re.compile(
    r"(?i)copyright|\(c\)|spdx|licensed?\b|eslint|@ts-|frozen_string|coding[:=]|go:build|https?://"
    r"|^this \w+ (?:is|was) (?:built|bootstrapped|generated|created) (?:using|with|by)\b"
    r"|^(?:todo|note|warning|deprecated|if you|see|please|for more|to \w+|do not|thanks?|sponsored)\b|^@"
)
_TITLE = re.compile(r"\A#+ .*\n\s*")
_IMAGE = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])?")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])?")
_CODE_LINK = re.compile(r"\{@\w+ #?([^{}]*)\}|:\w+:`~?([^`]*)`")
_TAG = re.compile(r"</?(?:a|b|i|p|br|em|strong|code|tt|img|div|span|picture|source|sub|sup|hr|h\d)\b[^<>]*>")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?:(?<=\.)\s|(?<=!)\s(?![a-z]))|(?<=。)")
_CLAUSE_END = re.compile(r"; | [-–—]{1,2} |: |, (?:which|mainly|such as|including|so that|as well as|e\.g\.)")
_NOT_PROSE = re.compile(
    r"(?s)```.*?(?:```|\Z)|\A---\n.*?\n---|<!--.*?(?:-->|\Z)|<(pre|table)\b.*?(?:</\1>|\Z)"
    r"|<h\d\b[^<>]*>(?:[^.<]|<[^<>]*>|\.(?![\s<])){0,600}?</h\d>"  # a heading, unless it holds a sentence
)
_HEADING = re.compile(r"(?m)^#.*|^(?:[=~*-]{3,}\n)?.*\n[=~*-]{3,}[ \t]*$")
_SECTION = re.compile(
    r"(?im)^(?:#+ +)?\W{0,3}(?:install|features|usage|getting started|quick ?start|contribut|licen)\w*$"
)


def opening_sentence(lines: list[str]) -> str:
    """Return the first sentence of a README's prose, past its title, badges, links and code."""
    return next(filter(None, map(first_sentence, _paragraphs(lines))), "")


def _paragraphs(lines: list[str]) -> Iterator[str]:
    text = "\n".join(line.rstrip() for line in lines)[:README_CHARACTERS]
    text = _HEADING.sub("", _SECTION.split(_NOT_PROSE.sub("\n", text))[0])
    for part in re.split(r"\n\n+|</p>|</div>", text):
        if part.lstrip("\n").startswith(("    ", "\t")) and "<" not in part:
            continue  # an indented block of code
        words = _IMAGE.sub("", re.sub(r"(?m)^> ?", "", part))
        # A row of badges or links has no words of its own.
        own = _TAG.sub("", _LINK.sub("", re.sub(r"(?s)<a\b.{0,1000}?</a>", "", words)))
        words = _TAG.sub("", words).strip()
        has_words = len(re.findall(r"\w+", own)) > 2 or len(re.findall(r"[^\W\x00-\x7f]", own)) > 5
        if has_words and not re.match(r"[-*+] |\d+\. |\.\. |\||:\w|\[!|\[[^\[\]]*\]:|\$ ", words):
            yield words


def first_sentence(text: str) -> str:
    """Return a text's first sentence or its main clause, or nothing if neither is whole and short."""
    paragraph = re.split(r"\n\s*\n|\n\s*(?:@|[-*] )", _TITLE.sub("", text.strip())[:2000])[0]
    paragraph = _LINK.sub(r"\1", _CODE_LINK.sub(r"\1\2", _TAG.sub("", paragraph)))
    plain = html.unescape(re.sub(r"`|\*\*+|^#+ |^> |[=~-]{3,}", "", paragraph))
    sentence = _SENTENCE_END.split(" ".join(plain.split()))[0]
    if len(sentence) > SHORT_CHARACTERS:
        sentence = re.sub(r" \([^()]*\)", "", sentence)
    if len(sentence) > SHORT_CHARACTERS and (end := _CLAUSE_END.search(sentence, MIN_CLAUSE_CHARACTERS)):
        sentence = f"{sentence[: end.start()]}."
    is_whole = not sentence.endswith((":", ",", "…", "...")) and sentence.count("(") == sentence.count(")")
    is_one_word = sentence.isascii() and " " not in sentence
    if not is_whole or is_one_word or len(sentence) > MAX_CHARACTERS or _BOILERPLATE.search(sentence):
        return ""
    return f"{sentence}." if sentence[-1].isascii() and sentence[-1] not in ".!?" else sentence
