"""Which types derive from which, and which methods override or implement which."""

from collections.abc import Callable, Iterator

from palace.index.postings import Field
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.graph.names import ANY_LINE
from palace.retrieval.graph.resolver import Resolver
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import Instance, Named
from palace_scanners.chains import last_name
from palace_scanners.facts import BASE, NO_SYMBOL, TYPE_KINDS, Binding, Symbol

_MEMBER_KINDS = ("method", "constructor", "field")


class Hierarchy:
    def __init__(self, resolver: Resolver, spellings: Callable[[Definition], set[str]]) -> None:
        self._resolver, self._spellings = resolver, spellings
        self._files, self._members = resolver.files, resolver.members
        self._index = resolver.files.index
        self._derives: dict[tuple[tuple[int, int], tuple[int, int]], bool] = {}

    def owner(self, member: Definition) -> Definition | None:
        """Return the type or object that a method or field belongs to, even if it is written outside it."""
        file, symbol = self._files.scopes(member.file), member.symbol
        name = symbol.qualified[: -len(symbol.name) - 1]
        parent = file.symbols[symbol.parent] if symbol.parent != NO_SYMBOL else None
        if not name or not (symbol.kind in _MEMBER_KINDS or (parent and parent.kind in TYPE_KINDS)):
            return None
        if parent and parent.qualified == name:
            return self._files.parts(file.definition(symbol.parent))[0]
        home = file.references.homes[member.position]
        value = self._resolver.follow(file, home, name, ANY_LINE, as_type=True)
        return value.definition if isinstance(value, Named) else None

    def bases(self, definition: Definition) -> list[Definition]:
        bases = self._members.bases(definition) if definition.symbol.kind in TYPE_KINDS else []
        return [base.definition for base in bases if isinstance(base, Instance)]

    def derives(self, derived: Definition, base: Definition) -> bool:
        """Whether one type extends or implements another, at any distance."""
        key = (derived.key, base.key)
        if key not in self._derives:
            self._derives[key] = derived.identity != base.identity and (
                any(each.identity == base.identity for each in self._members.ancestors(derived))
                or self._satisfies(derived, base)
            )
        return self._derives[key]

    def overrides(self, member: Definition, other: Definition) -> bool:
        if member.symbol.name != other.symbol.name or "constructor" in (
            member.symbol.kind,
            other.symbol.kind,
        ):
            return False
        derived, base = self.owner(member), self.owner(other)
        if base is None or member.identity == other.identity:
            return False
        return bool(derived and self.derives(derived, base)) or self._implemented_beside(member, base)

    def overridden(self, method: Definition) -> Iterator[Definition]:
        """The methods of bases and interfaces whose calls may arrive at this one."""
        resolver_rules = self._files.scopes(method.file).language.resolver
        if method.symbol.kind == "method" and method.symbol.name not in resolver_rules.initializers:
            yield from (other for other in self._namesakes(method) if self.overrides(method, other))

    def subtypes(self, base: Definition) -> list[Definition]:
        """The types that derive directly from a type, or the overrides and implementations of a member."""
        if base.symbol.kind not in TYPE_KINDS:
            return [other for other in self._namesakes(base) if self.overrides(other, base)]
        names = self._spellings(base)
        files = dict.fromkeys(
            file for name in sorted(names) for file in self._files.holding(Field.CALLS, name)
        )
        declared = [
            self._derived_by(file, binding)
            for file in map(self._files.scopes, files)
            for binding in file.references.bindings
            if binding.name[0] == BASE
            and last_name(binding.chain) in names
            and self._names(file, binding, base)
        ]
        return list({each.key: each for each in (*declared, *self._implicit_subtypes(base)) if each}.values())

    def _namesakes(self, member: Definition) -> list[Definition]:
        name, home = member.symbol.name, self._files.scopes(member.file)
        return [d for d in definitions_in(self._index, self._files.kin(home, name)) if d.symbol.name == name]

    def _names(self, file: FileScopes, binding: Binding, base: Definition) -> bool:
        value = self._resolver.bound(file, binding)
        return isinstance(value, Instance) and value.definition.identity == base.identity

    def _derived_by(self, file: FileScopes, binding: Binding) -> Definition | None:
        if written := binding.name[1:]:
            named = self._resolver.follow(file, binding.scope, written, 0, as_type=True)
            return named.definition if isinstance(named, Named) else None
        position = file.scopes[binding.scope].symbol
        return file.definition(position) if position != NO_SYMBOL else None

    def _implemented_beside(self, member: Definition, base: Definition) -> bool:
        """Whether the member's file gives its type the base, as `impl Trait for Type` does from any file."""
        file = self._files.scopes(member.file)
        written = BASE + member.symbol.qualified.rpartition(".")[0].rpartition(".")[2]
        before = [
            b for b in file.references.bindings if b.name == written != BASE and b.line <= member.symbol.line
        ]
        return bool(before) and self._names(file, before[-1], base)

    def _required(self, interface: Definition) -> list[Symbol]:
        """The methods that a type needs in order to implement an interface without saying so."""
        is_implicit = self._files.scopes(interface.file).language.resolver.implicit_interfaces
        return [
            symbol
            for each in (
                self._members.ancestors(interface)
                if is_implicit and interface.symbol.kind == "interface"
                else ()
            )
            for symbol in self._index.symbols(each.file)
            if symbol.parent == each.position and symbol.kind == "method"
        ]

    def _satisfies(self, candidate: Definition, interface: Definition) -> bool:
        """Methods are compared by name, number of parameters, and whether they return anything."""

        def has(wanted: Symbol) -> bool:
            found = self._members.of(Instance(candidate), wanted.name)
            own = found.definition.symbol if isinstance(found, Named) else None
            return own is not None and own.kind == "method" and _shape(own) == _shape(wanted)

        required = self._required(interface)
        return bool(required) and all(map(has, required))

    def _implicit_subtypes(self, interface: Definition) -> Iterator[Definition]:
        home = self._files.scopes(interface.file)
        names = [symbol.name for symbol in self._required(interface)]
        for name in sorted(names, key=lambda name: len(self._files.defining(name)))[:1]:
            methods = (
                d for d in definitions_in(self._index, self._files.kin(home, name)) if d.symbol.name == name
            )
            owners = filter(None, map(self.owner, methods))
            yield from (
                each for each in owners if each.symbol.kind != "interface" and self.derives(each, interface)
            )


def _shape(method: Symbol) -> tuple[int, bool]:
    parameters = method.signature.partition(f"{method.name}(")[2]
    depth, count = 0, int(not parameters.startswith(")"))
    for position, character in enumerate(parameters):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return count, bool(parameters[position + 1 :].strip(" {"))
        count += character == "," and depth == 0
    return count, True
