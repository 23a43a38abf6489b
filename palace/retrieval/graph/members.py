"""Looks up `value.name` in a module, or in a type and its bases."""

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.evaluator import Evaluator
from palace.retrieval.graph.files import MAX_NAMESAKE_FILES
from palace.retrieval.graph.names import ANY_LINE, Names
from palace.retrieval.graph.values import EXTERNAL, Collection, Instance, Module, Named, Value
from palace_scanners.facts import BASE, CALLABLE_KINDS, VALUE_KINDS

MAX_ANCESTORS = 60


class Members:
    def __init__(self, evaluator: Evaluator, names: Names) -> None:
        self._evaluator = evaluator
        self._names = names
        self._files = evaluator.files
        self._ancestors: dict[tuple[int, int], list[Definition]] = {}

    def of(self, value: Value, name: str, *, as_type: bool = False) -> Value:
        match value:
            case Module():
                return self._of_module(value, name, as_type)
            case Instance():
                return self._of_type(value, name, as_type)
            case Named(definition) if definition.symbol.kind in VALUE_KINDS | CALLABLE_KINDS:
                own = self._own(Instance(definition), definition, name, as_type)
                return own or self._evaluator.once(
                    ("through", definition.key, value.receiver, name),
                    lambda: self.of(self._evaluator.contents(value), name, as_type=as_type),
                )
            case Named(definition):
                return self._of_type(Instance(definition), name, as_type)
            case Collection():
                return EXTERNAL
        return value

    def bases(self, definition: Definition) -> list[Value]:
        return [base for part in self._files.parts(definition) for base in self._written_bases(part)]

    def _written_bases(self, definition: Definition) -> list[Value]:
        file = self._files.scopes(definition.file)
        body = file.body_of.get(definition.position)
        bindings = [*file.bindings.get((body, BASE), ())] if body else []
        bindings += file.bindings.get(
            (file.references.homes[definition.position], BASE + definition.symbol.name), ()
        )
        return [self._evaluator.bound(file, binding) for binding in bindings]

    def ancestors(self, definition: Definition) -> list[Definition]:
        """Return the type and its bases in look-up order: a base comes after every type derived from it."""
        if definition.key not in self._ancestors:
            self._ancestors[definition.key] = [definition]  # stops the recursion if the bases form a cycle
            bases = [base.definition for base in self.bases(definition) if isinstance(base, Instance)]
            line = [definition, *(ancestor for base in bases for ancestor in self.ancestors(base))]
            last_of_each = {
                ancestor.key: ancestor for ancestor in reversed(line[1:]) if ancestor != definition
            }
            self._ancestors[definition.key] = [definition, *reversed(last_of_each.values())][:MAX_ANCESTORS]
        return self._ancestors[definition.key]

    def declaring(self, definition: Definition, name: str) -> Definition | None:
        """Return the type itself, or its nearest base, that has a member or assigns an attribute so named."""
        for owner in self.ancestors(definition):
            file, key = self._files.scopes(owner.file), (owner.symbol.qualified, name)
            if key in file.members or key in file.attributes or self._elsewhere(owner, name, False):
                return owner
        return None

    def _of_module(self, module: Module, name: str, as_type: bool) -> Value:
        if value := self._names.exported(module, name, as_type=as_type):
            return value
        default = self._names.exported(module, "default", as_type=False) if name != "default" else None
        return (
            self._evaluator.once(("default", module, name), lambda: self.of(default, name))
            if default
            else None
        )

    def _of_type(self, instance: Instance, name: str, as_type: bool) -> Value:
        ancestors = self.ancestors(instance.definition)
        receiver = Instance(instance.definition)
        for ancestor in ancestors[instance.as_base :]:
            if value := self._own(receiver, ancestor, name, as_type):
                return value
        if self._files.scopes(instance.definition.file).language.resolver.bases_are_fields:
            embedded = (base for ancestor in ancestors for base in self.bases(ancestor))
            for base in embedded:
                if isinstance(base, Instance) and base.definition.symbol.name == name:
                    return base
        return EXTERNAL if any(EXTERNAL in self.bases(ancestor) for ancestor in ancestors) else None

    def _own(self, receiver: Instance, owner: Definition, name: str, as_type: bool) -> Value:
        file, key = self._files.scopes(owner.file), (owner.symbol.qualified, name)
        if member := file.choose(file.members.get(key, []), as_type=as_type) or self._elsewhere(
            owner, name, as_type
        ):
            return Named(self._files.implementation(member), receiver)
        in_body = file.bindings.get((file.body_of.get(owner.position, -1), name), [])
        is_function = owner.symbol.kind in CALLABLE_KINDS
        return self._names.assigned(file, [*([] if is_function else in_body), *file.attributes.get(key, ())])

    def _elsewhere(self, owner: Definition, name: str, as_type: bool) -> Definition | None:
        """Find a member that another file declares, as with a Go method, a Rust `impl` or a partial class."""
        home, owner_name = self._files.scopes(owner.file), owner.symbol.name
        others = [f for f in self._files.kin(home, f"{owner_name}.{name}") if f != owner.file]
        for other in map(self._files.scopes, others[:MAX_NAMESAKE_FILES]):
            positions = other.members.get((owner.symbol.qualified, name)) or other.members.get(
                (owner_name, name)
            )
            if (member := other.choose(positions or [], as_type=as_type)) and not member.symbol.private:
                if other.rules.sees(other.file.path, owner.file.path):
                    return member
                meant = self._evaluator.follow(other, 0, owner_name, ANY_LINE, as_type=True)
                if isinstance(meant, Named) and meant.definition == owner:
                    return member
        return None
