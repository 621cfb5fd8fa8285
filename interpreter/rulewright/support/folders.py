"""Where card data, caches and default saves live, and the data that is installed with the program."""

import os
from importlib import import_module
from pathlib import Path


def installed_folder(name: str) -> Path:
    """`docs`, `grammar` or `rulesets`. importlib.resources would do, but is slow to import."""
    return Path(import_module(f"rulewright.{name}").__path__[0])


def data_folder() -> Path:
    if home := os.environ.get("RULEWRIGHT_HOME"):
        return Path(home)
    import platformdirs

    return platformdirs.user_data_path("rulewright", appauthor=False)


def cache_folder() -> Path:
    if home := os.environ.get("RULEWRIGHT_HOME"):
        return Path(home) / "cache"
    import platformdirs

    return platformdirs.user_cache_path("rulewright", appauthor=False)
