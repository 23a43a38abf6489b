"""Every tool in the registry stays within its budget on records that are far too large."""

import json
import re
from itertools import count

import bpe_openai
import msgspec
import pytest

from palace import PalaceError
from palace.mcp.arguments import REQUIRED
from palace.mcp.catalog import all_tools
from palace_outputs.tokens import estimate_tokens
from support.repo import Repo
from support.tools import Tools

SMALL, MOST = 500, 20_000
FILE = "shop/refunds.py"
HUGE = "".join(f"Refund {n} of {n * 7919} failed, {n % 97}/{n % 89}. " for n in range(1700))
_numbers = count()
o200k = bpe_openai.get_encoding("o200k_base")

# What to give an argument that its type alone doesn't settle. Any other text is a small word.
VALUES = {
    **dict.fromkeys(["path", "file", "file_path", "target"], FILE),
    **dict.fromkeys(["query", "goal", "fulltext", "symbol", "name", "entity"], "refund"),
    **dict.fromkeys(["tree", "source"], "/share/refund"),
    "destination": "/share/copied",
    "messages": [{"role": "user", "content": f"We decided to refund. {HUGE}"}],
}
TEXTS = {"content", "entry", "thought", "what_happened", "context"}
OPTIONAL = {"entry", "query", "fulltext", "symbol", "name"}
# The tool that stores a record, for each group of tools that reads one.
WRITERS = {
    "postmortem": "store_postmortem",
    "handoff": "handoff_create",
    "conversation": "conversation_store",
    "memory-engine": "me_memory_create",
    "mempalace": "mempalace_add_drawer",
    "vector-memory": "store_memory",
    "recall": "store",
}
BY_NAME = {entry.name: entry for entry in all_tools()}


def tokens(text):
    return len(o200k.encode(text))


def id_in(answer):
    return re.search(r'"(?:\w+_id|\w+Id|id)":"(.+?)"', answer)[1]


def arguments(entry, record_id="", text="Refunds fail."):
    given = {}
    for argument in entry.advertised:
        name, schema = argument.parameter.rstrip("_"), argument.schema()
        if argument.default is not REQUIRED and name not in OPTIONAL:
            continue
        if re.search("(^|_)ids?$", name):
            given[argument.name] = record_id
        elif "enum" in schema:
            given[argument.name] = schema["enum"][0]
        elif name in TEXTS:
            given[argument.name] = f"Case {next(_numbers)}. {text}"
        else:
            plain = {"integer": 1, "number": 1, "boolean": True, "array": []}.get(schema["type"], "refund")
            given[argument.name] = VALUES.get(name, plain)
    return given


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """A server with oversized code and records, and the id of a record for each group of tools."""
    repo = Repo.create(tmp_path_factory.mktemp("oversized"))
    calls = "".join(f"def refund_{n}():\n    return refund({n * 7919})\n" for n in range(400))
    repo.write(FILE, f"def refund(amount):\n    return amount\n{calls}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PALACE_HOME", str(tmp_path_factory.mktemp("home")))
        server, ids = Tools(repo, "all"), {}
        with server.project:
            server.call("explore", query="refund")
            for group, name in WRITERS.items():
                entry = BY_NAME[name]
                given = arguments(entry, text=HUGE) | ({} if entry.foreign else {"format": "json"})
                ids[group] = id_in(server.call(name, **given))
            for name in ("mempalace_diary_write", "store"):
                server.call(name, **arguments(BY_NAME[name], text=HUGE))
            for n in range(60):
                server.call("mempalace_add_drawer", wing=f"wing-{n}", room=f"room-{n}", content=f"Refund {n}")
            files = [f"{'/'.join(map(str, range(n, n + 60)))}.py" for n in range(10)]
            server.call("store_postmortem", title="Deep", whatHappened="Refunds fail.", affectedFiles=files)
            yield server, ids


# Writers come after readers, and those that delete come last, so that each finds the records there.
@pytest.mark.parametrize(
    "entry",
    sorted(all_tools(), key=lambda entry: (entry.destructive, not entry.read_only)),
    ids=lambda entry: entry.name,
)
def test_no_answer_is_over(loaded, entry):
    server, ids = loaded
    given = arguments(entry, ids.get(entry.group, ids["recall"]))
    if entry.group == "memory-engine" and "path" in given:
        given["path"] = "/share/refund/refund"
    variants = [({}, MOST), ({"maxTokens": SMALL}, SMALL)]
    if not entry.foreign:
        variants.append(({"maxTokens": SMALL, "format": "json"}, SMALL))
    for options, limit in variants:
        try:
            text = server.call(entry.name, **given, **options)
        except PalaceError as error:
            # Some calls are refused, such as completing a handoff twice. None may be for want of room.
            text = str(error)
            assert not re.search("Unknown argument|too small|didn't fit", text)
        else:
            if entry.foreign or "format" in options:
                json.loads(text)
        assert estimate_tokens(text) <= limit
        # A short answer that repeats one uncommon word can be a few percent longer than its estimate.
        assert tokens(text) <= min(limit * 1.1, MOST)


@pytest.mark.parametrize(
    ("writer", "reader"),
    [("store_postmortem", "get_postmortem"), ("mempalace_add_drawer", "mempalace_get_drawer")],
)
def test_a_cut_answer_says_how_to_get_the_rest(tools, writer, reader):
    assert tokens(HUGE) > MOST
    stored = tools.call(writer, **arguments(BY_NAME[writer], text=HUGE), **_json(writer))
    given = arguments(BY_NAME[reader], id_in(stored)) | _json(reader)
    for budget, least, most in ((None, 14_000, MOST), (SMALL, 300, SMALL)):
        text = tools.call(reader, **given, maxTokens=budget)
        assert least < tokens(text) <= most
        assert re.search(r"Left out: characters [\d,]+\. A larger `maxTokens` gives the rest", text)
    whole = tools.call(reader, **given, maxTokens=100_000)
    assert HUGE.strip() in whole
    assert "Left out" not in whole


def test_a_cut_answer_in_yaml_is_still_yaml(tools):
    stored = tools.call("me_memory_create", content=HUGE, tree="/share/refund")
    text = tools.call("me_memory_get", id=id_in(stored), format="yaml", maxTokens=SMALL)
    assert tokens(text) <= SMALL
    assert not text.startswith("{")
    assert msgspec.yaml.decode(text)["omitted"].startswith("Left out: characters")


def _json(name):
    return {} if BY_NAME[name].foreign else {"format": "json"}


def test_an_error_does_not_repeat_a_huge_argument(tools):
    assert tokens(tools.error("recall", **{HUGE: 1})) < SMALL
    assert tokens(json.loads(tools.error("mempalace_status", **{HUGE: 1}))["error"]) < SMALL
