from playwright.sync_api import expect

from tests.support.server import PASSWORD


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()
    page.get_by_role("heading", name=name, level=1).wait_for()


def invitation(page, seats):
    visit(page, "Team")
    click(page, "Invite a colleague")
    page.get_by_label("How many people").fill(str(seats))
    click(page, "Make a link")
    link = page.get_by_label("Send them this link").input_value()
    click(page, "Close")
    return link


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Join")
    page.get_by_role("heading", name="Texts", level=1).wait_for()


def begin(page, mode="expert"):
    page.get_by_text("First, read the whole text").wait_for()
    page.keyboard.press("Enter")
    if not page.get_by_role("button", name=f"{mode} mode").is_visible():
        page.keyboard.press("g")


def start_annotating(page, mode="expert"):
    page.goto("/projects/1")
    page.get_by_role("link", name="Start annotating").click()
    begin(page, mode)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator(".save-state")).to_have_text("All saved")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).first.click()
    return download.value.path()
