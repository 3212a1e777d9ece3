import csv
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def firefox(downloads):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and (driver := shutil.which("geckodriver"))):
        pytest.skip("firefox and geckodriver are not both on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(program)
    options.add_argument("--headless")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,  # so that it asks nothing of its makers
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        session = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    with session:
        session.set_window_size(1200, 900)
        yield session


@pytest.fixture(params=["browser", "firefox"], ids=["chromium", "firefox"])
def any_browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def saved(downloads):
    """The file that a button of the open page saves."""

    def file(browser, button="download"):
        def finished(_):
            found = list(downloads.iterdir())
            done = len(found) == 1 and found[0].suffix not in (".part", ".crdownload")
            return done and found[0].name[0] != "." and found[0].stat().st_size and found[0]

        for earlier in downloads.iterdir():
            earlier.unlink()
        if browser.name == "chrome":
            settings = {"behavior": "allow", "downloadPath": str(downloads)}
            browser.execute_cdp_cmd("Browser.setDownloadBehavior", settings)
        browser.find_element("id", button).click()
        return WebDriverWait(browser, 30, 0.05, [FileNotFoundError]).until(finished)

    return file


@pytest.fixture
def download(browser, saved):
    """The rows that the open page saves."""

    def rows(page, button="download-all"):
        if not browser.find_element("id", button).is_displayed():
            button = "download"
        path = saved(browser, button)
        assert path.name.startswith(f"{page}-")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return rows
