"""The workbench over HTTP, for its own pages on this machine alone."""

import logging
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

import rsbool as rb
from rsbool.workbench.controls import Controls
from rsbool.workbench.desk import PAGES, Desk, address_of
from rsbool.workbench.document import Document, Write
from rsbool.workbench.messages import in_page_words
from rsbool.workbench.settings import sidebar
from rsbool.workbench.table_page import FORMATS, options_for_next, write_table

MOST_UPLOAD = 200 * 2**20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def application(desk: Desk) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MOST_UPLOAD)

    @app.before_request
    def refuse_other_sites() -> None:
        if request.method == "POST" and request.origin != f"http://{request.host}":
            abort(403)

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Any:
        if isinstance(error, RequestEntityTooLarge):
            return {"error": f"an upload may have {MOST_UPLOAD // 2**20} MB at most"}, 413
        if isinstance(error, HTTPException):
            return {"error": error.description}, error.code
        if isinstance(error, rb.InputError):
            return {"error": in_page_words(error)}, 400
        logging.getLogger("rsbool").exception("the workbench has met a fault")
        return {"error": f"rsbool has met a fault ({type(error).__name__}); your work is kept"}, 500

    for address in ("/", *map(address_of, PAGES)):
        app.add_url_rule(address, address, lambda: app.send_static_file("index.html"))

    @app.post("/view")
    def view() -> Any:
        asked = request.get_json()
        with desk.lock:
            desk.hear_from(str(asked["tab"]))
            if asked.get("version") == desk.version and not desk.running:
                return {}
            return desk.view(asked["page"]) | {"version": desk.version}

    @app.post("/act")
    def act() -> Any:
        action = request.get_json()
        with desk.lock:
            desk.act(action)
        return {}

    @app.post("/leave")
    def leave() -> Any:
        with desk.lock:
            desk.hear_from(request.get_data(as_text=True), leaving=True)
        return {}

    @app.post("/upload")
    def upload() -> Any:
        files = {
            file.filename: file.read() for file in request.files.getlist("files") if file.filename
        }
        if not files:
            raise rb.InputError("choose a file first")
        with desk.lock:
            desk.open(Document.uploaded(files, options_for_next(desk.next_values)))
        return {}

    @app.get("/download/<id>/<path:key>")
    def download(id: str, key: str) -> Response:
        with desk.lock:
            offered = desk.document(id).downloads.get(key)
        if offered is None:
            raise rb.InputError("that result is no longer kept; open its page again")
        return _file(*offered)

    @app.get("/table/<id>")
    def table(id: str) -> Response:
        with desk.lock:
            document = desk.document(id)
            cells, reading = document.cells, sidebar(Controls(document.values), document).arguments
            kind = document.values.get("Table/format")
            stem = cells.name + "-edited" * bool(document.edits)
        name = f"{stem}.{kind if kind in FORMATS else 'csv'}"
        return _file(name, lambda path: write_table(cells, reading | {"ignore": ()}, path))

    return app


def _file(name: str, write: Write) -> Response:
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return send_file(BytesIO(path.read_bytes()), download_name=name, as_attachment=True)
