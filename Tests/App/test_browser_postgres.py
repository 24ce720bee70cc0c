"""A browser whose server has lost its database."""

from cluster import Cluster
from harness import Server
from playwright.sync_api import expect
from ui import add, follow, saved, titles


def test_pages_show_as_last_seen_and_edits_wait(visit):
    with Cluster() as cluster, Server("--store", cluster.url) as server:
        shop = server.add_list("Shop", "Milk")
        server.request("POST", "/api/books", {"title": "Emma", "author": "Jane Austen"})
        page = visit(f"{server.url}/books", phone=True)
        page.evaluate("navigator.serviceWorker.ready")
        follow(page, "My Lists")
        follow(page, "Shop")
        expect(titles(page)).to_have_text(["Milk"])

        cluster.kill()
        notice = page.locator("#offline")
        for show in (lambda: follow(page, "Bookworm"), page.reload):
            show()
            expect(notice).to_have_text("Not up to date")
            expect(titles(page)).to_have_text(["Emma"])
        follow(page, "My Lists")
        expect(notice).to_be_empty()
        follow(page, "Shop")
        add(page, "Jam")
        expect(notice).to_have_text("1 waiting · The database is not available")
        bounds, heading = notice.bounding_box(), page.locator("h1").bounding_box()
        assert 0 < bounds["y"] < bounds["y"] + bounds["height"] <= heading["y"]
        follow(page, "Bookworm")

        cluster.start()
        saved(page)
        expect(notice).to_be_empty()
        assert sorted(server.names(f"/api/lists/{shop}/items")) == ["Jam", "Milk"]
