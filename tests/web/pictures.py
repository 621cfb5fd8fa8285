"""A picture to drop on a page."""

import io

import segno

_content = io.BytesIO()
segno.make("a lamp").save(_content, kind="png", scale=8)
PICTURE = _content.getvalue()
