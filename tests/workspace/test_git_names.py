from palace.workspace.git_names import git_names, listing_early
from support.repo import Repo


def test_an_early_list_serves_one_call_about_its_own_folder(repo, tmp_path_factory):
    other = Repo.create(tmp_path_factory.mktemp("other"))
    other.write("elsewhere.py", "")
    repo.write("cart.py", "")
    with listing_early(repo.root):
        assert git_names(other.root) == ["elsewhere.py"]
        assert git_names(repo.root) == ["cart.py"]
        repo.write("pay.py", "")
        assert git_names(repo.root) == ["cart.py", "pay.py"]
