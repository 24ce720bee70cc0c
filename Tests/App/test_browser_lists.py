from harness import png
from playwright.sync_api import expect
from ui import follow, press, save, submit, swipe, titles


def test_adding_lists_and_items(server, visit):
    page = visit(server.url)
    submit(page, "Add List", "Done", {})
    expect(page.get_by_text("Insert text")).to_be_visible()
    page.get_by_placeholder("Insert list name").fill("W")
    expect(page.get_by_text("Insert text")).to_have_count(0)
    press(page, "Cancel")

    hostile = '<b>"x"</b>\'; --'
    for name in ["Work trip", "Work", hostile]:
        save(page, "Add List", "Done", {"Insert list name": name})
    submit(page, "Add List", "Done", {"Insert list name": " work "})
    expect(page.get_by_role("alertdialog", name="List already added")).to_contain_text(
        "List name already present"
    )
    press(page, "OK")
    press(page, "Cancel")
    expect(titles(page)).to_have_text([hostile, "Work", "Work trip"])

    follow(page, "Work trip")
    for name in ["Socks", "Adapter"]:
        save(page, "Add Item", "Done", {"Item name": name})
    submit(page, "Add Item", "Done", {"Item name": "SOCKS"})
    expect(page.get_by_role("alertdialog", name="Item already added")).to_contain_text(
        "Item name already present"
    )

    assert server.stop() == 0
    server.start()
    page.reload()
    expect(titles(page)).to_have_text(["Adapter", "Socks"])


def test_swiping_deletes_and_undo_restores(server, visit):
    shop = server.add_list("Shop", "Rice", "Salt", "Tea")
    tea = server.all(f"/api/lists/{shop}/items")[2]["id"]
    server.request("PUT", f"/api/items/{tea}/image", png())
    page = visit(f"{server.url}/lists/{shop}", phone=True)
    delete = page.get_by_role("button", name="Delete Rice")
    expect(delete).not_to_be_in_viewport(ratio=0.5)
    swipe(page, "Rice", 100)
    expect(delete).to_be_in_viewport(ratio=0.9)
    delete.tap()
    expect(titles(page)).to_have_text(["Salt", "Tea"])
    swipe(page, "Salt", 280)
    expect(titles(page)).to_have_text(["Tea"])

    press(page, "Edit")
    press(page, "Delete List")
    expect(page.get_by_text("No lists yet")).to_be_visible()
    press(page, "Undo")
    expect(titles(page)).to_have_text(["Shop"])
    assert server.request("GET", f"/api/items/{tea}/image").body == png()


def test_ticking_clearing_moving_and_merging(server, visit):
    home, shop = server.add_list("Home", "Tape"), server.add_list("Shop", "Rice", "Salt", "tape")
    page = visit(f"{server.url}/lists/{shop}")
    for name in ["Rice", "Salt"]:
        page.get_by_role("checkbox", name=name).check()
    expect(page.get_by_text("2 ticked")).to_be_visible()
    save(page, "Add Item", "Done", {"Item name": "rice"})
    expect(page.get_by_role("checkbox", name="Rice")).not_to_be_checked()
    press(page, "Clear Ticked")
    expect(titles(page)).to_have_text(["Rice", "tape"])

    press(page, "Edit tape")
    page.get_by_label("Move to").select_option(label="Home")
    press(page, "Done")
    press(page, "Merge")
    expect(titles(page)).to_have_text(["Rice"])
    submit(page, "Edit", "Done", {"Insert list name": "home"})
    press(page, "Merge")
    expect(titles(page)).to_have_text(["Rice", "Tape"])
    assert page.url.endswith(home)


def test_suggestions_near_matches_and_pasting(server, visit):
    page = visit(f"{server.url}/lists/{server.add_list('Shop', 'Tomato', 'Oat milk')}")
    press(page, "Add Item")
    field = page.get_by_placeholder("Item name")
    field.fill("mil")
    press(page, "Oat milk")
    expect(field).to_have_value("Oat milk")
    field.fill("Tomatoes")
    expect(page.get_by_text("Similar to “Tomato”")).to_be_visible()
    press(page, "Done")
    expect(titles(page)).to_have_count(3)

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('- Eggs\\n- tomato\\n- Jam')")
    press(page, "Add Item")
    page.keyboard.press("Control+V")
    press(page, "Done")
    expect(page.get_by_role("alertdialog", name="Added 2 items")).to_contain_text(
        "Already there: “Tomato”"
    )


def test_a_photo_is_scaled_in_the_browser(server, visit):
    page = visit(f"{server.url}/lists/{server.add_list('Shop', 'Rice')}")
    press(page, "Edit Rice")
    chooser = page.get_by_label("Choose Photo")
    chooser.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"text"})
    expect(page.get_by_text("not a picture")).to_be_visible()
    chooser.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": png(2400, 1200)})
    press(page, "Done")
    expect(page.locator(".row img")).to_have_js_property("naturalWidth", 800)
    press(page, "Edit Rice")
    press(page, "Remove Photo")
    press(page, "Done")
    expect(page.locator(".row img[src$='checkmark.png']")).to_be_visible()


def test_long_lists_page_as_you_scroll(server, visit):
    names = [f"Row {number}" for number in range(230)]
    page = visit(f"{server.url}/lists/{server.add_list('Long', *names)}")
    for shown in [100, 200]:
        expect(titles(page)).to_have_count(shown)
        titles(page).last.scroll_into_view_if_needed()
    page.get_by_role("checkbox", name="Row 229").check()
    expect(page.get_by_text("1 ticked")).to_be_attached()
    expect(titles(page)).to_have_text(names)
