import csv
import os
import shutil
from pathlib import Path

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
        "security.fileuri.strict_origin_policy": True,  # as people have it; the driver turns it off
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


class Page:
    """Runs a command in the test's folder, and reads and clicks its page as a person would."""

    def __init__(self, browser, command, saved):
        self.browser, self.command, self.saved = browser, command, saved

    def write(self, name, rows):
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    def run(self, *arguments, output="out.csv"):
        self.command(*arguments, "--model", "fast", "-o", output, "--html", "page.html")
        self.open()

    def open(self):
        self.browser.get(Path("page.html").resolve().as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((it) => it.innerText)"
        return self.browser.execute_script(script, selector)

    def card(self, *words):
        wanted = " and ".join(f'contains(., "{it}")' for it in words)
        return self.browser.find_element("xpath", f"//article[{wanted}]")

    def click(self, label, *words):
        """In the first card that has these words, if any are given."""
        within = self.card(*words) if words else self.browser
        button = within.find_element("xpath", f".//button[.='{label}']")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", button)
        button.click()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def download(self, button="download"):
        """The rows, which are also left in `download.csv`."""
        shutil.copy(self.saved(self.browser, button), "download.csv")
        return self.read("download.csv")

    def read(self, name):
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def notices(self):
        return self.find("#notices").text


@pytest.fixture
def new_page(command, saved, tmp_path, monkeypatch):
    def new(browser):
        monkeypatch.chdir(tmp_path)
        (blank := tmp_path / "blank.html").write_text("<!DOCTYPE html>")
        browser.get(blank.as_uri())
        browser.execute_script("localStorage.clear(); sessionStorage.clear()")
        return Page(browser, command, saved)

    return new


@pytest.fixture
def each_page(new_page, any_browser):
    return new_page(any_browser)


@pytest.fixture
def chromium_page(new_page, browser):
    browser.get_log("browser")
    yield new_page(browser)
    assert browser.get_log("browser") == []
