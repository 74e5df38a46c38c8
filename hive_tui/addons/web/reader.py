"""A fetch, as a process of its own: it can be stopped in time, and the hub never loads a parser or a browser."""

import codecs
import contextlib
import json
import re
import sys
from collections.abc import Collection
from html import unescape
from urllib.parse import urljoin

from hive_tui.addons.web import browser
from hive_tui.addons.web.download import REDIRECTS, Download, download
from hive_tui.addons.web.guard import Refused, without_extra

# A page that has scripts and less text than this is probably built by them.
THIN = 200
_HTML = ("text/html", "application/xhtml+xml")
_BINARY = ("image/", "audio/", "video/", "application/pdf")
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_BEGINS_AS_HTML = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)
_REFRESH = re.compile(
    r"""<meta(?=[^<>]*http-equiv=["']?refresh)[^<>]*content=["']\d[; ]+url=['"]?([^"'<>]+)""", re.IGNORECASE
)
_WITHOUT_SCRIPTS = re.compile(r"<noscript.*?(?:</noscript|\Z)", re.IGNORECASE | re.DOTALL)


def read(url: str, allowed: Collection[str], render: bool | None, hops: int = 0) -> dict[str, object]:
    found = download(url, allowed)
    if found.status >= 400:
        advice = "check the URL" if found.status in (400, 404, 410) else "try later, or another source"
        raise Refused(f"{found.url} answered with HTTP {found.status}; {advice}.")
    facts = {"url": found.url, "status": found.status, "content_type": found.content_type}
    decoded = _decoded(found)
    if not (found.content_type in _HTML or (not found.content_type and _BEGINS_AS_HTML.match(found.body))):
        if "\0" in (text := decoded or _guessed(found.body)) or found.content_type.startswith(_BINARY):
            raise Refused(f"{found.url} is {found.content_type or 'binary'}, and only text can be fetched.")
        return {**facts, "text": text}
    page = _main_text(decoded or found.body, found.url)
    # Static sites have no other way to redirect.
    if len(page["text"]) < THIN and (onward := _refresh(decoded or _guessed(found.body), found.url)):
        if hops == REDIRECTS:
            raise Refused(f"It redirects more than {REDIRECTS} times.")
        return read(onward, allowed, render, hops + 1)
    if render or (render is None and len(page["text"]) < THIN and b"<script" in found.body.lower()):
        try:
            return {**facts, **_main_text(browser.rendered(found, allowed), found.url), "rendered": True}
        except Refused as refusal:
            if render:
                raise
            return {**facts, **page, "note": str(refusal)}
    return {**facts, **page}


def _decoded(found: Download) -> str | None:
    """None unless a byte order mark or the header names a character set that is known."""
    marked = next((name for mark, name in _MARKS.items() if found.body.startswith(mark)), None)
    try:
        name = codecs.lookup(marked or found.charset or "").name
        # Browsers read it so, and pages count on that for their quotes and dashes.
        text = found.body.decode("cp1252" if name == "iso8859-1" else name, "replace")
    except (LookupError, ValueError):
        return None
    return text.encode(errors="replace").decode()  # UTF-7 can spell half a character


def _guessed(body: bytes) -> str:
    """UTF-8, even with a stray byte in it. What has none of its sequences is Western."""
    western = body.decode(errors="ignore").isascii()
    return body.decode("cp1252" if western else "utf-8", "replace")


def _refresh(html: str, url: str) -> str | None:
    if found := _REFRESH.search(_WITHOUT_SCRIPTS.sub("", html[:10_000])):
        with contextlib.suppress(ValueError):
            onward = urljoin(url, unescape(found[1]).strip())
            return onward if onward != url else None
    return None


def _main_text(html: str | bytes, url: str) -> dict[str, str]:
    try:
        import trafilatura
    except ImportError:
        raise without_extra("fetch", "Reading HTML") from None
    if (tree := trafilatura.load_html(html)) is None:
        # It takes a fragment, with no <html> around it, for something else.
        text = html if isinstance(html, str) else html.decode(errors="replace")
        tree = trafilatura.load_html(f"<html><body>{text}</body></html>")
    title = "" if tree is None else " ".join((tree.findtext(".//title") or "").split())
    main = trafilatura.extract(tree, url=url, output_format="markdown", include_links=True, favor_recall=True)
    return {"title": title[:300], "text": main or ""}


if __name__ == "__main__":
    try:
        json.dump(read(**json.load(sys.stdin)), sys.stdout)
    except Refused as refusal:
        json.dump({"error": str(refusal)}, sys.stdout)
