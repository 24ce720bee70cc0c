from datetime import UTC, datetime, timedelta

from harness import morelists
from playwright.sync_api import expect
from ui import press, save, submit, titles


def test_changes_arrive_without_disturbing_typing(server, store, visit):
    url = f"{server.url}/lists/{server.add_list('Shop')}"
    phone, laptop = visit(url, phone=True), visit(url)
    press(phone, "Add Item")
    phone.keyboard.type("Pep")
    save(laptop, "Add Item", "Done", {"Item name": "Salt"})
    expect(titles(phone)).to_have_text(["Salt"])
    morelists("import", "-", "--into", "shop", "--store", store, input="Tea")
    expect(titles(phone)).to_have_text(["Salt", "Tea"])
    phone.keyboard.type("per\n")
    expect(titles(laptop)).to_have_text(["Pepper", "Salt", "Tea"])


def test_two_people_edit_different_fields(server, visit):
    book = server.add("/api/books", title="Emma", author="Austin")["id"]
    first, second = (visit(f"{server.url}/books/{book}") for _ in range(2))
    press(first, "Edit")
    first.get_by_label("Write a review").fill("Sly.")
    save(second, "Edit", "Save", {"Author's name": "Austen"})
    press(first, "Save")
    expect(second.get_by_text("Sly.")).to_be_visible()
    stored = server.get(f"/api/books/{book}")
    assert [stored[key] for key in ["author", "review", "rating", "genre"]] == [
        "Austen",
        "Sly.",
        None,
        None,
    ]


def test_a_tick_without_signal_fails_in_plain_sight(server, visit):
    page = visit(f"{server.url}/lists/{server.add_list('Shop', 'Salt')}", phone=True)
    page.context.set_offline(True)
    page.get_by_role("checkbox", name="Salt").click()
    expect(page.get_by_role("alertdialog", name="Not saved")).to_be_visible()
    press(page, "OK")
    expect(page.get_by_role("checkbox", name="Salt")).not_to_be_checked()


def test_typed_text_outlasts_the_server(server, visit):
    page = visit(server.url)
    server.stop()
    expect(page.get_by_role("alert").filter(has_text="Can’t reach the server")).to_be_visible()
    submit(page, "Add List", "Done", {"Insert list name": "Shop"})
    expect(page.get_by_role("dialog")).to_contain_text("not saved yet")
    server.start()
    expect(page.locator("#offline")).to_be_empty()
    press(page, "Done")
    expect(titles(page)).to_have_text(["Shop"])


def test_the_installed_app_waits_for_its_server(server, visit):
    server.add_list("Shop")
    page = visit(server.url, phone=True)
    page.add_init_script("matchMedia = () => ({ matches: true })")
    page.reload()
    page.evaluate("navigator.serviceWorker.ready")
    server.stop()
    page.reload()
    expect(page.locator(".splash")).to_contain_text("Can’t reach the server")
    expect(page.locator(".splash h1")).to_have_css("text-align", "center")
    server.start()
    expect(titles(page)).to_have_text(["Shop"])


def test_a_countdown_turns_round_at_lift_off(server, visit):
    page = visit(server.url)
    path = f"/api/launch-lists/{server.add('/api/launch-lists', name='L')['id']}/launches"
    soon = (datetime.now(UTC) + timedelta(seconds=4)).isoformat()
    page.goto(f"{server.url}/launch/{server.add(path, name='Vega', launchDate=soon)['id']}")
    expect(page.get_by_text("Since lift-off")).to_be_visible()
