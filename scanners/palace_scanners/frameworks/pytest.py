"""pytest passes each parameter of a test the result of the fixture that has the same name."""

from palace_scanners.frameworks import Framework, Function
from palace_scanners.imports import folders_above, join


class Plugin(Framework):
    def injects_into(self, function: Function) -> bool:
        return function.in_test_file and (function.name.startswith("test") or self.is_provider(function))

    def is_provider(self, function: Function) -> bool:
        return "fixture" in function.decorators

    def provider_paths(self, path: str) -> list[str]:
        """The test's own file comes first, and then each `conftest.py` above it, nearest first."""
        return [path, *(join(folder, "conftest.py") for folder in folders_above(path))]

    def is_test_support(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        return name.endswith(".py") and not (name.startswith("test") or name.endswith("_test.py"))
