"""Secrets are planted in a repository, and no tool, command or saved file may show one."""

import sys
from pathlib import Path

import pytest

import palace
from palace import Palace, PalaceError
from palace.cli.program import run_program
from palace.cli.table import COMMANDS
from palace.mcp.arguments import REQUIRED
from palace.mcp.catalog import all_tools
from palace.mcp.server.resources import read_resource
from palace_outputs.blocks import MASK, MASK_NOTICE
from palace_outputs.tokens import estimate_tokens
from support.repo import Repo
from support.tools import Tools

MARK = "q7Zr" + "4mXw"
VALUE = MARK + "9Lp2Vb6N"
TOKEN = "gh" + "p_" + VALUE * 3
FILES = {
    "vault/__init__.py": f'"""Opens the vault with password="{VALUE}"."""\n',
    "vault/door.py": f'''DOOR_PASSWORD = "{VALUE}"
LONG_SECRET = "{VALUE * 30}"


def unlock(api_key="{VALUE}"):
    """Unlock the door, as with {TOKEN}."""
    return api_key


def knock():
    return "hello"
''',
    "app/main.py": f'from vault.door import unlock\n\n\ndef start():\n    unlock(api_key="{VALUE}")\n',
    "app/remote.js": f'import door from "https://ann:{VALUE}@example.com/door.js";\n',
    "vault/README.md": f"# Door {TOKEN}\n\nUnlock with --password {VALUE}.\n\n## Keys\n",
    ".palace/notes/door.md": f"---\nkind: learning\n---\nUnlock the door with {TOKEN}.\n",
}
QUESTION = "unlock the door password"


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("planted"))
    repo.commit("Start")
    for path, text in FILES.items():
        repo.write(path, text)
    repo.commit(f"Unlock the door with {TOKEN}")
    repo.palace("scan")
    return repo


@pytest.fixture(scope="module")
def server(planted):
    tools = Tools(planted, "all")
    with tools.project:
        tools.call("store", content="The door sticks when it is unlocked twice.", symbol="unlock")
        yield tools


def test_no_tool_shows_a_secret(server):
    """Every tool is called, with each of these for its texts. A tool that is added is called too."""
    texts = (QUESTION, "unlock", "vault/door.py", "app/remote.js", "vault", "vault/README.md", "HEAD~1..HEAD")
    masking = set()
    for tool in (each for each in all_tools() if not each.destructive):
        required = [each.name for each in tool.accepted if each.default is REQUIRED]
        takes_text = [each.name for each in tool.advertised if each.schema().get("type") == "string"]
        for names in {(*required,), *((*required, name) for name in takes_text if tool.read_only)}:
            for text in texts if tool.read_only else texts[:1]:
                try:
                    form = {} if tool.foreign else {"format": "json"}
                    answer = server.call(tool.name, **dict.fromkeys(names, text) | form)
                except PalaceError as error:
                    answer = str(error)
                assert MARK.lower() not in answer.lower(), (tool.name, names, text)
                masking |= {tool.name} if MASK in answer else set()
    assert masking >= {"explore", "explore_context", "explore_symbol", "explore_file", "recall"}
    assert MASK in read_resource(server.project, "palace://files/vault/door.py")


def test_no_command_or_saved_file_shows_a_secret(planted, capfd, monkeypatch):
    monkeypatch.chdir(planted.root)  # `export` writes the file that it is given

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["palace", *words, "--root", str(planted.root)])
        return run_program()

    # The others run until they are stopped, or are about editors and not about the project.
    for name in COMMANDS.keys() - {"serve", "watch", "hook", "install", "uninstall", "doctor", "clean"}:
        for arguments in ((), ("door",), ("--diff", "HEAD~1..HEAD")):
            run(*name.split(), *arguments)
    for arguments in (
        (f"{QUESTION} {TOKEN}", "--full"),
        ("--uses", "unlock"),
        ("--map", "unlock"),
        ("--impact", "vault/door.py"),
        ("--regex", ".+"),
        ("--rooms",),
    ):
        assert run("explore", *arguments) == 0
    printed = "".join(capfd.readouterr())
    assert MASK_NOTICE in printed and MARK not in printed and "bug in Palace" not in printed
    saved = [path for path in (planted.root / ".palace/outputs").rglob("*") if path.is_file()]
    assert len(saved) >= 3
    assert [path.name for path in saved if MARK.encode() in path.read_bytes()] == []
    with Palace(planted.root) as library:
        pack = str(library.pack(f"{QUESTION} {TOKEN}"))
    assert MASK in pack and MARK not in pack


def test_a_masked_excerpt_says_so(planted, server):
    uses = planted.json("explore", "--uses", "unlock")["uses"]
    assert [use["text"] for use in uses if use.get("masked") and use["path"] == "app/main.py"] == [
        f'unlock(api_key="{MASK}")'
    ]
    (best,) = server.json("explore", query="DOOR_PASSWORD", limit=1)["results"]
    assert best["lines"][0]["masked"] is True
    assert MASK_NOTICE in server.call("explore_symbol", name="unlock")
    assert server.json("explore_symbol", name="unlock")["source"]["masked"] is True
    assert MASK_NOTICE not in server.call("explore_symbol", name="knock")
    assert "masked" not in server.json("explore_symbol", name="knock")["source"]


@pytest.mark.parametrize("form", ["markdown", "json"])
def test_the_notice_is_within_the_budget(server, form):
    for budget in range(400, 1000, 75):
        pack = server.call("explore_context", goal=QUESTION, maxTokens=budget, format=form)
        assert estimate_tokens(pack) <= budget


def test_only_the_resolver_uses_and_reviews_read_unmasked_text():
    root = Path(palace.__file__).parent
    readers = [path for path in root.rglob("*.py") if ".unmasked_text(" in path.read_text(encoding="utf-8")]
    folders = {path.parent.relative_to(root).as_posix() for path in readers}
    assert folders == {"index", "retrieval/graph", "retrieval/review", "retrieval/uses"}
