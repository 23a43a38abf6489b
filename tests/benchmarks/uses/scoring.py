"""What an oracle says about a project, and the figures that compare Palace's uses with it, line by line.

The true uses of a symbol are the lines that refer to it or to a member that overrides or implements it, and
the lines that define such a member. Overloads are one symbol, and a constructor stands for its class.

Lines that declare the symbol itself count in no figure. Neither do lines that the oracle can't judge: those
in files that it didn't read, and those on which it has no answer for the word.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import msgspec

KINDS = ("function", "method", "type", "constant", "field")
MIN_LISTED, MIN_TRUE, MIN_RESOLVED = 0.995, 0.97, 0.85

Place = tuple[str, int]


class Declaration(msgspec.Struct):
    symbol: str
    """Any text that tells the symbol from all others."""
    path: str
    line: int
    name: str
    kind: str
    """One of KINDS, or empty for a declaration that is never sampled, such as an anonymous class's method."""
    overrides: list[str] = []


class Reference(msgspec.Struct):
    path: str
    line: int
    name: str
    symbols: list[str]
    """Empty if the oracle has no answer."""


class Answers(msgspec.Struct):
    files: list[str]
    declarations: list[Declaration]
    references: list[Reference]


def sample(declarations: list[Declaration], size: int, seed: int) -> list[Declaration]:
    """Up to `size` symbols of each kind."""
    ordered = sorted(declarations, key=lambda each: (each.path, each.line, each.name), reverse=True)
    first = {each.symbol: each for each in ordered if each.kind}
    of_kinds = ([each for each in first.values() if each.kind == kind] for kind in KINDS)
    return [each for all_ in of_kinds for each in random.Random(seed).sample(all_, min(size, len(all_)))]


class Truth:
    def __init__(self, answers: Answers) -> None:
        self._files = set(answers.files)
        self._declared: defaultdict[str, set[Place]] = defaultdict(set)
        self._referred: defaultdict[str, set[Place]] = defaultdict(set)
        self._unanswered: defaultdict[str, set[Place]] = defaultdict(set)
        self._overriders: defaultdict[str, set[str]] = defaultdict(set)
        for each in answers.declarations:
            self._declared[each.symbol].add((each.path, each.line))
            for base in each.overrides:
                self._overriders[base].add(each.symbol)
        for reference in answers.references:
            for symbol in reference.symbols:
                self._referred[symbol].add((reference.path, reference.line))
            if not reference.symbols:
                self._unanswered[reference.name].add((reference.path, reference.line))

    def declarations(self, target: Declaration) -> set[Place]:
        return self._declared[target.symbol]

    def uses(self, target: Declaration) -> set[Place]:
        family = {target.symbol}
        while further := {other for each in family for other in self._overriders[each]} - family:
            family |= further
        places = {place for each in family for place in self._referred[each] | self._declared[each]}
        return places - self.declarations(target)

    def judged(self, target: Declaration, places: set[Place]) -> set[Place]:
        unknown = self._unanswered[target.name] - self.uses(target)
        return {place for place in places if place[0] in self._files} - unknown - self.declarations(target)


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    differences: list[tuple[str, Declaration, Place]] = field(default_factory=list)

    def add(self, truth: Truth, target: Declaration, ours: dict[Place, bool], grep: set[Place]) -> None:
        """`ours` says for each listed line whether it is resolved."""
        true, listed, grep = truth.uses(target), truth.judged(target, set(ours)), truth.judged(target, grep)
        resolved = {place for place in listed if ours[place]}
        sets = {"true": true, "listed": listed, "resolved": resolved, "grep": grep}
        for name, places in sets.items():
            self.counts.update({name: len(places), f"true {name}": len(places & true)})
        self.counts["symbols"] += 1
        for label, places in (
            ("missed", true - listed),
            ("wrong", resolved - true),
            ("unresolved", (true & listed) - resolved),
            ("noise", listed - resolved - true),
        ):
            self.differences += [(label, target, place) for place in sorted(places)]

    def figures(self) -> dict[str, tuple[int, int]]:
        counts = self.counts
        return {
            "true uses listed": (counts["true listed"], counts["true"]),
            "resolved uses true": (counts["true resolved"], counts["resolved"]),
            "true uses resolved": (counts["true resolved"], counts["true"]),
            "listed uses true": (counts["true listed"], counts["listed"]),
            "grep's lines true": (counts["true grep"], counts["grep"]),
        }

    def reaches_targets(self) -> bool:
        targets = zip(self.figures().values(), (MIN_LISTED, MIN_TRUE, MIN_RESOLVED), strict=False)
        return all(whole > 0 and part / whole >= least for (part, whole), least in targets)
