"""A cache for what is worked out from a ruleset. `lru_cache` would keep every ruleset that it had seen alive."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def cached_on_first_argument(function: Function) -> Function:
    @wraps(function)
    def cached(owner: Any, *arguments: Any) -> Any:
        memos, key = vars(owner).setdefault("_memos", {}), (function, arguments)
        if key not in memos:
            memos[key] = function(owner, *arguments)
        return memos[key]

    return cast("Function", cached)
