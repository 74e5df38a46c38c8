"""A fetch, as a process of its own: it can be stopped in time, and the hub never loads a parser or a browser."""

import codecs
import json
import sys
from collections.abc import Collection

from hive_tui.addons.web import browser
from hive_tui.addons.web.download import Download, download
from hive_tui.addons.web.guard import Refused, without_extra

# A page that has scripts and less text than this is probably built by them.
THIN = 200
_HTML = ("text/html", "application/xhtml+xml")
_BINARY = ("image/", "audio/", "video/", "application/pdf")
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def read(url: str, allowed: Collection[str], render: bool | None) -> dict[str, object]:
    found = download(url, allowed)
    if found.status >= 400:
        advice = "check the URL" if found.status in (400, 404, 410) else "try later, or another source"
        raise Refused(f"{found.url} answered with HTTP {found.status}; {advice}.")
    facts = {"url": found.url, "status": found.status, "content_type": found.content_type}
    decoded = _decoded(found)
    if found.content_type not in _HTML:
        if "\0" in (text := decoded or found.body.decode(errors="replace")) or found.content_type.startswith(
            _BINARY
        ):
            raise Refused(f"{found.url} is {found.content_type or 'binary'}, and only text can be fetched.")
        return {**facts, "text": text}
    page = _main_text(decoded or found.body, found.url)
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
        return found.body.decode(marked or found.charset or "", "replace")
    except (LookupError, ValueError):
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
