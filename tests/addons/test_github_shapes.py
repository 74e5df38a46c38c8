"""A reply that is JSON, but not what GitHub sends, is named as that."""

import pytest

from hive_tui.link.errors import HiveError

pytestmark = pytest.mark.full

SHOP = "/repos/acme/shop"
ODD = [
    ("repository", {}, SHOP, ["a"]),
    ("tree", {}, f"{SHOP}/git/trees/HEAD", {"tree": ["a"]}),
    ("file", {"path": "a"}, f"{SHOP}/contents/a", {"type": "file", "encoding": "base64"}),
    ("search", {"query": "a"}, "/search/code", []),
    ("branches", {}, f"{SHOP}/branches", {}),
    ("commits", {}, f"{SHOP}/commits", ["a"]),
    ("pull_requests", {}, f"{SHOP}/pulls", [None]),
    ("issues", {}, f"{SHOP}/issues", [7]),
    ("issue", {"number": 7}, f"{SHOP}/issues/7", {"labels": [{}]}),
    ("comments", {"number": 7}, f"{SHOP}/issues/7/comments", {"message": "Hello"}),
    ("create_branch", {"branch": "a"}, f"{SHOP}/commits/HEAD", {}),
    ("create_pull_request", {"title": "A", "head": "a"}, SHOP, {}),
]


def test_a_reply_of_another_shape_is_named(hive, github):
    hive.configure(addons={"github": {"write": ["acme/shop"]}})
    for command, params, path, body in ODD:
        github.serve(path, body)
        with pytest.raises(HiveError, match=r"not GitHub's API, since .* has another shape"):
            hive.connect().call("github", command, params)
