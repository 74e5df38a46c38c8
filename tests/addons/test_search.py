"""`web search` against a server on loopback that answers as Brave does."""

import os

import pytest

from hive_tui.link.errors import HiveError

PATH = "/res/v1/web/search"


@pytest.fixture
def search(hive, site):
    hive.configure(addons={"web": {"search_url": site.url + PATH}})
    os.environ["BRAVE_SEARCH_API_KEY"] = "dummy\r\n"
    return lambda **params: hive.connect().call("web", "search", {"query": "pears", **params})


def test_results_come_in_pages(site, search):
    found = [{"url": "https://a.example/", "title": "Pears &amp; quinces", "profile": {}}]
    site.serve(PATH, {"query": {"more_results_available": True}, "web": {"results": found}})
    answer = search(query="a&count=1 #梨", limit=20, page=2)
    assert answer["results"] == [{"url": "https://a.example/", "title": "Pears & quinces", "description": ""}]
    assert (answer["next_page"], "untrusted" in answer) == (3, True)
    (request,) = site.requests
    assert request.query == {"q": "a&count=1 #梨", "count": "20", "offset": "1", "text_decorations": "false"}
    assert request.headers["X-Subscription-Token"] == "dummy"
    assert search(page=10)["next_page"] is None
    site.serve(PATH, {"type": "search", "query": {"more_results_available": False}})
    assert (search()["results"], search()["next_page"]) == ([], None)


def test_each_failure_names_its_cause(site, search):
    for status, body, cause in (
        (422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, "refused the key in BRAVE_SEARCH_API_KEY"),
        (422, {"error": {"code": "VALIDATION"}}, "HTTP 422.*VALIDATION"),
        (429, {"error": {"code": "RATE_LIMITED"}}, "rate limit or quota"),
        (200, "<h1>Log in to the Wi-Fi</h1>", "no usable answer"),
        (200, [], "no usable answer"),
    ):
        site.serve(PATH, body, status=status)
        with pytest.raises(HiveError, match=cause):
            search()
    site.requests.clear()
    with pytest.raises(HiveError, match=r"limit.*20"):
        search(limit=21)
    del os.environ["BRAVE_SEARCH_API_KEY"]
    with pytest.raises(HiveError, match=r"needs a key from .* in BRAVE_SEARCH_API_KEY"):
        search()
    assert site.requests == []
