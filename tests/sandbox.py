"""A temporary project, with shortcuts for writing files, committing and running memtend."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from memtend.project import Project
from tui import cli

CHECKOUT = Path(__file__).parents[1]


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


class Sandbox:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def files(self):
        """Every file outside .git, with its bytes."""
        paths = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}

    def git(self, *args, **environment):
        command = ["git", "-C", str(self.root), *args]
        done = subprocess.run(command, capture_output=True, check=True, env={**os.environ, **environment})
        return done.stdout.decode()

    def commit(self, message="Update", files=None, author="Ada Example", date=None):
        """Write `files` (None deletes one), commit everything, and return the hash."""
        for name, content in (files or {}).items():
            (self.root / name).unlink() if content is None else self.write(name, content)
        when = (
            {"GIT_AUTHOR_DATE": f"{date}T12:00:00Z", "GIT_COMMITTER_DATE": f"{date}T12:00:00Z"}
            if date
            else {}
        )
        self.git("add", "-A")
        identity = f"{author} <{author.split()[0].lower()}@example.com>"
        self.git("commit", "-q", "--allow-empty", "-m", message, "--author", identity, **when)
        return self.git("rev-parse", "HEAD").strip()

    def open(self):
        return Project(self.root)

    def run(self, *args, stdin=""):
        """Run a subcommand in this process."""
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                status = cli.run(["-C", str(self.root), *args])
        finally:
            sys.stdin = real_stdin
        return Result(status, out.getvalue(), err.getvalue())

    def spawn(self, *args, **options):
        """Start memtend as a process of its own, in the project."""
        environment = {**os.environ, "PYTHONPATH": str(CHECKOUT), **options.pop("env", {})}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [sys.executable, "-m", "tui", *args], cwd=self.root, env=environment, **pipes | options
        )
