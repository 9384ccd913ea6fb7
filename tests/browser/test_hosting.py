from playwright.sync_api import expect

MARKUP = '<img src=x onerror="alert(1)">'


def test_a_text_and_its_project_go_to_the_trash_come_back_and_are_purged(researcher, open_page):
    project = researcher.post("projects", name=MARKUP)["id"]
    researcher.post(f"projects/{project}/texts", name=MARKUP, text="Time flies.")
    page = open_page(researcher)
    page.goto(f"/projects/{project}")

    def click(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).click()

    click("Edit", "Delete this text", "Yes, delete it")
    expect(page.get_by_role("region", name="Trash")).to_contain_text(MARKUP)
    click("Bring back")
    expect(page.get_by_role("row", name=MARKUP)).to_be_visible()
    page.get_by_role("link", name="Log").click()
    expect(page.get_by_role("row").nth(2)).to_contain_text(f"deleted the text {MARKUP}")
    assert page.locator("main img").count() == 0
    page.get_by_role("link", name="Settings").click()
    click("Delete this project", "Yes, delete it for everyone", "Purge", "Purge for good")
    expect(page.get_by_role("status")).to_contain_text("Purged.")
    assert researcher.get("trash") == []


def test_a_token_is_shown_once_and_revoked(researcher, open_page):
    page = open_page(researcher)
    page.goto("/account")
    page.get_by_label("What it is for").fill("My script")
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_label("Your new token").input_value()
    page.reload()
    page.get_by_role("button", name="Revoke").wait_for()
    assert token not in page.content()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("My script")).to_have_count(0)
    assert researcher.get("tokens") == []
