"""Reading a user's text within a limit, and writing a file so that no reader or kill sees half of it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from afterwit.core.errors import InputError

TEXT_BYTES = 64_000_000
SETTINGS_BYTES = 1_000_000
_STEP = 2**20


def read_text(path: Path, most: int = TEXT_BYTES) -> str:
    """UTF-8, with or without a byte order mark. Every kind of line end becomes a line feed."""
    return _with_line_feeds(decoded(read_bytes(path, most), str(path)))


def read_stdin(most: int = TEXT_BYTES) -> str:
    """As `read_text`, whatever the locale."""
    if not hasattr(sys.stdin, "buffer"):  # closed, or replaced by a program that embeds us
        return sys.stdin.read() if sys.stdin else ""
    return _with_line_feeds(decoded(_within(sys.stdin.buffer, most, "Standard input"), "Standard input"))


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > most:
                raise _too_large(str(path), most)
            return _within(file, most, str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def decoded(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{source}, line {line}: this is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None


def _within(file: BinaryIO, most: int, source: str) -> bytes:
    """A pipe has no size to check beforehand, and one read of `most` bytes would reserve them all."""
    data = BytesIO()
    while part := file.read(_STEP):
        data.write(part)
        if data.tell() > most:
            raise _too_large(source, most)
        if file.isatty():  # the user has ended the input once already
            break
    return data.getvalue()


def _too_large(source: str, most: int) -> InputError:
    return InputError(f"{source} is larger than {most / 10**6:g} MB, which is the limit. Use a part of it.")


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` when the block ends without an error."""
    from shutil import copymode  # slow to import, and a hook that only reads has no need of it

    target = path.resolve()  # a symbolic link keeps pointing at the file
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            if not private:
                with suppress(FileNotFoundError):
                    copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        error.filename = str(path)  # the user has never heard of the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
