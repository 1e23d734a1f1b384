"""The script that Streamlit runs for each change in the browser."""

import json
import sys
from collections.abc import Callable
from copy import copy
from functools import partial

import streamlit as st

import rsbool as rb
from rsbool.workbench import analysis_pages, display, rule_pages, search_pages, table_page
from rsbool.workbench.script import Script, Unfinished
from rsbool.workbench.settings import Sidebar, sidebar
from rsbool.workbench.sheet import OpenTable

Page = Callable[[Script, Sidebar], None]

PAGES: dict[str, Page] = {
    "Table": table_page.table,
    "Elementary sets": analysis_pages.sets,
    "Approximations": analysis_pages.approximations,
    "Dependency": analysis_pages.dependency,
    "Reducts": search_pages.reducts,
    "Cuts": search_pages.cuts,
    "Rules": rule_pages.rules,
    "Cross-validation": rule_pages.validation,
}


def show(title: str, settings: Sidebar | None) -> None:
    st.header(title if settings else "rsbool", anchor=False)
    if settings is None:
        table_page.opener(None)
        return
    if PAGES[title] is not table_page.table:
        settings.sheet.settle()
    script = settings.sheet.script()
    try:
        PAGES[title](script, settings)
    except rb.InputError as error:
        st.error(display.plain(error))
    except Unfinished:
        pass
    st.subheader("In Python", anchor=False)
    st.code(script.code, wrap_lines=True)


@st.cache_resource
def _latest() -> dict[str, OpenTable]:
    """Reloading the page starts a new session, which must not lose the edits."""
    return {}


def main() -> None:
    st.set_page_config("rsbool", layout="wide")
    st.html(display.STYLE)
    if "sheet" not in st.session_state:
        opened = json.loads(sys.argv[1])
        try:
            earlier = copy(_latest().get("sheet"))
            st.session_state["sheet"] = earlier or (opened["path"] and OpenTable.read(**opened))
        except rb.InputError as error:
            st.error(display.plain(error))
    sheet, settings = st.session_state.get("sheet"), None
    if sheet:
        _latest()["sheet"] = sheet
        with st.sidebar:
            st.text(sheet.table.name + " (edited)" * sheet.edited)
            settings = sidebar(sheet)
    pages = [
        st.Page(
            partial(show, title, settings), title=title, url_path=title.lower().replace(" ", "-")
        )
        for title in PAGES
    ]
    st.navigation(pages).run()


if __name__ == "__main__":
    main()
