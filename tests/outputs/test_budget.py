import pytest
from hypothesis import given
from hypothesis import strategies as st

from palace_outputs.document import Excerpt, to_json
from palace_outputs.documents.code.search import FileText, MatchingLine, SearchResult, SearchResults
from palace_outputs.render.budget import BudgetTooSmallError, fit
from palace_outputs.render.markdown import to_markdown
from palace_outputs.tokens import estimate_tokens


def excerpt(length: int) -> Excerpt:
    content = "\n".join(f"total = add(line, {number})" for number in range(5, 5 + length))
    return Excerpt(symbol="add", start_line=5, end_line=4 + length, content=content)


def search(shape: list[list[int]]) -> SearchResults:
    results = [
        SearchResult(path=f"{number}.py", room="shop", score=1, why="name", matches=[*map(excerpt, lengths)])
        for number, lengths in enumerate(shape)
    ]
    return SearchResults(scan_id="f" * 64, results=results)


@given(
    st.lists(st.lists(st.integers(1, 60), max_size=4), max_size=12),
    st.integers(1, 2000),
    st.sampled_from([to_json, to_markdown]),
)
def test_it_fits_and_accounts_for_all_it_cut(shape, budget, render):
    whole = search(shape)
    try:
        cut = fit(whole, render, budget)
    except BudgetTooSmallError as error:
        assert error.minimum > budget and str(error.minimum) in str(error)
        budget = error.minimum
        cut = fit(whole, render, budget)
    assert estimate_tokens(render(cut)) <= budget
    assert whole == search(shape)
    missing = {"results": len(whole.results) - len(cut.results), "matches": 0, "lines": 0}
    for kept, result in zip(cut.results, whole.results, strict=False):
        missing["matches"] += len(result.matches) - len(kept.matches)
        for short, match in zip(kept.matches, result.matches, strict=False):
            assert short == excerpt(short.end_line - short.start_line + 1)
            missing["lines"] += match.end_line - short.end_line
    assert cut.omitted == {key: count for key, count in missing.items() if count}


def test_most_of_the_budget_is_used_and_earlier_cuts_are_kept():
    cut = fit(FileText(path="a.py", source=excerpt(5000), omitted={"lines": 10}), to_markdown, 1000)
    assert estimate_tokens(to_markdown(cut)) > 980
    assert cut.omitted == {"lines": 5010 - len(cut.source.lines())}


@pytest.mark.parametrize("render", [to_json, to_markdown])
def test_one_enormous_text_does_not_push_out_the_rest(render):
    whole = search([[1], [3], [3]])
    whole.results[0].matches[0].content = whole.results[0].why = "word, " * 50_000
    whole.results[0].lines = [MatchingLine(line=5, symbol="add", text=whole.results[0].why)]
    cut = fit(whole, render, 2000)
    assert cut.results[1:] == whole.results[1:]
    assert set(cut.omitted) == {"lines", "characters"}
