"""Reads the Markdown that authors write into the document model, once for every format."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from rulewright.book.document import (
    SYMBOL_CODE,
    Align,
    Block,
    Callout,
    CalloutStyle,
    Code,
    Divider,
    Emphasis,
    Heading,
    Inline,
    ItemList,
    LineBreak,
    Link,
    OutsideLink,
    PageBreak,
    Paragraph,
    Picture,
    Strong,
    Symbol,
    Table,
    Text,
    Widening,
    plain,
)
from rulewright.support.errors import RulewrightError

_SYMBOL = re.compile(rf"\{{({SYMBOL_CODE.pattern})\}}", re.ASCII)
# Opens a picture's caption with the number of its pack, between code points that are no characters.
_PACK_MARK = re.compile("\ufdd1([0-9]{1,4})\ufdd1 ?")
_DEEPEST = 14
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_BREAK = re.compile(r"\\(page|column|wide)(?:break)?[ \t]*")
# What else The Homebrewery and GM Binder take for layout: HTML, and a line of colons for a gap.
_OTHER_MARKUP = re.compile(
    r"(?<!\\)(?:</?(?:div|span|style|img|p|center|font|hr|[biu]|su[bp]|table|t[dhr]|h\d)\b[^<>]*>|<!--)|^:+$",
    re.IGNORECASE | re.MULTILINE,
)
# Hyphens that open a word are left alone, because they are an option to type: --seed.
_PUNCTUATION = ((r"(?<!-)---(?!-)", "—"), (r"(?<=\w)--(?!-)|(?<!-)--(?![-\w])", "–"), (r"\.\.\.", "…"))


def from_pack(markdown: str, pack: int) -> str:
    """Marks each picture as one of this pack's. The mark comes first, so no text can forge another's."""
    return markdown.replace("![", f"![\ufdd1{pack}\ufdd1 ")


def unknown_markup(markdown: str) -> list[str]:
    return _OTHER_MARKUP.findall(re.sub(r"`[^`]*`", "", markdown))


def parse_blocks(markdown: str) -> tuple[Block, ...]:
    """Paragraphs, lists, quotes and tables. `[text](#name)` is a cross-reference to the anchor `name`."""
    tokens = _parser().parse(markdown)
    _refuse_deep_nesting(tokens, markdown)
    _refuse_extra_cells(tokens, re.split(r"\r\n?|\n", markdown))
    return _blocks(SyntaxTreeNode(tokens))


def parse_text(markdown: str) -> Text:
    """One line of Markdown, such as a table's cell."""
    tokens = _parser().parseInline(markdown)
    _refuse_deep_nesting(tokens, markdown)
    return _text(SyntaxTreeNode(tokens))


def parse_symbols(wording: str) -> Text:
    """Text that is not Markdown, such as a cost or a card's wording: only symbols and newlines are read."""
    parts: list[Inline] = []
    for number, line in enumerate(wording.splitlines()):
        if number:
            parts.append(LineBreak())
        parts += (Symbol(part) if place % 2 else part for place, part in enumerate(_SYMBOL.split(line)))
    return _merged(parts)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True, "maxNesting": 40})
    # A line like "[Note]: careful" would otherwise vanish as an unused link definition.
    parser.enable(["table", "smartquotes"]).disable("reference")
    parser.inline.ruler.push("symbol", _read_symbol)
    parser.inline.ruler.before("autolink", "line break", _read_line_break)
    parser.block.ruler.before("paragraph", "break", _read_break, {"alt": ["paragraph", "blockquote", "list"]})
    parser.core.ruler.before("smartquotes", "punctuation", _set_punctuation)
    return parser


def _read_line_break(state: StateInline, silent: bool) -> bool:
    found = _LINE_BREAK.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("hardbreak", "br", 0)
        state.pos = found.end()
    return bool(found)


