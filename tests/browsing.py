"""A workbench in a process of its own, and a user in front of it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
WAIT = 120_000  # a first run compiles kernels

expect.set_options(timeout=WAIT)


@contextmanager
def serving(folder, *arguments, **environment):
    command = [sys.executable, "-m", "rsbool", "workbench", *map(str, arguments), "--no-browser"]
    given = {
        "stdout": subprocess.PIPE,
        "text": True,
        "cwd": folder,
        "env": os.environ | environment,
    }
    with subprocess.Popen(command, **given) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.kill()


class User:
    def __init__(self, browser, address, folder):
        self.page, self.folder = browser.new_page(viewport={"width": 1280, "height": 900}), folder
        self.requests, self.errors = [], []
        self.page.set_default_timeout(WAIT)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)
        self.main, self.side = self.page.locator("#main"), self.page.locator("#side")

    def settled(self):
        """The page's Python, once all work is done."""
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")
        assert not self.errors
        return "".join(self.main.locator(".python").all_inner_texts())

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        expect(self.page.locator("h1")).to_have_text(title)

    def visit(self, title):
        self.go(title)
        python = self.settled()
        assert self.page.get_by_role("alert").all_inner_texts() == []
        return python

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def cell(self, row, column):
        return self.page.get_by_label(f"row {row}, column {column}", exact=True)

    def type_in(self, row, column, text):
        self.cell(row, column).fill(text)
        self.cell(row, column).press("Enter")
        self.settled()

    def control(self, label, part="#side, #main"):
        control = self.page.locator(part).get_by_label(label, exact=True)
        control.evaluate(
            "it => { for (; it; it = it.parentElement) if (it.open === false) it.open = true }"
        )
        return control

    def set(self, label, *values, part="#side, #main"):
        for value in values:
            control = self.control(label, part)
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("one => one.tagName") == "SELECT":
                control.select_option(label=value)
            else:
                control.fill(value)
                control.press("Enter")
            self.settled()

    def upload(self, *paths):
        self.control("An example", "#opener")
        self.page.locator("input[type=file]").set_input_files(paths)
        self.press("Open the file")
        self.settled()

    def figure(self, title):
        return self.main.locator(".figure").filter(has_text=title).locator("b").inner_text()

    def rows(self, title):
        rows = self.main.get_by_role("table", name=title, exact=True).locator("tr")
        return [text.split("\t") for text in rows.all_inner_texts()]

    def download(self, name):
        with self.page.expect_download() as arrival:
            self.page.get_by_role("link", name=name, exact=True).click()
        arrival.value.save_as(path := self.folder / "downloads" / arrival.value.suggested_filename)
        return path
