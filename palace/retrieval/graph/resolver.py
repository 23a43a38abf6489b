"""Works out what an expression refers to, by following its chain one step at a time.

For `self.store.open().read`, it looks up `self`, finds the member `store` and the type assigned to it, finds
that type's `open`, takes the result of calling it, and finds `read` there. The notation for chains is
described in `palace_scanners/chains.py`.
"""

from itertools import takewhile

from palace.index.snapshot import Index
from palace.retrieval.graph.evaluator import MAX_DEPTH, Evaluator
from palace.retrieval.graph.expected import Expectations
from palace.retrieval.graph.files import Files
from palace.retrieval.graph.injection import injected
from palace.retrieval.graph.members import Members
from palace.retrieval.graph.names import Names
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import BUILT_IN, EXTERNAL, Collection, Instance, Module, Named, Value
from palace_scanners.chains import CALL, COLLECTION, ELEMENT, INSTANCE, LITERAL, ROOT, UNKNOWN
from palace_scanners.facts import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Binding, Call

_UNWRAPPERS = frozenset({"unwrap", "expect", "clone", "as_ref", "as_mut"})
"""A wrapper such as `Option<T>` is read as `T`, so calling one of these methods keeps the value's type."""


class Resolver(Evaluator):
    def __init__(self, index: Index) -> None:
        super().__init__(Files(index))
        self.names = Names(self)
        self.members = Members(self, self.names)
        self.expectations = Expectations(self)

    def passed(self, file: FileScopes, scope: int, name: str) -> Value:
        return injected(self, file, scope, name) or self.expectations.of_parameter(file, scope, name)

    def member(self, value: Value, name: str, *, as_type: bool = False) -> Value:
        return self.members.of(value, name, as_type=as_type)

    def bound(self, file: FileScopes, binding: Binding) -> Value:
        key = (file.file.id, binding.scope, binding.line, binding.chain)
        return self.once(key, lambda: self.follow(file, binding.scope, binding.chain, binding.line))

    def called(self, file: FileScopes, call: Call) -> Value:
        """Return what a call's chain refers to."""
        scope = call.scope if "." in call.chain else file.scope_of_callee(call.scope, call.chain, call.line)
        value = self.follow(file, scope, call.chain, call.line)
        return value if "." in call.chain else self._past_property(file, call.chain, value)

    def _past_property(self, file: FileScopes, name: str, value: Value) -> Value:
        """If a called name finds a property that is named after its type, return the type instead."""
        symbol = value.definition.symbol if isinstance(value, Named) else None
        if not file.language.resolver.properties_named_as_types or symbol is None or symbol.kind != "field":
            return value
        if symbol.signature.replace("?", "").split().count(name) < 2:
            return value
        held = self.contents(value)
        return Named(held.definition) if isinstance(held, Instance) else held

    def follow(self, file: FileScopes, scope: int, chain: str, line: int, *, as_type: bool = False) -> Value:
        first, *rest = chain.split(".")
        if first == ROOT and rest:
            scope, (first, *rest) = 0, rest
        if first in (UNKNOWN, LITERAL):
            if first == UNKNOWN or ELEMENT in rest:
                return None
            return EXTERNAL if rest and rest != [COLLECTION] else Collection(BUILT_IN) if rest else BUILT_IN
        if rest[:1] == [CALL] and first in file.language.this[1:]:
            rest = rest[1:]  # `cls` already resolves to an instance, so `cls()` needs no further step
        wants_type = rest[0] == INSTANCE if rest else as_type
        if rest[:1] == [CALL]:
            scope = file.scope_of_callee(scope, first, line)
        value = self.names.lookup(file, scope, first, line, as_type=wants_type)
        if rest[:1] == [CALL]:
            value = self._past_property(file, first, value)
        if file.language.resolver.implied_namespaces and rest and first[:1].isupper():
            inner = list(takewhile(lambda step: step[:1].isupper(), rest))
            if not isinstance(self.steps(value, inner), Named) and (
                declared := self.files.declared_as(file, [first, *inner])
            ):
                value, rest = Named(declared[0]), rest[declared[1] - 1 :]
        if value is EXTERNAL and rest:
            names = [first, *takewhile(str.isidentifier, rest)]
            if target := file.rules.qualified(file.file.path, names):
                value, rest = self.files.module(target.paths), target.name.split(".") + rest[len(names) - 1 :]
        return self.steps(value, rest, as_type=as_type)

    def steps(self, value: Value, steps: list[str], *, as_type: bool = False) -> Value:
        for position, step in enumerate(steps):
            following = steps[position + 1 : position + 2]
            if step == COLLECTION:
                value = Collection(value)
            elif value is None or step == UNKNOWN:
                value = None
            elif step == CALL:
                unwraps = isinstance(value, Instance) and steps[position - 1] in _UNWRAPPERS
                value = value if unwraps else self.result(value)
            elif step == INSTANCE:
                value = self._instance(self.original(value))
            elif step == ELEMENT:
                held = self.contents(value)
                kinds = self.members.bases(held.definition) if isinstance(held, Instance) else [held]
                value = next((each.element for each in kinds if isinstance(each, Collection)), None)
            else:
                member = self.members.of(
                    value, step, as_type=following == [INSTANCE] if following else as_type
                )
                unwraps = step in _UNWRAPPERS and following == [CALL] and not isinstance(member, Named)
                value = self.contents(value) if unwraps else member
        return value

    def contents(self, value: Value) -> Value:
        if not isinstance(value, Named) or value.definition.symbol.kind not in VALUE_KINDS | CALLABLE_KINDS:
            return value
        symbol, file = value.definition.symbol, self.files.scopes(value.definition.file)
        if symbol.kind in CALLABLE_KINDS:
            if field := file.field_named_as(symbol):
                return self.contents(Named(field))
            return self.result(value) if value.receiver else None
        bindings = file.bindings.get((file.references.homes[value.definition.position], symbol.name), [])
        attributes = file.attributes.get((symbol.qualified.rpartition(".")[0], symbol.name), [])
        return self.names.assigned(file, [*bindings, *attributes])

    def settled(self, value: Value) -> Value:
        """Return the definition that a call counts as a call of, following aliases.

        An alias of a method is not followed, because a method's callers are searched for by its own name
        only.
        """
        original = self.original(value)
        is_method = isinstance(original, Named) and original.definition.symbol.kind == "method"
        return value if is_method and isinstance(value, Named) else original

    def original(self, value: Value) -> Value:
        """Follow aliases, such as `b` in `b = a` or a default export, to what they stand for."""
        for _ in range(MAX_DEPTH):
            if isinstance(value, Module):
                value = self.names.exported(value, "default", as_type=False)
            elif isinstance(value, Named) and value.definition.symbol.kind in VALUE_KINDS:
                if not isinstance(held := self.contents(value), Named | Module) or held == value:
                    break
                value = held
            else:
                break
        return value

    def result(self, value: Value) -> Value:
        value = self.original(value)
        if isinstance(value, Instance) and value.as_base:
            return value  # Python's `super()`
        if not isinstance(value, Named):
            return None  # unknown, not external: a dependency may return one of the project's types
        symbol, file = value.definition.symbol, self.files.scopes(value.definition.file)
        if symbol.kind in TYPE_KINDS:
            return Instance(value.definition)
        body = file.body_of.get(value.definition.position, -1)
        if symbol.kind == "constructor":
            owner = self.names.owner(file, body)
            return value.receiver or (Instance(owner) if owner else None)
        results = file.results(value.definition.position)
        returned = (r.chain.removesuffix(f".{INSTANCE}").removesuffix(f".{CALL}") for r in results)
        if value.receiver and any(chain in file.language.this for chain in returned):
            return value.receiver
        return self.names.assigned(file, results) or self._constructed(file, value)

    def _constructed(self, file: FileScopes, value: Named) -> Value:
        """Return the instance made by calling a capitalised function, in languages that allow it."""
        symbol = value.definition.symbol
        home = file.references.homes[value.definition.position]
        namesake = file.choose(file.declared.get((home, symbol.name), []), as_type=True)
        return (
            Instance(namesake)
            if namesake
            and symbol.name.lstrip("$_")[:1].isupper()
            and file.language.resolver.constructor_functions
            else None
        )

    def _instance(self, value: Value) -> Value:
        if not isinstance(value, Named):
            return value
        return (
            self.contents(value)
            if value.definition.symbol.kind in VALUE_KINDS
            else Instance(value.definition)
        )
