"""The shape of a task's answer: a little code, leads that complete the change, and how sure it is."""

import re

import pytest

from support.repo import Repo
from support.shop import build
from support.tools import Tools

RETRY = """\
from net.config import jitter


class Backoff:
    def next_delay(self, attempt):
        if attempt < 0:
            raise ValueError("the attempt number must not be negative")
        return min(2**attempt, self.max_delay) + jitter(attempt)
"""
FILLER = "".join(f"    step_{n} = prepare(step_{n - 1}, {n})\n" for n in range(1, 40))
CLIENT = f"""\
from net.retry import Backoff


def send(request):
{FILLER}    return Backoff().next_delay(request.attempt)
"""
MANUAL = "".join(f" * Line {n} of a long manual.\n" for n in range(30))


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    repo = build(Repo.create(tmp_path_factory.mktemp("answers")))
    repo.write("net/retry.py", RETRY)
    repo.write("net/config.py", f"def jitter(seed):\n{FILLER}    return seed % 3\n")
    repo.write("net/client.py", CLIENT)
    repo.write(
        "net/linear.py",
        "from net.retry import Backoff\n\n\nclass Linear(Backoff):\n"
        + ("    def next_delay(self, n):\n" + FILLER.replace("    ", "        ")),
    )
    repo.write(
        "tests/test_retry.py",
        "from net.retry import Backoff\n\n\ndef test_caps():\n    Backoff().next_delay(9)\n",
    )
    repo.write("net.yaml", "pool_timeout_ms: 30\n")
    repo.write("c/gauge.h", "int read_gauge(int channel);\n")
    repo.write("c/gauge.c", '#include "gauge.h"\nint read_gauge(int channel) {\n  return channel * 2;\n}\n')
    repo.write(
        "web/coupon.js", f"/**\n{MANUAL} */\nexport function redeemCoupon(code) {{\n  return code\n}}\n"
    )
    repo.commit()
    for n in range(4):
        repo.write("shop/pricing.py", f"def round_price(amount):\n    return amount + {n}\n")
        repo.write("docs/tariffs.md", f"# Tariffs\n\nEdition {n}.\n")
        repo.commit("Stop the halfpenny drift on invoices")
    server = Tools(repo)
    with server.project:
        server.project.index.scan()
        yield server


def places(pack):
    """What each named file is in the answer for."""
    found = {}
    for each in (*pack["files"], *pack["leads"]):
        found[each["path"]] = f"{found.get(each['path'], '')} {each['why']}"
    return found


def test_a_right_guess_is_decisive_and_a_wrong_one_is_reported(tools):
    asked = {"goal": "the cart total waits too long", "names": ["Backoff.next_delay", "retryBudget"]}
    pack = tools.json("explore_context", **asked)
    assert (pack["files"][0]["path"], pack["missing"][0]) == ("net/retry.py", "retryBudget")
    assert re.match(
        r"Match: (strong|fair)\. Not in this repository: `retryBudget`",
        tools.call("explore_context", **asked),
    )


def test_wrong_guesses_leave_a_good_goal_its_answer(tools):
    pack = tools.json(
        "explore_context", goal="login with a wrong password", names=["AuthManager", "verifyHash"]
    )
    assert (pack["files"][0]["path"], pack["missing"]) == (
        "shop/auth/login.py",
        ["AuthManager", "verifyHash"],
    )


@pytest.mark.parametrize(
    "name", ["next_del", "NEXT_DELAY", "must not be neg", "pool_timeout_ms", "net/retry.py", "2**"]
)
def test_what_grep_would_find_is_never_called_missing(tools, name):
    assert name not in tools.json("explore_context", goal="delay", names=[name])["missing"]


def test_leads_complete_the_change(tools):
    pack = tools.json("explore_context", goal="backoff attempt is not capped", names=["Backoff.next_delay"])
    found = places(pack)
    assert (pack["match"], pack["files"][0]["path"]) == ("strong", "net/retry.py")
    assert "calls next_delay" in found["net/client.py"]
    assert "called by next_delay" in found["net/config.py"]
    assert "overrides next_delay" in found["net/linear.py"]
    assert "tests next_delay" in found["tests/test_retry.py"]


def test_the_other_half_of_a_declaration_is_named(tools):
    pack = tools.json("explore_context", goal="the channel is doubled", names=["read_gauge"])
    assert pack["files"][0]["path"] == "c/gauge.c"
    assert "c/gauge.h" in places(pack)


def test_a_name_in_a_settings_file_is_a_lead_with_its_line(tools):
    pack = tools.json("explore_context", goal="backoff delay", names=["next_delay", "pool_timeout_ms"])
    assert "pool_timeout_ms" in places(pack)["net.yaml"]


@pytest.mark.parametrize(
    "frame",
    [
        'File "/srv/net/client.py", line 900, in send',
        "at send (/srv/net/client.py:900:3)",
        "/srv/net/client.py:900:in `send'",
        "https://example.com/acme/blob/main/net/client.py#L20",
    ],
)
def test_a_frame_is_found_by_its_function_when_its_line_has_moved(tools, frame):
    pack = tools.json("explore_context", goal=f"The attempt number must not be negative\n{frame}")
    assert {"net/retry.py", "net/client.py"} <= places(pack).keys()
    spans = [(f["path"], e) for f in pack["files"] for e in f["excerpts"]] + [
        (e["path"], e) for e in pack["leads"]
    ]
    assert any(path == "net/client.py" and each["symbol"] == "send" for path, each in spans)


def test_commit_messages_lead_to_a_file_that_lacks_the_words(tools):
    assert tools.json("explore", query="halfpenny drift")["results"][0]["path"] == "shop/pricing.py"
    pack = tools.json("explore_context", goal="round a price")
    assert "usually changes with pricing.py" in places(pack)["docs/tariffs.md"]


def test_a_task_from_another_project_gets_a_short_weak_answer(tools):
    asked = {
        "goal": "shader compiler drops a vertex attribute on the channel",
        "names": ["compileShader", "VertexBuffer"],
    }
    pack = tools.json("explore_context", **asked)
    assert (pack["match"], pack["files"]) == ("weak", [])
    assert 0 < len(pack["leads"]) <= 5
    assert len(tools.call("explore_context", **asked)) < 800


@pytest.mark.parametrize(
    ("goal", "has_comment"), [("redeem a coupon", False), ("fix the coupon's docs", True)]
)
def test_a_long_comment_is_sent_only_when_the_task_is_about_it(tools, goal, has_comment):
    answer = tools.call("explore_context", goal=goal, names=["redeemCoupon"])
    assert "function redeemCoupon" in answer
    assert ("Line 7 of a long manual" in answer) == has_comment


def test_too_many_names_are_refused_with_the_remedy(tools):
    assert "likeliest 20" in tools.error("explore_context", goal="x", names=[f"name{n}" for n in range(21)])
