"""Opening files, with errors that name the cause and writes that are all or nothing."""

import gzip
import io
import os
import secrets
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from bs4.dammit import UnicodeDammit

from rsbool.errors import InputError, TooLargeError

FilePath = str | os.PathLike[str]


MOST_BYTES = 2**31
STANDARD_INPUT = "-"


def read_bytes(path: FilePath) -> bytes:
    """The contents of a file, or of standard input for "-", unpacked if they are gzip."""
    try:
        if path == STANDARD_INPUT:
            data = _limited(sys.stdin.buffer)
        else:
            _check_size(Path(path).stat().st_size)
            with open(path, "rb") as file:
                data = file.read() if Path(path).is_file() else _limited(file)
        return _limited(gzip.open(io.BytesIO(data))) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from None


def _limited(file: Any) -> bytes:
    parts, size = [], 0
    while part := file.read(2**28):
        parts.append(part)
        _check_size(size := size + len(part))
    return b"".join(parts)


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLargeError(f"the file holds over {MOST_BYTES:,} bytes, which is the limit")


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding: by default what its byte-order mark says, UTF-8 or cp1252."""
    if encoding is None:
        found = UnicodeDammit(data or b"\n", user_encodings=["utf-8", "cp1252", "latin-1"])
        return found.unicode_markup or "", found.original_encoding or "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, UnicodeError) as error:
        raise InputError(f"the file cannot be read as {encoding}: {error}") from None


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is complete."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        with draft.open("x", encoding="utf-8", newline="") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_bytes(path: FilePath, data: bytes) -> None:
    with replacing(path) as file:
        file.buffer.write(data)


def refuse_to_replace(output: FilePath, inputs: Iterable[FilePath]) -> None:
    target = Path(output)
    if target.exists() and any(Path(path).is_file() and target.samefile(path) for path in inputs):
        raise InputError(f"{output} is the input; choose another file for the output")
