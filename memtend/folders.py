"""The user's folders for settings, private data and caches."""

import os
from pathlib import Path

import platformdirs
from platformdirs.api import PlatformDirsABC
from platformdirs.unix import Unix


def _folders() -> PlatformDirsABC:
    # Terminal users expect the XDG folders on macOS too.
    return platformdirs.PlatformDirs("memtend", appauthor=False) if os.name == "nt" else Unix("memtend")


def config_folder() -> Path:
    return _folders().user_config_path


def data_folder() -> Path:
    return _folders().user_data_path


def cache_folder() -> Path:
    return _folders().user_cache_path


def make_private(folder: Path) -> Path:
    """Create a folder, and any missing parent, so that only the user can enter it."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
