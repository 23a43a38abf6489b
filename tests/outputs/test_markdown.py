import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from palace_outputs.blocks import Code, Heading, Item, Span, Table, Text, name
from palace_outputs.phrases import one_line
from palace_outputs.render.markdown import blocks_to_markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"`*_~<>[]()!#&;:\\|-+=.1 a\n\t\x1bé",
    "```",
    "</script>",
    "&amp;",
    "<a@b.c>",
    "[a](b)",
    "1. ",
    "---",
]
markup = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
spans = st.lists(st.builds(Span, markup, st.sampled_from(["plain", "name", "dim"])), max_size=3)
WRAPPERS = {Text: ["paragraph"], Heading: ["heading"], Item: ["bullet_list", "list_item", "paragraph"]}


def bare(text: str) -> str:
    """Backticks may become a code span, whose text is literal too."""
    return text.replace(" ", "").replace("`", "")


@settings(max_examples=600)
@given(st.sampled_from(list(WRAPPERS)), spans)
def test_text_never_becomes_markup(kind, parts):
    expected = bare("".join(one_line(part.text) for part in parts))
    tokens = PARSER.parse(blocks_to_markdown([kind(*parts)]))
    if expected:
        assert [t.type for t in tokens if t.nesting >= 0] == [
            *(f"{w}_open" for w in WRAPPERS[kind]),
            "inline",
        ]
    children = [child for token in tokens for child in token.children or []]
    assert {child.type for child in children} <= {"text", "code_inline"}
    assert bare("".join(child.content for child in children)) == expected


@given(st.lists(markup, min_size=1, max_size=5), markup, markup)
def test_a_parser_returns_code_unchanged(lines, language, symbol):
    text = blocks_to_markdown([Item("before"), Code(lines, 7, language, symbol), Text("after")])
    tokens = PARSER.parse(text)
    assert [token.content for token in tokens if token.type == "fence"] == ["\n".join(lines) + "\n"]
    assert (tokens[-2].content, tokens[-2].level) == ("after", 1)


def test_quoted_code_is_left_as_it_was_written():
    assert blocks_to_markdown([Text("Call `__init__(*a)`, not `b")]) == "Call `__init__(*a)`, not \\`b"


@pytest.mark.parametrize(
    "text", ["bp.py::_x", "snake_case", "a/b_c.py", "a * b < c", "rows[0] & more", "--force", "3.11"]
)
def test_ordinary_text_is_not_escaped(text):
    assert blocks_to_markdown([Text(text)]) == blocks_to_markdown([Text(name(text))]) == text


def test_a_name_that_looks_like_markup_can_still_be_copied():
    assert blocks_to_markdown([Item(name("shop/__init__.py"))]) == "- `shop/__init__.py`"


def test_a_pipe_stays_in_its_cell():
    html = PARSER.render(blocks_to_markdown([Table(["a", "b"], [["x|y", name("*p|q")]]), Text("after")]))
    assert "<td>x|y</td>\n<td><code>*p|q</code></td>" in html
    assert "<p>after</p>" in html
