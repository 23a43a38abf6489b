"""Guardrails, secrets and curated files, as a user meets them."""

import json
import re

import pytest

from palace import Palace
from support.repo import Repo

CONFIG = ".palace/palace.jsonc"
RULES = '{"guardrails": {"readOnlyGlobs": ["billing.py"], "doNotTouchGlobs": ["vault/**"]}}'


def code(value):
    return f"def charge():\n    return {value}\n"


def broken_rules(report):
    return {violation["path"]: violation["rule"] for violation in report.get("violations", [])}


def branch_off(repo):
    """Leaves main checked out, with a branch pr that edits one file and adds another."""
    repo.write("billing.py", code(1))
    repo.commit()
    repo.git("switch", "-c", "pr")
    repo.write("billing.py", code(2))
    repo.write("refund.py", code(3))
    repo.commit()
    repo.git("switch", "main")


@pytest.mark.parametrize("committed", [True, False])
def test_a_rule_made_after_the_branch_point_applies(repo, committed):
    branch_off(repo)
    repo.write(CONFIG, RULES)
    if committed:
        repo.commit()
    repo.git("switch", "pr")
    assert broken_rules(repo.json("ci", "verify", "--diff", "main...pr", code=1)) == {
        "billing.py": "readOnly"
    }


def test_repairing_the_config_passes_and_breaking_it_fails(repo):
    repo.write(CONFIG, '{"guardrails": ')
    repo.commit()
    repo.write(CONFIG, RULES)
    repo.commit()
    assert "old end" in repo.palace("ci", "verify", "--diff", "HEAD~1...HEAD").stderr
    assert CONFIG in repo.palace("ci", "verify", "--diff", "HEAD..HEAD~1", code=2).stderr


def test_a_pack_says_when_the_head_is_not_checked_out(repo):
    branch_off(repo)
    done = repo.palace("explore", "charge", "--full", "--diff", "main...pr", "--json")
    pack = json.loads(done.stdout)
    assert "differs from pr" in pack["files"][0]["why"]
    assert pack["budget"]["omitted"] == 1
    assert "git checkout pr" in done.stderr
    repo.git("switch", "pr")
    done = repo.palace("explore", "charge", "--full", "--diff", "main...pr", "--json")
    assert "differs" not in done.stdout + done.stderr


@pytest.mark.parametrize("history", ["committed", "no commit", "no git"])
def test_a_full_pack_reports_guarded_files_edited_since(repo, tmp_path, history):
    project = Repo(tmp_path / "plain") if history == "no git" else repo
    project.write(CONFIG, RULES)
    project.write("app.py", "def greet():\n    return 1\n")
    for path in ("billing.py", "vault/gone.py", "vault/earlier.py"):
        project.write(path, code(repr(path)))
    if history == "committed":
        project.commit()
    project.write("vault/earlier.py", code(2))
    project.palace("explore", "greet", "--full")
    project.write("free.py", code(2))
    project.palace("check", "--pack")
    project.write("billing.py", code(2))
    (project.root / "vault/gone.py").unlink()
    project.write(CONFIG, "{}")
    report = project.json("check", "--pack", code=1)
    assert broken_rules(report) == {"billing.py": "readOnly", "vault/gone.py": "doNotTouch"}


def test_a_pack_masks_settings_and_not_variables(repo):
    repo.write("login.js", "export const login = {\n  accessToken: oauth2Token\n}\n")
    repo.write("login.yml", "login:\n  db_password: Leak18;abc&def\n")
    shown = repo.palace("explore", "login", "--full", "--json").stdout
    assert "accessToken: oauth2Token" in shown
    assert "db_password: [REDACTED]" in shown
    assert "abc&def" not in shown
    repo.write("login.js", "export const login = {\n  accessToken: oauth2Token\n}\n// more\n")
    assert repo.json("check", "--pack")["fresh"]


def test_scan_indexes_a_nested_repository(repo):
    Repo.create(repo.root / "inner").write("a.py", code(1))
    with Palace(repo.root) as palace:
        report = palace.scan()
        assert (report["fileCount"], report["skipped"]) == (1, [])
        assert palace.check()["fresh"]


def test_init_loses_nothing(repo):
    repo.write("billing.py", code(1))
    config = repo.write(CONFIG, RULES)
    repo.palace("init")
    assert config.read_text() == RULES
    kept = re.search(r"\.palace/outputs/replaced/\S+/", repo.palace("init", "--force").stderr)[0]
    assert config.read_text() != RULES
    assert "replaced/" not in repo.palace("init", "--force").stderr
    assert (repo.root / kept / "palace.jsonc").read_text() == RULES


def test_init_keeps_a_dangling_link(repo):
    (repo.root / ".palace").mkdir()
    (repo.root / CONFIG).symlink_to("missing")
    assert "symlink" in repo.palace("init", code=2).stderr
    assert (repo.root / CONFIG).is_symlink()


def test_check_warns_of_names_that_lead_nowhere(repo):
    repo.write("app.py", code(1))
    repo.write(CONFIG, '{"defaultRoom": "lobby"}')
    repo.write(".palace/rooms/a.jsonc", '{"entryPoints": ["app.py", "gone.py"], "dependsOn": ["a", "attic"]}')
    repo.palace("scan")
    warnings = repo.palace("check").stderr
    assert warnings.count("warning") == 3
    assert all(name in warnings for name in ("gone.py", "'attic'", "'lobby'"))


def test_a_first_commit_is_compared_with_the_empty_tree(repo):
    repo.write(CONFIG, RULES)
    repo.write("billing.py", code(1))
    repo.commit()
    error = repo.palace("ci", "verify", "--diff", "HEAD~1..HEAD", code=2).stderr
    offered = re.search(r"[0-9a-f]{40}\.\.HEAD", error)[0]
    assert broken_rules(repo.json("ci", "verify", "--diff", offered, code=1)) == {"billing.py": "readOnly"}
    assert "billing.py" in repo.palace("ci", "signal", "--diff", "4b825dc..HEAD", "--json").stdout
