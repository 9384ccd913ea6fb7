from dataclasses import dataclass
from typing import Any, Self

from playwright.sync_api import Page, expect

from tests.support.server import Client


@dataclass
class Workspace:
    """The annotation page, worked from the keyboard."""

    page: Page
    client: Client
    project: int
    assignment: int

    def open(self, mode: str = "expert") -> Self:
        self.page.goto(f"/projects/{self.project}/annotate/{self.assignment}")
        self.page.locator(".panel-body").wait_for()
        if self.page.get_by_text("First, read the whole text").is_visible():
            self.press("Enter")
        if not self.page.get_by_role("button", name=f"{mode} mode").is_visible():
            self.press("g")
        return self

    def press(self, keys: str) -> None:
        """Key names with spaces between. In quotes, text to type, with _ for a space."""
        for key in keys.split():
            if key.startswith("'"):
                self.page.keyboard.type(key.strip("'").replace("_", " "))
            else:
                self.page.keyboard.press(key)

    def is_at(self, words: str) -> None:
        expect(self.page.locator(".panel-head h2")).to_have_text(words)

    def wait_for_senses(self) -> None:
        self.page.locator(".sense").first.wait_for()

    def records(self) -> dict[str, Any]:
        """What the server holds once all is saved, by each unit's words."""
        expect(self.page.locator(".save-state")).to_have_text("All saved")
        stored = self.client.get(f"assignments/{self.assignment}")
        return {
            " ".join(stored["text"][start:end] for start, end in unit["spans"]): unit["record"]
            for unit in stored["judgements"]
        }

    def relations(self) -> dict[str, str | None]:
        return {words: record.get("relation") for words, record in self.records().items()}
