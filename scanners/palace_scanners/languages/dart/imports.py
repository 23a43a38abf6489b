"""Dart: an import is a path from the importer, or from the `lib` folder of a package that a pubspec names."""

from collections import defaultdict

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Namespaces, RepositoryFiles, Target, folder_of, join, nearest
from palace_scanners.manifests import read_yaml


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._libraries = Namespaces(tree, (".dart",), ".")
        self._folders: dict[str, list[str]] = defaultdict(list)
        """Maps a package's name to the folders of the packages that have it."""
        for manifest in tree.named("pubspec.yaml"):
            self._folders[str(read_yaml(tree.read(manifest)).get("name"))].append(folder_of(manifest))

    def resolve(self, importer: str, imported: Import) -> Target | None:
        written = imported.module
        if written.startswith("package:"):
            package, _, path = written.removeprefix("package:").partition("/")
            candidates = [join(folder, "lib", path) for folder in self._folders.get(package, ())]
        elif written.endswith(".dart"):
            candidates = [join(folder_of(importer), written)]
        else:
            # `part of` may give the name that its library declares.
            candidates = list(self._libraries.files(written)) if written else []
        found = nearest(importer, [path for path in candidates if path in self.tree])
        return Target((found,), imported.name) if found else None
