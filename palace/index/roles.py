"""What a file is for, judged by its path and its first lines."""

import re
from enum import IntEnum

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


_TEST_NAME = re.compile(
    r"^test[_-]|[_.-](?:test|spec)\.\w+$|^conftest\.py$|^tests\.\w+$"
    r"|[a-z0-9](?:Tests?|Spec|IT)\.(?:java|kt|cs|php|swift)$"
)
_TEST_FOLDERS = re.compile(
    r"(?:^|/)(?:[Tt]ests|__tests__|__mocks__|specs?|testdata|fixtures|e2e|androidTest|[\w.]+[a-z.]Tests)/"
    r"|^testing/"
)
_VENDORED = re.compile(
    r"(?:^|/)_?(?:vendor|vendored|third[_-]?party|extern|cextern|externals?|node_modules)/"
)
_EXAMPLES = re.compile(r"(?:^|/)(?:examples?|demos?|samples?|tutorials?|benchmarks?|galler(?:y|ies))/")
_JAVA_PACKAGES = re.compile(r"(?<=/)(?:java|kotlin)/.*/")
_DOC_FOLDERS = re.compile(r"(?:^|/)(?:docs?|documentation)/")
_DOC_NAME = re.compile(
    r"^(?:readme|changelog|changes|history|licen[cs]e|contributing|authors|news|notice|copying)\b"
)
_LOCK_FILE = re.compile(r"[.-]lock(?:\.json|\.yaml)?$|^go\.sum$|\.min\.\w+$|\.map$")
_GENERATED_MARK = re.compile(
    r"(?im)^\W*(?:code generated .* do not edit|@generated\b|.{0,40}generated .{0,80}do not edit)"
)
_CONFIG_NAME = re.compile(
    r"^\.|^requirements|file$|\.(?:toml|ya?ml|json[c5]?|ini|cfg|conf|properties|in|mod|gradle|tf|csproj)$"
)
_PROSE_NAME = re.compile(r"\.(?:md|markdown|mdx|rst|rest|adoc)$")
# Code that is searched by its lines, for want of a grammar.
_OTHER_CODE_NAME = re.compile(
    r"\.(?:pyx|pxd|scala|lua|p[lm]|r|jl|exs?|erl|hs|ml|clj|dart|zig|nim|sql|mm?|f90|groovy|proto|graphql|ps1)$"
)


def role_of(path: str, head: str = "") -> Role:
    name = path.rpartition("/")[2]
    folders = _JAVA_PACKAGES.sub("", path)  # com/example/ is a package's name, not an example
    if _LOCK_FILE.search(name) or ("enerated" in head and _GENERATED_MARK.search(head)):
        return Role.GENERATED
    if _VENDORED.search(folders):
        return Role.VENDORED
    if _TEST_NAME.search(name) or _TEST_FOLDERS.search(folders) or _in_test_folder(path):
        return Role.TEST
    if _EXAMPLES.search(folders):
        return Role.EXAMPLE
    return Role.DOCS if _DOC_FOLDERS.search(folders) else _role_by_name(name, head)


def _in_test_folder(path: str) -> bool:
    # Inside a Python package, `test/` is usually a toolkit that is shipped to users.
    return path.startswith("test/") or ("/test/" in path and not path.endswith(".py"))


def _role_by_name(name: str, head: str) -> Role:
    name = name.lower()
    if language_of(name, head).grammar or _OTHER_CODE_NAME.search(name):
        return Role.SOURCE
    if _PROSE_NAME.search(name) or _DOC_NAME.match(name):
        return Role.DOCS
    return Role.CONFIG if _CONFIG_NAME.search(name) else Role.DATA
