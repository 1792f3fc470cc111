"""Reading a transcript line by line, in bounded memory, from where the last reading stopped."""

import contextlib
import io
import json
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from memtend.conversations.readers.reader import Reader
from memtend.conversations.recorder import Recorder

LONGEST_LINE = 16 << 20
LONGEST_DOCUMENT = 40 << 20
_BUFFER = 1 << 18
_MARK_WITHIN = 700
_CWD_WITHIN = 50
# Records are foreign data of any shape. Readers take them at their word, and these mean that one lied.
_WRONG_SHAPE = (TypeError, AttributeError, LookupError, ValueError, RecursionError)
_decode = json.JSONDecoder(strict=False).raw_decode


@contextlib.contextmanager
def _opened(path: str, offset: int = 0) -> Iterator[BinaryIO]:
    with open(path, "rb", buffering=_BUFFER) as file:
        if not path.endswith(".zst"):
            file.seek(offset)
            yield file
            return
        import zstandard

        try:
            raw: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            yield io.BufferedReader(raw, _BUFFER)
        except zstandard.ZstdError as error:
            raise OSError(str(error)) from error


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = _decode(line.decode("utf-8", "replace").lstrip("\ufeff \t\r\n"))[0]
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def working_folder(path: str) -> str:
    """Where a session began; empty if its first records do not say."""
    with contextlib.suppress(OSError), _opened(path) as file:
        for _line in range(_CWD_WITHIN):
            record = _parse(file.readline(LONGEST_LINE)) or {}
            for holder in (record, record.get("payload")):
                if isinstance(holder, dict) and isinstance(cwd := holder.get("cwd"), str) and cwd:
                    return cwd
    return ""


def seal(path: str, offset: int) -> int:
    """A checksum of both ends of what has been read, which tells a file that grew from one replaced."""
    with open(path, "rb", buffering=0) as file:
        head = file.read(min(offset, 1024))
        file.seek(max(0, offset - 1024))
        return zlib.crc32(head + file.read(min(offset, 1024)))


def can_resume(reader: Reader, path: str) -> bool:
    return reader.replay is None and not path.endswith(".zst")


class Stream:
    def __init__(self, reader: Reader, path: str, recorder: Recorder, offset: int = 0) -> None:
        self._reader, self._path, self._recorder = reader, path, recorder
        self.offset = offset
        self.unfinished = False
        """The file ends in a half-written line, which the next reading tries again."""

    def read(self, step: int) -> Iterator[None]:
        """Feed the recorder, pausing after about every `step` bytes."""
        recorder, read, pause = self._recorder, self._reader.read, self.offset + step
        records = self._document() if self._path.endswith(".json") else self._records()
        for record in self._reader.replay(records) if self._reader.replay else records:
            try:
                if not read(record, recorder):
                    recorder.state.unknown += 1
            except _WRONG_SHAPE:
                recorder.state.damaged += 1
            if self.offset >= pause:
                pause = self.offset + step
                yield

    def _document(self) -> Iterator[dict[str, Any]]:
        with _opened(self._path) as file:
            data = file.read(LONGEST_DOCUMENT)
        if len(data) == LONGEST_DOCUMENT:
            self._recorder.state.oversized += 1
        elif (record := _parse(data)) is None:
            self.unfinished = True
        else:
            yield record

    def _records(self) -> Iterator[dict[str, Any]]:
        state, mark = self._recorder.state, self._reader.output_mark
        with _opened(self._path, self.offset) as file:
            while line := file.readline(LONGEST_LINE):
                if line[-1] != 10:
                    yield from self._unended(line, file)
                    if self.unfinished:
                        return
                    continue
                self.offset += len(line)
                is_output = mark and mark.search(line, 0, _MARK_WITHIN)
                if is_output and not (state.waiting and self._is_awaited(line)):
                    continue
                if (record := _parse(line)) is not None:
                    yield record
                elif not line.isspace():
                    state.damaged += 1

    def _is_awaited(self, line: bytes) -> bool:
        return any(not call.isascii() or call.encode() in line for call in self._recorder.state.waiting)

    def _unended(self, line: bytes, file: BinaryIO) -> Iterator[dict[str, Any]]:
        """The start of a line that is too long, or the last of the file."""
        length = len(line)
        if length == LONGEST_LINE:
            while line and line[-1] != 10:
                line = file.readline(_BUFFER)
                length += len(line)
            self.unfinished = not line
            if line:
                self.offset += length
                self._recorder.state.oversized += 1
        elif (record := _parse(line)) is not None:
            self.offset += length
            yield record
        else:
            self.unfinished = True
