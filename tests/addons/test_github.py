"""The `github` tool, through the real gh, against a server on loopback that answers as GitHub does."""

import base64
import os

import pytest

from hive_tui.link.errors import HiveError

pytestmark = pytest.mark.full

SHOP = "/repos/acme/shop"
ISSUE = {
    "number": 7,
    "title": "Scales",
    "state": "open",
    "user": {"login": "bo"},
    "html_url": "u",
    "body": None,
}
PULL = {**ISSUE, "number": 8, "head": {"ref": "tare"}, "base": {"ref": "main"}, "draft": False}


@pytest.fixture
def call(hive, github):
    return lambda command, **params: hive.connect().call("github", command, params)


def file(content, **more):
    return {
        "type": "file",
        "sha": "f1",
        "encoding": "base64",
        "content": base64.encodebytes(content).decode(),
        **more,
    }


def test_reading_source(github, call):
    github.serve(SHOP, {"full_name": "acme/shop", "default_branch": "trunk", "owner": {}})
    assert call("repository")["default_branch"] == "trunk"
    assert github.requests[0].headers["Authorization"] == "token dummy"

    rows = [
        {"path": "src", "type": "tree"},
        *({"path": each, "type": "blob", "size": 1} for each in ("src/a", "src2")),
    ]
    github.serve(f"{SHOP}/git/trees/fix/tare", {"tree": rows, "truncated": True})
    tree = call("tree", ref="fix/tare", path="src/")
    assert (tree["files"], tree["incomplete"]) == ([{"path": "src/a", "size": 1}], True)

    github.serve(f"{SHOP}/contents/a%20%7Bowner%7D/%3Arepo%3F%23.md", file("poire é\r\n".encode() * 20))
    read = call("file", path="a {owner}/:repo?#.md", ref="a&b")
    assert (read["content"], read["sha"], github.requests[-1].query) == (
        "poire é\r\n" * 20,
        "f1",
        {"ref": "a&b"},
    )
    for body, cause in (
        ([], "not a file"),
        (file(b"", encoding="none"), "over 1 MB"),
        (file(b"\x89PNG\0"), "not UTF-8 text"),
        (file(b"cr\xe8me"), "not UTF-8 text"),
    ):
        github.serve(f"{SHOP}/contents/it", body)
        with pytest.raises(HiveError, match=cause):
            call("file", path="it")

    github.serve(
        "/search/code", {"total_count": 1, "incomplete_results": False, "items": [{"path": "src/a"}]}
    )
    assert call("search", query="tare", repo="other/till")["results"][0]["path"] == "src/a"
    assert github.requests[-1].query["q"] == "tare repo:other/till"

    commit = {
        "sha": "c1",
        "commit": {"message": "Tare", "author": {"name": "Bo", "date": "today"}},
        "author": None,
    }
    github.serve(f"{SHOP}/commits", [commit])
    assert call("commits", path="src")["commits"] == [
        {"sha": "c1", "message": "Tare", "author": "Bo", "date": "today"}
    ]


def test_lists_come_in_pages(github, call):
    branch = {"name": "main", "commit": {"sha": "c1"}, "protected": True}
    github.serve(
        f"{SHOP}/branches", [branch], Link='<http://x/?page=1>; rel="prev", <http://x/?page=3>; rel="next"'
    )
    page = call("branches", limit=1, page=2)
    assert (page["branches"], page["next_page"]) == ([{"name": "main", "sha": "c1", "protected": True}], 3)
    assert github.requests[-1].query == {"per_page": "1", "page": "2"}
    github.serve(f"{SHOP}/branches", [], Link='<http://x/?page=2>; rel="prev"')
    assert call("branches", page=3)["next_page"] is None


def test_reading_issues_and_pull_requests(github, call):
    github.serve(f"{SHOP}/issues", [ISSUE, {**PULL, "pull_request": {}}])
    github.serve(f"{SHOP}/issues/7", {**ISSUE, "labels": [{"name": "bug"}]})
    github.serve(f"{SHOP}/issues/8/comments", [{"user": None, "body": "Why?"}])
    github.serve(f"{SHOP}/pulls", [PULL])
    github.serve(f"{SHOP}/pulls/8", PULL)
    github.serve(f"{SHOP}/pulls/8/files", [{"filename": "logo.png", "status": "added"}])
    github.serve(
        f"{SHOP}/pulls/8/comments", [{"user": {"login": "bo"}, "body": "Here", "path": "a", "line": 3}]
    )
    issues = call("issues", state="all")
    assert ([each["number"] for each in issues["issues"]], "untrusted" in issues) == ([7], True)
    assert call("issue", number=7)["labels"] == ["bug"]
    assert call("pull_requests")["pull_requests"][0]["head"] == "tare"
    assert call("pull_request", number=8)["files"] == [
        {"filename": "logo.png", "status": "added", "patch": None}
    ]
    assert call("comments", number=8)["comments"] == [{"user": None, "created_at": None, "body": "Why?"}]
    assert call("comments", number=8, review=True)["comments"][0]["line"] == 3


