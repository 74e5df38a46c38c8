"""Which addresses a fetch may reach."""

import contextlib
import ipaddress
from collections.abc import Collection

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Refused(Exception):
    """A sentence for the caller."""


def without_extra(extra: str, purpose: str) -> Refused:
    return Refused(
        f"{purpose} needs the `{extra}` extra; "
        f"in hive's clone, run `scripts/setup {extra}` or `pip install '.[{extra}]'`."
    )


def endpoint(host: str, port: int) -> str:
    return (f"[{host}]:{port}" if ":" in host else f"{host}:{port}").lower()


def permits(address: str, host: str, port: int, allowed: Collection[str]) -> bool:
    """`address` is what `host` resolved to. `allowed` holds hosts, `host:port` pairs and networks."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        # These carry an IPv4 address inside, and reach it.
        inner = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 or 1 < int(ip) < 2**32 else None
        ip = ip.ipv4_mapped or ip.sixtofour or inner or ip
    if ip.is_global and not (ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False)):
        return True
    for entry in allowed:
        if entry.lower() in (host.lower(), endpoint(host, port)):
            return True
        with contextlib.suppress(ValueError):
            if ip in ipaddress.ip_network(entry, strict=False):
                return True
    return False
