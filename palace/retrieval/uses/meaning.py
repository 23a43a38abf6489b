"""Decides whether one occurrence of a word refers to the target.

It takes evidence to say that an occurrence means something else. Without any, it is a possible use.
"""

import re
from enum import IntEnum

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import EVERYDAY_METHODS, Graph
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import EXTERNAL, Collection, Instance, Module, Named, Value
from palace.retrieval.search.name_terms import letters_of, stem_of
from palace.retrieval.uses.target import Target
from palace_scanners.chains import LITERAL, is_plain
from palace_scanners.facts import CALLABLE_KINDS, TYPE_KINDS, Import

_LOCAL_MODULE = re.compile(r"[.~#$/]|@/|(?:crate|super|self)::")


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
            return self._of_unresolved(imported)
        if (
            self._target.is_member
            and not file.language.resolver.implicit_this
            and is_call
            and file.language.shares_names
        ):
            return Verdict.OTHER
        return Verdict.POSSIBLE

    def of_label(
        self, file: FileScopes, scope: int, chain: list[str], word: str, line: int
    ) -> Verdict | None:
        """A label refers to a member of the type before its brackets. None if the type has none."""
        owner = self._type_of(self._resolver.follow(file, scope, ".".join(chain), line, as_type=True))
        declaring = self._resolver.members.declaring(owner, word) if owner else None
        return self._of_declaring(declaring) if declaring else None

    def of_import(self, file: FileScopes, imported: Import) -> Verdict:
        value = self._resolver.names.imported(file, imported, self._as_type)
        if isinstance(value, Named | Module):
            return self.of_value(value)
        return self._of_unresolved(imported) if value is EXTERNAL else Verdict.POSSIBLE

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
                return Verdict.POSSIBLE if is_related else self._of_declaring(owner)
        elif value.definition.symbol.kind == "constructor":
            return (
                Verdict.RESOLVED
                if (o := self._types.owner(value.definition)) and self.is_target(o)
                else Verdict.OTHER
            )
        original = self._resolver.original(value)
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
                return self._of_declaring(declaring)
        value = self._resolver.member(held, word, as_type=self._as_type)
        if isinstance(value, Named | Module):
            return self.of_value(value)
        contents = self._resolver.contents(held)
        if isinstance(contents, Collection) or receiver == LITERAL:
            return Verdict.OTHER if word.lower() in EVERYDAY_METHODS else Verdict.POSSIBLE
        is_foreign = held is EXTERNAL and is_plain(receiver)
        if is_foreign and (imported := _import_of(file, scope, receiver.partition(".")[0])):
            return self._of_unresolved(imported)
        if not self._target.is_member and (instance := self._type_of(held)):
            return Verdict.OTHER if self._resolver.members.declaring(instance, word) else Verdict.POSSIBLE
        return Verdict.POSSIBLE

    def _of_declaring(self, declaring: Definition) -> Verdict:
        """A member that a base or a subtype declares too may be this one when the program runs."""
        if not (owner := self._target.owner):
            return Verdict.OTHER
        if declaring.identity == owner.identity or self._files.parts(declaring)[0].identity == owner.identity:
            return Verdict.RESOLVED
        is_related = self._types.derives(declaring, owner) or self._types.derives(owner, declaring)
        return Verdict.POSSIBLE if is_related else Verdict.OTHER

    def _of_unresolved(self, imported: Import) -> Verdict:
        """An import that leads to no file is a dependency's, unless it looks like a path to the target."""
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