def test_writing_is_granted_for_each_repository(hive, github, call):
    text, change = "@/etc/hostname {owner} $(x) é", {"branch": "tare", "message": "-m", "sha": "f1"}
    encoded, pull = base64.b64encode(text.encode()).decode(), {"title": text, "head": "tare"}
    writes = [
        ("create_branch", {"branch": "tare"}, "POST", "git/refs", {"ref": "refs/heads/tare", "sha": "c1"}),
        (
            "commit_file",
            {**change, "path": "a", "content": text},
            "PUT",
            "contents/a",
            {**change, "content": encoded},
        ),
        ("delete_file", {**change, "path": "a"}, "DELETE", "contents/a", change),
        ("create_issue", {"title": text}, "POST", "issues", {"title": text, "body": ""}),
        ("create_pull_request", pull, "POST", "pulls", {**pull, "base": "trunk", "body": "", "draft": False}),
        ("comment", {"number": 7, "body": text}, "POST", "issues/7/comments", {"body": text}),
    ]
    hive.configure(addons={"github": {"write": ["acme/till"]}})
    for command, params, *_ in writes:
        with pytest.raises(HiveError, match=r"acme/shop is not granted.*addons\.github\.write"):
            call(command, **params)
    assert github.requests == []

    hive.configure(addons={"github": {"write": ["Acme/Shop"]}})
    github.serve(SHOP, {"default_branch": "trunk"})
    github.serve(f"{SHOP}/commits/HEAD", {"sha": "c1"})
    for command, params, method, path, body in writes:
        github.serve(f"{SHOP}/{path}", {"content": None}, status=201, method=method)
        call(command, **params)
        sent = github.requests[-1]
        assert (sent.method, sent.path, sent.body) == (method, f"{SHOP}/{path}", body)
    with pytest.raises(HiveError, match=r"cannot hold `\.` or `\.\.`"):
        call("commit_file", path="../../till/contents/a", content="", **change)


def test_each_failure_names_its_cause(hive, github, call):
    invalid = {
        "message": "Validation Failed",
        "errors": [{"field": "base", "code": "invalid"}, {"message": "Twice"}],
    }
    for status, body, cause in (
        (401, {"message": "Bad credentials"}, "gh auth login"),
        (403, {"message": "API rate limit exceeded"}, "rate limit is used up"),
        (403, {"message": "Resource not accessible"}, "HTTP 403: Resource not accessible"),
        (404, {"message": "Not Found"}, "no such repository"),
        (409, {"message": "Git Repository is empty."}, "Repository is empty"),
        (422, invalid, "Validation Failed; `base` is invalid; Twice"),
        (502, "<h1>Oops</h1>", "HTTP 502: try again later"),
        (200, "<h1>Log in to the Wi-Fi</h1>", "not GitHub's API"),
    ):
        github.serve(f"{SHOP}/commits", body, status=status)
        with pytest.raises(HiveError, match=cause):
            call("commits")
    for repo in ("shop", "acme/..", "acme/shop/issues", "--hostname=x/y"):
        with pytest.raises(HiveError, match="as `owner/name`"):
            call("repository", repo=repo)
    del os.environ["GH_TOKEN"], os.environ["GH_HOST"]
    with pytest.raises(HiveError, match="gh auth login"):
        call("commits", repo="acme/shop")
    os.environ["PATH"] = str(hive.root / "system")
    with pytest.raises(HiveError, match="`gh` is not on PATH; install it from"):
        call("commits", repo="acme/shop")


def test_the_repository_comes_from_origin(hive, github, call):
    github.serve("/repos/acme/my.shop", {"full_name": "acme/my.shop"})
    for url in (
        "https://bo:secret@github.localhost/acme/my.shop/",
        "ssh://git@github.localhost:22/acme/my.shop.git",
        "work:acme/my.shop.git",
    ):
        hive.git("remote", "set-url", "origin", url)
        assert call("repository")["full_name"] == "acme/my.shop"
    for url, cause in (
        ("https://bo:secret@forge.example/acme/my.shop", "`origin` is on forge.example, not on"),
        ("/acme/my.shop", "no remote `origin` on GitHub"),
        ("backups/acme/my.shop", "no remote `origin` on GitHub"),
    ):
        hive.git("remote", "set-url", "origin", url)
        with pytest.raises(HiveError, match=cause):
            call("repository")


def test_paths_as_people_write_them_and_the_rarer_answers(hive, github, call):
    rows = [{"path": each, "type": "blob", "size": 1} for each in ("src/a", "top")]
    github.serve(f"{SHOP}/git/trees/HEAD", {"tree": rows, "truncated": False})
    assert [len(call("tree", path=path)["files"]) for path in (".", "./src/", "src/a", "sr")] == [2, 1, 1, 0]
    github.serve(f"{SHOP}/contents/top", file(b"text"))
    assert call("file", path="./top")["content"] == "text"
    github.serve(f"{SHOP}/issues/7", {**ISSUE, "user": None, "labels": ["bug", {"name": "ui"}]})
    assert call("issue", number=7)["labels"] == ["bug", "ui"]

    hive.configure(addons={"github": {"write": ["acme/shop"]}})
    github.serve(f"{SHOP}/issues", status=301, method="POST", Location="/repositories/1/issues")
    github.serve("/repositories/1/issues", [ISSUE])
    with pytest.raises(HiveError, match="Nothing was written, since acme/shop has moved"):
        call("create_issue", title="Scales")
