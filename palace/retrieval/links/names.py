"""Names that no symbol has: templates, tables that code creates, keys and environment variables.

They are written as text on both sides, so a few patterns serve every language and framework.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace_scanners.facts import NO_SYMBOL, Symbol

TEMPLATE_PATH = r"\.(?:html?|tpl|tmpl|jinja2?|j2|erb|haml|hbs|ejs|pug|twig|jsp|cshtml|razor|ftl|blade\.php)$"

# A quoted path, or Thymeleaf's `~{fragments/layout :: menu}`.
_QUOTED_PATH = r"""(?:["'`]|~\{)(?:\.{0,2}/)*([\w-][\w./-]*)(?=["'`}]|\s*::)"""
_RENDERS = r"(?i)render|view|template|include|extends|layout|partial|return|import|replace|insert"
_NAME = r"[\w.-]{2,200}"


class Mention(NamedTuple):
    file: FileEntry
    line: int
    resolved: bool


class Provided(NamedTuple):
    """Where a name is declared, and every other line that holds it."""

    file: FileEntry
    line: int
    mentions: list[Mention]

    def definition(self, name: str) -> Definition:
        symbol = Symbol(name, name, "variable", self.line, self.line, self.line, name, "")
        return Definition(self.file, NO_SYMBOL, symbol)


def is_template(file: FileEntry) -> bool:
    return bool(re.search(TEMPLATE_PATH, file.path))


def templates_in(index: Index, line: str) -> list[list[FileEntry]]:
    """For each template name on a line, the files that it may mean."""
    by_name = index.derived("templates", lambda: _templates_by_name(index), len)
    names = [name for name in re.findall(_QUOTED_PATH, line) if name in by_name]
    # One bare word, such as "index", names a template only where something is rendered.
    return [by_name[name] for name in names if re.search("[./]", name) or re.search(_RENDERS, line)]


def template_mentions(index: Index, template: FileEntry) -> Iterator[Mention]:
    """The lines that render, include or extend a template. A name that fits several is only possible."""
    stem = template.path.rpartition("/")[2].partition(".")[0]
    for file in index.files_with_words(stem) if is_template(template) else ():
        for number, line in enumerate(index.lines(file), 1) if file.role != Role.DOCS else ():
            meant = [each for each in templates_in(index, line) if template in each] if stem in line else []
            if meant and file != template:
                yield Mention(file, number, resolved=len(meant[0]) == 1)


def template_users(index: Index, files: list[FileEntry]) -> dict[FileEntry, int]:
    """The files that surely use some templates, each with its distance through includes and layouts."""
    reached = list(filter(is_template, files))
    depths = dict.fromkeys(reached, 0)
    for template in reached:
        for mention in template_mentions(index, template):
            if mention.resolved and mention.file not in depths:
                depths[mention.file] = depths[template] + 1
                reached.append(mention.file)
    return {file: depth for file, depth in depths.items() if file not in files}


def provided_name(index: Index, name: str) -> Provided | None:
    """Look a name up as a template, and then as a table, a key or an environment variable."""
    templates = index.derived("templates", lambda: _templates_by_name(index), len).get(name, [])
    if len(templates) == 1 and re.search("[./]", name):
        return Provided(templates[0], 1, list(template_mentions(index, templates[0])))
    if not re.fullmatch(_NAME, name):
        return None
    word = re.escape(name)
    whole, quoted = re.compile(rf"(?<!\w){word}(?!\w)"), re.compile(rf"""["'`{{]{word}["'`}}]""")
    held = [
        (file, number, line)
        for file in sorted(index.files_with_words(name), key=lambda file: (file.role, len(file.path)))
        for number, line in enumerate(index.lines(file), 1)
        if whole.search(line)
    ]
    for path, declares in _declarations(word):
        for file, number, line in held:
            if re.search(path, file.path) and re.search(declares, line):
                others = (each for each in held if each[:2] != (file, number))
                return Provided(file, number, [Mention(f, n, bool(quoted.search(t))) for f, n, t in others])
    return None


def _declarations(word: str) -> list[tuple[str, str]]:
    """Patterns for a path and for a line in it: a table, a key, and an environment variable."""
    name = rf"""["'`:]?{word}["'`]?"""
    return [
        ("", rf"(?i)\bcreate[ _]table[\s(]+(?:if not exists\s+)?(?:\w+\.)?{name}(?!\w)"),
        (
            r"\.(?:properties|json|ya?ml|toml|ini|cfg|conf)$|(?:^|/)\.env",
            rf"^\s*(?:- |export )?{name}\s*[=:]",
        ),
        ("", rf"(?i)(?:env|environ|environmentvariable)(?:\.get|\.fetch|::var)?[.(\[]\s*{name}(?!\w)"),
    ]


def _templates_by_name(index: Index) -> dict[str, list[FileEntry]]:
    """A template is named by any end of its path, or without suffixes by its path below the templates."""
    found: dict[str, list[FileEntry]] = {}
    for file in filter(is_template, index.catalog.by_id.values()):
        parts = file.path.split("/")
        names = {"/".join(parts[start:]) for start in range(len(parts))}
        if below := re.search(r"(?i)(?:^|/)(?:templates|views)/([^.]+)", file.path):
            names |= {below[1], below[1].replace("/", ".")}
        for name in names:
            found.setdefault(name, []).append(file)
    return found
