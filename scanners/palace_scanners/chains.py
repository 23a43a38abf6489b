"""Expressions and types of every language, reduced to one notation that the resolver follows.

A chain is steps joined by dots. A step is a name, or one of the marks below:
`self.load().items[0].save` is `self.load.().items.[].save`, and the type `list[db.Row]` is `db.Row.{}.*`.
"""

import functools
import re

CALL = "()"
ELEMENT = "[]"
INSTANCE = "{}"
"""The previous step names a type, and the value is an instance of that type."""
COLLECTION = "*"
"""The value is a collection whose elements are described by the previous steps."""
UNKNOWN = "?"
ROOT = "::"
"""The name after it is looked up outside every class and namespace."""
LITERAL = "!"
"""The value has a built-in type, such as a string or a number."""

MAX_STEPS = 40
MAX_TYPE_CHARACTERS = 400

_NAME = r"(?:[^\W\d]|[$@]|(?<=\.)#)[\w$@]*"
_PLAIN = re.compile(rb"[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*")
_LEAD = re.compile(r"(?:(?:await|new|try[?!]?|mut|yield from)\s+|[(&*\s\\<]|::)*")
_STEP = re.compile(
    rf"(?P<name>{_NAME})|(?P<index>\[[^\[\]]*\])|(?P<dot>[?!&]*\.|\??->|::(?!<)|\\)"
    r"|\s+|[?!)]|//[^\n]*|#[^\n]*|/\*.*?\*/|(?:::)?<[^;(){}]*>",
    re.DOTALL,
)
_LITERAL = re.compile(r"""[a-zA-Z]{0,2}["'`]|[\[{\d]|/[^/*]|(?:[Tt]rue|[Ff]alse)$""")
_NOTHING = frozenset({"None", "null", "nil", "undefined", "nullptr", "NULL"})

_TYPE_NOISE = re.compile(
    r"'\w+\b(?!['.\[])|\b(?:const|mut|dyn|impl|struct|enum|readonly|final|some|inout|volatile)\s"
    r"|[\"'*?^]|&(?! )"
)
_GENERIC = re.compile(r"([\w$.:\\]+)\s*(?:[<\[](.*)[>\]])?", re.DOTALL)
_SAME_AS_ARGUMENT = re.compile(
    "Optional|Union|Final|ClassVar|Annotated|Promise|PromiseLike|Awaitable|Task|Readonly|Partial|Required|NonNullable"
    "|Omit|Pick|(?:shared|unique|weak)_ptr|optional"
)
_HOLDS_ARGUMENT = re.compile(
    "[Ll]ist|[Ss]et|[Ff]rozen[Ss]et|[Tt]uple|Sequence|Iterable|Iterator|Generator|Collection|Array|ReadonlyArray|Vec"
    "|vector|ArrayList|MutableList|IList|IEnumerable"
)
_OWN_TYPES = re.compile(r"str|string|bytes|int|float|bool|boolean|number|[Dd]ict|Mapping|error")
_KEYED_CONTAINER = re.compile(r"(?:map\[[\w.]+\]|\[[\w.+ ]+\])(?=[\w\[])")
_ANY_TYPE = frozenset({"any", "Any", "unknown"})
_BRACKETS = {"[": 1, "<": 1, "(": 1, "{": 1, "]": -1, ">": -1, ")": -1, "}": -1}


@functools.lru_cache(maxsize=4096)
def chain_of(text: bytes, after: str = "") -> str:
    """Return the chain for an expression. If `after` is given, `text` continues that chain."""
    if not after and _PLAIN.fullmatch(text):
        return "" if (plain := text.decode()) in _NOTHING else plain
    written = text.decode("utf-8", "replace")
    position = 0 if after else lead_length(written)
    if not after and _LITERAL.match(written, position):
        # What follows a collection, as in `[a, b].pop()`, may take a value of any type out of it.
        return UNKNOWN if written[position] in "[{" and written.rstrip()[-1] == ")" else LITERAL
    steps = after.split(".") if after else [ROOT] if written[:position].endswith(ROOT) else []
    name_may_follow = not after
    while position < len(written):
        step = _STEP.match(written, position)
        # A name straight after another is a keyword, as in `a if b else c`.
        if step is None or len(steps) > MAX_STEPS or (step["name"] and not name_may_follow):
            return UNKNOWN
        if step["name"] or step["index"]:
            steps.append(step["name"] or (UNKNOWN if ":" in step["index"] else ELEMENT))
        if step.lastgroup:
            name_may_follow = step.lastgroup == "dot"
        position = step.end()
    return ".".join(steps) or UNKNOWN


@functools.lru_cache(maxsize=4096)
def lead_length(written: str) -> int:
    """Return the length of a prefix, such as `await (`, that does not change what an expression means."""
    lead = _LEAD.match(written)
    return lead.end() if lead else 0


@functools.lru_cache(maxsize=20_000)
def type_chain(written: str, wrappers: tuple[str, ...]) -> str:
    """Return the chain for a value of a declared type.

    A union is read as its first member that is neither null nor built in. `wrappers` are the language's own
    generic types that are read as their first argument.
    """
    if (
        " extends " in written
        and len(branches := split_outside_brackets(written[:MAX_TYPE_CHARACTERS], "?:")) > 2
    ):
        # A conditional type is read as its last branch that can have a value.
        return type_chain(branches[-2] if branches[-1] == "never" else branches[-1], wrappers)
    text = _TYPE_NOISE.sub("", written[:MAX_TYPE_CHARACTERS]).strip().removeprefix("->").strip(":&!() \n")
    members = [part for part in split_outside_brackets(text, "|&") if part and part not in _NOTHING]
    text = min(members, key=lambda member: bool(_OWN_TYPES.fullmatch(member)), default="")
    if container := _KEYED_CONTAINER.match(text):
        return f"{type_chain(text[container.end() :], wrappers)}.{COLLECTION}"
    if text.startswith("typeof "):
        return chain_of(text[7:].encode())
    if text.startswith(("[]", "...")) or text.endswith("[]") or (text[:1], text[-1:]) == ("[", "]"):
        return f"{type_chain(text.strip('[].'), wrappers)}.{COLLECTION}"
    generic = _GENERIC.fullmatch(text)
    if generic is None or last_name(generic[1]) in _ANY_TYPE:
        return UNKNOWN
    name = chain_of(((ROOT if written.startswith(ROOT) else "") + generic[1]).encode())
    last, first_argument = last_name(name), split_outside_brackets(generic[2] or "", ",")[0]
    if first_argument and (_SAME_AS_ARGUMENT.fullmatch(last) or last in wrappers):
        return type_chain(first_argument, wrappers)
    if first_argument and last in ("type", "Type"):
        return type_chain(first_argument, wrappers).removesuffix(f".{INSTANCE}")
    if first_argument and _HOLDS_ARGUMENT.fullmatch(last):
        return f"{type_chain(first_argument, wrappers)}.{COLLECTION}"
    return LITERAL if _OWN_TYPES.fullmatch(name) else f"{name or UNKNOWN}.{INSTANCE}"


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """Split at separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for position, character in enumerate(text.replace("=>", "==")):
        depth += _BRACKETS.get(character, 0)
        if depth == 0 and character in separators:
            parts.append(text[start:position].strip())
            start = position + 1
    return [*parts, text[start:].strip()]


def last_name(chain: str) -> str:
    return chain.removesuffix(f".{INSTANCE}").rpartition(".")[2]


def is_plain(chain: str) -> bool:
    """Return whether a chain is only dotted names, such as `a.b`, with no call or index."""
    return bool(_PLAIN.fullmatch(chain.encode()))
