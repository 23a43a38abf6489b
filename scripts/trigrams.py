"""Writes the letter triples that the token estimate takes to be familiar, from the o200k vocabulary."""

import re
import textwrap

import bpe_openai

from palace_outputs.tokens import TRIGRAMS_FILE, trigrams

# The vocabulary is in order of frequency. Its later words, in many languages, cover too many triples.
COMMON_TOKENS = 7000

if __name__ == "__main__":
    o200k = bpe_openai.get_encoding("o200k_base")
    tokens = (o200k.decode_bytes([rank]) for rank in range(COMMON_TOKENS))
    words = (token[1:].decode() for token in tokens if re.fullmatch(rb"[ ._][A-Za-z]+", token))
    familiar = sorted({trigram for word in words for trigram in trigrams(word)})
    TRIGRAMS_FILE.write_text(textwrap.fill(" ".join(familiar), 110) + "\n", encoding="ascii")
