import pytest

import clipdown
from clipdown.policy.addresses import HostList, check_address, is_public
from tests.support.pages import page
from tests.support.server import Reply, Server


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "198.18.0.1", "192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
        *("::", "::1", "fe80::1%eth0", "fc00::1", "ff02::1", "2001:db8::1", "::127.0.0.1"),
        *("::ffff:127.0.0.1", "::ffff:100.64.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "2001::1"),
    ],
)
def test_private_and_reserved_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"]
)
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("entry", "host", "port", "expected"),
    [
        ("LocalHost", "localhost.", 1, True),
        ("localhost:3000", "localhost", 3000, True),
        ("localhost:3000", "localhost", 3001, False),
        ("http://wiki.lan/", "wiki.lan", 80, True),
        ("wiki.lan", "a.wiki.lan", 80, False),
        ("::1", "0:0::1", 80, True),
        ("[::1]:80", "::1", 80, True),
        ("bücher.lan", "xn--bcher-kva.lan", 80, True),
    ],
)
def test_host_lists(entry, host, port, expected):
    assert HostList([entry]).has(host, port) is expected


@pytest.mark.parametrize("entry", ["", "*", "10.0.0.0/8", "a:b"])
def test_what_is_no_host_is_refused(entry):
    with pytest.raises(clipdown.InvalidRequestError):
        HostList([entry])


def test_a_strangers_name_for_an_allowed_address_is_refused():
    with pytest.raises(clipdown.PrivateAddressError, match=r"rebind\.example \(127\.0\.0\.1\)"):
        check_address("rebind.example", 80, "127.0.0.1", HostList(["127.0.0.1"]))


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1", "127.1"]
)
def test_nothing_private_is_reached_by_default(server, host):
    server.add("/", page())
    with pytest.raises(clipdown.PrivateAddressError, match="allow-private"):
        clipdown.read(f"http://{host}:{server.port}/")
    assert server.requests == []


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("/", lambda url: Reply("", 302, {"Location": url})),
        ("/", lambda url: page("", head=f'<meta http-equiv="refresh" content="0;url={url}">')),
        ("/robots.txt", lambda url: Reply("", 301, {"Location": url})),
    ],
    ids=["redirect", "refresh", "robots"],
)
def test_every_hop_is_checked(server, other_server, path, route):
    server.add("/", page())
    server.add(path, route(other_server.add("/secret", page())))
    with pytest.raises(clipdown.PrivateAddressError):
        clipdown.read(server.url(), allow_private=[server.host])
    assert other_server.requests == []


def test_the_settings_file_allows_a_host(server, home):
    (home / "settings.toml").write_text(f'allow_private = ["{server.host}"]')
    assert clipdown.read(server.add("/", page())).title == "Siting a gauge"


def test_a_kept_copy_does_not_get_past_the_guard():
    with Server() as site:
        url = site.add("/", Reply(page(), headers={"Cache-Control": "max-age=600"}))
        assert clipdown.read(url, allow_private="127.0.0.1").http_status == 200
        with pytest.raises(clipdown.PrivateAddressError):
            clipdown.read(url)
