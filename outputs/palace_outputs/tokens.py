"""A token estimate that needs no vocabulary, and so no download."""

import re

# Text is split roughly where a byte-pair tokenizer would split it. A lone space or underscore is free,
# because it joins the word after it.
_FRAGMENT = re.compile(
    r"""
      [^\s\w]? [A-Z]? [a-z]{1,10}    # a word, with the dot or bracket that leads it
    | [^\s\w]{1,3} \n{0,16}          # punctuation, with the line ends that follow
    | \s{2,64} | \n                  # indentation
    | [A-Z]{1,4}
    | \d{1,3}
    | _{2,16}
    | [^\0-\x7f]                     # other scripts, a character at a time
    """,
    re.VERBOSE,
)
# Rare words take several tokens, which adds about a tenth on source code.
_TOKENS_PER_HUNDRED_FRAGMENTS = 110
# Emoji and rare ideographs have no token of their own, and take two or three.
_BEYOND_BASIC_PLANE = re.compile("[\U00010000-\U0010ffff]")


def estimate_tokens(text: str) -> int:
    """Estimate how many tokens the o200k tokenizer would count in the text."""
    fragments = len(_FRAGMENT.findall(text))
    if not text.isascii():
        fragments += 2 * len(_BEYOND_BASIC_PLANE.findall(text))
    return -(-fragments * _TOKENS_PER_HUNDRED_FRAGMENTS // 100)
