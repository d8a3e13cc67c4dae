from playwright.sync_api import expect

MARKUP = '<img src="x" onerror="document.title = 1"><b>nmsl</b>'


def test_the_popups_link_unlocks_the_page_once_and_a_tried_line_stays_text(chromium, daemon):
    popup = chromium.open_popup()
    with chromium.context.expect_page() as opened:
        popup.get_by_role("button", name="Status page").click()
    page = opened.value

    page.get_by_label("Try a line").fill(MARKUP)
    page.get_by_label("Try a line").press("Enter")
    expect(page.locator("#verdict")).to_contain_text(MARKUP)
    expect(page.locator("#verdict").locator("img, b")).to_have_count(0)
    expect(page).to_have_title("LocalGuard")

    # The page takes the link out of the address bar, but its navigation entry keeps it.
    link = page.evaluate("performance.getEntriesByType('navigation')[0].name")
    assert link.startswith(f"{daemon.url}/#link=")
    latecomer = chromium.context.new_page()
    with latecomer.expect_response("**/v1/visit") as visit:
        latecomer.goto(link)
    assert visit.value.status == 403
    expect(latecomer.locator("#locked")).to_be_visible()
    expect(latecomer.get_by_label("Try a line")).to_be_hidden()
