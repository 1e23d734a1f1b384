"""The workbench as a user meets it, in headless Chromium."""

import csv
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import rsbool as rb
from rsbool.workbench.job import Job

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
HTML = "<img src=/markup onerror=document.title=1>"
MARKDOWN = "![](/markup)"
TABLE = f"""size,{MARKDOWN},d
1,=1+1,no
2,=1+1,yes
3,{HTML},no
4,{HTML},yes
"""

expect.set_options(timeout=60_000)  # a first run compiles kernels


@contextmanager
def serving(folder, *arguments):
    command = [sys.executable, "-m", "rsbool", "workbench", *arguments, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()
            try:
                server.wait(30)  # it must end though a page is open
            finally:
                server.kill()


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


class User:
    def __init__(self, browser, address):
        self.page, self.requests = browser.new_page(viewport={"width": 1300, "height": 1100}), []
        self.page.set_default_timeout(60_000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)

    def visit(self, title, code):
        """Open a page, and wait until its Python holds this."""
        self.page.get_by_role("link", name=title, exact=True).click()
        return self.wait_for(code)

    def wait_for(self, code):
        python = self.page.get_by_test_id("stCode").filter(has_text="import rsbool")
        expect(python.filter(has_text=code)).to_have_count(1)
        expect(self.page.get_by_role("button", name="Stop", exact=True)).to_have_count(0)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return python.inner_text()

    def type_in(self, row, text):
        """Into the last column."""
        canvas = self.page.get_by_test_id("data-grid-canvas")
        box = canvas.bounding_box()
        spot = box["x"] + box["width"] - 40, box["y"] + 35 * (row + 1.5)
        field = self.page.locator("#portal textarea")
        for _ in range(20):  # the grid ignores clicks until it has been drawn
            self.page.mouse.dblclick(*spot, delay=30)
            self.page.wait_for_timeout(300)
            if field.count():
                break
        field.fill(text)
        field.press("Enter")

    def download(self, name, folder):
        with self.page.expect_download() as arrival:
            self.page.get_by_role("button", name=name).click()
        arrival.value.save_as(path := folder / arrival.value.suggested_filename)
        return path


def test_editing_a_table_and_downloading_its_results(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(TABLE)
    with serving(tmp_path, "mine.csv") as address:
        user = User(browser, address)
        page = user.page
        user.wait_for("rb.describe")
        expect(page.get_by_test_id("glide-cell-3-2")).to_have_text(HTML)
        expect(page.get_by_role("button", name="Download as CSV")).to_be_hidden()
        user.type_in(1, "no")
        user.wait_for("frame.iloc[1, 2] = 'no'")
        user.visit("Reducts", "rb.all_reducts")
        assert rb.load(user.download("minimum-reduct.json", tmp_path)).attributes == ("size",)
        python = user.visit("Cuts", "discrete =")
        cuts = rb.load(user.download("optimal-cuts.json", tmp_path))
        assert (cuts.cuts.to_dict(), cuts.status) == ({"size": [3.5]}, "optimal")  # unedited: 2
        exec(python, names := {})
        assert names["best"].cuts == cuts.cuts
        user.visit("Rules", "rb.induce_rules")
        rules = rb.load(user.download("rules.json", tmp_path))
        assert rules.predict(names["table"]).tolist() == ["no", "no", "no", "yes"]
        user.visit("Approximations", "rb.beta_sweep")
        user.visit("Dependency", "rb.is_independent")
        user.visit("Cross-validation", "rb.evaluate")
        user.visit("Elementary sets", "rb.elementary_sets")
        expect(page.get_by_test_id("glide-cell-1-2")).to_have_text(HTML)
        assert "'=1+1" in user.download("elementary-sets.csv", tmp_path).read_text()

        page.reload()  # which keeps the edit
        user.visit("Table", "rb.describe")
        user.type_in(0, MARKDOWN)
        user.wait_for(f"frame.iloc[0, 2] = '{MARKDOWN}'")
        edited = user.download("Download the table", tmp_path)
        assert rb.read_table(edited).to_frame()["d"].tolist() == [MARKDOWN, "no", "no", "yes"]
        assert list(csv.reader(edited.read_text().splitlines()))[1][1] == "'=1+1"
        page.get_by_test_id("data-grid-canvas").hover(force=True)
        page.get_by_role("button", name="Add row").click()
        user.type_in(4, "yes")
        user.wait_for("frame.loc[4] = [None, None, 'yes']")
        page.get_by_role("combobox", name="Decision").click()
        page.get_by_role("option", name=MARKDOWN).click()
        expect(page.get_by_test_id("stAlert")).to_contain_text("is missing for 1 object")

        assert page.title() != "1"
        assert all(re.match(f"(blob:)?{address}/|data:", url) for url in user.requests)
        assert not [url for url in user.requests if "markup" in url]
    assert Path("mine.csv").read_text() == TABLE


def test_uploading_a_table_and_stopping_a_search(browser, tmp_path):
    rb.write_table(hard := rb.load_example("bupa"), tmp_path / "hard.csv")
    (tmp_path / "ragged.csv").write_text("a,b,d\n1,2,3\n4,5,6,7\n8,9,0\n")
    with serving(tmp_path) as address:
        user = User(browser, address)
        page = user.page
        for name in ("ragged.csv", "hard.csv"):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator("input[type=file]").set_input_files(tmp_path / name)
            page.get_by_test_id("stBaseButton-primaryFormSubmit").click()
            if name == "ragged.csv":
                expect(page.get_by_test_id("stAlert")).to_contain_text("line 3")
        user.wait_for("rb.describe")
        page.get_by_role("link", name="Cuts").click()
        expect(page.get_by_text(re.compile(r"Best \d+, lower bound \d+"))).to_be_visible()
        page.get_by_role("button", name="Stop", exact=True).click()
        user.wait_for("discrete =")
        best = rb.load(user.download("optimal-cuts.json", tmp_path))
        assert best.stopped_by == "interrupt"
        assert rb.check_cuts(hard, best)


def test_only_its_own_pages_may_connect(tmp_path):
    with serving(tmp_path) as address:
        own = address.removeprefix("http://")
        for host, origin, status in (
            (own, own, 101),
            (own, "a.test", 403),
            ("a.test", "a.test", 403),
        ):
            headers = {"Host": host, "Origin": f"http://{origin}", "Connection": "Upgrade"}
            headers |= {"Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
            headers["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
            with closing(HTTPConnection(own, timeout=30)) as connection:
                connection.request("GET", "/_stcore/stream", headers=headers)
                with connection.getresponse() as response:
                    assert response.status == status


def test_work_that_reports_no_progress_can_be_stopped_too():
    job = Job("import time\nwhile True: time.sleep(0.01)", {})
    job.start()
    time.sleep(0.05)
    job.stop()
    job.join(30)
    assert (job.is_alive(), job.stopped, job.error) == (False, True, None)
