"""What a rendered page may reach, and what is refused. Every address here is the test's own."""

import base64
import gzip
import select
import socket
import ssl
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import trustme

import clipdown
from clipdown import errors
from clipdown.options import Options
from clipdown.secrets.sites import keep_site
from tests.support.keyrings import MemoryKeyring, using
from tests.support.late_pages import LAST, page, serve_routes
from tests.support.rendering import SHARED_LOOP, Renderer
from tests.support.server import Reply, Server

pytestmark = SHARED_LOOP

WAYS_OUT = {
    "fetch": "fetch(to)",
    "XMLHttpRequest": "const x = new XMLHttpRequest(); x.open('GET', to); x.send()",
    "beacon": "navigator.sendBeacon(to)",
    "socket": "new WebSocket(to.replace('http', 'ws'))",
    "events": "new EventSource(to)",
    "module": "import(to)",
    "stylesheet": "out.append(make('link', {rel: 'stylesheet', href: to}))",
    "frame": "out.append(make('iframe', {src: to}))",
    "redirect": "fetch(`/redirect?${to}`)",
    "worker": "new Worker(blob(`fetch('${to}')`))",
    "shared worker": "new SharedWorker(blob(`fetch('${to}')`))",
    "service worker": "navigator.serviceWorker.register(`/service.js?${to}`)",
}
# These do not connect even where it is allowed.
WAYS_SHUT = {
    "preconnect": "out.append(make('link', {rel: 'preconnect', href: to}))",
    "window": "open(to)",
    "peer": """const iceServers = [{urls: `stun:${new URL(to).host}`}];
      const peer = new RTCPeerConnection({iceServers});
      peer.createDataChannel('a'); peer.setLocalDescription()""",
}


async def sockets_reached(server, ways, *, allowed):
    """Which ways get through to a socket of their own."""
    with ExitStack() as stack:
        sockets = {}
        for name in ways:
            kind = socket.SOCK_DGRAM if name == "peer" else socket.SOCK_STREAM
            sockets[name] = stack.enter_context(socket.socket(type=kind))
            sockets[name].bind(("127.0.0.1", 0))
            if kind == socket.SOCK_STREAM:
                sockets[name].listen()
        script = """
        const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
        const blob = (code) => URL.createObjectURL(new Blob([code]));"""
        for name, code in ways.items():
            script += (
                f"{{ const to = 'http://127.0.0.1:{sockets[name].getsockname()[1]}/'; {code} }}"
            )

        def reached():
            return {name for name, own in sockets.items() if select.select([own], [], [], 0)[0]}

        def redirect(handler):
            return Reply("", 302, {"Location": urlsplit(handler.path).query})

        def all_tried(_):
            for _ in range(300 if allowed else 15):
                if reached() >= set(WAYS_OUT) or server.closing.wait(0.1):
                    break
            return LAST

        server.add("/redirect", redirect)
        server.add("/tried", all_tried)
        server.add("/service.js", Reply("fetch(location.search.slice(1))", type="text/javascript"))
        script += "add(await (await fetch('/tried')).text()); out.id = 'done'"
        hosts = ["127.0.0.1" if allowed else server.host]
        async with clipdown.Reader(allow_private=hosts) as reader:
            document = await Renderer(reader).read(
                server.add("/", page("", script)), wait_for="#done"
            )
        assert LAST in document.markdown
        return reached()


async def test_every_way_out_works_where_it_is_allowed(server):
    assert await sockets_reached(server, WAYS_OUT | WAYS_SHUT, allowed=True) == set(WAYS_OUT)


async def test_no_way_out_reaches_a_private_address(server):
    assert await sockets_reached(server, WAYS_OUT | WAYS_SHUT, allowed=False) == set()


async def test_a_main_frame_sent_to_a_private_address_is_refused(server, other_server):
    # With no robots.txt to fetch first, it is the guard that has to refuse.
    url = server.add("/", page(script=f"location.href = '{other_server.url()}'"))
    async with clipdown.Reader(allow_private=[server.host], ignore_robots=["127.0.0.1"]) as reader:
        with pytest.raises(errors.PrivateAddressError, match=other_server.host):
            await Renderer(reader).read(url)
    assert other_server.requests == []


@pytest.mark.parametrize(
    "hop",
    [
        Reply("", 302, {"Location": "/private"}),
        page(script="await sleep(500); location.href = '/private'"),
        page("<meta http-equiv=refresh content='0; url=/private'>"),
    ],
    ids=["header", "script", "refresh"],
)
async def test_robots_txt_is_obeyed_on_every_hop(renderer, server, hop):
    server.add("/robots.txt", Reply("User-agent: *\nDisallow: /private", type="text/plain"))
    with pytest.raises(errors.RobotsDisallowedError):
        await renderer.read(server.add("/", hop))
    assert "/private" not in server.paths


