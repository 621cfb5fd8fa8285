"""Asking Scryfall's API as its documentation requires. It needs no thread or socket of its own, so a browser can."""

from __future__ import annotations

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder, write_whole
from rulewright.support.folders import data_folder

if TYPE_CHECKING:
    import httpx

    from rulewright.cards.sources.fields import Record

LOCK_OUT_SECONDS = 30  # How long Scryfall shuts out a client that asked too often.
SECONDS_BETWEEN_REQUESTS = 0.5
_LONGEST_LOCK_OUT = 3600
_IDENTIFIERS_PER_REQUEST = 75
_QUERY_CHARACTERS = 1000
_MOST_PAGES = 100
_ANSWER_BYTES = 30_000_000
# As in the bulk file: every printing, tokens and planes too. No two tie in this order, so pages do not overlap.
_EVERY_PRINTING = {"unique": "prints", "include_extras": "true", "include_variations": "true", "order": "set"}
_OTHERWISE = "Try again later, or import a file of card data."


def required_headers() -> dict[str, str]:
    from importlib.metadata import version

    return {"User-Agent": f"Rulewright/{version('rulewright')}", "Accept": "application/json;q=0.9,*/*;q=0.8"}


class ScryfallApi:
    """Keep one for the whole process, since it keeps the pace."""

    def __init__(self, address: str) -> None:
        self.address = address.rstrip("/")
        self._turn = asyncio.Lock()
        self._answered_at = -math.inf

    @asynccontextmanager
    async def connected(self, transport: httpx.AsyncBaseTransport | None) -> AsyncIterator[httpx.AsyncClient]:
        """For one caller at a time."""
        import httpx

        async with self._turn, httpx.AsyncClient(transport=transport, headers=required_headers(), timeout=30) as client:
            yield client

    async def collection(self, client: httpx.AsyncClient, identifiers: Sequence[dict[str, str]]) -> list[Record]:
        """One printing for each identifier that is found."""
        cards = []
        for start in range(0, len(identifiers), _IDENTIFIERS_PER_REQUEST):
            batch = identifiers[start : start + _IDENTIFIERS_PER_REQUEST]
            answer = await self._list(client, "POST", "/cards/collection", json={"identifiers": batch})
            # An answer that says nothing does not show that no card has these names.
            if not (answer["data"] or answer.get("not_found")):
                raise self.misunderstood("/cards/collection")
            cards += answer["data"]
        return cards

    async def printings(self, client: httpx.AsyncClient, terms: Sequence[str]) -> AsyncIterator[Record]:
        """Every printing that matches any of the terms, in as few searches as will hold them."""
        for query in _queries(terms):
            received = 0
            # Pages go by number, so that no answer can send the next request to another address.
            for page in count(1):
                params = {"q": query, **_EVERY_PRINTING, "page": page}
                answer = await self._list(client, "GET", "/cards/search", params=params)
                received += len(answer["data"])
                for card in answer["data"]:
                    yield card
                if not answer.get("has_more"):
                    break
                if page == _MOST_PAGES:
                    raise self.misunderstood("/cards/search")
            if answer.get("total_cards", received) != received:
                raise self.misunderstood("/cards/search")

    async def sets(self, client: httpx.AsyncClient) -> list[Record]:
        answer = await self._list(client, "GET", "/sets")
        if answer.get("has_more") or not answer["data"]:
            raise self.misunderstood("/sets")
        return list(answer["data"])

    def misunderstood(self, path: str) -> RulewrightError:
        return RulewrightError(f"{self.address}{path} did not give the whole list that was asked for. {_OTHERWISE}")

    async def _list(self, client: httpx.AsyncClient, method: str, path: str, **given: Any) -> Record:
        import httpx

        if seconds := _seconds_locked_out():
            raise _locked_out(seconds)
        # Counted from the last answer, so that no delay on the way can bring two requests closer together.
        while (wait := self._answered_at + SECONDS_BETWEEN_REQUESTS - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        address, body = self.address + path, bytearray()
        try:
            async with client.stream(method, address, **given) as response:
                _refuse_failure(address, response)
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _ANSWER_BYTES:
                        raise self.misunderstood(path)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = str(error).rstrip(".") or "it did not answer"
            raise RulewrightError(f"Cannot reach {address}: {reason}. {_OTHERWISE}") from error
        finally:
            self._answered_at = time.monotonic()
        with suppress(ValueError, RecursionError):
            answer = json.loads(body)
            listed = answer.get("data") if isinstance(answer, dict) else None
            if isinstance(listed, list) and all(isinstance(each, dict) for each in listed):
                return dict(answer)
        raise self.misunderstood(path)


def _queries(terms: Sequence[str]) -> list[str]:
    queries: list[str] = []
    for term in terms:
        if queries and len(longer := f"{queries[-1]} or {term}") <= _QUERY_CHARACTERS:
            queries[-1] = longer
        else:
            queries.append(term)
    return queries


def _refuse_failure(address: str, response: httpx.Response) -> None:
    if response.status_code == 429:
        told = response.headers.get("Retry-After", "")[:9]
        seconds = min(max(int(told) if told.isdecimal() else 0, LOCK_OUT_SECONDS), _LONGEST_LOCK_OUT)
        make_folder(data_folder())
        # In a file, so that a script which runs `deck` for each of many lists waits too.
        write_whole(data_folder() / "scryfall-lock-out", str(time.time() + seconds).encode(), durable=False)
        raise _locked_out(seconds)
    if not response.is_success:
        status = f"{response.status_code} {response.reason_phrase}".strip()
        raise RulewrightError(f"{address} refused the request (HTTP {status}). {_OTHERWISE}")


def _seconds_locked_out() -> int:
    with suppress(OSError, ValueError):
        left = float((data_folder() / "scryfall-lock-out").read_bytes()) - time.time()
        # Any more, and the clock has been put back.
        if 0 < left <= _LONGEST_LOCK_OUT:
            return math.ceil(left)
    return 0


def _locked_out(seconds: int) -> RulewrightError:
    return RulewrightError(
        f"Scryfall is limiting how often it may be asked (HTTP 429). Try again in {counted(seconds, 'second')}."
    )
