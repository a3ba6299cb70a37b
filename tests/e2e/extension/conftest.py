import pytest

from tests.e2e.extension.pages import UNTOUCHED
from tests.support.extension import Chromium, Firefox


@pytest.fixture(scope="session", params=[Chromium, Firefox], ids=["chromium", "firefox"])
def running_browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as driver:
        yield driver


@pytest.fixture
def browser(running_browser):
    """Chromium and then Firefox, with no tabs, settings or permissions left from another test."""
    running_browser.set_clipboard(UNTOUCHED)
    yield running_browser
    running_browser.close_tabs()
    running_browser.in_extension(
        """await chrome.storage.local.clear();
        await chrome.storage.session.clear();
        for (const origin of (await chrome.permissions.getAll()).origins) {
          if (!origin.includes("extension:")) await chrome.permissions.remove({origins: [origin]});
        }"""
    )
