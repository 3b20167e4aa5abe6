import pytest
from playwright.sync_api import expect

from .lab import chromium, require

expect.set_options(timeout=40_000)


@pytest.fixture(scope="package")
def browser():
    require("chromium")
    with chromium() as browser:
        yield browser
