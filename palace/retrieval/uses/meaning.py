"""Decides whether one occurrence of a word refers to the target.

It takes evidence to say that an occurrence means something else. Without any, it is a possible use.
"""

import re
from enum import IntEnum

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import EVERYDAY_METHODS, Graph
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.syntax import Code
from palace.retrieval.graph.values import EXTERNAL, Collection, Instance, Module, Named, Value
from palace.retrieval.search.name_terms import letters_of, stem_of
from palace.retrieval.uses.target import Target
from palace_scanners.chains import LITERAL, is_plain
from palace_scanners.facts import CALLABLE_KINDS, TYPE_KINDS, Import

_LOCAL_MODULE = re.compile(r"[.~#$/]|@/|(?:crate|super|self)::")
_GLOBALS = frozenset(
    (
        "Array",
        "Boolean",
        "Character",
        "Date",
        "Double",
        "Integer",
        "JSON",
        "Long",
        "Math",
        "Object",
        "Promise",
        "String",
    )
)


class Verdict(IntEnum):
    OTHER = 0
    POSSIBLE = 1
    RESOLVED = 2


class Meaning:
    def __init__(self, graph: Graph, target: Target) -> None:
        self._target, self._types, self._resolver = target, graph.types, graph.resolver
        self._files = graph.resolver.files
        definition = target.definition
        self._as_type = definition.symbol.kind in TYPE_KINDS
        self._identities = {definition.identity}
        if definition.position >= 0:
            self._identities.add(self._files.implementation(definition).identity)
        self._in_union: dict[tuple[int, tuple[int, int]], bool] = {}
        self._path_words = {letters_of(stem_of(part)) for part in definition.file.path.split("/")}

    def is_target(self, definition: Definition) -> bool:
        """Overloads, a prototype and its function, and the parts of a partial type are all one definition."""
        return definition.symbol.name == self._target.name and (
            definition.identity in self._identities
            or self._files.implementation(definition).identity in self._identities
        )

    def of_chain(self, file: FileScopes, scope: int, chain: str, line: int, *, is_call: bool) -> Verdict:
        receiver, _, word = chain.rpartition(".")
        if receiver:
            held = self._resolver.follow(file, scope, receiver, line)
            return self._of_member(file, scope, receiver, held, word)
        scope = file.scope_of_callee(scope, word, line) if is_call else scope
        value = self._resolver.follow(file, scope, word, line, as_type=self._as_type)
        if self._as_type and not isinstance(value, Named):  # the name may be a value's after all
            value = self._resolver.follow(file, scope, word, line) if value is EXTERNAL else value
        if isinstance(value, Named | Module):
            return self.of_value(value)
        if (imported := _import_of(file, scope, word)) and value is EXTERNAL:
            return self._of_unresolved(imported, file)
        if (
            self._target.is_member
            and not file.language.resolver.implicit_this
            and is_call
            and file.language.shares_names
        ):
            return Verdict.OTHER
        return Verdict.POSSIBLE

    def of_label(self, code: Code, opening: int, word: str, line: int) -> Verdict | None:
        """A label refers to a member of the type that its brackets make. None if the type has none."""
        file, members, chain = code.file, self._resolver.members, ".".join(code.chain_before(opening))
        named = self._type_of(self._resolver.follow(file, code.scope_at(opening), chain, line, as_type=True))
        is_literal = code.source[opening] == ord("{") and self._target.is_member
        owner = named or (
            self._type_of(self._resolver.expectations.of_literal(code, opening)) if is_literal else None
        )
        if not owner or not (declaring := members.declaring(owner, word)):
            return None
        verdict = self._of_declaring(declaring)
        if any(members.declaring(owner, name) for name in file.language.resolver.initializers):
            return min(verdict, Verdict.POSSIBLE)  # it names a parameter, which need not become the field
        # An expected type may be a union, of which the resolver knows one member.
        return verdict if named or file.language.uses.keys_may_be_fields else max(verdict, Verdict.POSSIBLE)

    def of_import(self, file: FileScopes, imported: Import) -> Verdict:
        value = self._resolver.names.imported(file, imported, self._as_type)
        if isinstance(value, Named | Module):
            return self.of_value(value)
        return self._of_unresolved(imported, file) if value is EXTERNAL else Verdict.POSSIBLE

    def of_import_path(self, file: FileScopes, imported: Import) -> Verdict:
        """A word on the way to something else, which only a type or a module can hold."""
        definition = self._target.definition
        if definition.symbol.kind not in (*TYPE_KINDS, "module"):
            return Verdict.OTHER
        found = file.rules.resolve(file.file.path, imported)
        is_through = found and definition.file.path in found.paths and file.language.shares_names
        return Verdict.RESOLVED if is_through else Verdict.POSSIBLE

    def of_value(self, value: Named | Module) -> Verdict:
        target = self._target
        if isinstance(value, Module):
            if target.is_component:
                return Verdict.RESOLVED if target.definition.file in value.files else Verdict.OTHER
        elif self.is_target(value.definition):
            return Verdict.RESOLVED
        elif target.owner and value.definition.symbol.name == target.name:
            if owner := self._types.owner(value.definition):
                is_related = self._types.overrides(value.definition, target.definition)
                return Verdict.RESOLVED if is_related else self._of_declaring(owner)
        elif value.definition.symbol.kind == "constructor":
            return (
                Verdict.RESOLVED
                if (o := self._types.owner(value.definition)) and self.is_target(o)
                else Verdict.OTHER
            )
        # A variable that was given a field's value is not that field.
        original = None if target.definition.symbol.kind == "field" else self._resolver.original(value)
        if isinstance(original, Named) and self.is_target(original.definition):
            return Verdict.RESOLVED
        return Verdict.OTHER

    def _of_member(self, file: FileScopes, scope: int, receiver: str, held: Value, word: str) -> Verdict:
        owner = self._type_of(held) if self._target.owner else None
        if owner:
            start = self._types.bases(owner) if isinstance(held, Instance) and held.as_base else [owner]
            name = self._target.name if self._target.definition.symbol.kind == "field" else word
            if declaring := next(
                filter(None, (self._resolver.members.declaring(o, name) for o in start)), None
            ):
                verdict = self._of_declaring(declaring)
                return verdict or (Verdict.POSSIBLE if self._may_be_owner(file, owner) else verdict)
        value = self._resolver.member(held, word, as_type=self._as_type)
        if isinstance(value, Named | Module):
            return self.of_value(value)
        contents = self._resolver.contents(held)
        if isinstance(contents, Collection) or receiver == LITERAL:
            return Verdict.OTHER if word.lower() in EVERYDAY_METHODS else Verdict.POSSIBLE
        is_foreign = held is EXTERNAL and is_plain(receiver)
        if is_foreign and (imported := _import_of(file, scope, receiver.partition(".")[0])):
            return self._of_unresolved(imported, file)
        if is_foreign and self._is_global(file, scope, receiver):
            return Verdict.OTHER
        if not self._target.is_member and (instance := self._type_of(held)):
            return Verdict.OTHER if self._resolver.members.declaring(instance, word) else Verdict.POSSIBLE
        return Verdict.POSSIBLE

    def _may_be_owner(self, file: FileScopes, known: Definition) -> bool:
        """Whether a value of a known type may have the target too: from a second base, or in a union."""
        if not (owner := self._target.owner):
            return False
        key = (file.file.id, known.key)
        if key not in self._in_union:
            first, second = (rf"\b{re.escape(each.symbol.name)}\b" for each in (known, owner))
            union = re.compile(rf"(?=.*{first})(?=.*{second}).*(?:[^|]\|[^|]|Union\[)")
            lines = self._files.index.lines(file.file) if first != second else []
            self._in_union[key] = any(owner.symbol.name in line and union.match(line) for line in lines)
        return self._in_union[key] or self._types.derives(known, owner)

    def _is_global(self, file: FileScopes, scope: int, name: str) -> bool:
        """Whether a name is one of the language's own types or objects, such as `String` or `Object`."""
        is_bound = any((each, name) in file.bindings for each in file.outwards(scope))
        return name in _GLOBALS and not is_bound and not self._files.defining(name)

    def _of_declaring(self, declaring: Definition) -> Verdict:
        """An override counts as the member itself. A base's member may be this one when the program runs."""
        if not (owner := self._target.owner):
            return Verdict.OTHER
        if declaring.identity == owner.identity or self._files.parts(declaring)[0].identity == owner.identity:
            return Verdict.RESOLVED
        if self._types.derives(declaring, owner):
            return Verdict.RESOLVED if self._target.can_be_overridden else Verdict.POSSIBLE
        return Verdict.POSSIBLE if self._types.derives(owner, declaring) else Verdict.OTHER

    def _of_unresolved(self, imported: Import, file: FileScopes) -> Verdict:
        """An import that leads to no file is a dependency's, unless it looks like a path to the target."""
        target = self._target
        if not target.is_member and target.definition.file == file.file and (0, target.name) in file.imports:
            return Verdict.POSSIBLE  # the target stands in for an import that may fail
        steps = {letters_of(step) for step in re.split(r"[^\w-]+", imported.module) if step}
        may_be_ours = (
            _LOCAL_MODULE.match(imported.module)
            or (steps - {letters_of(self._target.name)}) & self._path_words
        )
        return Verdict.POSSIBLE if may_be_ours else Verdict.OTHER

    def _type_of(self, value: Value) -> Definition | None:
        """The type or object whose members a value has."""
        for _ in range(3):
            if isinstance(value, Instance):
                return value.definition
            if not isinstance(value, Named):
                return None
            kind = value.definition.symbol.kind
            if kind in TYPE_KINDS or kind == "module":
                return value.definition
            if kind in CALLABLE_KINDS and not value.receiver:
                return None
            value = self._resolver.contents(value)
        return None


def _import_of(file: FileScopes, scope: int, name: str) -> Import | None:
    found = (imported for each in file.outwards(scope) for imported in file.imports.get((each, name), ()))
    return next(found, None)
