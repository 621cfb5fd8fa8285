"""A package's names, imported on first use, so that a command starts without what it does not need."""

from collections.abc import Callable, Sequence
from importlib import import_module


def lazy_names(package: str, names: Sequence[str], modules: Sequence[str]) -> Callable[[str], object]:
    def find(name: str) -> object:
        for module in modules if name in names else ():
            if found := getattr(import_module(f"{package}.{module}"), name, None):
                return found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