def _read_break(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = _BREAK.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if found and not silent:
        state.push("break", "", 0).content = found[1]
        state.line = line + 1
    return bool(found)


def _read_symbol(state: StateInline, silent: bool) -> bool:
    found = _SYMBOL.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push("symbol", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _set_punctuation(state: StateCore) -> None:
    """Dashes and ellipses only: the parser's own replacements would also turn "(c)" into a sign."""
    for token in state.tokens:
        in_address = False
        for child in token.children or ():
            if child.markup == "autolink":
                in_address = child.nesting > 0
            elif child.type == "text" and not in_address:
                for pattern, mark in _PUNCTUATION:
                    child.content = re.sub(pattern, mark, child.content)


def _refuse_deep_nesting(tokens: list[Token], markdown: str) -> None:
    for token in tokens:
        if any(each.level > _DEEPEST for each in (token, *(token.children or ()))):
            raise RulewrightError(
                f'The text that starts "{_unmarked(markdown)[:30]}" nests lists, quotes or emphasis too deeply. '
                "Use fewer levels."
            )


def _refuse_extra_cells(tokens: list[Token], lines: list[str]) -> None:
    """Markdown discards the cells that a row has beyond its header."""
    columns = 0
    for token in tokens:
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and columns and token.map:
            row = lines[token.map[0]].lstrip("> \t").rstrip()
            if any(cell.strip() for cell in re.split(r"(?<!\\)\|", row.removeprefix("|"))[columns:]):
                raise RulewrightError(
                    f'The table row "{_unmarked(row)}" has more cells than its header. '
                    "Add a column to the header, or write \\| for a bar inside a cell."
                )


def _blocks(parent: SyntaxTreeNode) -> tuple[Block, ...]:
    return tuple(_block(node) for node in parent.children)


def _block(node: SyntaxTreeNode) -> Block:
    match node.type:
        case "heading":
            return Heading(min(int(node.tag[1]), 3), plain(_text(node)))
        case "bullet_list" | "ordered_list":
            items = [_blocks(item) for item in node.children]
            return ItemList(items, node.type == "ordered_list", int(node.attrs.get("start", 1)))
        case "blockquote":
            return Callout(CalloutStyle.QUOTE, _blocks(node))
        case "table":
            header, *rows = (row.children for section in node.children for row in section.children)
            styles = (str(cell.attrs.get("style", "")).removeprefix("text-align:") for cell in header)
            align = tuple(Align(style) if style else None for style in styles)
            return Table(map(_text, header), [map(_text, row) for row in rows], align=align)
        case "break":
            return Widening() if node.content == "wide" else PageBreak(column=node.content == "column")
        case "hr":
            return Divider()
        case "fence" | "code_block":
            lines = _unmarked(node.content).splitlines()
            return Paragraph([part for line in lines for part in (LineBreak(), Code(line))][1:])
        case _:
            return Paragraph(_text(node))


def _text(parent: SyntaxTreeNode) -> Text:
    return _merged(part for node in parent.children for part in _inlines(node))


def _inlines(node: SyntaxTreeNode) -> Iterator[Inline]:
    match node.type:
        case "inline":
            yield from _text(node)
        case "em":
            yield Emphasis(_text(node))
        case "strong":
            yield Strong(_text(node))
        case "code_inline":
            yield Code(_unmarked(node.content))
        case "symbol":
            yield Symbol(node.content)
        case "softbreak":
            yield " "
        case "hardbreak":
            yield LineBreak()
        case "image":
            pack = _PACK_MARK.match(node.content)
            caption = _text(node) or _unmarked(str(node.attrs.get("title", "")))
            yield Picture(caption, _unmarked(unquote(str(node.attrs["src"]))), int(pack[1]) if pack else None)
        case "link":
            url = str(node.attrs["href"])
            text = _text(node) or (url,)
            yield (Link(text, _parser().normalizeLinkText(url[1:])) if url[:1] == "#" else OutsideLink(text, url))
            if title := node.attrs.get("title"):
                yield _unmarked(f" ({title})")
        case _:
            yield _unmarked(node.content)


def _unmarked(text: str) -> str:
    return _PACK_MARK.sub("", text)


def _merged(parts: Iterable[Inline]) -> Text:
    merged: list[Inline] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], LineBreak):
            merged += filter(None, [part.lstrip(" ")])
        elif isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        elif part != "":
            merged.append(part)
    return tuple(merged)
