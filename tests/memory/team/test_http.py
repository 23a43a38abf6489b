"""`palace serve --http` and `palace team`."""

import httpx2

from support.foreign import Foreign
from support.http import connect, post, serve_http

LOGIN = "shop/auth/login.py"


def member(repo, name, *grants, flags=()):
    token = repo.palace("team", "token", name, *flags).stdout.strip()
    for grant in grants:
        repo.palace("team", "grant", name, *grant.split())
    return token


def test_tokens_origins_and_limits(shop):
    token = member(shop, "ada")
    with serve_http(shop, "--rate", "4", "--allow-origin", "https://app.example") as url:
        assert httpx2.get(url.replace("/mcp", "/health"), trust_env=False).json()["status"] == "ok"
        assert [post(url, each).status_code for each in (None, token[:-1], token)] == [401, 401, 200]
        assert post(url, token, Origin="https://other.example").status_code == 403
        assert post(url, token, Origin="https://app.example").status_code == 200
        assert post(url, token, b" " * 8_000_001).status_code == 413
        statuses = [post(url, token) for _ in range(4)]
        assert (statuses[-1].status_code, int(statuses[-1].headers["Retry-After"]) > 0) == (429, True)
        shop.palace("team", "revoke", "ada")
        assert post(url, token).status_code == 401
    stored = b"".join(file.read_bytes() for file in (shop.root / ".git/palace").glob("memory.db*"))
    assert token.encode() not in stored
    assert "credential" in shop.palace("store", f"Use {token}", code=2).stderr


def test_a_browser_at_an_allowed_origin_may_call(shop):
    token, page = member(shop, "ada"), "https://app.example"
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    with serve_http(shop, "--allow-origin", f"{page}/") as url:
        allowed, other = (
            httpx2.options(url, headers=asked | {"Origin": origin}, trust_env=False)
            for origin in (page, "https://other.example")
        )
        answers = [allowed, post(url, token, Origin=page), post(url, None, Origin=page), other]
    assert allowed.headers["Access-Control-Allow-Headers"] == "authorization"
    seen = [(each.status_code, each.headers.get("Access-Control-Allow-Origin")) for each in answers]
    assert seen == [(200, page), (200, page), (401, page), (400, None)]


def test_a_team_at_work(backend, shop):
    tokens = [
        member(shop, "ada", "/share owner", "/ read --space wiki"),
        member(shop, "ci", flags=["--service"]),
        member(shop, "guest", "/ owner --space wiki"),
    ]
    shop.palace("team", "group", "staff", "--add", "ada", "--add", "ci")
    shop.palace("team", "grant", "staff", "/project", "write")
    shop.palace("team", "grant", "staff", "/code", "read")
    with (
        serve_http(shop, "--tools", "memory-engine", "--space", "project,wiki,global") as url,
        connect(url, tokens[0]) as ada,
        connect(url, tokens[1]) as ci,
        connect(url, tokens[2]) as guest,
    ):
        ada.call("session_start", agentType="cursor", goal="Mend login")
        ci.call("session_start", agentType="ci")
        ada.call("session_log", kind="file_edit", target=LOGIN)
        assert ada.json("session_conflict", path=LOGIN)["conflicts"] == []
        assert [c["goal"] for c in ci.json("session_conflict", path=LOGIN)["conflicts"]] == ["Mend login"]
        ada.call("store", content="Passwords are compared in constant time", scopePath=LOGIN, symbol="login")
        assert shop.git("rev-parse", "HEAD")[:12] in ci.call("recall", query="passwords")
        assert "def login" in ci.read(f"palace://files/{LOGIN}")
        assert "your clone" in ada.error("store", content="Share this", share=True)
        assert "`read` on /code" in guest.error("explore", query="login", space="wiki")
        assert ada.error("recall", scopePath="/home/ada/a.py").startswith(
            "/home/ada/a.py is outside <the server's checkout>. Give a path relative to it"
        )
        both = [ada.json("session_start", agentType="zed")["sessionId"], "(cursor)"]
        assert all(each in ada.error("session_end") for each in both)

        ada.call("store", content="I prefer tabs", space="global")
        found = [len(who.json("recall", query="tabs", space="global")["records"]) for who in (ada, ci, guest)]
        assert found == [1, 0, 0]
        assert "`write` on ~" in ci.error("store", content="I prefer spaces", space="global")

        hers, its = Foreign(ada, "me_memory_"), Foreign(ci, "me_memory_")
        hers.create(tree="~/drafts", content="A private thought")
        shared = hers.create(tree="/share/plans", content="A shared thought")
        assert (hers.search(fulltext="thought")["total"], its.search(fulltext="thought")["total"]) == (2, 0)
        assert "`write` on ~/drafts" in its.error("create", tree="~/drafts", content="x")
        assert "`owner`" in ci.error("team_grant", name="ci", path="/share", right="read")
        ada.call("team_grant", name="ci", path="/share/plans", right="read")
        assert its.get(id=shared["id"])["createdBy"] == "ada"
        assert "`write`" in its.error("delete", id=shared["id"])
        ada.call("team_revoke", name="ci", path="/share/plans")
        assert "There is no record" in its.error("get", id=shared["id"])

        assert [space["slug"] for space in Foreign(ci).me_space_list()["spaces"]] == ["project"]
        assert hers.context(space="wiki")["access"][0] == {"treePath": "/", "access": 1, "accessName": "read"}
        assert hers.search(tree="/share", space="wiki")["total"] == 0
        assert "project or wiki or global" in hers.error("tree", space="other")
        assert (
            "space" in next(tool for tool in ada.tools() if tool.name == "recall").input_schema["properties"]
        )
    log = [(each["actor"], each["action"]) for each in shop.json("team", "log", "--limit", "3")["changes"]]
    assert log == [("ada", "revoke"), ("ada", "grant read"), ("ada", "create")]
    assert [each["groups"] for each in shop.json("team")["members"]] == [["staff"], ["staff"], [], []]


def test_mistakes_say_what_to_do(shop, tools):
    assert "palace team token" in shop.palace("team", "grant", "nobody", "/", "read", code=2).stderr
    assert "without --http" in shop.palace("serve", "--port", "1", code=2).stderr
    assert "palace team" in tools.error("team_grant", name="me", path="/", right="owner")


def test_code_is_sent_every_time_as_replicas_share_nothing(shop):
    token = member(shop, "ada", "/code read")
    with serve_http(shop) as url, connect(url, token) as client:
        for _ in range(2):
            assert "hexdigest()\n```" in client.call("explore_context", goal="make_token")
