import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_the_childs_listing_serves_one_call_about_its_own_folder(shop):
    shop.write(".env", "A=1\n")
    program = """if True:
        from palace.cli.head_start import head_start
        from palace.workspace.listing import list_files, prefetch
        from palace.workspace.workspace import Workspace
        with head_start(["check"]):
            workspace, take = Workspace.open(), prefetch.get()
            assert take(workspace.root.parent) is None
            assert take(workspace.root) == list_files(workspace)
            assert take(workspace.root) is None
    """
    subprocess.run([sys.executable, "-P", "-c", program], cwd=shop.root, check=True)
