"""A stand-in for Scryfall's API on loopback, as strict as its documentation, and a few invented cards to serve.

with ScryfallMock() as scryfall:
    ...  # Give the program scryfall.address, and then read scryfall.requests.
"""

import json
import re
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

_TERM = re.compile(r'!"([^"]+)"|oracleid:([0-9a-f-]{36})')
_EXTRAS = ("token", "double_faced_token", "emblem", "planar", "scheme", "vanguard", "art_series")


def printing(name, code="m11", number="1", rarity="common", **fields):
    return {
        "object": "card",
        "oracle_id": str(uuid.uuid5(uuid.NAMESPACE_OID, name + fields.get("layout", ""))),
        "name": name,
        "layout": "normal",
        "type_line": "Creature — Elf",
        "mana_cost": "{G}",
        "colors": ["G"],
        "oracle_text": "",
        "power": "1",
        "toughness": "1",
        "legalities": {"vintage": "legal"},
        "set": code,
        "collector_number": number,
        "rarity": rarity,
        "booster": True,
    } | fields


def two_faced(front, back, code, number):
    faces = [{"name": name, "type_line": "Instant", "mana_cost": "{G}", "oracle_text": ""} for name in (front, back)]
    return printing(f"{front} // {back}", code, number, layout="split", type_line="Instant", card_faces=faces)


def card_set(code, name, released, set_type="expansion", **fields):
    return {"object": "set", "code": code, "name": name, "released_at": released, "set_type": set_type} | fields


SETS = [
    card_set("m11", "Magic 2011", "2010-07-16", "core"),
    card_set("fen", "The Fens", "2030-01-01", block="Marsh", arena_code="fns"),
    card_set("bog", "The Bogs", "2030-05-01", block="Marsh"),
]
CARDS = [
    # Its newest printing, which is the one that /cards/collection gives, has another set and rarity.
    printing("Moss Piper", "m11", "1"),
    printing("Moss Piper", "bog", "7", "rare"),
    printing("Reed Dancer", "fen", "2", "uncommon"),
    printing("Heron's Page", "fen", "3", flavor_name="Sir Stilts"),
    two_faced("Ebb", "Flow", "fen", "4"),
    two_faced("Mire", "Reed Dancer", "bog", "5"),
    printing('Wick, "the Damp"', "bog", "6"),
]


class Asked(NamedTuple):
    time: float
    method: str
    path: str
    query: dict
    headers: dict  # By their names in lower case.
    body: bytes


def _key(name):
    return re.sub(r"[^\w ]", "", name.casefold())


def _names(card):
    return {_key(name) for name in card["name"].split(" // ")}


def _error(status, details):
    return status, {"object": "error", "status": status, "details": details}


class ScryfallMock:
    """`replies` maps a path to a status and content to give in place of the usual ones."""

    def __init__(self, cards=CARDS, sets=SETS, page_size=175, port=0):
        self.cards, self.sets, self.page_size = cards, sets, page_size
        self.requests, self.replies = [], {}
        self._released = {each["code"]: each["released_at"] for each in sets}
        self._by_name = {}
        for card in cards:
            for name in _names(card):
                self._by_name.setdefault(name, []).append(card)
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.mock = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def identifiers(self):
        """All that /cards/collection has been asked for."""
        posts = [each for each in self.requests if each.method == "POST"]
        return [one for each in posts for one in json.loads(each.body)["identifiers"]]

    def answer(self, asked):
        if not (asked.headers.get("user-agent") and asked.headers.get("accept")):
            return _error(400, "A User-Agent header and an Accept header are required.")
        if asked.path in self.replies:
            return self.replies[asked.path]
        match asked.method, asked.path:
            case "POST", "/cards/collection":
                return self._collection(asked)
            case "GET", "/cards/search":
                return self._search(asked.query)
            case "GET", "/sets":
                return 200, {"object": "list", "has_more": False, "data": self.sets}
        return _error(404, "There is no such method.")

    def _collection(self, asked):
        if asked.headers.get("content-type") != "application/json":
            return _error(400, "The request must be posted as application/json.")
        identifiers = json.loads(asked.body)["identifiers"]
        if not 0 < len(identifiers) <= 75:
            return _error(422, "Give from 1 to 75 identifiers.")
        found = [(each, self._newest(each)) for each in identifiers]
        missing = [each for each, card in found if not card]
        return 200, {"object": "list", "not_found": missing, "data": [card for _, card in found if card]}

    def _newest(self, identifier):
        """As at Scryfall, a card is found by either face, and not by both."""
        if "name" in identifier:
            cards = self._by_name.get(_key(identifier["name"]), [])
        else:
            wanted = identifier["set"], identifier["collector_number"]
            cards = [card for card in self.cards if (card["set"], card["collector_number"]) == wanted]
        return max(cards, key=lambda card: self._released.get(card["set"], ""), default=None)

    def _search(self, query):
        terms = _TERM.findall(query["q"])
        if len(query["q"]) > 1000 or _TERM.sub("x", query["q"]) != " or ".join("x" * len(terms)):
            return _error(400, "The query is too long, or was not understood.")
        cards = [card for name, _ in terms for card in self._by_name.get(_key(name), []) if name]
        cards += [card for _, oracle_id in terms if oracle_id for card in self.cards if card["oracle_id"] == oracle_id]
        cards = [card for card in cards if query.get("include_extras") == "true" or card["layout"] not in _EXTRAS]
        cards = list({id(card) if query.get("unique") == "prints" else card["name"]: card for card in cards}.values())
        if not cards:
            return _error(404, "Your query did not match any cards.")
        page = int(query.get("page", 1))
        end = page * self.page_size
        reply = {"object": "list", "total_cards": len(cards), "has_more": end < len(cards)}
        if reply["has_more"]:
            reply["next_page"] = f"{self.address}/cards/search?{urlencode(query | {'page': page + 1})}"
        return 200, reply | {"data": cards[end - self.page_size : end]}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        mock, address = self.server.mock, urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        asked = Asked(time.monotonic(), self.command, address.path, dict(parse_qsl(address.query)), headers, body)
        mock.requests.append(asked)
        status, content = (200, b"") if self.command == "OPTIONS" else mock.answer(asked)
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        if "origin" in headers:
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Access-Control-Allow-Methods", "GET, HEAD, POST, OPTIONS")
            self.send_header("Access-Control-Allow-Headers", "Accept, Content-Type")
            self.send_header("Access-Control-Max-Age", "300")
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_OPTIONS = respond

    def log_message(self, *_):
        pass
