"""Replacing a file so that a crash leaves either the old bytes or the new."""

import contextlib
import glob
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

TEMPORARY_SUFFIX = ".memtend-tmp"

# Linux's RENAME_EXCHANGE and macOS's RENAME_SWAP have the same value.
_EXCHANGE = 2
_CURRENT_FOLDER = -100


def _temporary_prefix(path: Path) -> str:
    return f".{path.name[:40]}."


@contextlib.contextmanager
def spare_name(path: Path) -> Iterator[Path]:
    """Yield an unused name beside `path`. Whatever has that name at the end is deleted."""
    temporary = path.with_name(f"{_temporary_prefix(path)}{os.urandom(4).hex()}{TEMPORARY_SUFFIX}")
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


@contextlib.contextmanager
def staged(path: Path, data: bytes, mode: int | None = None) -> Iterator[Path]:
    """Yield a synced file beside `path` that holds `data`, with the mode, owner and attributes of `path`."""
    with spare_name(path) as temporary:
        with temporary.open("xb") as stream:
            _copy_permissions(path, temporary, mode)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield temporary


def _copy_permissions(source: Path, target: Path, mode: int | None) -> None:
    # The source may not exist, and some file systems have neither owners nor modes.
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(target, -1, source.stat().st_gid)
            os.chown(target, source.stat().st_uid, -1)
    with contextlib.suppress(OSError):
        if mode is not None:
            target.chmod(mode)
        shutil.copystat(source, target)
        os.utime(target)


def exchange(first: Path, second: Path) -> bool:
    """Swap two files in one step. False if one is missing, or the system or file system cannot do it."""
    if os.name == "nt":
        return False
    import ctypes

    system, one, other = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if hasattr(system, "renameat2"):
        return not system.renameat2(_CURRENT_FOLDER, one, _CURRENT_FOLDER, other, _EXCHANGE)
    return hasattr(system, "renamex_np") and not system.renamex_np(one, other, _EXCHANGE)


def sync_folder(folder: Path) -> None:
    # Windows, and some network file systems, cannot sync a folder.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_atomically(path: Path, data: bytes) -> None:
    with staged(path, data) as temporary:
        os.replace(temporary, path)
    sync_folder(path.parent)


def remove_leftovers(path: Path) -> None:
    """Delete the temporary files that a killed write of `path` left behind."""
    for leftover in path.parent.glob(f"{glob.escape(_temporary_prefix(path))}*{TEMPORARY_SUFFIX}"):
        leftover.unlink(missing_ok=True)
