"""Promise 3, over random budgets."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from palace import PalaceError
from palace.operations.packs.pack import build_pack
from palace.operations.packs.saved import RENDERERS
from palace.project import Project
from palace_outputs.tokens import estimate_tokens
from support.repo import Repo
from support.shop import build


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = build(Repo.create(tmp_path_factory.mktemp("budget")))
    for n in range(25):
        body = "".join(f'    total += "{"退款" * (n % 3)}price {i}"\n' for i in range(n * n // 2 + 1))
        repo.write(f"shop/cart/prices_{n}.py", f"def price_{n}(total):\n{body}\n\ndef cart_{n}(): pass\n")
    repo.commit()
    with Project(repo.root) as opened:
        yield opened


@settings(max_examples=60)
@example("cart total price", 8000, "json", None)
@given(
    st.sampled_from(["cart total price", "login", "退款", "nothing like this", "price " * 3000]),
    st.integers(1, 700) | st.integers(700, 9000),
    st.sampled_from(["json", "markdown"]),
    st.sampled_from([None, "HEAD~1..HEAD"]),
)
def test_a_pack_fits_its_budget_and_shows_no_line_twice(project, goal, budget, form, diff):
    try:
        pack = build_pack(project, goal, diff, budget, form)
    except PalaceError as error:
        enough = int(re.search(r"at least (\d+)", str(error))[1])
        assert budget < enough < 700
        assert build_pack(project, goal, diff, enough, form).budget.used_tokens <= enough
        return
    assert estimate_tokens(RENDERERS[form](pack)) <= pack.budget.used_tokens <= budget
    lines = [(f.path, n) for f in pack.files for e in f.excerpts for n in range(e.start_line, e.end_line + 1)]
    assert len(lines) == len(set(lines))
    if budget > 1000:
        assert pack.leads if pack.match == "weak" else lines
    if diff:
        assert pack.budget.omitted > 0


def test_a_function_too_long_for_the_budget_is_shown_in_part(project):
    pack = build_pack(project, "price_24", max_tokens=900)
    assert pack.files[0].path == "shop/cart/prices_24.py"
    excerpt = pack.files[0].excerpts[0]
    assert excerpt.symbol == "price_24"
    assert excerpt.content.startswith("def price_24")
    assert excerpt.partial
    assert excerpt.end_line < 100
