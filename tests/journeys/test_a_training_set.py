import zipfile

from datasets import load_dataset
from playwright.sync_api import expect

from tests.journeys.steps import begin, click, downloaded, press, visit
from tests.support.files import workbook

SENTENCES = 700
NEW = "El Gobierno quiere impulsar la economía y frenar la caída del empleo."


def test_a_spanish_sheet_trains_a_model_and_grows_into_a_ubmi_corpus(manager, corpora, tmp_path):
    page, _ = manager
    page.get_by_label("Language of the texts").select_option("es")
    click(page, "Make the project")
    blocks = (corpora / "cometa/cometa_train.tsv").read_text("utf-8").split("\n\n")[:SENTENCES]
    rows = [
        [number + 1, word, "sí" if label != "O" else "no"]
        for number, block in enumerate(blocks)
        for word, label in (line.split("\t") for line in block.split("\n"))
    ]
    sheet = workbook(Hoja1=[["Oración", "Palabra", "Metáfora"], *rows])
    file = {"name": "corpus.xlsx", "mimeType": "application/zip", "buffer": sheet}
    page.get_by_label("Upload texts").set_input_files([file])
    click(page, "Import")
    expect(page.get_by_text("Added 1 text.")).to_be_visible()

    visit(page, "Suggestions")
    expect(page.get_by_text("There is no model for Spanish yet.")).to_be_visible()
    click(page, "Train a model")
    expect(page.get_by_role("radio", name="learned-1")).to_be_checked(timeout=600_000)
    scores = page.get_by_role("table", name="Scores on held-out words").get_by_role("cell")
    assert float(scores.last.inner_text()) > 15  # marking every word would score about 4

    visit(page, "Texts")
    click(page, "Paste a text")
    page.get_by_label("Title").fill("Nuevo")
    page.get_by_label("Text", exact=True).fill(NEW)
    click(page, "Add the text")
    page.get_by_role("link", name="Nuevo").click()
    begin(page)
    page.locator(".suggested").first.wait_for(timeout=120_000)
    suggested = page.locator(".suggested").all_inner_texts()
    press(page, "Shift+Enter")

    page.goto("/projects/1/export")
    click(page, "Export as UBMI")
    zipfile.ZipFile(downloaded(page, "Download")).extractall(tmp_path)
    corpus = load_dataset(str(tmp_path / "Study"), "Study_full")["full"]
    marked = corpus.filter(lambda row: row["label"] == "m")
    assert [row["pme"] for row in marked if row["context"] == NEW] == suggested
    assert len(marked) == sum(row[2] == "sí" for row in rows) + len(suggested)
    assert list(load_dataset(str(tmp_path / "Study"), "Study_context")) == [
        "train",
        "validation",
        "test",
    ]
