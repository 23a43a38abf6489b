"""Guardrails and ranges hold in every kind of clone, and wherever the agent stands."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support.repo import PALACE, Repo

pytestmark = pytest.mark.slow

CONFIG = ".palace/palace.jsonc"
RULES = '{"guardrails": {"readOnlyGlobs": ["locked/**"]}}'
LONG = "".join(f"def step_{n}(): return {n}\n" for n in range(20))
posix = pytest.mark.skipif(os.name != "posix", reason="runs shell scripts")


@pytest.fixture
def guarded(repo):
    return guard(repo)


def guard(repo):
    repo.write(CONFIG, RULES)
    repo.write("locked/a.py", "def a(): pass\n")
    repo.write("src/b.py", LONG)
    repo.commit()
    return repo


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), "../clone")
    return Repo(repo.root.parent / "clone")


def violations(repo, *options, code=1):
    return [found["path"] for found in repo.json("ci", "verify", *options, code=code)["violations"]]


def hook(repo, event, cwd, **more):
    message = json.dumps({"session_id": "one", "cwd": str(cwd), **more})
    return json.loads(repo.palace("hook", event, stdin=message).stdout or "{}")


def decision(repo, path, cwd=None):
    answer = hook(repo, "pre-edit", cwd or repo.root, tool_input={"file_path": str(repo.root / path)})
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


@posix
def test_sha256(tmp_path):
    (repo := Repo(tmp_path.resolve())).git("init", "-q", "--object-format=sha256")
    guard(repo)
    (link := repo.root / "locked/link").symlink_to("a.py")
    repo.commit()
    os.utime(link, (1, 1), follow_symlinks=False)
    repo.write("locked/a.py", "def a(): return 1\n")
    signal = repo.json("ci", "signal", "--diff", "HEAD")
    assert [(change["path"], change["symbols"]) for change in signal["changes"]] == [("locked/a.py", ["a"])]
    assert [found["path"] for found in signal["violations"]] == ["locked/a.py"]


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs, which .ci/run installs")
def test_an_untouched_lfs_file_is_no_change(guarded, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", shutil.copy(os.environ["GIT_CONFIG_GLOBAL"], tmp_path))
    guarded.git("lfs", "install")
    guarded.git("lfs", "track", "*.bin")
    guarded.write("locked/model.bin", b"\0weights")
    guarded.commit()
    copy = clone(guarded)
    assert copy.git("show", "HEAD:locked/model.bin").startswith("version ")
    assert (copy.root / "locked/model.bin").read_bytes() == b"\0weights"
    os.utime(copy.root / "locked/model.bin", (1, 1))
    assert violations(copy, "--diff", "HEAD", code=0) == []
    copy.write("locked/model.bin", b"\0changed")
    assert violations(copy, "--diff", "HEAD") == ["locked/model.bin"]


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_keeps_its_settings(guarded, index):
    guarded.write(".palace/rooms/vault.jsonc", '{"includeGlobs": ["locked/**"]}')
    guarded.commit()
    guarded.git("sparse-checkout", "set", index, "locked")
    assert not (guarded.root / CONFIG).exists()
    assert guarded.json("init")["kept"] == [CONFIG, ".palace/rooms/vault.jsonc"]
    assert decision(guarded, "locked/a.py") == "deny"


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_it_lacks_and_fetches_nothing(guarded, kind):
    guarded.git("mv", "src/b.py", "locked/b.py")
    guarded.write("locked/b.py", LONG + "# moved\n")
    guarded.commit()
    copy = clone(guarded, f"--filter={kind}")
    packs = sorted((copy.root / ".git/objects/pack").iterdir())
    assert "partial clone lacks old" in copy.palace("scan").stderr
    done = copy.palace(
        "ci", "signal", "--diff", "HEAD~1..HEAD", "--json", code=0 if kind == "blob:none" else 2
    )
    assert "partial clone" in done.stdout + done.stderr
    assert sorted((copy.root / ".git/objects/pack").iterdir()) == packs
    if kind == "tree:0":
        copy.git("diff", "--stat", "HEAD~1..HEAD")
    assert violations(copy, "--diff", "HEAD~1..HEAD") == ["locked/b.py"]


def test_settings_that_were_never_fetched_are_not_taken_as_none(guarded):
    copy = clone(guarded, "--filter=blob:none", "--sparse")
    assert decision(copy, "locked/a.py") == "ask"
    copy.git(*re.search(r"`git (.*?)`", copy.palace("scan", code=2).stderr)[1].split())
    assert decision(copy, "locked/a.py") == "deny"


@posix
def test_a_pre_commit_hook_sees_what_is_staged(guarded):
    guarded.write("locked/a.py", "changed = 1\n")
    guarded.git("add", "locked")
    guarded.write("locked/a.py", "def a(): pass\n")
    assert violations(guarded, "--staged") == ["locked/a.py"]
    guarded.git("reset", "-q")
    guarded.write(".git/hooks/pre-commit", f"#!/bin/sh\n{shlex.join(PALACE)} ci verify --staged\n").chmod(
        0o755
    )
    guarded.write("locked/a.py", "changed = 1\n")
    refused = subprocess.run(["git", "commit", "-am", "x"], cwd=guarded.root, capture_output=True, text=True)
    assert refused.returncode == 1 and "locked/**" in refused.stderr
    guarded.git("commit", "--allow-empty", "-m", "The guarded change is not staged")


def test_a_merge_may_bring_in_a_guarded_change(guarded):
    guarded.git("switch", "-qc", "other")
    guarded.write("locked/a.py", "changed = 1\n")
    guarded.commit()
    guarded.git("switch", "-q", "main")
    guarded.git("merge", "--no-ff", "--no-commit", "other")
    guarded.write("locked/extra.py", "extra = 1\n")
    guarded.git("add", "locked")
    assert violations(guarded, "--staged") == ["locked/extra.py"]


@posix
def test_the_gitlab_recipe_applies_a_guardrail_that_the_target_gained(repo):
    repo.write("locked/a.py", "a = 1\n")
    base = repo.commit()
    repo.git("switch", "-qc", "topic")
    repo.write("locked/a.py", "a = 2\n")
    head = repo.commit()
    repo.git("switch", "-q", "main")
    repo.write(CONFIG, RULES)
    repo.commit()
    copy = clone(repo, "--single-branch", "--branch=topic")
    page = (Path(__file__).parents[2] / "docs/ci.md").read_text()
    _install, *steps = re.findall(r"- (.*)", page.partition("  script:\n")[2].partition("  artifacts:")[0])
    script = "\n".join([f'palace() {{ {shlex.join(PALACE)} "$@"; }}', *steps])
    variables = {
        "CI_COMMIT_SHA": head,
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": base,
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    }
    done = subprocess.run(
        ["sh", "-ec", script], cwd=copy.root, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 1 and "1 violation" in done.stdout


def test_a_guardrail_holds_wherever_the_agent_stands(guarded, tmp_path, monkeypatch):
    (library := Repo.create(tmp_path / "library")).commit()
    guarded.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "locked/lib")
    inner = guarded.root / "locked/lib"
    for cwd in (inner, tmp_path, library.root, tmp_path / "deleted"):
        assert decision(guarded, "locked/a.py", cwd) == "deny"
    assert decision(guarded, "locked/lib/new.py", inner) == "deny"
    assert decision(guarded, "src/b.py", inner) is None

    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(guarded.root))
    hook(guarded, "post-edit", inner, session_id="other", tool_input={"file_path": "../../src/b.py"})
    assert decision(guarded, "src/b.py", tmp_path) == "ask"


def test_a_worktree_in_a_guarded_folder_is_judged_by_its_own_paths(guarded):
    guarded.git("worktree", "add", "-q", "locked/tree")
    assert decision(guarded, "locked/tree/src/b.py") is None
    assert decision(guarded, "locked/tree/locked/a.py") == "deny"


def test_broken_settings_do_not_silently_end_the_guardrails(guarded):
    guarded.write(CONFIG, RULES[:-1])
    assert [decision(guarded, path) for path in ("locked/a.py", "src/b.py", CONFIG)] == ["deny", "ask", None]
    assert "not valid JSON" in hook(guarded, "session-start", guarded.root)["systemMessage"]
    guarded.write(CONFIG, RULES.replace("readOnly", "readonly"))
    assert "Did you mean 'readOnlyGlobs'" in hook(guarded, "session-start", guarded.root)["systemMessage"]
