import pytest

from support.foreign import Foreign
from support.tools import Tools


@pytest.fixture
def tools(repo):
    """A server on an empty repository, whose folder is called `repo`."""
    server = Tools(repo)
    with server.project:
        yield server


@pytest.fixture
def palace(tools):
    return Foreign(tools, "mempalace_")


@pytest.fixture
def engine(tools):
    return Foreign(tools, "me_memory_")


@pytest.fixture
def lessons(tools):
    return Foreign(tools)
