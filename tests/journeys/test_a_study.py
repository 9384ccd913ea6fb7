import re

from playwright.sync_api import expect

from tests.journeys.steps import (
    begin,
    click,
    downloaded,
    invitation,
    join,
    press,
    start_annotating,
    visit,
)
from tests.support.files import word_file
from tests.support.server import Client

# Six words each. The last differs from text to text.
SENTENCES = {
    "news": "Critics attacked the plan on day{}.",
    "fiction": "She ate the bread with jam{}.",
}


def test_twenty_word_files_become_density_tables_and_a_methods_paragraph(manager, open_page):
    page, client = manager
    click(page, "Make the project")
    kind = "application/octet-stream"
    page.get_by_label("Upload texts").set_input_files(
        [
            {"name": f"{genre} {n}.docx", "mimeType": kind, "buffer": word_file(sentence.format(n))}
            for genre, sentence in SENTENCES.items()
            for n in range(10)
        ]
    )
    expect(page.get_by_text("20 texts, 120 words")).to_be_visible()
    for genre in SENTENCES:
        click(page, "Give texts a genre")
        page.get_by_label("Its value for these texts").fill(genre)
        page.get_by_label("Choose those with these letters").fill(genre)
        click(page, "Save")
    link, team = invitation(page, 3), [open_page(Client(client.url)) for _ in range(3)]
    for number, its in enumerate(team):
        join(its, link, f"Annotator {number + 1}")

    page.goto("/projects/1/rounds")
    click(page, "New training round")
    click(page, "Start the training")
    page.get_by_role("region", name="Training 1").wait_for()
    for its in team:
        start_annotating(its)
        press(its, "Space " * 15)
        expect(its.get_by_role("region", name="The key")).to_be_visible()
    close(page, "Training 1")

    new_round(page, "Sample", "A random fifth of each genre")
    click(page, "Start the round")
    page.get_by_role("region", name="Round 1").get_by_text("Closed on").wait_for()
    for number, its in enumerate(team):
        start_annotating(its)
        for left in range(3, -1, -1):
            is_news = "Critics" in its.locator(".reader").inner_text()
            last = "m" if number == 0 else "Space"
            press(its, f"Space m Space Space {last} Space" if is_news else "Space " * 6)
            if left:
                its.keyboard.press("Shift+N")
                begin(its)
    close(page, "Sample")
    # 72 ratings, of which 8 say MRW; the three part on 2 of 24 words.
    expect(page.get_by_role("row", name="Fleiss’ κ").first).to_contain_text("0.719")
    methods = downloaded(page, "Web page").read_text("utf-8")
    assert re.search(r"MIPVU.*0\.72", methods, re.DOTALL)

    visit(page, "Adjudication")
    expect(page.get_by_role("status")).to_contain_text("2 open")
    page.keyboard.press("m")
    page.keyboard.press("m")
    expect(page.get_by_role("status")).to_have_text("0 open All saved")

    visit(page, "Rounds")
    new_round(page, "The rest", "Those not yet annotated")
    page.get_by_label("Who gets what").select_option("sample")
    page.get_by_label("Per cent coded twice").fill("0")
    page.get_by_role("dialog").get_by_label("Suggestions").select_option("true")
    click(page, "Start the round")
    page.get_by_role("region", name="The rest").wait_for()
    for its in team:
        start_annotating(its)
        while True:
            if "Critics" in its.locator(".reader").inner_text():
                its.locator(".suggested", has_text="attacked").wait_for(timeout=240_000)
                press(its, "Space Enter Space Space m Space")
            else:
                press(its, "Space " * 6)
            if its.get_by_role("button", name="Back to the texts").is_visible():
                break
            its.keyboard.press("Shift+N")
            begin(its)
    page.reload()
    expect(page.get_by_role("table", name="What was done with suggestions")).to_contain_text(
        re.compile(r"Annotator 1[1-9]")
    )
    close(page, "The rest")
    page.get_by_role("heading", name="Agreement in “The rest”").wait_for()

    visit(page, "Findings")
    expect(page.get_by_role("heading", name="16.7% of 120 lexical units")).to_be_visible()
    tables = downloaded(page, "Web page").read_text("utf-8")
    assert re.search(r"fiction.*?0.*?news.*?20.*?60", tables, re.DOTALL)


def new_round(page, name, choice):
    click(page, "New round")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("checkbox", name="Researcher").uncheck()
    click(page, choice)


def close(page, name):
    page.get_by_role("region", name=name).get_by_role("button", name="Close the round").click()
    click(page, "Close it")
    page.get_by_role("dialog").wait_for(state="detached")
