"""Reading the log that native/log.c writes of one process."""

import errno
import os
import struct
from collections import deque
from collections.abc import Iterator
from enum import IntEnum
from itertools import takewhile
from pathlib import Path
from typing import Self

from msgspec import Struct

from clfuzz.record.functions import FUNCTIONS, Function
from clfuzz.stored import Damaged, Newer

VERSION = 1
_MAGIC = b"clfuzz\0T"
_HEADER, _PIECE, _RETURN = struct.Struct("<8s6Q"), struct.Struct("<4Q"), struct.Struct("<QQqQ")
_NAME, _MODULE, _CALL, _PART, _END, _BYTES = range(6)
_FRAMES, _INLINE = 8, 256


class Tag(IntEnum):
    """What a piece holds, and what its `other` is."""

    DATA = 32  # that the call hands over
    SEEN = 33  # in the host memory of the transfer `other`
    CHANGED = 34  # the host memory of the transfer `other`
    FREED = 35  # likewise
    UNMAPPED = 36  # the call's own host memory
    ANSWER = 37
    INCLUDE = 38  # the including file, the name as written, the path and the content, with a 0 between them
    DEVICE = 39  # its name, its platform, its library and variables, likewise
    KERNEL = 40  # the name of the kernel `other`
    BINARY = 41
    HEADER = 42  # the name of the program `other`


class Header(Struct, frozen=True):
    process: int = 0
    end: int = 0
    open_calls: int = 0
    open_builds: int = 0
    stopped: int = 0  # an errno


class Piece(Struct, frozen=True, gc=False):
    tag: int
    other: int
    size: int
    body: bytes  # its bytes, or where their chunks lie


class Site(Struct, frozen=True, gc=False):
    """Which call it was."""

    number: int
    function: str
    frames: tuple[int, ...]


class Call(Struct, gc=False):
    id: int  # where it lies in the log
    site: Site
    thread: int
    function: Function
    args: tuple[int, ...]
    pieces: list[Piece] = []
    ended: int = 0  # where its return lies, if it has one
    result: int = 0
    code: int = 0
    event: int = 0
    is_overlapped: bool = False  # another began before it had returned

    def __getitem__(self, param: str) -> int:
        index = self.function.params.index(param)
        return self.args[index] & (0xFFFFFFFF if self.function.kinds[index] in "ub" else -1)

    def get(self, param: str) -> int:
        return self[param] if param in self.function.params else 0

    def tagged(self, tag: Tag) -> list[Piece]:
        return [piece for piece in self.pieces if piece.tag == tag]

    def behind(self, param: str) -> Piece | None:
        index = self.function.params.index(param) if param in self.function.params else -1
        return next((piece for piece in self.pieces if piece.tag == index), None)


def header_of(path: Path) -> Header:
    """Raises Unreadable. A log that is only just being made is empty."""
    with path.open("rb") as file:
        start = file.read(_HEADER.size)
    if not start.strip(b"\0"):
        return Header()
    if len(start) < _HEADER.size or not start.startswith(_MAGIC):
        raise Damaged(f"{path} is no log of calls")
    _, version, *fields = _HEADER.unpack(start)
    if version > VERSION:
        raise Newer(f"{path} has format {version}, from a newer clfuzz; this one reads format {VERSION}")
    header = Header(*fields)
    if header.stopped not in (0, *errno.errorcode) or header.process >> 31:
        raise Damaged(f"{path} is damaged: its header makes no sense")
    return header


class Log:
    """Its methods raise Unreadable."""

    def __init__(self, path: Path) -> None:
        self.path, self.header = path, header_of(path)
        self.modules: list[tuple[int, int, int, str]] = []  # a bias, a range of addresses and a file
        if path.stat().st_size < self.header.end:
            raise Damaged(f"{path} is cut short: it should have {self.header.end} bytes")
        self._file = os.open(path, os.O_RDONLY)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        os.close(self._file)

    def data(self, piece: Piece | None) -> bytes:
        if piece is None or piece.size <= _INLINE:
            return piece.body if piece else b""
        chunks = []
        for at in memoryview(piece.body).cast("Q"):
            length, kind = struct.unpack("<II", os.pread(self._file, 8, at % self.header.end).ljust(8))
            chunks.append(os.pread(self._file, max(length - 8, 0), at + 8) if kind == _BYTES else b"")
        if len(data := b"".join(chunks)) != piece.size:
            raise Damaged(f"{self.path} is damaged: some of its data is missing")
        return data

    def words(self, call: Call, param: str) -> tuple[int, ...]:
        data = self.data(call.behind(param))
        return struct.unpack_from(f"<{len(data) // 8}Q", data)

    def text(self, piece: Piece | None) -> str:
        return self.data(piece).decode(errors="replace")

    def _records(self) -> Iterator[tuple[int, int, bytes]]:
        at = _HEADER.size
        with self.path.open("rb") as file:
            while at < self.header.end:
                file.seek(at)
                length, kind = struct.unpack("<II", file.read(8))
                if not 8 <= length <= self.header.end - at:
                    raise ValueError
                if kind != _BYTES:
                    yield at, kind, file.read(length - 8)
                at += length + -length % 8

    def calls(self) -> Iterator[Call]:
        """In the order in which they began, each with all that is known of it."""
        try:
            yield from self._calls()
        except (struct.error, LookupError, ValueError):
            raise Damaged(f"{self.path} is damaged: one of its records makes no sense") from None

    def _calls(self) -> Iterator[Call]:
        functions, stacks = dict[int, Function](), dict[bytes, tuple[int, ...]]()
        unfinished, waiting, count = dict[int, Call](), deque[Call](), 0
        self.modules.clear()
        for at, kind, body in self._records():
            if kind == _CALL:
                number, thread = struct.unpack_from("<2Q", body)
                function, stack, count = functions[number], body[16 : 16 + 8 * _FRAMES], count + 1
                if stack not in stacks:
                    stacks[stack] = tuple(filter(None, struct.unpack(f"<{_FRAMES}Q", stack)))
                words = len(function.params) or len(body) // 8 - 2 - _FRAMES
                args = struct.unpack(f"<{max(words, 0)}Q", body[16 + 8 * _FRAMES :])
                for other in unfinished.values():
                    other.is_overlapped = True
                unfinished[at] = Call(at, Site(count, function.name, stacks[stack]), thread, function, args)
                waiting.append(unfinished[at])
            elif kind == _PART:
                owner, tag, about, size = _PIECE.unpack_from(body)
                if len(body) - _PIECE.size != (size if size <= _INLINE else 8 * -(-size >> 16)):
                    raise ValueError
                unfinished[owner].pieces.append(Piece(tag, about, size, body[_PIECE.size :]))
            elif kind == _END:
                owner, *outcome = _RETURN.unpack(body)
                call = unfinished.pop(owner)
                call.ended, (call.result, call.code, call.event) = at, outcome
                while waiting and waiting[0].ended:
                    yield waiting.popleft()
            elif kind == _NAME:
                name = body[8:].decode(errors="replace")
                functions[struct.unpack_from("<Q", body)[0]] = FUNCTIONS.get(name) or Function(name)
            elif kind == _MODULE:
                bias, low, high = struct.unpack_from("<3Q", body)
                self.modules.append((bias, low, high, os.fsdecode(body[24:])))
        # Where recording has stopped, a call without an end may well have had one.
        yield from takewhile(lambda call: call.ended or not self.header.stopped, waiting)
