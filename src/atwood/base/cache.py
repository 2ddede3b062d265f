"""The folder for what is slow to make and can be made again."""

import os
from pathlib import Path

CACHE_FOLDER = "ATWOOD_CACHE"


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_FOLDER):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path  # the browser edition names its folder, and lacks this

    return user_cache_path("atwood", appauthor=False)