SOLVER = "<script>fetch('/solved').then(() => location.href = '/inside')</script>"
REFUSALS = {
    "a check with status 200": (Reply(f"<script id=anubis_challenge></script>{SOLVER}"), "blocked"),
    "a check by header": (Reply(SOLVER, 202, {"x-amzn-waf-action": "challenge"}), "blocked"),
    "a check with status 503": (Reply(f"<script>_cf_chl_opt = 1</script>{SOLVER}", 503), "blocked"),
    "forbidden": (Reply(SOLVER, 403), "blocked"),
    "a password prompt": (Reply("", 401, {"WWW-Authenticate": "Basic"}), "blocked"),
    "not found": (Reply("", 404), "http_error"),
    "a body cut off": (lambda h: h.wfile.write(HEAD + SIZED) and None, "network"),
    "chunks cut off": (lambda h: h.wfile.write(HEAD + CHUNKED) and None, "network"),
    "a hang-up": (lambda _: None, "network"),
    "a loop of redirects": (Reply("", 302, {"Location": "/end"}), "network"),
    "a local file": (Reply("", 302, {"Location": "file:///no/such/file"}), "network"),
}
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
SIZED = b"Content-Length: 9999\r\n\r\n<p>Half"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n7\r\n<p>Half\r\n"


@pytest.mark.parametrize("name", REFUSALS)
async def test_a_later_navigation_is_judged_before_its_scripts_run(renderer, server, name):
    reply, code = REFUSALS[name]
    server.add("/end", reply)
    with pytest.raises(errors.ClipdownError) as caught:
        await renderer.read(server.add("/", page("", "location.href = '/end'", introduced=False)))
    assert caught.value.code == code
    assert "/solved" not in server.paths


@pytest.mark.parametrize("name", ["a check with status 200", "not found", "a hang-up"])
async def test_the_first_navigation_is_judged_too(renderer, server, name):
    reply, code = REFUSALS[name]
    with pytest.raises(errors.ClipdownError) as caught:
        await renderer.read(server.add("/", reply))
    assert caught.value.code == code
    assert "/solved" not in server.paths


async def test_a_whole_body_is_no_error_although_the_server_hangs_up(renderer, server):
    url = server.add("/", lambda h: h.wfile.write(HEAD + CHUNKED + b"0\r\n\r\n") and None)
    assert "Half" in await renderer.markdown(url)


async def test_a_film_is_an_unsupported_type(renderer, server):
    with pytest.raises(errors.UnsupportedTypeError):
        await renderer.read(server.add("/", Reply(b"\0" * 99, type="video/mp4")))


async def test_a_check_that_a_script_puts_up_is_not_waited_out(renderer, server):
    script = "out.innerHTML = '<p id=px-' + 'captcha>'; await sleep(30000); fetch('/solved')"
    with pytest.raises(errors.BlockedError):
        await renderer.read(server.add("/", page(script=script, introduced=False)))
    assert "/solved" not in server.paths


async def test_a_page_cannot_open_a_local_file(renderer, server, tmp_path):
    (tmp_path / "note.html").write_text("<p>A local note.</p>")
    note = (tmp_path / "note.html").as_uri()
    url = server.add("/", page(f"<iframe src={note}></iframe>", f"location.href = '{note}'"))
    assert "A local note" not in await renderer.markdown(url)


