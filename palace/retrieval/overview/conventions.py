"""The usual commands of the tools that a project's manifests and settings show it to use."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from palace.index.snapshot import Index
from palace.retrieval.overview.scripts import text_of
from palace_outputs.documents.code.overview import Command, Purpose

_PYTHON = "pyproject.toml setup.cfg tox.ini"
_GRADLE = "build.gradle build.gradle.kts"
_DOTNET = "*.sln *.slnx *.csproj"
# The files at the root, a pattern that one of them must hold, and the commands that follow from that.
_CONVENTIONS: tuple[tuple[str, str, dict[Purpose, str]], ...] = (
    ("go.mod", "", {"build": "go build ./...", "test": "go test ./..."}),
    (".golangci.*", "", {"lint": "golangci-lint run"}),
    ("go.mod", "", {"lint": "go vet ./..."}),
    ("Cargo.toml", r"^\[workspace", {"build": "cargo build --workspace", "test": "cargo test --workspace"}),
    ("Cargo.toml", "", {"build": "cargo build", "test": "cargo test", "lint": "cargo clippy"}),
    ("pom.xml", "", {"build": "mvn package", "test": "mvn test"}),
    ("pom.xml", "spring-boot-maven-plugin", {"run": "mvn spring-boot:run"}),
    ("pom.xml", "spotless-maven-plugin", {"lint": "mvn spotless:check"}),
    (_GRADLE, "", {"build": "gradle build", "test": "gradle test"}),
    (_DOTNET, "", {"build": "dotnet build", "test": "dotnet test"}),
    ("Package.swift", "", {"build": "swift build", "test": "swift test"}),
    ("CMakeLists.txt", "", {"build": "cmake -B build && cmake --build build"}),
    ("CMakeLists.txt", r"enable_testing|include\(CTest", {"test": "ctest --test-dir build"}),
    ("pytest.ini conftest.py", "", {"test": "pytest"}),
    (_PYTHON, r"^\[(?:tool[.:])?pytest", {"test": "pytest"}),
    (_PYTHON, r"^\[(?:testenv\]|tool\.tox)", {"test": "tox"}),
    ("manage.py", "", {"test": "python manage.py test", "run": "python manage.py runserver"}),
    ("pyproject.toml", r"^\[build-system", {"build": "python -m build"}),
    ("ruff.toml .ruff.toml", "", {"lint": "ruff check ."}),
    (_PYTHON, r"^\[tool\.ruff", {"lint": "ruff check ."}),
    (f".flake8 {_PYTHON}", r"^\[flake8", {"lint": "flake8"}),
    (".rspec", "", {"test": "bundle exec rspec"}),
    (".rubocop.yml", "", {"lint": "rubocop"}),
    ("phpunit.xml*", "", {"test": "vendor/bin/phpunit"}),
    ("artisan", "", {"run": "php artisan serve"}),
    (".pre-commit-config.yaml", "", {"lint": "pre-commit run --all-files"}),
    ("compose.y*ml docker-compose.y*ml", r"^\s+build:", {"run": "docker compose up"}),
)
_WRAPPERS = {"mvn": "mvnw", "gradle": "gradlew"}


def by_convention(index: Index, entry_points: list[str]) -> Iterator[list[Command]]:
    top = sorted(path for path in index.catalog.by_path if "/" not in path)
    for globs, pattern, commands in _CONVENTIONS:
        for path in (path for glob in globs.split() for path in top if fnmatchcase(path, glob)):
            if not pattern or re.search(pattern, text_of(index, path), re.MULTILINE):
                yield [
                    Command(purpose=purpose, command=_wrapped(command, top), source=path)
                    for purpose, command in commands.items()
                ]
    for path in entry_points:
        if "go.mod" in top and (program := re.fullmatch(r"((?:[\w-]+/)*)main\.go", path)):
            yield [Command(purpose="run", command=f"go run ./{program[1]}".rstrip("/"), source=path)]
        elif "Cargo.toml" in top and path == "src/main.rs":
            yield [Command(purpose="run", command="cargo run", source=path)]


def _wrapped(command: str, top: list[str]) -> str:
    """Call the project's own copy of a build tool, if it has one."""
    tool, _, arguments = command.partition(" ")
    return f"./{_WRAPPERS[tool]} {arguments}" if _WRAPPERS.get(tool) in top else command
