"""The little that an author chooses of a document's look: a cover, an accent colour and a font."""

import colorsys
from base64 import b64encode
from hashlib import sha256

from attrs import field, frozen

# The least contrast that WCAG allows for small text.
_LEGIBLE = 4.5
# The backgrounds on which an accent is hardest to read.
_LIGHT_TINT, _DARK_TINT = "#f5f0e6", "#292521"


@frozen
class Image:
    data: bytes = field(repr=False)
    format: str
    # In pixels.
    width: int = 0
    height: int = 0

    @property
    def address(self) -> str:
        return f"data:image/{self.format};base64,{b64encode(self.data).decode()}"

    @property
    def file_name(self) -> str:
        return f"{sha256(self.data).hexdigest()}.{self.format}"


@frozen
class FontFile:
    name: str
    data: bytes = field(repr=False)
    weight: int = 400
    italic: bool = False

    @property
    def address(self) -> str:
        return f"data:font/sfnt;base64,{b64encode(self.data).decode()}"


@frozen
class Theme:
    """`colour` is like "#7b2018". The font is either `font_files` or the name of an installed `family`."""

    colour: str = ""
    family: str = ""
    font_files: tuple[FontFile, ...] = ()

    @property
    def accent(self) -> str:
        return _legible(self.colour, _LIGHT_TINT, -0.01) if self.colour else "#7b2018"

    @property
    def accent_on_dark(self) -> str:
        return _legible(self.colour, _DARK_TINT, 0.01) if self.colour else "#e5a082"


def _legible(colour: str, background: str, step: float) -> str:
    """The same hue, made darker or lighter until it can be read."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    while _contrast(colour, background) < _LEGIBLE:
        lightness += step
        channels = colorsys.hls_to_rgb(hue, lightness, saturation)
        colour = "#" + bytes(round(255 * channel) for channel in channels).hex()
    return colour


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def _contrast(*colours: str) -> float:
    darker, lighter = sorted(map(_luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
