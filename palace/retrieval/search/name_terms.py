"""The terms of short texts that queries meet again and again: names, paths and opening comments."""

import functools

from palace_scanners.terms import terms_of

_NAMED_BY_FOLDER = frozenset({"__init__", "index", "mod", "lib", "main", "base", "tests", "test"})
_SAYS_NOTHING = frozenset(terms_of("test spec src lib doc"))
_remembered = functools.lru_cache(maxsize=8192)


@_remembered
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms_of(text))


@_remembered
def subject_terms(path: str) -> frozenset[str]:
    """The words of a file's name, or of its folder's when the name is a convention such as `index`."""
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    subject = folder.rpartition("/")[2] if stem in _NAMED_BY_FOLDER and folder else stem
    return term_set(subject.replace("_", " ")) - _SAYS_NOTHING


@_remembered
def path_terms(path: str) -> frozenset[str]:
    return frozenset(terms_of(path.rpartition(".")[0].replace("_", " "))) - _SAYS_NOTHING


def stem_of(path: str) -> str:
    """A file's name without its suffixes."""
    return path.rpartition("/")[2].partition(".")[0]


def letters_of(name: str) -> str:
    """One spelling for `due_date`, `dueDate` and `due-date`."""
    return name.lower().replace("_", "").replace("-", "")
