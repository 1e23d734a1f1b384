"""The open documents, what the user does to them, and what each tab then shows."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

from numba.core import event

import rsbool as rb
from rsbool.workbench import analysis_pages, rule_pages, search_pages, table_page
from rsbool.workbench.controls import Controls
from rsbool.workbench.document import OF_THE_FILE, Document
from rsbool.workbench.html import Html, tag
from rsbool.workbench.jobs import Job
from rsbool.workbench.page import Page
from rsbool.workbench.settings import sidebar

PAGES: dict[str, Callable[[Page], None]] = {
    "Table": table_page.table,
    "Elementary sets": analysis_pages.sets,
    "Approximations": analysis_pages.approximations,
    "Dependency": analysis_pages.dependency,
    "Reducts": search_pages.reducts,
    "Cuts": search_pages.cuts,
    "Errors": search_pages.errors,
    "Rules": rule_pages.rules,
    "Cross-validation": rule_pages.validation,
}
MOST_DOCUMENTS = 10  # besides those with edits
GRACE = 3  # seconds in which a reloaded tab is back
SILENCE = 90  # browsers let a hidden tab speak only once a minute


def address_of(title: str) -> str:
    return "/" + title.lower().replace(" ", "-")


class _Compiling(event.Listener):  # type: ignore[misc]
    depth = 0  # only one thread compiles at a time

    def on_start(self, _: Any) -> None:
        self.depth += 1

    def on_end(self, _: Any) -> None:
        self.depth -= 1


class Desk:
    """Hold its `lock` for any use."""

    def __init__(self) -> None:
        self.lock, self.version = threading.Lock(), 0
        self.documents: dict[str, Document] = {}
        self.current: Document | None = None
        self.next_values: dict[str, Any] = {}  # of the opener
        self._tabs: dict[str, float] = {}  # until when each counts as open
        self._compiling = _Compiling()
        event.register("numba:compile", self._compiling)

    @property
    def running(self) -> list[Job]:
        return [job for document in self.documents.values() for job in document.jobs.running]

    def open(self, document: Document) -> None:
        self.documents[document.id] = self.current = document
        self.next_values, self.version = {}, self.version + 1
        idle = [one for one in self.documents.values() if not one.edits and not one.jobs.running]
        for old in idle[:-MOST_DOCUMENTS]:
            del self.documents[old.id]

    def document(self, id: object) -> Document:
        if not isinstance(id, str) or id not in self.documents:
            raise rb.InputError("that table is no longer open")
        return self.documents[id]

    def act(self, action: dict[str, Any]) -> None:
        """An action names its document, since another tab may have opened a new one."""
        self.version += 1
        match action:
            case {"do": "set", "key": "open table", "value": id}:
                self.current = self.document(id)
            case {"do": "set", "key": str(key), "value": value} if key.startswith(table_page.NEXT):
                self.next_values[key] = value
            case {"do": "set", "key": str(key), "value": value, "document": id}:
                if key in OF_THE_FILE and self.document(id).edits:
                    raise rb.InputError(
                        "undo the edits before you change how the file is split into cells"
                    )
                self.document(id).values[key] = value
            case {"do": "example"}:
                name = self.next_values.get(f"{table_page.NEXT}example", "iris")
                self.open(
                    Document(f"example:{name}", table_page.options_for_next(self.next_values))
                )
            case {"do": "edit", "document": id}:
                document, row = self.document(id), action.get("row")
                document.edit(row, action.get("column"), str(action.get("text", "")))
                if row is None:
                    document.values["Table/rows"] = len(document.cells) - 1
            case {"do": "undo", "document": id}:
                self.document(id).undo()
            case {"do": "again", "job": job_id, "document": id}:
                self.document(id).jobs.forget(job_id)
            case {"do": "stop", "job": job_id}:
                for job in self.running:
                    job.stopping |= job.id == job_id
            case _:
                raise rb.InputError("the page asked for something unknown; reload it")

    def hear_from(self, tab: str, leaving: bool = False) -> None:
        self._tabs[tab] = time.monotonic() + (GRACE if leaving else SILENCE)

    def stop_unwatched_work(self) -> None:
        self._tabs = {tab: until for tab, until in self._tabs.items() if until > time.monotonic()}
        for job in () if self._tabs else self.running:
            job.stop()

    def view(self, address: str) -> dict[str, Any]:
        """The parts of a page, and whether it may yet change by itself."""
        title = next((title for title in PAGES if address_of(title) == address), "Table")
        side, main, waiting = Controls({}), Html(), False
        if document := self.current:
            side = Controls(document.values | {"open table": document.id})
            names = {
                id: one.name + " (edited)" * bool(one.edits) for id, one in self.documents.items()
            }
            side.choice("open table", "Open table", names)
            main, waiting = _page(title, document, side)
        links = (
            tag("a", name, href=address_of(name), aria_current=name == title and "page")
            for name in PAGES
        )
        opener = (
            table_page.opener(self.next_values, not document)
            if title == "Table" or not document
            else ""
        )
        parts: dict[str, object] = {
            "title": tag("h1", title if document else "rsbool"),
            "pages": tag("nav", *links),
            "side": side,
        }
        parts |= {"jobs": self._jobs(), "opener": opener, "main": main}
        return {
            "parts": {name: str(part) for name, part in parts.items()},
            "document": document and document.id,
            "busy": waiting or bool(self.running),
        }

    def _jobs(self) -> Html:
        bar = Controls({})
        for job in self.running:
            now, state = job.progress, "working"
            if now and math.isfinite(now.cost):
                searching = job.title.endswith("search")
                state = (
                    f"best {now.cost:g}, lower bound {now.lower_bound:g}"
                    if searching
                    else f"{now.cost:,} so far"
                )
            with bar.inside(class_="job", data_job=job.title):
                bar.add(
                    "span",
                    f"{job.title}: {'stopping' if job.stopping else state}, {job.seconds:.0f} s",
                )
                bar.button("Stop", job.stopping, do="stop", job=job.id)
        if self._compiling.depth:
            bar.text("Compiling kernels. That happens once; later runs reuse them.", role="status")
        return bar


def _page(title: str, document: Document, side: Controls) -> tuple[Html, bool]:
    before = document.jobs.awaited
    try:
        page = Page(title, document, sidebar(side, document))
    except rb.InputError as error:
        failed = Html()
        failed.error(error)
        return failed, False
    with page.part():
        PAGES[title](page)
    page.add("h2", "In Python")
    page.add("pre", "\n".join(page.script.lines), class_="python")
    return page, document.jobs.awaited > before