async def test_nothing_is_downloaded(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    server.add("/a.zip", Reply(b"PK", headers={"Content-Disposition": "attachment"}))
    script = "document.querySelector('a').click(); await sleep(1000); location.href = '/a.zip'"
    url = server.add("/", page("<a download=b.zip href='data:,PK'>Get</a>", script))
    async with clipdown.Reader(allow_private=[server.host]) as reader:
        assert "harbour master" in await Renderer(reader).markdown(url)
    assert "/a.zip" in server.paths
    assert not [*tmp_path.rglob("*.zip*"), *tmp_path.rglob("*.crdownload")]


@pytest.mark.parametrize("how", ["document", "request", "tree"])
async def test_a_page_is_bounded_in_size(renderer, server, how):
    bomb = Reply(gzip.compress(b" " * 60_000_000, 1), headers={"Content-Encoding": "gzip"})
    server.add("/bomb", bomb)
    script = {
        "document": "location.href = '/bomb'",
        "request": "await (await fetch('/bomb')).text()",
        "tree": "add('A long title'); out.lastChild.title = 'x'.repeat(51e6)",
    }[how]
    with pytest.raises(errors.TooLargeError):
        await renderer.read(server.add("/", page(script=script, introduced=False)))


async def test_every_request_names_clipdown(renderer, server):
    serve_routes(server)
    script = "new Worker('/worker.js').onmessage = () => add(navigator.userAgent)"
    assert "clipdown/" in await renderer.markdown(server.add("/", page(script=script)))
    assert len(server.requests) == 4
    assert all("clipdown/" in request.headers["user-agent"] for request in server.requests)


async def test_credentials_go_to_their_own_origin_only(server, other_server):
    other_server.add("/frame", f"<script>fetch('{server.url('/from-a-stranger')}')</script>")
    server.add("/away", Reply("", 302, {"Location": other_server.url("/landed")}))
    script = f"""document.cookie = 'theme=dark'; fetch('/api'); fetch('/away');
    fetch('{other_server.url("/direct")}')"""
    url = server.add("/", page(f"<iframe src={other_server.url('/frame')}></iframe>", script))
    with using(MemoryKeyring()):
        await keep_site(server.origin, {"Authorization": "Bearer k", "Cookie": "id=k"}, agents=True)
        async with clipdown.Reader(allow_private=["127.0.0.1"]) as reader:
            assert (await reader.load(url, Options(mode="browser"))).capture.private
            public = await reader.load(other_server.add("/", page()), Options(mode="browser"))
    assert not public.capture.private
    sent = {request.path: request.headers for request in server.requests + other_server.requests}
    assert {"/landed", "/direct", "/from-a-stranger"} <= sent.keys()
    assert [
        r.path for r in other_server.requests if "k" in r.headers.get("authorization", "")
    ] == []
    assert [r.path for r in other_server.requests if "id=k" in r.headers.get("cookie", "")] == []
    assert "authorization" not in sent["/from-a-stranger"]
    assert sent["/api"]["authorization"] == "Bearer k"
    assert sent["/api"]["cookie"] == "id=k; theme=dark"
    assert next(r for r in server.requests if r.path == "/").headers["cookie"] == "id=k"


@pytest.fixture
def secure_server(tmp_path):
    """An HTTPS server, and the file of the authority that signed its certificate."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with Server(tls=context) as site:
        serve_routes(site)
        site.add("/", page(script="add(await get(LAST))"))
        yield site, str(tmp_path / "authority.pem")


async def test_an_untrusted_certificate_is_an_error(secure_server):
    site, _ = secure_server
    async with clipdown.Reader(allow_private=[site.host], ignore_robots=[site.host]) as reader:
        with pytest.raises(errors.NetworkError, match=r"CERT_AUTHORITY_INVALID.*SSL_CERT_FILE"):
            await Renderer(reader).read(site.url())
    assert site.requests == []


async def test_https_with_an_authority_that_the_person_trusts(secure_server, monkeypatch):
    site, authority = secure_server
    monkeypatch.setenv("SSL_CERT_FILE", authority)
    async with clipdown.Reader(allow_private=[site.host], ignore_robots=[site.host]) as reader:
        assert LAST in await Renderer(reader).markdown(site.url())


def tunnel_to(site):
    def route(handler):
        with socket.create_connection(("127.0.0.1", site.port)) as far:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    return route


async def test_the_persons_proxy_is_used(server, other_server, secure_server, monkeypatch):
    secure, authority = secure_server
    proxy = other_server
    proxy.add(secure.host, tunnel_to(secure))
    proxy.add(server.url("/plain"), page(script="add(await (await fetch('/more')).text())"))
    proxy.add(server.url("/more"), "From the proxy.")
    monkeypatch.setenv("SSL_CERT_FILE", authority)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://me:word@{proxy.host}")
    hosts = [server.host, secure.host]
    async with clipdown.Reader(allow_private=hosts, ignore_robots=["127.0.0.1"]) as reader:
        assert "From the proxy." in await Renderer(reader).markdown(server.url("/plain"))
        assert LAST in await Renderer(reader).markdown(secure.url())
        with pytest.raises(errors.PrivateAddressError):
            await Renderer(reader).read(proxy.url())
    assert server.requests == []
    assert secure.host in proxy.paths
    logins = {request.headers["proxy-authorization"] for request in proxy.requests}
    assert logins == {"Basic " + base64.b64encode(b"me:word").decode()}
    assert all("proxy-authorization" not in request.headers for request in secure.requests)
