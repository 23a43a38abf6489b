"""The YAML block at the top of a Markdown file: read as the text that was typed, and edited key by key.

PyYAML is slow to load and is needed only when a note has changed, so each function imports it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from palace.errors import PalaceError

if TYPE_CHECKING:
    import yaml

MAX_DEPTH = 12

_BLOCK = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_UNCLOSED = re.compile(r"\A\s*---[ \t]*\n\w+:")
# Text pasted from a page has no-break spaces where YAML needs plain ones: in the indent, and after a key.
_LINE_START = re.compile(r"^[ \xa0]*(?:-[ \xa0]+)?(?:\w+:[ \xa0]+)?", re.MULTILINE)
_NULL = "tag:yaml.org,2002:null"


class FrontMatter:
    """A Markdown file split into its front matter and its body. Keys are matched in any letter case."""

    def __init__(self, text: str) -> None:
        block = _BLOCK.match(text)
        if not block and _UNCLOSED.match(text):
            raise PalaceError("its front matter never ends. Close it with a line of ---")
        self._source = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), block[1]) if block else ""
        self.body = (text[block.end() :] if block else text).strip("\n").rstrip()
        self._root = _compose(self._source, text.count("\n", 0, block.start(1)) if block else 0)
        self._nodes: dict[str, yaml.Node] = {}
        for key, value in self._root.value if self._root else ():
            if _name(key) in self._nodes:
                raise PalaceError(f"its front matter has `{_name(key)}` twice. Keep one")
            self._nodes[_name(key)] = value

    def get(self, key: str) -> Any:
        """A key's value with every scalar as text, so that `007` and `no` aren't a number and a boolean."""
        return _as_text(self._nodes[key]) if key in self._nodes else ""

    def typed(self, key: str) -> Any:
        import yaml

        if key not in self._nodes:
            return None
        try:
            return yaml.constructor.SafeConstructor().construct_document(self._nodes[key])
        except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
            raise PalaceError(f"`{key}` holds a value that isn't plain YAML. Put it in quotes") from error

    def rewritten(self, changes: Mapping[str, object], body: str) -> str:
        """The file with these keys set, or removed by None. Other keys and comments keep their bytes."""
        import yaml

        if self._root and (self._root.flow_style or self._root.start_mark.column):
            plain = yaml.serialize(yaml.MappingNode(self._root.tag, self._root.value, flow_style=False))
            return FrontMatter(f"---\n{plain}---\n").rewritten(changes, body)
        # YAML counts these as line ends too, and so must we to use its line numbers.
        lines = re.findall("[^\n\r\x85\u2028\u2029]*[\n\r\x85\u2028\u2029]", self._source)
        lines += [_entry(key, value) for key, value in changes.items() if key not in self._nodes]
        for key, value in reversed(self._root.value if self._root else ()):
            if _name(key) in changes:
                lines[key.start_mark.line : _end_line(value)] = [_entry(_name(key), changes[_name(key)])]
        return f"---\n{''.join(lines)}---\n\n{body}\n"


def without_front_matter(text: str) -> str:
    block = _BLOCK.match(text)
    return text[block.end() :] if block else text


def _compose(source: str, lines_above: int) -> yaml.MappingNode | None:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        depth = 0
        for event in yaml.parse(source, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):
                raise PalaceError("its front matter has a YAML alias (*). Write the value out, or quote it")
            if depth > MAX_DEPTH:
                raise PalaceError(f"its front matter is nested more than {MAX_DEPTH} deep. Flatten it")
        root = yaml.compose(source, loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"line {lines_above + mark.line + 1}" if mark else "its front matter"
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise PalaceError(f"{place} is not valid YAML ({cause}). Quote text that holds `: `") from error
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise PalaceError("its front matter is not a set of `key: value` lines. Put a space after each colon")
    return root


def _name(key: yaml.Node) -> str:
    return str(key.value).strip().lower()


def _as_text(node: yaml.Node) -> Any:
    import yaml

    if isinstance(node, yaml.MappingNode):
        return {_name(key): _as_text(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_as_text(item) for item in node.value]
    return "" if node.tag == _NULL else node.value


def _end_line(node: yaml.Node) -> int:
    """The line after a value's last. YAML's own end for a block would include the comments after it."""
    import yaml

    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end_line(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.line + (node.end_mark.column > 0))


def _entry(key: str, value: object) -> str:
    import yaml

    if value is None:
        return ""
    return yaml.safe_dump({key: value}, allow_unicode=True, sort_keys=False, width=2**30)
