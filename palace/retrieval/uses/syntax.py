"""What stands around one occurrence of a word, read from the text and the spans that the scan stored.

Parsing a file again would take several times as long as grep takes for the whole repository.
"""

import re
from bisect import bisect_right

from palace.retrieval.graph.scopes import FileScopes
from palace_scanners.chains import CALL, ELEMENT, MAX_STEPS, UNKNOWN

MAX_LOOKBACK = 6000
"""How many bytes are read backwards for a matching bracket."""

_SEPARATOR = re.compile(rb"(?:(?<!\.)[?!&]?\.|::|\\)\Z")
_ARROW = re.compile(rb"\??->\Z")
_WORD_BACKWARDS = re.compile(rb"[\w$\x80-\xff]+[@#]?")
_BRACKET = re.compile(rb"[()\[\]{}]")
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
            end = self._end_before(start)
            behind = source[max(0, end - 3) : end]
            separator = _SEPARATOR.search(behind) or (self._rules.arrow_members and _ARROW.search(behind))
            if not separator or self.is_text(end - 1):
                return steps
            end = self._end_before(end - len(separator[0]))
            while source[end - 1 : end] in (b")", b"]") and (opening := self._opening(end - 1)) >= 0:
                steps.insert(0, CALL if source[opening] == ord("(") else ELEMENT)
                end = opening
            if not (word := self._word_before(end)):
                break
            steps.insert(0, word)
            start = end - len(word.encode())
        return [UNKNOWN, *steps]

    def label_of(self, start: int, end: int) -> tuple[list[str], bool] | None:
        """If a bare word names a field or an argument, return the chain before its brackets.

        The flag says whether the word may be an expression as well, as in `{name}`.
        """
        rules, source = self._rules, self.source
        is_label = (rules.keys_are_names or rules.keys_may_be_fields) and _LABEL.match(source, end)
        is_keyword = rules.keyword_arguments and _KEYWORD.match(source, end)
        is_shorthand = rules.keys_are_names and _SHORTHAND.match(source, end)
        before = self._end_before(start)
        if not (is_label or is_keyword or is_shorthand) or source[before - 1 : before] not in (
            b"{",
            b"(",
            b",",
        ):
            return None
        if (opening := self._opening(start)) < 0 or (
            not is_label and source[opening] != ord("(" if is_keyword else "{")
        ):
            return None
        owner_end = self._end_before(opening)
        word = self._word_before(owner_end)
        chain = [*self.receiver(owner_end - len(word.encode())), word] if word else [UNKNOWN]
        return chain, bool(is_shorthand or rules.keys_may_be_fields)

    def is_written(self, end: int) -> bool:
        return bool(_ASSIGNS.match(self.source, end))

    def _end_before(self, position: int) -> int:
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

    def _word_before(self, end: int) -> str:
        found = _WORD_BACKWARDS.match(self.source[max(0, end - 100) : end][::-1])
        return found[0][::-1].decode(errors="ignore") if found and not self.is_text(end - 1) else ""

    def _opening(self, position: int) -> int:
        """Where the innermost bracket that is open just before a position opens, or -1."""
        depth = 0
        for found in _BRACKET.finditer(self.source[max(0, position - MAX_LOOKBACK) : position][::-1]):
            if not self.is_text(at := position - found.end()):
                depth += 1 if found[0] in b")]}" else -1
                if depth < 0:
                    return at
        return -1
