"""Keeps compiled templates, since compiling them takes longer than drawing a short page with them."""

from collections.abc import Iterable
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from rulewright.support import caching


class CompiledTemplates(jinja2.BytecodeCache):
    def __init__(self, set_up_in: Iterable[Path]) -> None:
        # Jinja notices a changed template, but not a change to the settings and escapes that it compiled in.
        self._made_from = jinja2.__version__.encode() + b"".join(path.read_bytes() for path in sorted(set_up_in))

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(caching.recall(f"template {bucket.key}", self._made_from) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        caching.keep(f"template {bucket.key}", self._made_from, bucket.bytecode_to_string())
