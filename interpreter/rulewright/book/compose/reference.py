"""The quick reference."""

from __future__ import annotations

from rulewright.book.compose.body import Body
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.credits import NOTICE, titled_document
from rulewright.book.compose.outline import outline, printed_packs
from rulewright.book.document import Document, Emphasis, Layout, Paragraph
from rulewright.support.english import fold, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e


def _name(node: e.Node) -> str:
    return node.title if isinstance(node, d.Heading) else spaced(getattr(node, "name", ""))


def _section(nodes: list[e.Node], heading: d.Heading) -> list[e.Node]:
    """What stands under a heading, without its boxes and settings."""
    section: list[e.Node] = [d.Heading(heading.place, 2, heading.title)]
    for node in nodes[nodes.index(heading) + 1 :]:
        if isinstance(node, d.Heading) and node.level <= heading.level:
            break
        is_aside = isinstance(node, d.Example | d.Formula) or (isinstance(node, d.Entry) and node.word.text == "ruling")
        if not is_aside:
            section.append(d.Heading(node.place, 3, node.title) if isinstance(node, d.Heading) else node)
    return section


def quick_reference(composer: Composer) -> Document:
    rules = composer.rules
    packs = printed_packs(rules, full=True)
    nodes = outline(composer, packs)
    wanted = [line.strip() for pack in packs for line in pack.header.get("reference", "").splitlines()]
    # A table or a priority is meant before a heading of the same name, and may stand backstage.
    ranked = [
        *(node for node in rules.contents if isinstance(node, d.Table | d.Priority)),
        *(node for node in nodes if isinstance(node, d.Heading)),
        *(node for node in rules.contents if isinstance(node, d.Phase | d.Entry)),
    ]
    chosen: list[e.Node] = []
    for name in filter(None, wanted):
        found = next((node for node in ranked if fold(_name(node)) == fold(spaced(name))), None)
        if found is None:
            hint = did_you_mean(name, map(_name, ranked), "write one name to a line.")
            raise RulewrightError(f'The reference lists "{name}", which is no table, priority or heading; {hint}')
        chosen += _section(nodes, found) if isinstance(found, d.Heading) else [found]
    chosen = chosen or [node for node in nodes if isinstance(node, d.Table | d.Priority)]
    chosen = chosen or [node for node in nodes if isinstance(node, d.Phase)]
    if not chosen:
        raise RulewrightError(
            f"{rules.main.title} has no table, priority or phase for a quick reference. "
            "List its headings under reference: in its ruleset block."
        )
    blocks = [*Body(composer, list(dict.fromkeys(chosen))).blocks(), Paragraph(Emphasis(NOTICE))]
    return titled_document(composer, rules.main, Layout.REFERENCE, blocks, "Quick reference")
