"""Ruby: a bare name is a call unless it is a local variable, and `super` calls the method's own name."""

from bisect import bisect_right

from palace_scanners.chains import CALL
from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.grammars import line_of, text_of
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, FileFacts


class Adjustments(SyntaxAdjustments):
    _relative_lines: set[int]

    def refine(self, found: Found) -> None:
        # No local variable crosses the edge of a `def`.
        methods = (c["definition"][0] for _, c in found["definition"])
        edges = sorted(e for m in methods if m.type.endswith("method") for e in m.byte_range)

        def variables(main: str, capture: str) -> list[tuple[int, str]]:
            nodes = (captures[capture][0] for _, captures in found[main])
            return [(bisect_right(edges, n.start_byte), text_of(self.source, n)) for n in nodes]

        bound = set(variables("binding", "binding"))
        calls = zip(found["call"], variables("call", "name"), strict=True)
        found["call"] = [match for match, name in calls if "bare" not in match[0] or name not in bound]
        for position, (settings, captures) in enumerate(found["definition"]):
            if "symbol" in settings:
                name = text_of(self.source, captures["name"][0]).lstrip(":")
                found["definition"][position] = ({**settings, "name": name}, captures)
        self._relative_lines = {line_of(c["import"][0]) for s, c in found["import"] if "relative" in s}

    def finish(self, facts: FileFacts) -> None:
        for symbol in facts.symbols:
            if symbol.kind == "function" and symbol.parent != NO_SYMBOL:
                symbol.kind = "method"  # of a module
        for imported in facts.imports:
            if imported.line in self._relative_lines and not imported.module.startswith("."):
                imported.module = f"./{imported.module}"
        for call in facts.references.calls:
            holder = facts.references.scopes[call.scope].symbol
            if call.chain == "super" and holder != NO_SYMBOL and facts.symbols[holder].kind in CALLABLE_KINDS:
                call.chain = f"super.{facts.symbols[holder].name}"
            call.chain = call.chain.replace(f"self.class.{CALL}.", "self.")
