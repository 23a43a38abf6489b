"""Gives plug-ins the views of files, and follows the names in them with the call resolver."""

import functools

from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.resolver import Resolver
from palace.retrieval.graph.values import Module, Named
from palace_scanners.facts import VALUE_KINDS, Import
from palace_scanners.frameworks.reader import view_of
from palace_scanners.frameworks.view import Call, Expression, Items, Joined, Name, View
from palace_scanners.languages import BY_NAME

APPLICATION_ROLES = (Role.SOURCE, Role.EXAMPLE, Role.GENERATED, Role.CONFIG)
MAX_STEPS = 12
"""The most names that are followed from one expression, which also ends a cycle."""


class IndexLookup:
    """The `Lookup` that plug-ins are given. It lasts for one answer."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._views: dict[str, View] = {}

    @functools.cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.index)

    def view(self, file: FileEntry) -> View:
        if file.path not in self._views:
            language = BY_NAME[self.index.details(file).language]
            # A file that the scan could not parse might hang the parser here too.
            text = "" if file.path in self._unparsed else self.index.text(file)
            self._views[file.path] = view_of(language, file.path, text)
        return self._views[file.path]

    @functools.cached_property
    def _unparsed(self) -> dict[str, str]:
        return self.index.unparsed()

    def file(self, view: View) -> FileEntry:
        return self.index.catalog.by_path[view.path]

    def source(self, path: str) -> str:
        file = self.index.catalog.by_path.get(path)
        return self.index.text(file) if file else ""

    def view_at(self, path: str) -> View | None:
        file = self.index.catalog.by_path.get(path)
        return self.view(file) if file else None

    def views(self, words: str) -> list[View]:
        files = (file for file in self.index.files_with_words(words) if file.role in APPLICATION_ROLES)
        return [self.view(file) for file in files if self.index.language_of(file.path).grammar]

    def module(self, importer: View, name: str) -> View | None:
        rules = self._resolver.files.scopes(self.file(importer)).rules
        target = rules.resolve(importer.path, Import(name, "", "", 1))
        return self.view(self.index.catalog.by_path[target.paths[0]]) if target and target.paths else None

    def origin(self, expression: Expression, steps: int = MAX_STEPS) -> Expression:
        if isinstance(expression, Call) and expression.name in ("require", "import"):
            name = expression.argument(0)
            return self.module(expression.view, name) if isinstance(name, str) else None
        if not isinstance(expression, Name):
            return expression
        if not steps:
            return None
        value = self._local(expression)
        if value is None:
            value = self._declared(self.definition(expression))
        owner, _, member = expression.text.rpartition(".")
        if value is None and owner:
            holder = self.origin(Name(expression.view, expression.line, expression.within, owner), steps - 1)
            value = holder.keywords.get(member) if type(holder) is Items else None
        return self.origin(value, steps - 1)

    def text(self, expression: Expression, steps: int = MAX_STEPS) -> str | None:
        value = self.origin(expression)
        if not isinstance(value, Joined):
            return value if isinstance(value, str) else None
        whole = ""
        for part in value.parts:
            if steps <= 0 or (text := self.text(part, steps - 3)) is None:
                return None
            whole += text
        return whole

    def texts(self, expression: Expression) -> list[str]:
        value = self.origin(expression)
        found = map(self.text, value.arguments if type(value) is Items else [value])
        return [text for text in found if text is not None]

    def definition(self, name: Name) -> Definition | FileEntry | None:
        """Return the symbol or the module that the resolver finds for a name."""
        file = self._resolver.files.scopes(self.file(name.view))
        around = (n for n, s in enumerate(file.symbols) if s.line <= name.line <= s.end_line)
        scope = max((file.body_of.get(position, 0) for position in around), default=0)
        value = self._resolver.follow(file, scope, name.text, name.line)
        if isinstance(value, Module) and value.files:
            return value.files[0]
        return value.definition if isinstance(value, Named) else None

    def _local(self, name: Name) -> Expression:
        """Return the parameter, or the last value so far, that the name has in its own file."""
        for block in (*name.outwards(), None):
            assigned = name.view.assigned(name.text, block)
            # The name in `app = app.use()` means an earlier value.
            earlier = [each for each in assigned if each.line < name.line] or [
                each for each in assigned if block is not name.within or each.line == name.line
            ]
            # A default that is replaced only under some condition, as by a setting, is the usual value.
            if len(earlier) > 1 and earlier[-1].is_conditional and isinstance(earlier[0].value, str):
                return earlier[0].value
            if earlier:
                return earlier[-1].value
            if block and (parameters := [each for each in block.parameters if each.name == name.text]):
                return parameters[0]
        return None

    def _declared(self, found: Definition | FileEntry | None) -> Expression:
        if not isinstance(found, Definition):
            return self.view(found) if found else None
        view, symbol = self.view(found.file), found.symbol
        lines = range(symbol.first_line, symbol.end_line + 1)
        if symbol.kind not in VALUE_KINDS:
            for block in view.blocks:
                if block.line in lines and block.name == symbol.name:
                    return block
        assigned = (each for each in view.assignments if each.line in lines)
        value = next((each.value for each in assigned if each.name.rpartition(".")[2] == symbol.name), None)
        if value is None and symbol.kind not in VALUE_KINDS:
            return next((block for block in view.blocks if block.line in lines), None)
        return value
