"""Serving the workbench until Ctrl-C."""

import logging
import socket
import threading
import time
import webbrowser
from typing import Any

import rsbool as rb

HOST = "127.0.0.1"


def serve(path: str | None, options: dict[str, Any], port: int, browser: bool) -> None:
    """`options` are arguments of `read_table`."""
    try:
        from werkzeug.serving import make_server

        from rsbool.workbench.desk import Desk
        from rsbool.workbench.document import Document
        from rsbool.workbench.server import application
        from rsbool.workbench.settings import values_for
    except ImportError:
        raise rb.InputError(
            "the workbench needs Flask: install rsbool's extra 'workbench'"
        ) from None
    desk = Desk()
    if path:
        desk.open(Document(path, values_for(options)))
    try:
        listening = socket.create_server((HOST, port))
    except OSError as error:
        raise rb.InputError(f"cannot listen on port {port}: {error.strerror}") from None
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    address = f"http://{HOST}:{listening.getsockname()[1]}"
    server = make_server(HOST, port, application(desk), threaded=True, fd=listening.fileno())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"The workbench is at {address} (Ctrl-C ends it)", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    with listening:
        while True:
            time.sleep(0.5)
            with desk.lock:
                desk.stop_unwatched_work()
