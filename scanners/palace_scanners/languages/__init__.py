"""Each folder here holds everything that is particular to one language.

A folder's `__init__.py` lists its rows in `LANGUAGES` (see `palace_scanners/language.py`). Beside it are its
tree-sitter queries, its `imports.py` and, if it needs one, its `adjustments.py`. Folders are discovered, so
there is no list to extend. Start with `bash/`, which is the smallest.
"""

import importlib
import os
import re

from palace_scanners.language import LANGUAGES_FOLDER, Language

LANGUAGES: tuple[Language, ...] = tuple(
    language
    for name in sorted(os.listdir(LANGUAGES_FOLDER))
    if os.path.isfile(f"{LANGUAGES_FOLDER}/{name}/__init__.py")
    for language in importlib.import_module(f"{__name__}.{name}").LANGUAGES
)
TEXT = Language("text", (), format="sections:PlainText")
"""The language of every file that no other language claims."""

BY_NAME = {language.name: language for language in (*LANGUAGES, TEXT)}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_TELLTALES = {suffix: (row, pattern) for row in LANGUAGES for suffix, pattern in row.telltales}
_BY_FILE_NAME = {name: language for language in LANGUAGES for name in language.file_names}
_BY_INTERPRETER = {name: language for language in LANGUAGES for name in language.interpreters}
_BY_OPENING = {language.opening: language for language in LANGUAGES if language.opening}
_SHEBANG = re.compile(r"#![ \t]*\S*/(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z]+)[\d.]*(?:\s|$)")
_MAX_SHEBANG = 200


def language_of(path: str, text: str = "", declared: str = "") -> Language:
    """Choose a file's language by its suffix, then by its first line, then by its name.

    `declared` is the name of the language that the project's settings give the file, which comes first.
    """
    suffix = path[path.rfind(".") :].lower()
    if text and not declared and suffix in _TELLTALES:
        claimant, pattern = _TELLTALES[suffix]
        if re.search(pattern, text):
            return claimant
        if suffix in claimant.suffixes:
            return TEXT
    if language := BY_NAME.get(declared) or _BY_SUFFIX.get(suffix):
        return language
    if shebang := _SHEBANG.match(text[:_MAX_SHEBANG]):
        return _BY_INTERPRETER.get(shebang[1], TEXT)
    for opening, opened in _BY_OPENING.items():
        if text.startswith(opening):
            return opened
    return _BY_FILE_NAME.get(path.rpartition("/")[2].lower(), TEXT)
