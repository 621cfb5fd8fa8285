"""What the kept packs add to a builder. A pack joins the rules only while the form names one of its entries."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

import attrs
from starlette.datastructures import ImmutableMultiDict

from rulewright.authoring.decks import Finding
from rulewright.compiler.program import Program
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import RulesError
from rulewright.web.builder import Build
from rulewright.web.builder_blanks import Blank, Offer, form_of, kind_in, offer_of, prices_of
from rulewright.web.listing import Listed
from rulewright.web.workspace import Workspace

# Two packs may each have an entry of one name, so the form says whose is meant.
_MARKED = re.compile(r"(.*) \[from (.+)\]")


class _Stock(NamedTuple):
    title: str
    # By the name of the field that can hold them.
    offers: dict[str, list[Offer]]


class KeptPacks:
    """`given` is the form with plain names, to be read by `program`, which has the packs that are `used`."""

    def __init__(
        self, workspace: Workspace, game: str, kind: str, packs: list[str], form: ImmutableMultiDict[str, str]
    ) -> None:
        self.program, self._form = workspace.program(game, packs), form
        self.used: list[str] = []
        self.broken: list[Listed] = []
        self._stocks: dict[str, _Stock] = {}
        self._refusals: list[Finding] = []
        self._take_stock(workspace, game, kind)
        picks = [self._pick(kind, key, value) for key, value in form.multi_items()]
        for name in dict.fromkeys(pack for _, _, pack in picks if pack):
            try:
                self.program = workspace.program(game, list(dict.fromkeys([*packs, *self.used, name])))
                self.used.append(name)
            except RulesError as error:
                others = listed([workspace.listed(each).title for each in (*packs, *self.used)])
                why = "".join(f": {problem.message}" for problem in error.problems[:1])
                self._refusals.append(Finding("error", f"{self._stocks[name].title} cannot be used with {others}{why}"))
        self.given = ImmutableMultiDict([(key, value) for key, value, pack in picks if pack in ("", *self.used)])

    def _take_stock(self, workspace: Workspace, game: str, kind: str) -> None:
        rules, own = workspace.program(game).rules, workspace.own()
        beneath = {pack.name for pack in rules.packs}
        extras = [
            each
            for each in workspace.listing()
            if each.name in own.keys() - beneath and not (each.sheet or each.trouble)
            if each.is_a_layer or not each.is_a_game
        ]
        within_reach = beneath | {each.name for each in extras}
        for each in extras:
            if not within_reach.issuperset(each.bases):
                continue
            kept = [workspace.text_of(name) for name in (each.name, *each.bases) if name in own]
            offers = _offers_in(workspace, game, kind, each.name, (*rules.texts.values(), *kept))
            if offers:
                self._stocks[each.name] = _Stock(each.title, offers)
            elif offers is None and game in each.bases:
                self.broken.append(each)

    def _pick(self, kind: str, key: str, value: str) -> tuple[str, str, str]:
        """One control's name and value without a mark, and the pack that it needs."""
        sort, _, rest = key.partition(":")
        field, _, entry = rest.partition(":")
        if sort not in ("value", "count", "add"):
            return key, value, ""
        is_taken = bool(value.strip().strip("0") if sort == "count" else value.strip())
        found = _MARKED.fullmatch(entry or value)
        if found and found[2] in self._stocks:
            plain = (f"{sort}:{field}:{found[1]}", value) if entry else (key, found[1])
            return *plain, found[2] if is_taken else ""
        return key, value, self._pack_with(kind, field, entry or value) if is_taken else ""

    def _pack_with(self, kind: str, field: str, typed: str) -> str:
        """A name that is typed has no mark. It is looked for in the kept packs if the rules do not have it."""
        owner, name = self.program.rules.kinds.get(kind), fold(typed.strip())
        held = kind_in(owner.stored[field].type) if owner and field in owner.stored else None
        if held is None or name in held.names:
            return ""
        offered = ((pack, offer) for pack, stock in self._stocks.items() for offer in stock.offers.get(field, []))
        return next((pack for pack, offer in offered if fold(offer.name) == name), "")

    def add_to(self, made: Build) -> None:
        """Each pack's offers follow the game's own, in an order that choosing one does not change."""
        made.findings += self._refusals
        in_play = {pack.name for pack in self.program.rules.packs}
        for blank in made.blanks:
            judged = blank.offers
            blank.offers = [offer for offer in judged if offer.pack not in self._stocks]
            for pack, stock in self._stocks.items():
                offers = [offer for offer in judged if offer.pack == pack]
                if pack not in in_play and blank.is_listed:
                    offers = [self._unjudged(blank, offer) for offer in stock.offers.get(blank.field.name, [])]
                elif blank.is_listed and blank.form == "names":
                    held = {offer.name: offer for offer in offers}
                    offers = [*({o.name: o for o in stock.offers.get(blank.field.name, [])} | held).values()]
                blank.offers += [attrs.evolve(offer, source=stock.title, marked=_marked(offer)) for offer in offers]

    def _unjudged(self, blank: Blank, offer: Offer) -> Offer:
        """An entry of a pack that was refused stays on the form until it is taken off."""
        name, key = blank.field.name, _marked(offer)
        typed = self._form.get(f"count:{name}:{key}", "")
        count = int(typed[:9]) if typed.isdecimal() else int(key in self._form.getlist(f"value:{name}"))
        return attrs.evolve(offer, count=count)


def _marked(offer: Offer) -> str:
    return f"{offer.name} [from {offer.pack}]"


@lru_cache(maxsize=256)
def _offers_in(
    workspace: Workspace, game: str, kind: str, pack: str, _texts: tuple[str, ...]
) -> dict[str, list[Offer]] | None:
    """Nothing, if the pack has errors. Checking is slow, so it is done again only when one of the texts changes."""
    try:
        return _offers_of(workspace.program(game, [pack]), kind, pack)
    except RulewrightError:
        return None


def _offers_of(program: Program, kind_name: str, pack: str) -> dict[str, list[Offer]]:
    rules, found = program.rules, {}
    if (kind := rules.kinds.get(kind_name)) is None:
        return {}
    own = {entry for entry in rules.written if getattr(rules.pack_of(rules.places[entry]), "name", "") == pack}
    prices = prices_of(kind)
    program.ready_bench()
    for name, field in kind.stored.items():
        held, form = kind_in(field.type), form_of(field)
        if held and form and name != "waives" and (entries := [entry for entry in held.entries if entry in own]):
            try:
                found[name] = [offer_of(program, entry, prices.get(name), form == "tally") for entry in entries]
            except Exception as error:
                raise program.failure(error) from None
    return found
