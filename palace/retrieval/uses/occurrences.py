"""Classifies each occurrence of the target's words in one file of code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.syntax import Code
from palace.retrieval.uses.meaning import Meaning, Verdict
from palace.retrieval.uses.target import Target
from palace_outputs.documents.code.uses import UseKind
from palace_scanners.chains import INSTANCE, UNKNOWN, last_name
from palace_scanners.facts import BASE, CALLABLE_KINDS, TYPE_KINDS, Binding, Call, Import

_ABSTRACT_KINDS = ("interface", "trait")
_AFTER_PATTERN = re.compile(rb"\}\s*(?:=(?![=>])|:)")


class Occurrence(NamedTuple):
    line: int
    verdict: Verdict
    kind: UseKind | None
    """None for the target's own definition."""


class Occurrences:
    def __init__(self, graph: Graph, target: Target, meaning: Meaning, code: Code, word: str) -> None:
        self._types, self._target, self._meaning = graph.types, target, meaning
        self._code, self._word, self._file = code, word, code.file
        file, index = code.file, graph.resolver.files.index
        self._lines = index.unmasked_text(file.file).split("\n")
        self._calls: dict[int, list[Call]] = {}
        for call in file.references.calls:
            if call.chain.endswith(word) and last_name(call.chain) == word:
                self._calls.setdefault(call.line, []).append(call)
        self._defined = {s.line: file.definition(n) for n, s in enumerate(file.symbols) if s.name == word}
        self._bases = {
            b.line: b for b in file.references.bindings if b.name[0] == BASE and last_name(b.chain) == word
        }
        self._imports: dict[int, list[Import]] = {}
        for imported in index.import_statements(file.file):
            for line in {imported.line, imported.name_line}:
                self._imports.setdefault(line, []).append(imported)

    def at(self, start: int, end: int, line: int, earlier: int) -> Occurrence | None:
        """`earlier` counts the occurrences in code before this one on its line. None is for one in text."""
        code = self._code
        if code.is_text(start):
            if self._target.is_member and code.is_quoted_member(start, end):
                return Occurrence(line, Verdict.POSSIBLE, self._kind(line, end + len("']")))
            if self._target.is_member or not code.is_name_in_string(start, end):
                return None
            verdict = self._meaning.of_chain(
                self._file, code.scope_at(start), self._word, line, is_call=False
            )
            return Occurrence(line, verdict, self._kind(line, end)) if verdict else None
        receiver = code.receiver(start)
        if self._is_other_kind_of_member(start, end, line):
            return Occurrence(line, Verdict.OTHER, "value")
        if (defined := self._defined.get(line)) and self._is_its_name(defined, start, earlier, receiver):
            return self._of_definition(defined, start, line)
        if (imported := self._of_import(line)) is not None:
            return Occurrence(line, imported, "import")
        if line in self._calls and self._may_be_called(end):
            verdicts = (self._of_call(call, receiver) for call in self._calls[line])
            return Occurrence(
                line, max(verdicts), "call" if line not in self._bases else self._kind(line, end)
            )
        scope = code.scope_at(start)
        if self._file.language.uses.selectors and code.source.startswith(b":", end):
            verdict = Verdict.POSSIBLE  # It is in `@selector(…)`, or is a later word of a selector.
        elif receiver:
            chain = ".".join([*receiver, self._word])
            verdict = self._meaning.of_chain(self._file, scope, chain, line, is_call=False)
        elif (label := code.label_of(start, end)) is not None:
            return self._of_label(*label, scope, start, line, earlier)
        else:
            verdict = self._of_bare(scope, start, line, earlier)
        return Occurrence(line, verdict, self._kind(line, end))

    def in_template(self, line: int, *, is_call: bool) -> Occurrence:
        """A template sees its file's top-level names. Any other word there could be a member."""
        verdict = self._meaning.of_chain(self._file, 0, self._word, 1 << 30, is_call=False)
        return Occurrence(
            line, Verdict.POSSIBLE if self._target.is_member else verdict, "call" if is_call else "value"
        )

    def _is_other_kind_of_member(self, start: int, end: int, line: int) -> bool:
        """Where a field and a method can share a name, brackets tell which is meant."""
        kind, source = self._target.definition.symbol.kind, self._code.source
        if not self._file.language.resolver.separate_method_names or self._word != self._target.name:
            return False
        is_call = source[end : end + 40].lstrip().startswith(b"(") or source.endswith(b"::", 0, start)
        owner = self._target.owner
        if kind == "field":  # a record's field is also its accessor, and an enum's constant takes arguments
            return is_call and not (owner and {"record", "enum"} & set(owner.symbol.signature.split()))
        return kind == "method" and not (is_call or line in self._imports or self._code.label_of(start, end))

    def _is_its_name(self, defined: Definition, start: int, earlier: int, receiver: list[str]) -> bool:
        """The word may stand on a definition's line before the name, as in `Color Color {`, or after it."""
        if defined.symbol.kind in TYPE_KINDS or not self._word[:1].isupper():
            return earlier == 0
        same = len(re.findall(rf"\b{re.escape(self._word)}\b", self._lines[defined.symbol.line - 1]))
        if receiver and same > 1 and defined.symbol.kind == "field":  # the type in `Color paint.Color`
            return False
        return same == 1 or (earlier == 0) == (self._target.definition.symbol.kind not in TYPE_KINDS)

    def _of_definition(self, defined: Definition, start: int, line: int) -> Occurrence:
        target, types = self._target, self._types
        if self._meaning.is_target(defined):
            is_the_one = defined.key == target.definition.key
            kind: UseKind = "implements" if defined.symbol.kind in CALLABLE_KINDS else "write"
            return Occurrence(line, Verdict.RESOLVED, None if is_the_one else kind)
        owner = types.owner(defined)
        if owner and defined.symbol.kind == "constructor" and self._meaning.is_target(owner):
            return Occurrence(line, Verdict.RESOLVED, "type")
        if not target.is_member or defined.symbol.kind not in ("method", "field"):
            return Occurrence(line, Verdict.OTHER, "value")
        kind = "implements" if target.owner and target.owner.symbol.kind in _ABSTRACT_KINDS else "overrides"
        if owner and target.owner and types.derives(owner, target.owner):
            return Occurrence(line, Verdict.RESOLVED if target.can_be_overridden else Verdict.POSSIBLE, kind)
        if target.definition.position >= 0 and types.overrides(defined, target.definition):
            return Occurrence(line, Verdict.RESOLVED, kind)
        # The method of a literal or an anonymous class has no owner whose bases could rule it out.
        is_anonymous = (
            owner is None or owner.symbol.kind not in TYPE_KINDS or not self._is_in_body(defined, owner)
        )
        if owner and self._is_lent_by(owner):
            return Occurrence(line, Verdict.RESOLVED, kind)
        if is_anonymous and self._is_expected_member(start, line):
            return Occurrence(line, Verdict.RESOLVED, kind)
        is_base = owner and target.owner and types.derives(target.owner, owner)
        return Occurrence(line, Verdict.POSSIBLE if is_anonymous or is_base else Verdict.OTHER, kind)

    def _is_lent_by(self, owner: Definition) -> bool:
        """Whether a type that lacks part of the target's interface is embedded in one that has all of it."""
        interface, types = self._target.owner, self._types
        if not (
            interface
            and interface.symbol.kind == "interface"
            and self._file.language.resolver.bases_are_fields
        ):
            return False
        outer = types.subtypes(owner) if owner.symbol.kind != "interface" else []
        further = (each for middle in outer for each in types.subtypes(middle))
        return any(types.derives(each, interface) for each in (*outer, *further))

    def _is_expected_member(self, start: int, line: int) -> bool:
        """Whether a method stands in a literal of the target's type."""
        opening = self._code.opening(start) if self._file.language.resolver.object_methods else -1
        return (
            opening >= 0 and self._meaning.of_label(self._code, opening, self._word, line) == Verdict.RESOLVED
        )

    def _is_in_body(self, member: Definition, owner: Definition) -> bool:
        home = self._file.scopes[self._file.references.homes[member.position]]
        return member.symbol.parent != owner.position or home.is_body

    def _of_import(self, line: int) -> Verdict | None:
        word, verdicts = self._word, []
        for imported in self._imports.get(line, ()):
            steps = re.split(r"\W+", imported.module) if line == imported.line else []
            if line == imported.name_line and word in (
                imported.name,
                imported.alias,
                *steps[-1:] * (not imported.name),
            ):
                verdicts.append(self._meaning.of_import(self._file, imported))
            elif word in steps:
                verdicts.append(self._meaning.of_import_path(self._file, imported))
        return max(verdicts, default=None)

    def _may_be_called(self, end: int) -> bool:
        """A line may call the word once and also name it, as in `size = size()`."""
        following = self._code.source[end : end + 40].lstrip()
        return (
            following[:1] not in (b",", b")", b".", b"=", b":", b";")
            or self._file.language.uses.function_scope
            or (self._file.language.uses.selectors and following.startswith(b":"))
        )

    def _of_call(self, call: Call, receiver: list[str]) -> Verdict:
        if receiver and (call.chain.startswith(UNKNOWN) or INSTANCE in receiver):
            call = Call(".".join([*receiver, self._word]), call.line, call.scope)
        if "." not in call.chain and not self._file.language.resolver.separate_method_names:
            scope = self._file.scope_of_callee(call.scope, call.chain, call.line)
            if (local := self._of_local(scope, call.line)) is not None:
                return local
        return self._meaning.of_chain(self._file, call.scope, call.chain, call.line, is_call=True)

    def _of_label(
        self, opening: int, is_also_value: bool, scope: int, start: int, line: int, earlier: int
    ) -> Occurrence:
        code = self._code
        if code.source[opening] == ord("(") and any(
            b.line == line and b.declared for b in self._file.bindings.get((scope, self._word), ())
        ):  # a parameter and its type
            return Occurrence(line, self._of_bare(scope, start, line, earlier), "value")
        member = self._meaning.of_label(code, opening, self._word, line)
        if self._target.is_member:
            if member is None and _AFTER_PATTERN.match(code.source, code.closing(opening)):
                taken = (
                    b for b in self._nearby(scope) if b.line >= line and b.chain.endswith(f".{self._word}")
                )
                if binding := next(taken, None):
                    verdict = self._meaning.of_chain(
                        self._file, scope, binding.chain, binding.line, is_call=False
                    )
                    return Occurrence(line, max(verdict, Verdict.POSSIBLE), "value")
            return Occurrence(line, Verdict.POSSIBLE if member is None else member, "write")
        is_value = is_also_value and (member is None or not self._file.language.uses.keys_may_be_fields)
        if is_value:
            verdict = self._of_bare(scope, start, line, earlier)
            # A type can't be a key, but the field that embeds it has its name.
            is_type = (
                self._file.language.resolver.bases_are_fields
                and self._target.definition.symbol.kind in TYPE_KINDS
            )
            return Occurrence(line, min(verdict, Verdict.POSSIBLE) if is_type else verdict, "value")
        # `{name: other} = module` takes the name from something that may be the target's module.
        is_taken = any(
            b.line >= line and last_name(b.chain) == self._word != b.chain for b in self._nearby(scope)
        )
        return Occurrence(line, Verdict.POSSIBLE if is_taken else Verdict.OTHER, "value")

    def _nearby(self, scope: int) -> Iterator[Binding]:
        return (binding for binding in self._file.references.bindings if binding.scope == scope)

    def _of_bare(self, scope: int, start: int, line: int, earlier: int) -> Verdict:
        sigil = self._code.source[start - 1 : start]
        if sigil in (b"@", b"#") and self._target.is_member and self._file.language.this:
            chain = f"{self._file.language.this[0]}.{self._word}"
            return max(
                self._meaning.of_chain(self._file, scope, chain, line, is_call=False), Verdict.POSSIBLE
            )
        if sigil == b":" and self._file.language.uses.atoms:
            return Verdict.POSSIBLE
        if sigil == b"$" and self._file.language.uses.arrow_members:
            return (
                Verdict.POSSIBLE
                if self._target.definition.symbol.kind == "field" and line in self._defined
                else Verdict.OTHER
            )
        if self._target.owner and (subject := self._code.switched_on(start)):
            chain = ".".join([*subject, self._word])
            if self._meaning.of_chain(self._file, scope, chain, line, is_call=False) == Verdict.RESOLVED:
                return Verdict.RESOLVED
        local = self._of_local(scope, line, is_repeat=earlier > 0)
        if local is not None:
            return local
        return self._meaning.of_chain(self._file, scope, self._word, line, is_call=False)

    def _of_local(self, scope: int, line: int, *, is_repeat: bool = False) -> Verdict | None:
        """The verdict if a parameter or a local variable has the word, and otherwise None."""
        file, word = self._file, self._word
        for current in file.outwards(scope):
            key = (current, word)
            if current <= 0 or key in file.declared or key in file.imports:
                return None
            if not (bindings := file.bindings.get(key)) or file.is_type_body(current):
                continue
            if not self._target.is_member and (taken := self._taken_by(bindings, current)):
                return taken
            if self._target.is_member and not file.language.resolver.implicit_this:
                is_property = any(
                    b.line == line for b in file.attributes.get((file.owner_name(current), word), ())
                )
                return (
                    Verdict.POSSIBLE
                    if is_property and not file.language.uses.function_scope
                    else Verdict.OTHER
                )
            is_own_value = is_repeat and any(binding.line == line for binding in bindings)
            return (
                Verdict.POSSIBLE if is_own_value or not self._is_in_reach(bindings, line) else Verdict.OTHER
            )
        return None

    def _taken_by(self, bindings: list[Binding], scope: int) -> Verdict:
        """A variable may take the name from a module, as in `const {name} = module`."""
        chains = (b for b in bindings if "." in b.chain and b.chain.rpartition(".")[2] == self._word)
        verdicts = (self._meaning.of_chain(self._file, scope, b.chain, b.line, is_call=False) for b in chains)
        return max(verdicts, default=Verdict.OTHER)

    def _is_in_reach(self, bindings: list[Binding], line: int) -> bool:
        """Scopes are kept for functions and not for every block, so indentation says where a block ends."""
        if self._file.language.uses.function_scope:
            # A pattern that starts with a literal is searched for far more quickly than one with `\b`.
            pattern = rb"global\b(?<!\wglobal)[\w, ]*\b%s\b" % re.escape(self._word.encode())
            return not re.search(pattern, self._code.source)
        if any(binding.line == line for binding in bindings):
            return True
        if not (bound := max((binding.line for binding in bindings if binding.line < line), default=0)):
            return False
        depths = [len(text) - len(text.lstrip()) for text in self._lines[bound - 1 : line] if text.strip()]
        return min(depths) >= depths[0]

    def _kind(self, line: int, end: int) -> UseKind:
        symbol = self._target.definition.symbol
        if line in self._bases:
            holder = self._file.scopes[self._bases[line].scope].symbol
            is_abstract = holder >= 0 and self._file.symbols[holder].kind in (*_ABSTRACT_KINDS, "type")
            return "implements" if symbol.kind in _ABSTRACT_KINDS and not is_abstract else "extends"
        if symbol.kind in TYPE_KINDS:
            return "type"
        return (
            "write"
            if self._code.is_written(end)
            else "call"
            if self._code.source[end : end + 1] == b"("
            else "value"
        )
