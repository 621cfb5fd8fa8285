"""A page that a browser reloads whenever it is made afresh, for `book --watch`."""

from __future__ import annotations

import hashlib
import html
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from starlette.applications import Starlette
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from rulewright.support.errors import RulewrightError
from rulewright.support.printable import printable
from rulewright.web.network import LOOPBACK, listening
from rulewright.web.server import GuardedServer

_BLANK = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Rulewright</title><body></body></html>'
_PROBLEMS = """\
<aside role="alert" style="position: fixed; inset: 0 0 auto; z-index: 9; max-height: 60vh; overflow: auto;
  padding: 1em 1.5em; background: #fff4f2; color: #1c1a19; border-bottom: 4px solid #b3261e;
  font: 1rem sans-serif"><strong>Mend this and save, and the page will catch up.</strong>
<pre style="font: 0.9rem monospace; white-space: pre">{}</pre></aside>"""
_RELOADER = """\
const shown = document.currentScript.dataset.edition;
setInterval(() => fetch("/edition").then(reply => reply.text())
  .then(edition => edition === shown || location.reload(), () => null), 300);"""


class Preview:
    """The last page that could be made, under the errors that stand in the way of a newer one."""

    def __init__(self, make: Callable[[], str]) -> None:
        """`make` gives the page's HTML, or raises the rules' errors."""
        self._make = make
        self._good = _BLANK
        self._page = b""
        # A digest by which a browser can tell that its page is out of date.
        self._edition = ""
        self.errors = ""

    def refresh(self) -> bool:
        """Make the page again, and say whether it has changed."""
        try:
            self._good, self.errors = self._make(), ""
        except RulewrightError as error:
            self.errors = printable(str(error))
        edition = hashlib.sha256(f"{self.errors}{self._good}".encode(errors="replace")).hexdigest()
        if edition == self._edition:
            return False
        problems = _PROBLEMS.format(html.escape(self.errors)) if self.errors else ""
        added = f'{problems}<script src="/reloader" data-edition="{edition}"></script>'
        page = re.sub(r"(?=</body>)|\Z", lambda found: added, self._good, count=1)
        # The book forbids every script, and this is the one exception.
        page = page.replace("default-src 'none'", "default-src 'none'; connect-src 'self'; script-src 'self'", 1)
        self._page, self._edition = page.encode(errors="replace"), edition
        return True

    @contextmanager
    def served(self) -> Iterator[str]:
        """For this machine alone, on any free port. Gives the address."""
        routes = [
            Route("/", lambda request: HTMLResponse(self._page)),
            Route("/edition", lambda request: PlainTextResponse(self._edition)),
            Route("/reloader", lambda request: Response(_RELOADER, media_type="text/javascript")),
        ]
        listener = listening(LOOPBACK, 0)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        server = GuardedServer(Starlette(routes=routes), [listener])
        thread = threading.Thread(target=server.listen, daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
