"""The decision alone: nothing here opens a connection."""

import pytest

from hive_tui.addons.web.guard import permits

LOCAL = """
127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 198.18.0.1 224.0.0.1
255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1
::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
"""


@pytest.mark.parametrize("address", LOCAL.split())
def test_local_and_private_addresses_are_refused(address):
    assert not permits(address, "shop.example", 80, ["other.example", "203.0.113.0/24"])


@pytest.mark.parametrize(
    "address", ["1.1.1.1", "172.32.0.1", "2606:4700::1", "::ffff:1.1.1.1", "64:ff9b::1.1.1.1"]
)
def test_public_ones_are_not(address):
    assert permits(address, "shop.example", 80, [])


@pytest.mark.parametrize(
    ("entry", "address", "host", "expected"),
    [
        ("Wiki.lan", "10.0.0.5", "wiki.lan", True),
        ("wiki.lan", "10.0.0.5", "wiki.lan.example", False),
        ("wiki.lan:8080", "10.0.0.5", "wiki.lan", True),
        ("wiki.lan:80", "10.0.0.5", "wiki.lan", False),
        ("[::1]:8080", "::1", "::1", True),
        ("10.0.0.0/24", "10.0.0.5", "wiki.lan", True),
        ("10.0.0.0/24", "10.0.1.5", "wiki.lan", False),
        ("10.0.0.0/24", "::1", "wiki.lan", False),
    ],
)
def test_config_allows_a_host_a_port_or_a_network(entry, address, host, expected):
    assert permits(address, host, 8080, [entry]) == expected
