import os
import subprocess
import sys

import pytest

from palace.workspace.files.git_names import git_names, names_early
from support.repo import Repo


def test_an_early_list_serves_one_call_about_its_own_folder(repo, tmp_path_factory):
    other = Repo.create(tmp_path_factory.mktemp("other"))
    other.write("elsewhere.py", "")
    repo.write("cart.py", "")
    with names_early(repo.root):
        assert git_names(other.root) == ["elsewhere.py"]
        assert git_names(repo.root) == ["cart.py"]
        repo.write("pay.py", "")
        assert git_names(repo.root) == ["cart.py", "pay.py"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only git starts early here")
def test_a_command_uses_the_listing_that_its_child_made(shop):
    shop.write(".env", "A=1\n")
    program = """if True:
        from palace.cli.head_start import head_start
        with head_start(["check"]):
            from palace.workspace.early_listing import take_early_listing
            from palace.workspace.listing import list_files
            from palace.workspace.workspace import Workspace
            workspace = Workspace.open()
            assert take_early_listing(workspace)[0] == list_files(workspace)
            assert take_early_listing(workspace) is None
    """
    subprocess.run([sys.executable, "-P", "-c", program], cwd=shop.root, check=True)
