"""Replacing a file so that a crash leaves either the old bytes or the new."""

import contextlib
import glob
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

TEMPORARY_SUFFIX = ".memtend-tmp"


def _temporary_prefix(path: Path) -> str:
    return f".{path.name[:40]}."


@contextlib.contextmanager
def staged(path: Path, data: bytes, mode: int | None = None) -> Iterator[Path]:
    """Yield a synced file beside `path` that holds `data`, with the mode and owner of `path`."""
    temporary = path.with_name(f"{_temporary_prefix(path)}{uuid4().hex[:8]}{TEMPORARY_SUFFIX}")
    try:
        with temporary.open("xb") as stream:
            if path.exists():
                old = path.stat()
                mode = stat.S_IMODE(old.st_mode)
                if hasattr(os, "chown"):
                    with contextlib.suppress(PermissionError):
                        os.chown(temporary, old.st_uid, old.st_gid)
            if mode is not None:
                temporary.chmod(mode)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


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
