"""Small versioned files in the private data. One that is damaged reads as empty."""

import contextlib
import json
from typing import Any

from memtend.atomic import write_atomically
from memtend.project import Project

VERSION = 1


def read_saved(project: Project, name: str) -> dict[str, Any]:
    try:
        saved = json.loads((project.private.folder / name).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return saved if isinstance(saved, dict) and saved.get("version") == VERSION else {}


def write_saved(project: Project, name: str, values: dict[str, Any] | None) -> None:
    """None deletes the file. Losing one costs only convenience, so a full disk stops nothing."""
    with contextlib.suppress(OSError):
        if values is None:
            (project.private.folder / name).unlink()
        else:
            write_atomically(
                project.ensure_private() / name, json.dumps({"version": VERSION, **values}).encode()
            )


def texts_in(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
