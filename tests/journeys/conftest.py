"""Whole jobs, as the manual describes them. MIPVU_COMMAND puts an installed wheel through them."""

import pytest

from tests.browser.conftest import browser, open_page  # noqa: F401
from tests.support.server import PASSWORD, Client


@pytest.fixture
def manager(own_server, open_page):  # noqa: F811
    """The page of someone who has just made the first account, and a client signed in as them."""
    page = open_page(Client(own_server.start().url))
    page.goto(own_server.setup_link())
    page.get_by_label("Name").fill("Researcher")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make my account").click()
    page.get_by_role("button", name="New project").click()
    page.get_by_label("Name").fill("Study")
    client = Client(own_server.url)
    client.post("session", name="Researcher", password=PASSWORD)
    return page, client
