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


# The patterns stay strings until they are used, because most commands classify no file.
_TEST_NAME = (
    r"^test[_-]|[_.-](?:test|spec)\.\w+$|^conftest\.py$|^tests\.\w+$"
    r"|[a-z0-9](?:Tests?|Spec|IT)\.(?:java|kt|cs|php|swift)$"
)
_TEST_FOLDERS = (
    r"(?:^|/)(?:[Tt]ests|__tests__|__mocks__|specs?|testdata|fixtures|e2e|androidTest|[\w.]+[a-z.]Tests)/"
    r"|^testing/"
)
_VENDORED = r"(?:^|/)_?(?:vendor|vendored|third[_-]?party|extern|cextern|externals?|node_modules)/"
_EXAMPLES = r"(?:^|/)(?:examples?|demos?|samples?|tutorials?|benchmarks?|galler(?:y|ies))/"
_JAVA_PACKAGES = r"(?<=/)(?:java|kotlin)/.*/"
_DOC_FOLDERS = r"(?:^|/)(?:docs?|documentation)/"
_DOC_NAME = r"^(?:readme|changelog|changes|history|licen[cs]e|contributing|authors|news|notice|copying)\b"
_LOCK_FILE = r"[.-]lock(?:\.json|\.yaml)?$|^go\.sum$|\.min\.\w+$|\.map$"
_GENERATED_MARK = (
    r"(?im)^\W*(?:code generated .* do not edit|@generated\b|.{0,40}generated .{0,80}do not edit)"
)
_CONFIG_NAME = (
    r"^\.|^requirements|file$|\.(?:toml|ya?ml|json[c5]?|ini|cfg|conf|properties|in|mod|gradle|tf|csproj)$"
)
_PROSE_NAME = r"\.(?:md|markdown|mdx|rst|rest|adoc)$"
# Code that is searched by its lines, for want of a grammar.
_OTHER_CODE_NAME = (
    r"\.(?:pyx|pxd|scala|lua|p[lm]|r|jl|exs?|erl|hs|ml|clj"
    r"|dart|zig|nim|sql|mm?|f90|groovy|proto|graphql|ps1)$"
)


def role_of(path: str, head: str = "") -> Role:
    name = path.rpartition("/")[2]
    folders = re.sub(_JAVA_PACKAGES, "", path)  # com/example/ is a package's name, not an example
    if re.search(_LOCK_FILE, name) or ("enerated" in head and re.search(_GENERATED_MARK, head)):
        return Role.GENERATED
    if re.search(_VENDORED, folders):
        return Role.VENDORED
    if re.search(_TEST_NAME, name) or re.search(_TEST_FOLDERS, folders) or _in_test_folder(path):
        return Role.TEST
    if re.search(_EXAMPLES, folders):
        return Role.EXAMPLE
    return Role.DOCS if re.search(_DOC_FOLDERS, folders) else role_by_name(name, head)


def _in_test_folder(path: str) -> bool:
    # Inside a Python package, `test/` is usually a toolkit that is shipped to users.
    return path.startswith("test/") or ("/test/" in path and not path.endswith(".py"))


def role_by_name(name: str, head: str = "") -> Role:
    name = name.lower()
    if language_of(name, head).grammar or re.search(_OTHER_CODE_NAME, name):
        return Role.SOURCE
    if re.search(_PROSE_NAME, name) or re.match(_DOC_NAME, name):
        return Role.DOCS
    return Role.CONFIG if re.search(_CONFIG_NAME, name) else Role.DATA
