"""A note reduced to what it is about and what it says of that, so that two notes can be compared."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from palace.memory.notes.classification import READ_CHARACTERS, sentences
from palace_scanners.terms import terms_of

OPPOSITE, OTHER_VALUE = "opposite advice", "another value"
SENTENCES_COMPARED = 6
SAME_SUBJECT, SAME_NOTE = 0.3, 0.7
"""The overlap of terms that two texts need to have the same subject, and to be the same note."""

_NEGATION = re.compile(r"not|no|never|cannot|dont|avoid|stop|\w+n't")
_FILLER = frozenset(
    terms_of(
        "always use using prefer need ever longer now please make sure remember decided chose go will "
        "every all anymore set default"
    )
)
_OPPOSITES = """enable/disable allow/forbid allow/deny allow/reject accept/reject required/optional
    mandatory/optional safe/unsafe true/false include/exclude synchronous/asynchronous sync/async before/after
    mutable/immutable sensitive/insensitive keep/remove add/remove public/private increase/decrease
    supported/unsupported fast/slow pass/fail on/off with/without valid/invalid stable/flaky"""
_CHOOSING = frozenset({"use", "uses", "using", "prefer", "chose", "in", "with", "on", "as", "via"})
_ARTICLES = frozenset({"a", "an", "the"})
_WORD = re.compile(r"\d+(?:[.:]\d+)+|[\w']+")
_NUMBER = re.compile(r"v?(\d[\d.:]*)([a-z]{0,3})")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_SPELLED = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SMALL_NUMBERS = {word: str(value) for value, word in enumerate(_SPELLED, 2)}
_UNIT = re.compile(
    r"(?P<ms>ms|milliseconds?)|(?P<s>s|secs?|seconds?)|(?P<m>m|mins?|minutes?)|(?P<h>h|hrs?|hours?)"
    r"|(?P<d>d|days?)|(?P<w>weeks?)|(?P<mo>months?)|(?P<kb>ki?b)|(?P<mb>mi?b)|(?P<gb>gi?b)"
)
_ALTERNATIVE = re.compile(r"(?:instead of|rather than|, not|\bover) (?:a |an |the )?([\w.-]+)", re.IGNORECASE)
# ERR_75700, E1234, PAY-17, #412, "error 502", a commit: these name a subject, where 8080 is a value.
_CODE = re.compile(
    r"\b(?!(?:sha|md|utf|v|tls|python|base|int|float|ipv)-?\d)(?:[a-z_]+\d\w*|(?-i:[A-Z]+)-\d+)|#\d+"
    r"|\b(?:error|code|issue|ticket|bug|case|step|note|number|migration|rule) \d+"
    r"|\b(?=\d+[a-f])[\da-f]{7,40}\b",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    """What one sentence is about, and what it asserts of that."""

    terms: frozenset[str]
    denied: bool
    poles: frozenset[str]
    """The sentence's words that have a known opposite, such as "enable" and "disable"."""
    numbers: frozenset[str]
    units: frozenset[str]
    chosen: dict[str, frozenset[str]]
    """The terms after each word like "use"."""
    rejected: frozenset[str]
    """The terms after "instead of"."""


class Reading(NamedTuple):
    codes: frozenset[str]
    claims: tuple[Claim, ...]


def disagreement(first: str, second: str) -> str | None:
    """The reason why two texts may contradict each other, or None if they seem compatible."""
    one, other = _read(first[:READ_CHARACTERS]), _read(second[:READ_CHARACTERS])
    if one == other or (one.codes - other.codes and other.codes - one.codes):
        return None
    pairs = ((a, b) for a in one.claims if a not in other.claims for b in other.claims if b not in one.claims)
    return next(filter(None, (_clash(a, b) for a, b in pairs)), None)


def say_the_same(first: str, second: str) -> bool:
    """Whether two texts have nearly the same terms, the same numbers and codes, and no disagreement."""
    if first.casefold().split() == second.casefold().split():
        return True
    one, other = _read(first[:READ_CHARACTERS]), _read(second[:READ_CHARACTERS])
    terms = [frozenset().union(*(claim.terms for claim in each.claims)) for each in (one, other)]
    numbers = [{number for claim in each.claims for number in claim.numbers} for each in (one, other)]
    return (
        one.codes == other.codes
        and numbers[0] == numbers[1]
        and (terms[0] <= terms[1] or terms[1] <= terms[0])
        and _overlap(*terms) >= SAME_NOTE
        and not disagreement(first, second)
    )


