"""The definition whose uses are wanted, and the other words that can stand for it."""

import re
from dataclasses import dataclass

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, canonical, definitions_named
from palace.retrieval.graph.calls import Graph
from palace.retrieval.search.name_terms import letters_of, stem_of
from palace_scanners.facts import NO_SYMBOL, TYPE_KINDS, Symbol
from palace_scanners.formats import format_of
from palace_scanners.language import Language
from palace_scanners.languages import BY_NAME
from palace_scanners.terms import identifier_parts

NO_POSITION = -2
"""The position of a definition that is not among its file's symbols: an attribute, or a component."""

_ACCESSOR = re.compile(r"[a-z]+(?=[A-Z])")


@dataclass(frozen=True)
class Target:
    definition: Definition
    owner: Definition | None
    """The type or object that it is a member of."""
    aliases: frozenset[str]
    """Names that imports and assignments give it, and a field's accessors."""

    @property
    def name(self) -> str:
        return self.definition.symbol.name

    @property
    def is_member(self) -> bool:
        return self.owner is not None or self.definition.symbol.kind in ("method", "field")

    @property
    def can_be_overridden(self) -> bool:
        """A subtype's namesake of a private or static member, or of a nested type, only hides it."""
        symbol = self.definition.symbol
        return symbol.kind not in TYPE_KINDS and not {"private", "static"} & set(symbol.signature.split())

    @property
    def is_component(self) -> bool:
        return self.definition.position == NO_POSITION and self.owner is None

    @property
    def other_spellings(self) -> list[str]:
        """`dueDate`, `DueDate` and `due-date` for `due_date`. A name of one word has none."""
        parts = identifier_parts(self.name)
        if len(parts) < 2 or not self.name.isascii():
            return []
        joined = "".join(part.capitalize() for part in parts)
        spellings = ("_".join(parts), "-".join(parts), joined, joined[0].lower() + joined[1:])
        return [each for each in spellings if each != self.name and each not in self.aliases]


def target_of(graph: Graph, definition: Definition) -> Target:
    symbol, file = definition.symbol, graph.resolver.files.scopes(definition.file)
    if definition.position == NO_POSITION:
        owner = file.definition(symbol.parent) if symbol.parent != NO_SYMBOL else None
        imported_as = set() if owner else graph.names_for_default(definition.file)
        return Target(definition, owner, frozenset(imported_as - {symbol.name}))
    if file.language.is_schema:
        return Target(definition, None, _names_in_code(symbol, file.language))
    owner = graph.types.owner(definition)
    aliases = set() if owner and symbol.kind not in TYPE_KINDS else graph.spellings(definition)
    if owner and symbol.kind == "field":
        capital = symbol.name[:1].upper() + symbol.name[1:]
        accessors = (prefix + capital for prefix in file.language.uses.accessor_prefixes)
        aliases = {name for name in accessors if (owner.symbol.qualified, name) not in file.members}
    return Target(definition, owner, frozenset(aliases - {symbol.name, "default"}))


def _names_in_code(symbol: Symbol, language: Language) -> frozenset[str]:
    """Code spells a schema's member in its own style, and may reach it through a generated accessor."""
    names = {symbol.name.lower(), symbol.name.upper()} if language.uses.ignores_case else set()
    parts = identifier_parts(symbol.name)
    if symbol.kind in ("field", "method") and parts and symbol.name.isascii():
        joined = "".join(part.capitalize() for part in parts)
        names |= {"_".join(parts), joined, joined[0].lower() + joined[1:]}
        if symbol.kind == "field":
            names |= {prefix + joined for prefix in ("get", "Get", "set")}
    return frozenset(names - {symbol.name})


def implied_definitions(graph: Graph, index: Index, name: str, within: FileEntry | None) -> list[Definition]:
    """What a name means when no symbol has it: an attribute, the field behind an accessor, or a component."""
    owner_name, _, last = canonical(name).rpartition(".")
    found = []
    prefix = _ACCESSOR.match(last)
    field = last[prefix.end()].lower() + last[prefix.end() + 1 :] if prefix else ""
    for each in definitions_named(index, f"{owner_name}.{field}".lstrip("."), within) if prefix else ():
        if each.symbol.kind == "field" and last in target_of(graph, each).aliases:
            found.append(each)
    for file in [within] if within else index.files_with_words(last) if last else ():
        if BY_NAME[index.details(file).language].grammar:
            found += _attributes(graph, file, owner_name.rpartition(".")[2], last)
    components = (
        f for f in ([within] if within else index.catalog.by_id.values()) if _is_component(index, f, name)
    )
    found += [
        Definition(file, NO_POSITION, Symbol(last, last, "class", 1, 1, 1, last, ""))
        for file in sorted(components, key=lambda file: file.path)
    ]
    return sorted(found, key=lambda each: each.file.role)


def _attributes(graph: Graph, file: FileEntry, owner_name: str, name: str) -> list[Definition]:
    scopes = graph.resolver.files.scopes(file)
    return [
        Definition(
            file,
            NO_POSITION,
            Symbol(name, f"{owner.qualified}.{name}", "field", line, line, line, name, "", position),
        )
        for position, owner in enumerate(scopes.symbols)
        if owner.kind in TYPE_KINDS and owner_name in ("", owner.name)
        for key in (name, f"@{name}")
        for binding in scopes.attributes.get((owner.qualified, key), [])[:1]
        for line in [_line_of(graph.resolver.files.index.lines(file), name, binding.line)]
    ]


def _line_of(lines: list[str], name: str, last: int) -> int:
    """A binding has the line at which its value ends. The name is on that line or above it."""
    assigned = re.compile(rf"(?<!\w){re.escape(name)}\s*(?:[:=,)]|\|\|=)")
    above = (number for number in range(last, 0, -1) if assigned.search(lines[number - 1]))
    return next(above, last)


def _is_component(index: Index, file: FileEntry, name: str) -> bool:
    return (
        letters_of(stem_of(file.path)) == letters_of(name)
        and format_of(index.language_of(file.path)).has_template
    )
