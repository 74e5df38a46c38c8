"""Who may come in. The console starts programs, so whoever gets past this has the user's shell."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    # The terminal emulator makes its own style sheets. Scripts come from here alone.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self) -> None:
        # In each address, never in a cookie: a browser would send that to every other port of this machine.
        self.token = secrets.token_urlsafe(32)

    def guard(self, app: web.Application) -> None:
        @web.middleware
        async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
            if refusal := self._refusal(request):
                return web.Response(
                    status=403, text=f"{refusal}; open the address that `hive web` printed.\n"
                )
            return await handler(request)

        async def restrict(_: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(_HEADERS)

        app.middlewares.append(check)
        app.on_response_prepare.append(restrict)

    def _refusal(self, request: web.Request) -> str | None:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not _is_loopback(host):
            return "hive answers only to a loopback name"
        if origin != f"http://{host}" and (origin is not None or "Upgrade" in request.headers):
            return "This request is not from hive's own page"
        if not secrets.compare_digest(
            request.query.get("token", "").encode(errors="replace"), self.token.encode()
        ):
            return "The token is missing or wrong"
        return None


def _is_loopback(host: str) -> bool:
    """On any port, since an SSH tunnel may change it."""
    try:
        return "@" not in host and URL(f"http://{host}").host in _LOOPBACK
    except ValueError:
        return False
