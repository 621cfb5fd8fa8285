"""A picture and a font to drop on a page."""

import io

import segno
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

_content = io.BytesIO()
segno.make("a lamp").save(_content, kind="png", scale=8)
PICTURE = _content.getvalue()


def _font():
    """Its one character, の, is a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    font, content = FontBuilder(1000), io.BytesIO()
    font.setupGlyphOrder([".notdef", "no"])
    font.setupCharacterMap({ord("の"): "no"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "no": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (500, 0), "no": (1000, 100)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangle Kana", "styleName": "Regular", "psName": "TriangleKana"})
    font.setupOS2(fsType=0)
    font.setupPost()
    font.save(content)
    return content.getvalue()


FONT = _font()
