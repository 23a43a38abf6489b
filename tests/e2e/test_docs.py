"""The manual says what the program does: its commands run or parse, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

from palace.cli.table import COMMANDS, GROUPS, select
from support.homes import scratch_home
from support.repo import Repo

ROOT = Path(__file__).resolve().parents[2]
README, TOUR = ROOT / "README.md", ROOT / "docs" / "tour.md"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "vscode-observer" / "README.md"])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())

SOURCES = (".py", ".sh", ".md", ".json")
ID = re.compile(r"\b[a-z]_[0-9a-f]{12}\b")
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]+Z")
# After a prompt, a YAML key, `run.py` or `$(`, and up to a comment, a pipe or a redirection.
COMMAND = re.compile(
    r"""(?:^\s*(?:\$ |- |run: |python3 run\.py )?|\$\()palace ((?:"[^"\n]*"|[^"#|>)\n])+)""", re.MULTILINE
)


def tokens_of(page: Path) -> Iterator[Token]:
    for token in MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8")):
        yield token
        yield from token.children or ()


def commands_in(block: Token) -> list[list[str]]:
    if block.type != "fence" or block.info not in ("sh", "console", "yaml"):
        return []
    lines = block.content.replace("\\\n", "").splitlines()
    typed = [line for line in lines if block.info != "console" or line.startswith("$ ")]
    return [shlex.split(words) for words in COMMAND.findall("\n".join(typed))]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    scratch_home(tmp_path, monkeypatch)
    monkeypatch.setenv("PALACE_HOME", str(tmp_path / "palace-home"))
    subprocess.run([sys.executable, ROOT / "scripts" / "make_shop.py", tmp_path / "shop"], check=True)
    return Repo(tmp_path / "shop")


def test_the_tour_shows_what_the_program_prints(shop):
    def steady(text):
        return TIME.sub("TIME", ID.sub("ID", text)).rstrip()

    real_ids = {}
    for block in tokens_of(TOUR):
        if block.info == "diff":
            old, new = (line[1:] for line in block.content.splitlines())
            file = shop.root / "shop/auth/tokens.py"
            shop.write("shop/auth/tokens.py", file.read_text("utf-8").replace(old, new))
        elif block.info == "console":
            for step in re.split(r"(?m)^\$ palace ", block.content)[1:]:
                typed, _, shown = step.partition("\n")
                words = [real_ids.get(word, word) for word in shlex.split(typed)]
                done = shop.palace(*words, code=int(shown.startswith("Stale")))
                assert steady(done.stderr + done.stdout) == steady(shown), typed
                real_ids.update(zip(ID.findall(shown), ID.findall(done.stdout), strict=True))
    assert {shown[0] for shown in real_ids} == {"s", "l", "h"}


def test_the_commands_of_the_readme_run(shop):
    shop.write(".cursor/rules/style.md", "Be brief.\n")  # an editor for `install` to find
    shop.commit()
    commands = [words for block in tokens_of(README) for words in commands_in(block)]
    assert len(commands) >= 5
    for words in commands:
        assert shop.palace(*words).stdout


@pytest.mark.slow
def test_the_readme_shows_what_this_repository_answers(tmp_path, monkeypatch):
    def without_line_numbers(text):
        return {re.sub(r"\d+-\d+", "", line) for line in text.splitlines()}

    scratch_home(tmp_path, monkeypatch)
    monkeypatch.setenv("PALACE_HOME", str(tmp_path / "palace-home"))
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    command, shown = [block for block in tokens_of(README) if block.type == "fence"][:2]
    Repo(tmp_path / "clone").palace(*commands_in(command)[0])
    answer = (tmp_path / "clone/.palace/outputs/context-pack.md").read_text("utf-8")
    assert without_line_numbers(shown.content) <= without_line_numbers(answer)


@each_page
def test_commands_in_examples_are_complete_and_valid(page):
    for words in (words for block in tokens_of(page) for words in commands_in(block)):
        title, command, rest = select(words)
        assert title != "palace" or words == ["--version"], f"no such command: {words}"
        if title != "palace":
            command.make_context(title, rest)


@each_page
def test_commands_in_prose_exist_and_have_those_flags(page):
    for token in tokens_of(page):
        if token.type == "code_inline" and token.content.startswith("palace "):
            words = token.content.split()[1:]
            title, command, rest = select(words)
            is_overview = words[0].startswith("-") or " ".join(words) in GROUPS
            assert title.removeprefix("palace ") in COMMANDS or is_overview, token.content
            known = {
                "--help",
                *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts)),
            }
            assert set(re.findall(r"(?<![\w-])--[a-z-]+", " ".join(rest))) <= known, token.content


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Path) -> Iterator[tuple[Path, str]]:
    for token in tokens_of(page):
        address = token.attrGet("href") or token.attrGet("src")
        if address and not (link := urlsplit(address)).scheme:
            yield (page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors_of(target), f"{target.name}#{anchor}"


def test_the_readme_names_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links_of(README)}


def test_pages_that_the_source_names_exist():
    folders = ("palace", "scanners", "outputs", "scripts", "plugin", "schemas")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.*") if file.suffix in SOURCES]
    named = {page for file in files for page in re.findall(r"\bdocs/[a-z-]+\.md", file.read_text("utf-8"))}
    assert "docs/architecture.md" in named
    assert {page for page in named if not (ROOT / page).exists()} == set()
