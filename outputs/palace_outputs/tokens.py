"""A token estimate that needs no vocabulary, and so no download.

Text is split roughly where a byte-pair tokenizer would split it, and each fragment has a cost. A word made of
the letter triples of common words is one token. A tokenizer breaks other words at about every second letter,
so each unfamiliar triple costs extra. That accounts for random ids, DNA and most languages in Latin letters.
"""

import re
import string
from functools import lru_cache
from pathlib import Path

TRIGRAMS_FILE = Path(__file__).with_name("trigrams.txt")
"""Written by scripts/trigrams.py."""
_FAMILIAR = frozenset(TRIGRAMS_FILE.read_text(encoding="ascii").split())

# A lone space or underscore joins the word after it, but not a number.
_FRAGMENT = re.compile(
    r"""
    \ ? (?:
      [a-z]{1,12}
    | [!-/:-@\[-^`{-~]? [A-Z]? [a-z]{1,12} # a word, with the dot or bracket that leads it
    | [!-/:-@\[-^`{-~]{1,3} \n{0,16}       # punctuation, with the line ends that follow
    | \s{2,64} | \n | (?<=\ )\s            # indentation
    | [A-Z]{1,4}
    | _? [0-9]{1,3}
    | _{2,16}
    | [^\t-\r -~]                          # other scripts and control characters, one at a time
    )""",
    re.VERBOSE,
)
_WORD = re.compile("[A-Za-z]+")
# The vocabulary seldom joins these marks to the word after them.
_STANDS_ALONE = "`|~^!?;]}"
# The vocabulary has about a token for each of these characters. It spells any other in bytes.
_IN_VOCABULARY = re.compile(
    r"""
      [\x00-\u017f\u1ea0-\u1eff]           # Latin, with Vietnamese
    | [\u0370-\u06ff\u10d0-\u10ff]         # Greek, Cyrillic, Armenian, Hebrew, Arabic, Georgian
    | [\u0900-\u0aff\u0b80-\u0e7f]         # India's scripts except Odia, and Thai
    | [\u1000-\u104f\u1780-\u17ff]         # Burmese, Khmer
    | [\u2010-\u2026\u2190-\u2193\u2500-\u2503\u3000-\u30ff\uff01-\uff1f]  # punctuation, arrows, rules, kana
    | (?P<large_script> [\u4e00-\u9fff\uac00-\ud7af] )  # Chinese and Korean, whose rare characters have none
    """,
    re.VERBOSE,
)

# Costs are in hundredths of a token, and were chosen against o200k.
_PER_FRAGMENT = 104
_PER_UNFAMILIAR_WORD = 30
_PER_UNFAMILIAR_TRIGRAM = 66
_EXTRA_FOR_CAPITALS = 20
_EXTRA_FOR_QUOTE = 50
_PER_CHARACTER_OF_LARGE_SCRIPT = 130
_PER_BYTE = 112


def estimate_tokens(text: str) -> int:
    """Estimate how many tokens the o200k tokenizer would count in the text."""
    return -(-sum(map(_cost, _FRAGMENT.findall(text))) // 100)


def trigrams(word: str) -> list[str]:
    """Return a word's letter triples, in which `_` stands for its start or its end."""
    marked = f"_{word.lower()}_"
    return [marked[start : start + 3] for start in range(len(word))]


@lru_cache(maxsize=16_384)
def _cost(fragment: str) -> int:
    if fragment[0] in " _" and fragment[-1] in string.digits:
        return 2 * _PER_FRAGMENT
    is_quoted = fragment.startswith((' "', " '"))
    fragment = fragment.removeprefix(" ")
    if word := _WORD.search(fragment):
        unfamiliar = sum(trigram not in _FAMILIAR for trigram in trigrams(word[0]))
        cost = max(_PER_FRAGMENT, _PER_UNFAMILIAR_WORD + _PER_UNFAMILIAR_TRIGRAM * unfamiliar)
        if len(word[0]) > 1 and word[0].isupper():
            cost += _EXTRA_FOR_CAPITALS
        if is_quoted:
            cost += _EXTRA_FOR_QUOTE
        return cost + _PER_FRAGMENT if fragment[0] in _STANDS_ALONE else cost
    if known := _IN_VOCABULARY.match(fragment):
        return _PER_CHARACTER_OF_LARGE_SCRIPT if known["large_script"] else _PER_FRAGMENT
    return _PER_BYTE * len(fragment.encode(errors="surrogatepass"))
