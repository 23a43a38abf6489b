"""What a file is for, judged by its path and its own content.

`workspace/declared_roles.py` reads what the project says. `scan/role_evidence.py` adds who imports the file.
"""

import functools
import re
from enum import IntEnum, IntFlag
from typing import NamedTuple

from palace.workspace.files.generated import has_generated_name, has_generated_notice
from palace_scanners.facts import FileFacts
from palace_scanners.language import Language
from palace_scanners.languages import language_of


class Role(IntEnum):
    SOURCE = 0
    TEST = 1
    DOCS = 2
    EXAMPLE = 3
    VENDORED = 4
    GENERATED = 5
    CONFIG = 6
    DATA = 7


class Sign(IntFlag):
    """What a file's content shows about its role. The index keeps it, so that a new rule needs no parse."""

    NONE = 0
    HAS_GRAMMAR = 1
    GENERATED_NOTICE = 2
    IMPORTS_TEST_LIBRARY = 4
    DEFINES_TESTS = 8


class Presumed(NamedTuple):
    role: Role
    is_guess: bool = False
    """Whether the role rests on a name that product code has too, which an import by source outweighs."""


# The patterns stay strings until they are used, because most commands classify no file.
_TEST_NAME = (
    r"[.-](?:test|spec)\.\w+$|_test\.(?:go|rs|exs|dart)$|^test_.*\.rs$|_spec\.(?:rb|lua)$"
    r"|^(?:conftest|tests|setupTests)\.\w+$"
    r"|^test[_-](?:util|helper|support|mock|fake|stub|fixture|data|factor|setup|common|base|lib)"
)
_LIKELY_TEST_NAME = (
    r"^test[_-]|_(?:test|spec)\.(?!go$|rs$)\w+$"
    r"|[a-z0-9](?:Tests?|Spec|IT)\.(?:java|kt|scala|cs|php|mm?|swift)$|[a-z0-9]Suite\.scala$"
)
_TEST_FOLDERS = (
    r"(?:^|/)(?:[Tt]ests|__tests__|__mocks__|testdata|fixtures|e2e|androidTest|[\w.]+[a-z.]Tests)/"
    r"|^(?:test|specs?)/|(?:^|/)src/(?:test\w*|[a-z]\w*Test)/(?:java|kotlin|scala[-\w.+]*|groovy|resources)/"
)
_LIKELY_TEST_FOLDERS = r"/specs?/|^testing/|[_-]tests/"
_TEST_LIBRARY = (
    r"(?i)(?:^|[@./:])(?:pytest|unittest|testing|testify|vitest|jest|mocha|chai|sinon|junit|testng|kotest|scalatest|munit|specs2"
    r"|mockito|xunit|nunit|phpunit|rspec|minitest|gtest|xctest)\b|^(?:node:|bun:|kotlin\.)test\b"
)
# Folders that a build compiles into the product. Below them, names are those of packages and classes.
_MAIN_FOLDER = (
    r"(?:^|/)(?:src/(?:main|[a-z]\w*Main)/(?:java|kotlin|scala[-\w.+]*|groovy)/|Sources/(?=.*\.swift$)"
    r"|app/(?:models|controllers|services|jobs|mailers)/(?=.*\.rb$))"
)
_JAVA_PACKAGES = r"((?<=/)(?:java|kotlin|scala)/).*/"
_VENDORED = r"(?:^|/)_?(?:vendor|vendored|third[_-]?party|extern|externals?|node_modules)/"
_EXAMPLES = r"(?:^|/)(?:examples?|demos?|samples?|tutorials?|benchmarks?)/"
_DOC_FOLDERS = r"(?:^|/)(?:docs?|documentation)/"
_DOC_NAME = r"^(?:readme|changelog|changes|history|licen[cs]e|contributing|authors|news|notice|copying)\b"
# Code that builds or shows the product, and imports examples and test data in order to.
_TOOLING_NAME = r"[.-](?:config|conf|setup|stories|story)\.\w+$|^setup\.py$"
_CONFIG_NAME = (
    r"^\.|^requirements|file$|\.(?:toml|ya?ml|json[c5]?|ini|cfg|conf|properties|in|mod|gradle|tf|csproj)$"
)
_PROSE_NAME = r"\.(?:md|markdown|mdx|rst|rest|adoc)$"
# Code that is searched by its lines, for want of a grammar.
_OTHER_CODE_NAME = (
    r"\.(?:pyx|pxd|p[lm]|r|jl|erl|hs|ml|clj"
    r"|zig|nim|sql|f90|groovy|proto|graphqls?|gql|ps1)$"
)


