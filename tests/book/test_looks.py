import base64
import io
import re
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
import typst
from pypdf import PdfReader

from rulewright.book.media import font_of
from rulewright.book.theme import Theme
from rulewright.support.errors import RulewrightError
from support import run, write


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width=40, height=20, pixels=None):
    pixels = pixels or zlib.compress((b"\0" + b"\x80" * width) * height)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def jpeg():
    """One grey block of 8 by 8, whose two Huffman tables each hold the one code 0."""
    one_code = b"\1" + bytes(16)
    segments = [
        (0xDB, b"\0" + b"\1" * 64),
        (0xC0, struct.pack(">BHHB", 8, 8, 8, 1) + b"\1\x11\0"),
        (0xC4, b"\0" + one_code),
        (0xC4, b"\x10" + one_code),
        (0xDA, b"\1\1\0\0\x3f\0"),
    ]
    body = b"".join(struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data for marker, data in segments)
    return b"\xff\xd8" + body + b"\x3f\xff\xd9"


def pack(folder, text, **files):
    folder.mkdir(exist_ok=True)
    write(folder / "isles.rules", text)
    for name, data in files.items():
        (folder / name.replace("_", ".")).write_bytes(data)
    return folder


def printed(rules, suffix, *options):
    output = rules.parent / f"book.{suffix}"
    result = run("book", rules, "-o", output, *options)
    assert result.exit_code == 0, result.output
    content = PdfReader(io.BytesIO(output.read_bytes())) if suffix == "pdf" else output.read_text("utf-8")
    return content, result.stderr


def sizes(page):
    objects = [each.get_object() for each in page["/Resources"].get("/XObject", {}).values()]
    return sorted((each["/Width"], each["/Height"]) for each in objects)


def embedded(page):
    return [base64.b64decode(data) for data in re.findall(r'<img src="data:image/\w+;base64,([^"]*)"', page)]


def test_pictures_are_told_by_content_and_reach_every_format(tmp_path):
    rules = pack(tmp_path / "p", "> ![The isles](map.png)\n\n> See ![](face.png) here.", map_png=png(), face_png=jpeg())
    pdf, warnings = printed(rules, "pdf")
    assert (sizes(pdf.pages[0]), warnings) == ([(8, 8), (40, 20)], "")
    assert "The isles" in pdf.pages[0].extract_text()
    page, _ = printed(rules, "html")
    assert embedded(page) == [png(), jpeg()] and "data:image/jpeg" in page
    assert "![The isles](map.png)" in printed(rules, "md")[0]


def test_a_picture_comes_from_a_zip_and_may_have_spaces_in_its_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "isles.zip", "w") as archive:
        archive.writestr("isles.rules", "> ![Map](art/old map (1).png)")
        archive.writestr("art/old map (1).png", png())
    assert embedded(printed(tmp_path / "isles.zip", "html")[0]) == [png()]


def test_each_pack_has_its_own_pictures(tmp_path):
    base = pack(tmp_path / "base", "> ![Old](map.png)", map_png=png(3, 3))
    more = pack(tmp_path / "more", "> ![New](map.png)", map_png=png(5, 5))
    assert embedded(printed(base, "html", "--with", more)[0]) == [png(3, 3), png(5, 5)]


@pytest.mark.parametrize("suffix", ["pdf", "html"])
@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("lost.png", b"", "lost.png"),
        ("../outside.png", b"", "outside.png"),
        ("https://example.org/map.png", b"", "is not fetched"),
        ("map.png", b"GIF89a", "not a PNG or a JPEG"),
        ("map.png", png()[:-20], "damaged"),
        ("map.png", png().replace(b"IDAT", b"IDAt"), "damaged"),
        ("map.png", jpeg()[:-2], "damaged"),
        ("map.png", png(20_000, 20_000, b"small"), "20000 by 20000"),
    ],
    ids=["missing", "outside", "web", "gif", "cut png", "altered png", "cut jpeg", "vast"],
)
def test_a_bad_picture_is_a_warning_that_names_it(tmp_path, suffix, name, data, why):
    (tmp_path / "outside.png").write_bytes(png())
    book, warnings = printed(pack(tmp_path / "p", f"> ![The isles]({name})", map_png=data), suffix)
    assert f"The picture {name} " in warnings and why in warnings
    assert not (sizes(book.pages[0]) if suffix == "pdf" else embedded(book))


def test_pixels_that_cannot_be_unpacked_do_not_stop_the_pdf(tmp_path):
    text = "ruleset Isles:\n  cover: map.png\n\n> ![The isles](map.png)"
    pdf, warnings = printed(pack(tmp_path / "p", text, map_png=png(pixels=b"nonsense")), "pdf")
    assert "map.png is left out: it is damaged" in warnings
    assert "The isles" in pdf.pages[0].extract_text()


@pytest.mark.parametrize("chapters", [1, 3])
def test_the_cover_is_on_the_first_page(tmp_path, chapters):
    text = "ruleset Isles:\n  cover: map.png\n" + "".join(f"\n# Part {n}\n\n> Sail.\n" for n in range(chapters))
    rules = pack(tmp_path / "p", text, map_png=png(900, 3000))
    assert sizes(printed(rules, "pdf")[0].pages[0]) == [(900, 3000)]
    assert embedded(printed(rules, "html")[0]) == [png(900, 3000)]


