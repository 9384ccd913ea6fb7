"""With the real worker and models."""

from playwright.sync_api import expect

from tests.support.waiting import eventually

TEXT = "Yesterday the critics attacked her argument. Then the minister attacked their claims."


def test_suggestions_arrive_and_are_accepted_corrected_and_counted(workspace):
    w = workspace(TEXT, suggestions=True)
    page = w.page
    with page.expect_response(lambda r: "/drafts" in r.url and r.json()["drafts"], timeout=240_000):
        page.locator(".suggested", has_text="attacked").nth(1).wait_for(timeout=240_000)
    assert w.records() == {}
    w.press("ArrowRight ArrowRight ArrowRight")
    w.is_at("attacked")
    expect(page.locator(".drafted")).to_contain_text("Probably here: attack in speech or writing")
    expect(page.locator(".sense").first).to_contain_text("attack in speech or writing")
    w.press("Shift+R")
    record = w.records()["attacked"]
    assert ("relation" in record, "answers" in record) == (False, True)
    assert (record["answers"], "basic" in record) == ({"contextual": "yes"}, True)

    w.press("Shift+M")
    expect(page.get_by_role("option").first).to_contain_text("suggested")
    w.press("Escape / 'attacked' Enter Escape")
    expect(page.get_by_role("region", name="Like cases")).to_contain_text("critics attacked her")
    w.press("Space")
    stored = w.client.get(f"assignments/{w.assignment}")
    eventually(lambda: w.relations()["attacked"] == "none")
    assert stored["judgements"][0]["record"]["suggested"] == "indirect"

    page.goto(f"/projects/{w.project}/suggestions")
    row = page.get_by_role("table", name="What was done with suggestions").get_by_role("row").last
    expect(row.get_by_role("cell")).to_have_text(
        ["Researcher", "1 50.0%", "0 0.0%", "1 50.0%", "0", "0"]
    )


def test_a_possibly_missed_word_is_adjudicated(workspace):
    w = workspace("Critics attacked her argument.", suggestions=True)
    w.page.locator(".suggested").first.wait_for(timeout=240_000)
    w.press("Space " * 4)
    assert len(w.records()) == 4
    path = f"projects/{w.project}"
    w.client.post(f"{path}/rounds/{w.client.get(f'{path}/rounds')[0]['id']}/close")
    w.page.goto(f"/{path}/adjudication")
    w.page.get_by_label("Cases").select_option("Possibly missed")
    expect(w.page.locator(".cases b")).to_have_text(["attacked"])
    w.page.get_by_role("button", name="Indirect").click()
    expect(w.page.get_by_role("status")).to_have_text("0 open All saved")
    assert w.client.get(f"{path}/findings")["profiles"][0]["density"]["count"] == 1
