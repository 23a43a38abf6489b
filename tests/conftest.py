"""Fixtures for every test: nothing here reads or writes the developer's own settings."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from hypothesis import settings

from palace.project import Project
from support.postgres import Cluster
from support.repo import Repo
from support.shop import build
from support.tools import Tools

# The same examples on every run, and no deadline: a busy machine is not a failure.
settings.register_profile("palace", derandomize=True, deadline=None, database=None)
settings.load_profile("palace")

GIT_CONFIG = """\
[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[gc]
auto = 0
"""


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Session-wide, so that property tests and shared fixtures that make their own `Repo` have it too."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(GIT_CONFIG)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        patch.setenv("PALACE_HOME", str(home / "palace"))
        patch.setenv("PALACE_MODEL", "off")  # tests/semantic turns it on
        for name in ("PALACE_MEMORY_URL", "PALACE_PROJECT", "CLAUDE_PROJECT_DIR"):
            patch.delenv(name, raising=False)
        # Hundreds of tests start the program, and each would otherwise compile it again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "NO_COLOR", "FORCE_COLOR", "COLUMNS"):
            patch.delenv(name, raising=False)
        yield


def pytest_addoption(parser):
    parser.addoption(
        "--postgres", action="store_true", help="keep every sample repository's memory in PostgreSQL"
    )


@pytest.fixture(scope="session")
def cluster():
    if not (programs := os.environ.get("PALACE_TEST_POSTGRES")):
        pytest.skip("no PostgreSQL: set PALACE_TEST_POSTGRES to the folder of its programs, as .ci/run does")
    with Cluster(Path(programs)) as running:
        yield running


@pytest.fixture
def postgres(cluster, monkeypatch):
    """Project memory is in an empty database."""
    monkeypatch.setenv("PALACE_MEMORY_URL", cluster.new_database())
    monkeypatch.setenv("PALACE_PROJECT", "example.com/acme/shop")
    return cluster


@pytest.fixture
def repo(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, request) -> Repo:
    """An empty git repository, with a Palace home of its own."""
    if request.config.getoption("--postgres"):
        request.getfixturevalue("postgres")
    monkeypatch.setenv("PALACE_HOME", str(tmp_path / "palace-home"))
    return Repo.create(tmp_path / "repo")


@pytest.fixture(scope="session")
def shop_parses(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The parse cache after a scan of the shop. With a copy of it, a test's scan loads no grammar."""
    folder = tmp_path_factory.mktemp("parses")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PALACE_HOME", str(folder / "home"))
        with Project(build(Repo.create(folder / "shop")).root) as project:
            project.index.scan()
    return folder / "home" / "scans"


@pytest.fixture
def shop(repo: Repo, shop_parses: Path, tmp_path: Path) -> Repo:
    """A committed project that has never been scanned."""
    shutil.copytree(shop_parses, tmp_path / "palace-home" / "scans")
    return build(repo)


@pytest.fixture
def tools(shop: Repo) -> Iterator[Tools]:
    """A server on the shop."""
    server = Tools(shop)
    with server.project:
        yield server
