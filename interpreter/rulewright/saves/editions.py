"""One version of a game's rules, as its save holds it: the text, the settings and the card data."""

from __future__ import annotations

from typing import Any

import attrs

from rulewright.checker.checking import declare
from rulewright.checker.declaring import LANGUAGE_VERSION
from rulewright.compiler.building import build, in_order, sound
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Catalogue
from rulewright.packs.given_decks import lists_in, with_lists
from rulewright.packs.sources import Sources
from rulewright.saves.errors import Malformed, SaveError
from rulewright.saves.save_file import SaveFile
from rulewright.support import limits
from rulewright.support.problems import RulesError

_MOST_ROUTES_TO_BASES = 100_000


class Remembered:
    """Card data as this save first saw it, so that a game replays alike on any machine."""

    def __init__(self, source: Catalogue, file: SaveFile, earlier: Remembered | None = None) -> None:
        self.source, self.file, self.earlier = source, file, earlier
        self._by_name: dict[tuple[str, str], dict[str, Any]] = {}
        self.packed: dict[tuple[str, str], Any] = {}
        self.replies: dict[tuple[str, str], Any] = {}
        self.unsaved: dict[tuple[str, str], Any] = {}

    def ask(self, question: str, argument: str) -> Any:
        asked = question, argument
        if question.endswith(" like"):
            return self.source.ask(*asked)
        if asked not in self.replies and asked in self.packed:
            self.replies[asked] = self.file.reply_in(self.packed[asked])
        elif asked not in self.replies:
            reply = self._listed(*asked) or self.source.ask(*asked)
            if reply is None and self.earlier:
                reply = self.earlier._listed(*asked)
            self.replies[asked] = self.unsaved[asked] = reply
        return self.replies[asked]

    def _listed(self, question: str, name: str) -> Any:
        """A checkpoint names a card that the game may only have had from a list of them, such as a set's."""
        for asked in [each for each in (*self.packed, *self.replies) if each[0].startswith(f"{question} in ")]:
            if asked not in self._by_name:
                self._by_name[asked] = {record["name"]: record for record in reversed(self.ask(*asked) or ())}
            if name in self._by_name[asked]:
                return self._by_name[asked][name]
        return None

    def afresh(self) -> Remembered:
        """Today's card data, and what the save knew of any card that this machine does not."""
        fresh = Remembered(self.source, self.file, self)
        for asked in (*self.packed, *self.replies):
            if asked[0] != "present":
                fresh.replies[asked] = fresh.unsaved[asked] = self.source.ask(*asked) or self.ask(*asked)
        return fresh


@attrs.define
class Edition:
    program: Program
    sources: Sources
    cards: Remembered
    # Given for earlier rules, and unknown to these.
    kept_settings: dict[str, str] = attrs.Factory(dict)
    # Its row in the save, once it has one.
    number: int = 0

    @classmethod
    def new(cls, sources: Sources, settings: dict[str, str], cards: Remembered) -> Edition:
        program = sound(build(sources, settings, cards))
        read_decklists(program)
        return cls(sound(program), sources, cards)

    @classmethod
    def stored(cls, file: SaveFile, number: int, catalogue: Catalogue) -> Edition:
        content = file.rules(number)
        made_by = f"{file.path} was made by Rulewright {content['release'][:40]}"
        if content["language"] > LANGUAGE_VERSION:
            raise SaveError(f"{made_by}, in version {content['language']} of the language. Install a newer one.")
        _require_in_bounds(content["sources"], "rules", number)
        cards = Remembered(catalogue, file)
        cards.packed = file.lookups(number)
        sources = Sources.from_json(content["sources"])
        program = build(sources, content["settings"], cards, meters_all=True)
        try:
            if program.rules.errors:
                program = sound(_built_on_trust(sources, content["settings"], cards))
        except RulesError as error:
            advice = "and this one finds errors in its rules. Open it with that release, or a newer one."
            raise SaveError(f"{made_by}, {advice}\n{error}") from None
        return cls(program, sources, cards, content["kept settings"], number)

    def with_own_decks(self, sources: Sources) -> Sources:
        """The game keeps its `--deck` lists until it is given others."""
        return sources if lists_in(sources.packs) else with_lists(sources, lists_in(self.sources.packs))

    def followed_by(self, sources: Sources, settings: dict[str, str]) -> Edition:
        """The edition to upgrade to. The settings so far carry over, where the new rules have them."""
        sources, cards, carried = self.with_own_decks(sources), self.cards.afresh(), {}
        earlier = {**self.kept_settings, **self.program.rules.settings}
        known = declare(sources, {}, cards).rules.values if earlier else {}
        for name in list(earlier):
            if name in known and getattr(known[name].node, "manner", "") == "setting":
                carried[known[name].name] = earlier.pop(name)
        following = Edition.new(sources, {**carried, **settings}, cards)
        following.kept_settings = earlier
        return following

    def add_to(self, file: SaveFile) -> None:
        from importlib.metadata import version

        content = {
            "release": version("rulewright"),
            "language": LANGUAGE_VERSION,
            "sources": self.sources.as_json(),
            "settings": self.program.rules.settings,
            "kept settings": self.kept_settings,
        }
        self.number = file.add_rules(content)

    def differs_from(self, sources: Sources) -> bool:
        ours, theirs = self.sources.packs, sources.packs
        if [list(pack.texts.values()) for pack in ours] != [list(pack.texts.values()) for pack in theirs]:
            return True
        beside = [(other, self.sources.attachments.get(pack, {})) for pack, other in zip(ours, theirs, strict=True)]
        return any(other.attachment(name) != text for other, texts in beside for name, text in texts.items())


def _built_on_trust(sources: Sources, settings: dict[str, str], cards: Remembered) -> Program:
    """The release that saved these rules passed them. A stricter one checks only what play reaches, as for a base."""
    own = [pack for pack in sources.packs if not pack.bundled]
    for pack in own:
        pack.bundled = True
    program = build(sources, settings, cards, meters_all=True)
    for pack in own:
        pack.bundled = False
    return program


def read_decklists(program: Program) -> None:
    """Sources keep only the files beside them that have been read."""
    for entry, fields in program.rules.written.items():
        for name in fields:
            if getattr(entry.kind_.stored[name].type, "form", "") == "deck":
                getattr(entry, name)


def decklist_warnings(program: Program) -> list[str]:
    """What was doubtful in the lists that the rules name, which changes the cards that are played."""
    return [f"{each.place}: {each.message}" for each in in_order(program.rules) if each.code == "bad-decklist"]


def _require_in_bounds(sources: dict[str, Any], *where: str | int) -> None:
    packs = sources["packs"]
    routes: list[int] = []
    for pack in packs:
        if any(base >= len(routes) for base in pack["bases"]):
            raise Malformed("a pack should come after its bases", *where)
        routes.append(1 + sum(routes[base] for base in pack["bases"]))
        texts = [*pack["files"].values(), *pack["attachments"].values()]
        if routes[-1] > _MOST_ROUTES_TO_BASES or any(len(text) > limits.FILE_BYTES for text in texts):
            raise Malformed("a pack is far too large", *where)
    if max([sources["main"], *sources["extras"]]) >= len(packs):
        raise Malformed("a pack is missing", *where)
