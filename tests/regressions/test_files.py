"""Files and folders that broke similar tools."""

from support.repo import Repo


def first(repo, query):
    result = repo.json("explore", query)["results"][0]
    return result["path"], result["matches"][0]


def test_every_encoding_gives_true_lines(repo):
    text = "# début\n\ndef {}():\n    return 'début'\n"
    repo.write("wide.py", text.format("in_wide").encode("utf-16"))
    repo.write("mark.py", text.format("in_mark").encode("utf-8-sig"))
    repo.write("old.py", text.format("in_old").encode("latin-1"))
    repo.write("dos.py", text.format("in_dos").replace("\n", "\r\n"))
    for name in ("wide", "mark", "old", "dos"):
        path, match = first(repo, f"in_{name}")
        assert (path, match["startLine"]) == (f"{name}.py", 3)
        assert match["content"] == f"def in_{name}():\n    return 'début'"


def test_odd_paths_come_back_exactly(tmp_path):
    repo, path = Repo.create(tmp_path / "my work & co"), "账单/año nuevo.py"
    repo.commit()
    repo.write(path, "def invoice(): pass\n")
    assert repo.json("check", code=1)["changes"][0]["path"] == path
    assert first(repo, "invoice")[0] == path
    assert repo.json("ci", "signal", "--diff", "HEAD")["changes"][0]["path"] == path


def test_huge_files_are_indexed_or_named(repo):
    repo.write("many.py", "".join(f"def step_{n}(): return {n}\n" for n in range(8000)))
    repo.write("table.csv", "1,2,3,4,5\n" * 500_000)
    report = repo.json("scan")
    assert report["symbolCount"] == 8000
    assert [entry["path"] for entry in report["skipped"]] == ["table.csv"]
    assert first(repo, "step_7654")[1]["startLine"] == 7655
    repo.palace("check")


def test_a_worktree_has_its_own_index(shop):
    shop.git("worktree", "add", "-q", "trees/b")
    other = Repo(shop.root / "trees/b")
    other.write("fresh.py", "def zeppelin(): pass\n")
    assert first(other, "zeppelin")[0] == "fresh.py"
    assert shop.json("explore", "zeppelin")["results"] == []
