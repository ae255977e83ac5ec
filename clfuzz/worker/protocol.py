"""What the judge and a worker say to each other, and the memory that they share."""

import mmap
import os
import select
import socket
from typing import Any

import msgspec
from msgspec import Struct

from clfuzz.api.limits import MIB, Limits
from clfuzz.api.steps import Step
from clfuzz.system import nameless_file

BINARIES = "CLFUZZ_BINARIES"  # the variable that names a folder for what a worker keeps for the next


class Device(Struct, frozen=True):
    name: str
    platform: str
    platform_version: str
    version: str
    driver_version: str
    kind: str  # CPU, GPU, accelerator or other
    uuid: str = ""
    pci: str = ""


class _Message(Struct, array_like=True, tag=True):
    pass


class List(_Message):
    """Asks for `Listed`."""


class Open(_Message):
    """Make a context. Asks for `Opened`."""

    device: int
    alone: bool  # leave a second device out of the context
    describe: bool
    settings: tuple[str, ...] = ()
    cold: bool = False  # leave it to the first program to start the driver


class Batch(_Message):
    """Build these sources as one program, when any of them is first needed. There is no reply."""

    sources: list[str]
    options: str


class Run(_Message):
    """Programs to run in turn, up to the first call that is refused.

    Each gives `Observed` as often as the window fills, which is answered by `More`; and then `Done`.
    """

    programs: list[list[Step]]
    grace: float  # seconds to wait for a callback
    loop_seconds: float | None = None  # after which a loop that weighs nothing goes no further round


class More(_Message):
    pass


class Listed(_Message):
    devices: list[Device]


class Opened(_Message):
    limits: Limits | None
    note: str = ""  # what had to be done to make the driver work


class Observed(_Message):
    """Four integers for each observation: its check, its round, its start, its length."""

    records: list[int]
    at: int  # where in the window the first of them lies


class Done(_Message):
    records: list[int]
    at: int
    seconds: float = 0
    building: float = 0  # of those seconds
    heap: int = 0  # bytes in use afterwards, where that was looked at
    gained: int = 0  # of those, since the program began
    code: int | None = None  # what the current step's call gave, if that was not expected
    detail: str = ""
    excuse: str = ""  # why that code is no fault


class Broken(_Message):
    """The worker cannot go on, for a reason that is not a finding."""

    reason: str


Request = List | Open | Batch | Run | More
Reply = Listed | Opened | Observed | Done | Broken


class Channel:
    """Length-prefixed messages."""

    def __init__(self, connection: socket.socket, incoming: Any) -> None:
        self.connection = connection
        self._encode = msgspec.msgpack.Encoder().encode
        self._decode = msgspec.msgpack.Decoder(incoming).decode
        self._unread = bytearray()  # bytes would be copied whole for each piece of a large message
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)

    @property
    def has_news(self) -> bool:
        """A message has begun to arrive, or the other side has gone."""
        return bool(self._unread or self._poll.poll(0))

    def send(self, message: _Message) -> None:
        body = self._encode(message)
        self.connection.sendall(len(body).to_bytes(4, "little") + body)

    def receive(self) -> Any:
        """Raises EOFError once the other side has gone. Nothing is lost if the socket times out."""
        while True:
            end = 4 + int.from_bytes(self._unread[:4], "little")
            if len(self._unread) >= end:
                body = self._unread[4:end]
                del self._unread[:end]
                return self._decode(body)
            more = self.connection.recv(min(max(end - len(self._unread), 1 << 15), MIB))
            if not more:
                raise EOFError
            self._unread += more


class SharedMemory:
    """Shared memory: where the worker has got to, and a window for its observations.

    It has no name, so nothing is left behind however a process ends.
    """

    WINDOW = 8 * MIB
    STEP, ROUND, PROGRAM = range(3)  # the counters in `progress`; programs count from 0 in each `Run`
    _HEADER = mmap.PAGESIZE

    def __init__(self, fd: int | None = None) -> None:
        self.fd = nameless_file("clfuzz") if fd is None else fd
        os.ftruncate(self.fd, self._HEADER + self.WINDOW)
        self.window = mmap.mmap(self.fd, self.WINDOW, offset=self._HEADER)
        self.progress = memoryview(mmap.mmap(self.fd, self._HEADER)).cast("q")

    def position(self) -> int:
        """The program and the step as one number, which `place` takes apart."""
        return (self.progress[self.PROGRAM] & 0xFFFF) << 32 | self.progress[self.STEP] & 0xFFFFFFFF

    @staticmethod
    def place(position: int) -> tuple[int, int]:
        return divmod(position, 1 << 32)
