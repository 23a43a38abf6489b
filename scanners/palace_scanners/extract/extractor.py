"""Parses a file, runs its language's queries, and assembles the facts."""

from collections import defaultdict

from tree_sitter import Node

from palace_scanners.extract.adjustments import adjustments_for
from palace_scanners.extract.comments import Comments
from palace_scanners.extract.definitions import Outline
from palace_scanners.extract.grammars import Match, grammar_of, line_of, text_of
from palace_scanners.extract.recovery import best_parse
from palace_scanners.extract.references import Scopes, references_of
from palace_scanners.facts import FileFacts, Import
from palace_scanners.language import Language
from palace_scanners.terms import split_words

_MAIN_CAPTURES = (
    *("definition", "import", "call", "binding", "base", "returns", "result", "scope"),
    *("comment", "decorator", "docstring", "package", "group", "text"),
)
_MAX_PREFIX = 400


def extract(language: Language, text: str, path: str = "") -> FileFacts:
    source = text.encode("utf-8", "replace")
    grammar = grammar_of(language)
    adjustments = adjustments_for(language, path, source)
    parse = best_parse(grammar, adjustments)
    by_pattern = defaultdict(list)
    for pattern, captures in parse.matches:
        by_pattern[pattern].append(captures)
    # Pattern order is kept, so that an earlier pattern wins where two describe the same thing.
    found: dict[str, list[Match]] = {name: [] for name in _MAIN_CAPTURES}
    for pattern, matches in sorted(by_pattern.items()):
        main = next(name for name in _MAIN_CAPTURES if name in matches[0])
        settings = grammar.settings[pattern]
        found[main] += [(settings, captures) for captures in matches]
    adjustments.refine(found)

    def nodes(name: str) -> list[Node]:
        return [captures[name][0] for _, captures in found[name]]

    comments = Comments(source, nodes("comment"), nodes("decorator"), nodes("docstring"))
    outline = Outline(source, found["definition"], comments)
    scopes = Scopes(outline, nodes("scope"))
    packages = nodes("package")
    facts = FileFacts(
        doc=comments.file_doc(parse.root, outline.symbols),
        package=text_of(source, packages[0]) if packages else "",
        symbols=outline.symbols,
        imports=_imports(source, found["import"], found["group"], outline, scopes),
        references=references_of(source, language, found, outline, scopes),
        mentions=_mentions(source, nodes("comment")) if language.shares_names else [],
        partly_parsed=parse.root.has_error,
    )
    adjustments.finish(facts)
    return facts


def _mentions(source: bytes, comments: list[Node]) -> list[str]:
    """Return the distinct words of the code, leaving out comments."""
    edges = [0, *sorted(edge for node in comments for edge in node.byte_range), len(source)]
    code = b" ".join(source[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return sorted(word.decode("utf-8", "replace") for word in set(split_words(code)))


def _imports(
    source: bytes, matches: list[Match], groups: list[Match], outline: Outline, scopes: Scopes
) -> list[Import]:
    prefixes = _prefixes(source, groups, [captures["import"][0].start_byte for _, captures in matches])
    imports: dict[int, Import] = {}
    specific = {c["import"][0].start_byte for s, c in matches if "fallback" not in s}
    for settings, captures in matches:
        module = captures["import"][0]
        if "fallback" in settings and module.start_byte in specific:
            continue
        name, alias = captures.get("name"), captures.get("alias")
        last = (alias or name or [module])[0]
        imports.setdefault(
            last.start_byte,
            Import(
                module="".join((prefixes[module.start_byte] + text_of(source, module)).split()).strip("\"'`"),
                name=text_of(source, name[0]) if name else settings.get("name") or "",
                alias=text_of(source, alias[0]) if alias else settings.get("alias") or "",
                line=line_of(module),
                scope=outline.scope_at(module.start_byte),
                exported="exported" in settings,
                name_line=line_of((name or alias or [module])[0]),
                within=outline.module_at(module.start_byte),
                block=scopes.at(last.start_byte) if name or alias else 0,
            ),
        )
    return [imports[position] for position in sorted(imports)]


def _prefixes(source: bytes, groups: list[Match], positions: list[int]) -> dict[int, str]:
    """Map each import's position to the prefix from the lists around it: `a::b::` in `use a::{b::{c}}`."""
    waiting = sorted(groups, key=lambda group: -group[1]["group"][0].start_byte)
    entered = [(len(source) + 1, "")]
    prefixes = {}
    for position in sorted(positions):
        while waiting and waiting[-1][1]["group"][0].start_byte <= position:
            settings, captures = waiting.pop()
            start, end = captures["group"][0].byte_range
            while entered[-1][0] <= start:
                entered.pop()
            prefix = f"{entered[-1][1]}{text_of(source, captures['prefix'][0])}{settings['separator']}"
            entered.append((end, prefix[:_MAX_PREFIX]))
        while entered[-1][0] <= position:
            entered.pop()
        prefixes[position] = entered[-1][1]
    return prefixes
