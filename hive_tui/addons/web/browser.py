"""Running a page's scripts in Chromium, which gets no network: all that it loads is fetched for it, guarded."""

import contextlib
import importlib.util
import os
import shutil
from collections.abc import Collection
from typing import TYPE_CHECKING

from hive_tui.addons.web.download import Download, download
from hive_tui.addons.web.guard import Refused, without_extra

if TYPE_CHECKING:
    from playwright.sync_api import Route

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
SETTLE_MS = 15_000
# For what cannot be intercepted, such as WebSockets and WebRTC.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://none.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def rendered(first: Download, allowed: Collection[str]) -> str:
    if not importlib.util.find_spec("playwright"):
        raise without_extra("browser", "Running a page's scripts")
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        raise Refused("Running a page's scripts needs `chromium` on PATH; install Chromium or Google Chrome.")
    from playwright import sync_api

    unserved = [first]
    # Or a stranger's script could read a private server and send on what it found.
    allowed = () if first.public else allowed

    def serve(route: "Route") -> None:
        request = route.request
        if request.method != "GET" or request.resource_type in ("image", "media", "font"):
            return route.abort()
        try:
            found = unserved.pop() if unserved else download(request.url, allowed)
        except Refused:
            return route.abort()
        kind = f"{found.content_type}; charset={found.charset}" if found.charset else found.content_type
        return route.fulfill(status=found.status, content_type=kind, body=found.body)

    try:
        with sync_api.sync_playwright() as playwright:
            # Chromium's sandbox does not start for root.
            browser = playwright.chromium.launch(
                executable_path=program, args=_NO_NETWORK, chromium_sandbox=os.geteuid() != 0
            )
            context = browser.new_context(service_workers="block", accept_downloads=False)
            context.route("**/*", serve)
            page = context.new_page()
            with contextlib.suppress(sync_api.TimeoutError):  # a page that never rests is read as it is
                page.goto(first.url, wait_until="networkidle", timeout=SETTLE_MS)
            return page.content()
    except sync_api.Error as error:
        raise Refused(f"Chromium could not show the page ({error.message.splitlines()[0]}).") from None
