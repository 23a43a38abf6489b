"""Looks up a bare name: in the scopes around it, the enclosing type, the imports, and then the package."""

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.evaluator import Evaluator
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import BUILT_IN, EXTERNAL, Instance, Module, Named, Value
from palace.retrieval.graph.wildcards import Wildcards
from palace_scanners.chains import UNKNOWN
from palace_scanners.facts import VALUE_KINDS, Binding, Import

ANY_LINE = 1 << 30


class Names:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._files = evaluator.files
        self._wildcards = Wildcards(evaluator.files)
        self._sources: dict[tuple[int, int, str, str], Value] = {}

    def lookup(self, file: FileScopes, scope: int, name: str, line: int, *, as_type: bool) -> Value:
        language = file.language
        if name in language.this or name in language.base:
            owner = self.owner(file, scope)
            return Instance(owner, as_base=name in language.base) if owner else None
        for current in file.outwards(scope):
            if (
                not current
                and language.resolver.implicit_this
                and (value := self._inherited(file, scope, name, as_type))
            ):
                return value
            # Without an implicit `this`, methods don't see the names in their class's body.
            hidden = (
                current != scope
                and not (language.resolver.implicit_this or as_type)
                and file.is_type_body(current)
            )
            if not hidden and self._binds(file, current, name, as_type):
                return self._local(file, current, name, line if current == scope else ANY_LINE, as_type)
        return self._beyond_file(file, scope, name, as_type)

    def exported(self, module: Module, name: str, *, as_type: bool) -> Value:
        """Look a name up in a module: among its definitions, its imports, and then its submodules."""
        files = self._files.defining(name, among=module.files) if len(module.files) > 1 else module.files
        for file in map(self._files.scopes, files):
            if self._binds(file, 0, name, as_type) and (
                value := self._local(file, 0, name, ANY_LINE, as_type)
            ):
                return value
            if value := self._from_wildcards(file, (0,), name, as_type):
                return value
            if path := file.rules.submodule(file.file.path, name):
                return self._files.module([path])
        return None

    def owner(self, file: FileScopes, scope: int) -> Definition | None:
        """The type that `this` is in a scope."""
        name = file.owner_name(scope)
        for position in file.enclosing(scope):
            if file.symbols[position].qualified == name:
                return file.definition(position)
        home = next((s for s in file.outwards(scope) if self._binds(file, s, name, True)), 0)
        value = self._evaluator.follow(file, home, name, ANY_LINE, as_type=True) if name else None
        return value.definition if isinstance(value, Named) else None

    def assigned(self, file: FileScopes, bindings: list[Binding], line: int = ANY_LINE) -> Value:
        """Return the value that some bindings give a name.

        A declared type wins if it resolves. Otherwise take the last assignment before `line`, or with no line
        the first that resolves.
        """
        # Several blocks of one function may each declare the name, and the last so far is the likeliest.
        nearest = [] if line == ANY_LINE else [b for b in reversed(bindings) if b.line < line]
        for binding in (*nearest, *bindings):
            if binding.declared and (value := self._evaluator.bound(file, binding)):
                return value
        if line == ANY_LINE:
            return next(filter(None, (self._evaluator.bound(file, b) for b in bindings)), None)
        earlier = [binding for binding in bindings if binding.line < line] or bindings[:1]
        return self._evaluator.bound(file, earlier[-1]) if earlier else None

    def _binds(self, file: FileScopes, scope: int, name: str, as_type: bool) -> bool:
        key = (scope, name)
        if as_type and key in file.declared:
            return file.choose(file.declared[key], as_type=True) is not None or key in file.imports
        return key in file.declared or key in file.imports or key in file.bindings

    def _local(self, file: FileScopes, scope: int, name: str, line: int, as_type: bool) -> Value:
        key = (scope, name)
        declared = file.choose(file.declared.get(key, []), as_type=as_type)
        if declared and declared.symbol.kind not in VALUE_KINDS:
            return Named(self._files.implementation(declared))
        for imported in file.imports.get(key, ()):
            if value := self.imported(file, imported, as_type):
                return value
        if declared:
            return Named(declared)
        bindings = file.bindings.get(key, [])
        value = self.assigned(file, bindings, line)
        if value is None and len(bindings) == 1 and bindings[0].chain == UNKNOWN:
            return self._evaluator.once(
                (file.file.id, *key), lambda: self._evaluator.passed(file, scope, name)
            )
        return value

    def _inherited(self, file: FileScopes, scope: int, name: str, as_type: bool) -> Value:
        """Look a bare name up as a member of the enclosing type, for languages with an implicit `this`."""
        owner = self.owner(file, scope) if scope else None
        value = self._evaluator.member(Instance(owner), name, as_type=as_type) if owner else None
        is_constructor = isinstance(value, Named) and value.definition.symbol.kind == "constructor"
        if value and value not in (EXTERNAL, BUILT_IN) and not is_constructor:
            return value
        return self._in_open_module(file, scope, name, as_type) if name[:1].isupper() else None

    def _in_open_module(self, file: FileScopes, scope: int, name: str, as_type: bool) -> Value:
        """Find a type or constant that another file adds to one of the modules around this scope."""
        modules = (file.definition(p) for p in file.enclosing(scope) if file.symbols[p].kind == "module")
        members = (self._evaluator.member(Instance(module), name, as_type=as_type) for module in modules)
        found = (m for m in members if isinstance(m, Named) and not m.definition.symbol.private)
        return next(found, None)

    def imported(self, file: FileScopes, imported: Import, as_type: bool) -> Value:
        target = file.rules.bound_target(file.file.path, imported)
        if target is None:
            return EXTERNAL
        module = self._files.module(target.paths)
        if target.name in ("", "*"):
            return module
        key = ("import", module, target.name, as_type)
        value = self._evaluator.once(
            key, lambda: self._evaluator.steps(module, target.name.split("."), as_type=as_type)
        )
        # A default import of a file with no default export is the file, as with CommonJS or a component.
        return value or (module if target.name == "default" else None)

    def _from_wildcards(self, file: FileScopes, scopes: tuple[int, ...], name: str, as_type: bool) -> Value:
        def search() -> Value:
            for current in scopes:
                for imported in self._wildcards.offering(file, current, name):
                    value = self._evaluator.member(self._source(file, imported), name, as_type=as_type)
                    if value and value not in (EXTERNAL, BUILT_IN):
                        return value
            return None

        return (
            None
            if name == "default"
            else self._evaluator.once(("*", file.file.id, scopes, name, as_type), search)
        )

    def _source(self, file: FileScopes, wildcard: Import) -> Value:
        """Resolve a wildcard import once. In C, each unknown name is sought in hundreds of headers."""
        key = (file.file.id, wildcard.line, wildcard.module, wildcard.name)
        if not (source := self._sources.get(key)):
            source = self._sources[key] = self.imported(file, wildcard, True)
        return source

    def _beyond_file(self, file: FileScopes, scope: int, name: str, as_type: bool) -> Value:
        """Look up a name that the file neither defines nor imports by name."""
        is_parent = name and name == file.language.resolver.parent_module
        if is_parent and any(file.symbols[p].kind == "module" for p in file.enclosing(scope)):
            return Module((file.file,))
        if path := file.rules.module_named(file.file.path, name):
            return self._files.module([path])
        if value := self._from_wildcards(file, tuple(file.outwards(scope)), name, as_type):
            return value
        shared = self._files.shared(file, name, as_type=as_type) if file.language.shares_names else []
        if not shared:
            return EXTERNAL
        # Reopened modules and partial classes are one thing. Unrelated namesakes are left to guessing.
        is_one = len(shared) == 1 or all(d.symbol.kind in ("module", "class") for d in shared)
        return Named(self._files.parts(shared[0])[0]) if is_one else None