@pytest.mark.parametrize(("written", "accent"), [("#036", "#003366"), ("Teal", "#14706e"), ("#004080", "#004080")])
def test_a_pack_takes_the_colour_of_its_base(tmp_path, written, accent):
    folder = pack(tmp_path / "p", f"ruleset Isles:\n  colour: {written}\n")
    more = write(folder / "more.rules", "extends isles\n\n# Reefs\n\n> Steer wide.\n")
    assert f"--accent: {accent};" in printed(more, "html")[0]
    stream = printed(more, "pdf")[0].pages[0].get_contents().get_data().decode("latin-1")
    fills = re.findall(r"([\d.]+) ([\d.]+) ([\d.]+) (?:rg|scn)", stream)
    assert accent[1:] in {bytes(round(255 * float(part)) for part in fill).hex() for fill in fills}


def test_an_accent_is_kept_legible():
    # By WCAG's formula, the palest grey with a contrast of 4.5 on the book's tint is #6d6d6d.
    assert "#686868" <= Theme("#ffffff").accent <= "#6d6d6d"
    assert Theme("#000000").accent_on_dark >= "#8c8c8c"
    red, green, blue = bytes.fromhex(Theme("#ffff00").accent[1:])
    assert red == green < 128 and blue == 0


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("colour: sparkly", '"sparkly" is not a colour'),
        ("cover: lost.png", "The picture lost.png is left out"),
        ("font: lost.ttf", "The font lost.ttf is not used"),
        ("font: cut.ttf", "The font cut.ttf is not used: it is damaged"),
        ("font: Nowhere Gothic", 'No font called "Nowhere Gothic"'),
    ],
)
def test_a_bad_theme_is_a_warning(tmp_path, line, warning):
    rules = pack(tmp_path / "p", f"ruleset Isles:\n  {line}\n\n> Sail.", cut_ttf=b"OTTO\0\7")
    assert warning in printed(rules, "pdf")[1]


def font_file(style, metrics=None):
    """The OpenType `head` table has its style at byte 44 of 54, and `OS/2` its weight at byte 4 of 78."""
    tables = {b"head": struct.pack(">44xH8x", style)} | ({b"OS/2": metrics} if metrics else {}) | {b"CFF ": bytes(8)}
    directory, body = struct.pack(">4sH6x", b"OTTO", len(tables)), b""
    for tag, table in tables.items():
        directory += struct.pack(">4s4xII", tag, 12 + 16 * len(tables) + len(body), len(table))
        body += table
    return directory + body


@pytest.mark.parametrize(
    ("data", "weight", "italic"),
    [
        (font_file(2, struct.pack(">4xH72x", 600)), 600, True),
        (font_file(1), 700, False),
        (font_file(0, struct.pack(">4xH62x", 400)), 400, False),
    ],
    ids=["stated", "only marked bold", "Apple's short table"],
)
def test_a_font_has_the_weight_and_slant_that_it_states(data, weight, italic, caplog):
    font = font_of("own.otf", data)
    assert (font.weight, font.italic, caplog.records) == (weight, italic, [])


def test_a_font_that_is_cut_anywhere_is_damaged():
    whole = font_file(0, bytes(78))
    for length in range(4, len(whole)):
        with pytest.raises(RulewrightError, match="damaged"):
            font_of("own.otf", whole[:length])


def fonts_of(pdf):
    return " ".join(font.get_object()["/BaseFont"] for font in pdf.pages[0]["/Resources"]["/Font"].values())


def test_a_font_is_named_by_its_family(tmp_path):
    rules = pack(tmp_path / "p", "ruleset Isles:\n  font: DejaVu Sans Mono\n\n> Sail.")
    pdf, warnings = printed(rules, "pdf")
    assert "DejaVuSansMono" in fonts_of(pdf) and "Libertinus" not in fonts_of(pdf) and not warnings
    assert '"DejaVu Sans Mono", ' in printed(rules, "html")[0]


def test_a_font_file_travels_with_the_book(tmp_path):
    paths = [Path(font.path) for font in typst.Fonts().fonts() if font.path]
    path = next((path for path in paths if path.name == "DejaVuSerif.ttf"), None)
    if path is None:
        pytest.skip("DejaVu Serif is not installed")
    rules = pack(tmp_path / "p", "ruleset Isles:\n  font: own.ttf\n\n> Sail.", own_ttf=path.read_bytes())
    pdf, warnings = printed(rules, "pdf")
    assert "DejaVuSerif" in fonts_of(pdf) and not warnings
    assert base64.b64encode(path.read_bytes()).decode() in printed(rules, "html")[0]


@pytest.mark.parametrize(("colour", "labels"), [("Black", []), ("Red", ["Red"])])
def test_a_border_is_named_unless_it_is_black(tmp_path, colour, labels):
    text = f"""
        kind line
        kind omen:
          text: wording of line
          card_footer = "Omens"
          card_border = "{colour}"
        omen Comet:
          text: Look up.
        """
    page, _ = printed(pack(tmp_path / "p", text), "html", "--cards")
    assert re.findall(r'<span class="border-label">(.*?)</span>', page) == labels