def signs_of(path: str, text: str, language: Language, facts: FileFacts) -> Sign:
    signs = Sign.HAS_GRAMMAR if language.grammar else Sign.NONE
    if has_generated_notice(path, text):
        signs |= Sign.GENERATED_NOTICE
    if any(_is_test_library(imported.module) for imported in facts.imports):
        signs |= Sign.IMPORTS_TEST_LIBRARY
    if any(symbol.name.startswith("test") for symbol in facts.symbols):
        signs |= Sign.DEFINES_TESTS
    return signs


@functools.lru_cache(maxsize=4096)
def _is_test_library(module: str) -> bool:
    return bool(re.search(_TEST_LIBRARY, module))


def presume(path: str, signs: Sign = Sign.NONE, ruled_out: frozenset[str] = frozenset()) -> Presumed:
    """Judge a file by itself. `ruled_out` names the roles that `.gitattributes` says it doesn't have."""
    if "generated" not in ruled_out and (Sign.GENERATED_NOTICE in signs or has_generated_name(path)):
        return Presumed(Role.GENERATED)
    name = path.rpartition("/")[2]
    main = re.search(_MAIN_FOLDER, path)
    folders = path[: main.start() + 1] if main else re.sub(_JAVA_PACKAGES, r"\1", path.removesuffix(name))
    named = _roles_of_folders(folders, is_python=name.endswith(".py"))
    own = Role.SOURCE if Sign.HAS_GRAMMAR in signs else role_by_name(name)
    if "vendored" not in ruled_out and Role.VENDORED in named:
        return Presumed(Role.VENDORED)
    if named.get(Role.TEST) or (not main and re.search(_TEST_NAME, name)):
        return Presumed(Role.TEST)
    if Role.TEST in named or (not main and re.search(_LIKELY_TEST_NAME, name)):
        shows_it = signs & (Sign.IMPORTS_TEST_LIBRARY | Sign.DEFINES_TESTS)
        return Presumed(Role.TEST, own == Role.SOURCE and not shows_it)
    # To git hosts, examples are documentation too.
    if "docs" not in ruled_out and (role := next((r for r in (Role.EXAMPLE, Role.DOCS) if r in named), None)):
        return Presumed(role, own == Role.SOURCE)
    return Presumed(own)


@functools.lru_cache(maxsize=256)
def _roles_of_folders(folders: str, *, is_python: bool) -> dict[Role, bool]:
    """Return the roles that the folders' names suggest, each with whether an import can't outweigh it."""
    found = {}
    for role, pattern, is_firm in (
        (Role.VENDORED, _VENDORED, True),
        (Role.TEST, _LIKELY_TEST_FOLDERS, False),
        # Inside a Python package, `test/` is usually a toolkit that is shipped to users.
        (Role.TEST, _TEST_FOLDERS if is_python else f"{_TEST_FOLDERS}|/test/", True),
        (Role.EXAMPLE, _EXAMPLES, False),
        (Role.DOCS, _DOC_FOLDERS, False),
    ):
        if re.search(pattern, folders):
            found[role] = is_firm
    return found


def is_named_for_a_role(folder: str) -> bool:
    """Say whether a folder's name suggests a role, whatever its files are called."""
    return bool(_roles_of_folders(re.sub(_JAVA_PACKAGES, r"\1", f"{folder}/"), is_python=True))


def is_product_code(path: str, signs: Sign) -> bool:
    """Say whether a source file's imports show what the product is made of."""
    return Sign.IMPORTS_TEST_LIBRARY not in signs and not re.search(_TOOLING_NAME, path.rpartition("/")[2])


def role_by_name(name: str) -> Role:
    name = name.lower()
    if language_of(name).grammar or re.search(_OTHER_CODE_NAME, name):
        return Role.SOURCE
    if re.search(_PROSE_NAME, name) or re.match(_DOC_NAME, name):
        return Role.DOCS
    return Role.CONFIG if re.search(_CONFIG_NAME, name) else Role.DATA