def _clash(a: Claim, b: Claim) -> str | None:
    if _turns_down(a, b) or _turns_down(b, a):
        return OPPOSITE
    flips = [pair for pair in _PAIRS if pair & (a.poles - b.poles) and pair & (b.poles - a.poles)]
    ours, theirs = (claim.terms.difference(*flips) for claim in (a, b))
    # If each side has a word that the other lacks, the subjects differ: "the API port", "the metrics port".
    nested = ours <= theirs or theirs <= ours
    alike = nested and _overlap(ours, theirs) >= (SAME_SUBJECT if len(ours & theirs) > 1 else 1)
    numbers_differ = bool(a.numbers - b.numbers and b.numbers - a.numbers)
    if (a.denied != b.denied) != bool(flips):
        return OPPOSITE if alike and not numbers_differ else None
    if a.denied or b.denied:
        return None
    if numbers_differ or (a.units - b.units and b.units - a.units):
        # "Worker 1 has port 81" and "Worker 2 has port 82" are rows of a table.
        return OTHER_VALUE if alike and len(a.numbers ^ b.numbers) <= 2 else None
    swapped = any(
        _is_choice(ours - theirs, a.chosen[cue]) and _is_choice(theirs - ours, b.chosen[cue])
        for cue in a.chosen.keys() & b.chosen
    )
    return OTHER_VALUE if swapped and ours & theirs else None


def _turns_down(a: Claim, b: Claim) -> bool:
    """Whether one says "instead of X" where the other advises X."""
    same_subject = _overlap(a.terms | a.rejected, b.terms | b.rejected) >= 0.5
    return bool(a.rejected & b.terms) and not b.denied and same_subject


def _is_choice(own: frozenset[str], chosen: frozenset[str]) -> bool:
    """Whether the words that only this claim has are just the name, of one or two words, of what it chose."""
    return chosen <= own and len(own - chosen) <= 1 and len(own) <= max(2, len(chosen))


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, len(one | other))


@lru_cache(maxsize=1024)
def _read(text: str) -> Reading:
    text = _THOUSANDS.sub("", text.replace("\u2019", "'"))
    codes = frozenset(code.lower() for code in _CODE.findall(text))
    parts = list(islice(sentences(text), SENTENCES_COMPARED))
    return Reading(codes, tuple(map(_claim, parts)))


def _claim(sentence: str) -> Claim:
    rejected = frozenset(terms_of(" ".join(_ALTERNATIVE.findall(sentence))))
    terms: set[str] = set()
    poles: set[str] = set()
    numbers: set[str] = set()
    units: set[str] = set()
    chosen: dict[str, frozenset[str]] = {}
    denied, previous = False, ""
    for word in _WORD.findall(_ALTERNATIVE.sub("", sentence)):
        lower = word.lower()
        if lower in _ARTICLES:
            continue
        if _NEGATION.fullmatch(lower):
            denied = True
        elif number := _NUMBER.fullmatch(_SMALL_NUMBERS.get(lower, lower)):
            numbers.add(number[1])
            units |= _units(number[2])
        elif numbers and (unit := _units(lower)):
            units |= unit
        else:
            own = frozenset(terms_of(word)) - _FILLER
            terms |= own
            poles |= {_pole(lower)} & _POLES
            if own and previous in _CHOOSING:
                chosen.setdefault(previous.removesuffix("s"), own)
        previous = lower
    return Claim(
        frozenset(terms),
        denied,
        frozenset(poles),
        frozenset(numbers),
        frozenset(units),
        chosen,
        rejected - terms,
    )


def _units(word: str) -> set[str]:
    unit = _UNIT.fullmatch(word)
    return {unit.lastgroup} if unit and unit.lastgroup else set()


def _pole(word: str) -> str:
    """A word's stem, or the word itself if it is a stop word such as "on"."""
    return "forbid" if word == "forbidden" else next(iter(terms_of(word)), word)


_PAIRS = [frozenset(map(_pole, pair.split("/"))) for pair in _OPPOSITES.split()]
_POLES = frozenset().union(*_PAIRS)
