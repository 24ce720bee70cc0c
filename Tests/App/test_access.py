import subprocess
import time
from contextlib import closing

import pytest
from harness import Server
from playwright.sync_api import expect


@pytest.fixture
def guarded(store):
    """A server that demands a token, as it does behind a proxy."""
    with Server(
        "--store", store, "--public-url", "http://lists.test", stderr=subprocess.PIPE
    ) as server:
        server.token = server.process.stderr.readline().strip().split("token=")[1]
        yield server


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.test"},
        {"Host": "127.0.0.1.other.test"},
    ],
    ids=str,
)
def test_foreign_requests_are_refused(server, headers):
    assert server.request("POST", "/api/lists", {"name": "A"}, headers).status == 403
    assert server.request("GET", "/", headers=headers).status == 403
    assert server.all("/api/lists") == []


def test_pages_have_a_strict_policy(server):
    policy = server.request("GET", "/", headers={"Origin": server.url}).headers[
        "Content-Security-Policy"
    ]
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_a_host_beyond_loopback_needs_the_token():
    with Server("--preview", "--host", "0.0.0.0", stderr=subprocess.PIPE) as server:
        token = server.process.stderr.readline().strip().split("token=")[1]
        for path in ["/", "/api/lists", "/api/events", "/api/export"]:
            assert server.request("GET", path).status == 401
        assert (
            server.request("GET", "/api/lists", headers={"Authorization": f"Bearer {token}"}).status
            == 200
        )


def test_the_token_is_private_and_outlives_a_restart(guarded, store):
    guarded.stop()
    guarded.start()
    headers = {
        "Authorization": f"Bearer {guarded.token}",
        "Host": "lists.test",
        "Origin": "http://lists.test",
    }
    assert guarded.request("POST", "/api/lists", {"name": "A"}, headers).status == 201
    assert store.with_suffix(".sqlite.token").stat().st_mode & 0o077 == 0


def test_cookies_may_come_in_several_headers(guarded):
    with closing(guarded.connect()) as connection:
        connection.putrequest("GET", "/sign-in")
        connection.putheader("Cookie", "other=1")
        connection.putheader("Cookie", f"morelists-token={guarded.token}")
        connection.endheaders()
        assert connection.getresponse().headers["Location"] == "/"


def test_wrong_guesses_are_slowed(guarded):
    start = time.monotonic()
    for guess in ["a", "b", "c"]:
        assert (
            guarded.request(
                "GET", "/api/lists", headers={"Authorization": f"Bearer {guess}"}
            ).status
            == 401
        )
    assert time.monotonic() - start > 1.4


def test_signing_in_by_link_and_by_form(guarded, visit):
    page = visit(f"{guarded.url}/sign-in?token={guarded.token}")
    expect(page.get_by_role("heading", name="My Lists")).to_be_visible()
    assert guarded.token not in page.url and page.context.cookies()[0]["httpOnly"]

    page = visit(guarded.url)
    for token, result in [("wrong", "That token is not right."), (guarded.token, "No lists yet")]:
        page.get_by_label("Access token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text(result)).to_be_visible()
