"""What stands around one occurrence of a word, read from the text and the spans that the scan stored.

Parsing a file again would take several times as long as grep takes for the whole repository.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from palace.retrieval.graph.scopes import FileScopes
from palace_scanners.chains import CALL, ELEMENT, INSTANCE, LITERAL, MAX_STEPS, UNKNOWN

MAX_LOOKBACK = 6000
"""How many bytes are read backwards for a matching bracket."""

_SEPARATOR = re.compile(rb"(?:(?<!\.)[?!&]?\.|::|\\)\Z")
_ARROW = re.compile(rb"\??->\Z")
_COLON = re.compile(rb":\Z")
_WORD_BACKWARDS = re.compile(rb"[\w$\x80-\xff]+[@#]?")
_BRACKET = re.compile(rb"[()\[\]{}]")
_BRACKET_OR_COMMA = re.compile(rb"[()\[\]{},]")
_TYPE_ARGUMENTS = re.compile(rb"(?<=\w)<[\w\s,.'\"|\[\]<>]*>\Z")
_CAST = re.compile(rb"\.\(\*?([\w.]+)\)|\W\(\(([A-Z][\w.]*)\) ?[\w.]+\)|\W\([\w.]+ as ([\w.]+)\)")
"""`x.(T)`, `((T) x)` and `(x as T)`, from the character before the bracket."""
_ASSIGNS = re.compile(rb"\s*(?:(?:[-+*/%&|^?]{1,2}|<<|>>)?=(?![=>~])|\+\+|--)")
_LABEL = re.compile(rb"[ \t]*\??:(?![:=])")
_KEYWORD = re.compile(rb"\s*=(?![=>])")
_SHORTHAND = re.compile(rb"\s*(?:[,}]|=(?![=>]))")
_QUOTED_TYPE_BEFORE = re.compile(
    rb"""(?:\w:|->|[\w\]]\[|\w\[[^\]\n]*,|\||cast\(|bound=)\s*["'][\w.\[\], |]*\Z"""
)
_SUBSCRIPTED = re.compile(rb"[\w)\]>.!]")
_EXPORT_LIST = re.compile(rb"""__all__[^=\n]*=\s*[\[(][^\])]*\Z""")


class Code:
    """One file's code as UTF-8, in which positions are byte offsets."""

    def __init__(self, file: FileScopes, source: bytes) -> None:
        self.file, self.source, self._rules = file, source, file.language.uses
        self._text = memoryview(file.references.text_spans).cast("I")
        spans = file.references.scope_spans
        self._starts, self._ends = spans[::2], spans[1::2]

    def is_text(self, position: int) -> bool:
        """Whether a position is in a comment or a string."""
        return bisect_right(self._text, position) % 2 == 1

    def is_name_in_string(self, start: int, end: int) -> bool:
        """Whether a word in a string is one that the language reads as a name."""
        source, first = self.source, self._text[bisect_right(self._text, start) - 1]
        if self._rules.interpolation and source[start - 1 : start] == self._rules.interpolation:
            is_closed = self._rules.interpolation != b"{" or source[end : end + 1] in (b"}", b":")
            return is_closed and not source.startswith((b"//", b"/*"), first)
        if (
            not self._rules.quoted_types
            or source[first - 1 : first] not in (b'"', b"'")
            or start - first > 80
        ):
            return False
        return bool(
            _QUOTED_TYPE_BEFORE.search(source, max(0, first - 80), start)
            or (start == first and _EXPORT_LIST.search(source, max(0, start - MAX_LOOKBACK), start))
        )

    def is_quoted_member(self, start: int, end: int) -> bool:
        """Whether a word is the whole of a subscript that names a member, as in `cart["total"]`."""
        return (
            self._rules.quoted_members
            and self.source[start - 2 : start] in (b"['", b'["')
            and self.source[end + 1 : end + 2] == b"]"
            and not self.is_text(start - 2)
            and bool(_SUBSCRIPTED.match(self.source, start - 3))
        )

    def scope_at(self, position: int) -> int:
        scope = bisect_right(self._starts, position) - 1
        while scope > 0 and self._ends[scope] <= position:
            scope = self.file.scopes[scope].parent
        return max(scope, 0)

    def receiver(self, start: int) -> list[str]:
        """The steps of the chain before a word: `["a", "()"]` for the `b` of `a().b`, or none."""
        source, steps = self.source, list[str]()
        while len(steps) < MAX_STEPS:
            end = self.end_before(start)
            behind = source[max(0, end - 3) : end]
            if self._rules.cascades and behind.endswith(b"..") and behind != b"...":
                break
            separator = _SEPARATOR.search(behind) or (self._rules.arrow_members and _ARROW.search(behind))
            separator = separator or (self._rules.colon_members and _COLON.search(behind))
            if not separator or self.is_text(end - 1):
                return steps
            end = self.end_before(end - len(separator[0]))
            while source[end - 1 : end] in (b")", b"]") and (opening := self.opening(end - 1)) >= 0:
                if cast := _CAST.fullmatch(source, max(0, opening - 1), end):
                    return [*b"".join(cast.groups(b"")).decode().split("."), INSTANCE, *steps]
                steps.insert(0, CALL if source[opening] == ord("(") else ELEMENT)
                end = self._before_type_arguments(opening)
            if not (word := self.word_before(end)):
                if not steps and source[end - 1 : end] in (b'"', b"'", b"`"):
                    return [LITERAL]
                break
            steps.insert(0, word)
            start = end - len(word.encode())
        return [UNKNOWN, *steps]

    def chain_before(self, position: int) -> list[str]:
        """The steps of the name that ends before a position, such as what a bracket there calls."""
        end = self._before_type_arguments(self.end_before(position))
        word = self.word_before(end)
        return [*self.receiver(end - len(word.encode())), word] if word else [UNKNOWN]

    def _before_type_arguments(self, end: int) -> int:
        is_closed = self.source[end - 1 : end] == b">"
        found = _TYPE_ARGUMENTS.search(self.source, max(0, end - 100), end) if is_closed else None
        return found.start() if found else end

    def label_of(self, start: int, end: int) -> tuple[int, bool] | None:
        """If a bare word names a field or an argument, return where the brackets around it open.

        The flag says whether the word may be an expression as well, as in `{name}`.
        """
        rules, source = self._rules, self.source
        is_label = (rules.keys_are_names or rules.keys_may_be_fields) and _LABEL.match(source, end)
        is_keyword = rules.keyword_arguments and _KEYWORD.match(source, end)
        is_shorthand = rules.keys_are_names and _SHORTHAND.match(source, end)
        before = self.end_before(start)
        if not (is_label or is_keyword or is_shorthand) or source[before - 1 : before] not in (
            b"{",
            b"(",
            b",",
        ):
            return None
        if (opening := self.opening(start)) < 0 or (
            not is_label and source[opening] != ord("(" if is_keyword else "{")
        ):
            return None
        return opening, bool(is_shorthand or rules.keys_may_be_fields)

    def switched_on(self, start: int) -> list[str]:
        """For a word after `case`, the chain that its `switch` tests."""
        if self.word_before(self.end_before(start)) != "case" or (opening := self.opening(start)) < 0:
            return []
        end = self.end_before(opening)
        return self._steps_to(end - 1) if self.source[end - 1 : end] == b")" else []

    def _steps_to(self, end: int) -> list[str]:
        is_call = self.source.endswith(b"()", 0, end)
        return [*self.chain_before(end - 2), CALL] if is_call else self.chain_before(end)

    def is_written(self, end: int) -> bool:
        return bool(_ASSIGNS.match(self.source, end))

    def end_before(self, position: int) -> int:
        """Where the last token before a position ends, skipping spaces and comments."""
        source = self.source
        while position > 0:
            if source[position - 1] in b" \t\r\n":
                position -= 1
            elif self.is_text(position - 1):
                start = self._text[bisect_right(self._text, position - 1) - 1]
                if not source.startswith((b"//", b"/*", b"#"), start):
                    break
                position = start
            else:
                break
        return position

    def word_before(self, end: int) -> str:
        found = _WORD_BACKWARDS.match(self.source[max(0, end - 100) : end][::-1])
        return found[0][::-1].decode(errors="ignore") if found and not self.is_text(end - 1) else ""

    def opening(self, position: int) -> int:
        """Where the innermost bracket that is open just before a position opens, or -1."""
        depth = 0
        for found in _BRACKET.finditer(self.source[max(0, position - MAX_LOOKBACK) : position][::-1]):
            if not self.is_text(at := position - found.end()):
                depth += 1 if found[0] in b")]}" else -1
                if depth < 0:
                    return at
        return -1

    def closing(self, opening: int) -> int:
        """Where a bracket closes, or the end of the code."""
        marks = self._marks(opening, opening + MAX_LOOKBACK)
        return next((at for at, depth in marks if depth == 0), len(self.source))

    def commas_between(self, opening: int, position: int) -> int:
        """How many items precede a position in the brackets around it."""
        return sum(depth == 1 and self.source[at] == ord(",") for at, depth in self._marks(opening, position))

    def _marks(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The position of each bracket and comma, and how many brackets are open after it."""
        depth = 0
        for found in _BRACKET_OR_COMMA.finditer(self.source, start, end):
            if not self.is_text(found.start()):
                depth += (found[0] in b"([{") - (found[0] in b")]}")
                yield found.start(), depth
