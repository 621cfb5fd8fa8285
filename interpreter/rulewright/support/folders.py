"""Where card data, caches and default saves live."""

import os
from pathlib import Path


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
