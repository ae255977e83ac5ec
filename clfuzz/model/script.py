"""The steps and expectations that a program lowers to."""

from typing import Any

import numpy as np

from clfuzz.api.data import GUARD, GUARD_SIZE, POISON, Bytes, Contents
from clfuzz.api.steps import Allocate, Call, Check, CheckPointer, Free, Hear, Pointer, Step, function_of
from clfuzz.model.expectation import Expectation, Source, Subject
from clfuzz.model.objects import MemoryObject
from clfuzz.model.storage import Region, Storage

PRINTED = "what the kernel printed"
_GUARDS = np.full(2 * GUARD_SIZE, GUARD, np.uint8)
_NO_DISTANCE = np.zeros(8, np.uint8)


class Script:
    __slots__ = (
        "blocks", "brief_code", "excused", "expectations", "may_block", "open_points", "operation",
        "owners", "paused_until", "settings", "starts_cold", "steps", "touches", "work",
    )  # fmt: skip

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.expectations: list[Expectation] = []
        self.operation = -1  # the one being lowered; past the last, it is the program's clean-up
        self.owners: list[tuple[int, int]] = []  # (first step, operation)
        self.excused: dict[int, int] = {}  # step -> an error that the specification may allow there
        self.may_block: set[int] = set()  # steps at which the specification promises no progress
        self.open_points: dict[str, int] = {}  # what the specification leaves open -> the operation
        self.work = 0  # roughly, bytes moved; a timeout allows for it
        self.touches: list[tuple[int, MemoryObject]] = []  # which operation used which object
        self.blocks = 0
        self.paused_until = -1  # the step before which only statuses have been asked since a pause
        self.settings: tuple[str, ...] = ()  # of the driver, which a process takes as it starts
        self.starts_cold = False  # its first steps want a process that has made no call yet
        # Characters of kernels that are known to end soon. They bound the time that a launch takes to compile.
        self.brief_code = 0

    def begin(self, operation: int) -> None:
        self.operation = operation
        self.owners.append((len(self.steps), operation))

    def call(self, function: str, *args: Any, result: str | None = None, expect: int = 0) -> None:
        self.steps.append(Call(function, args, result, expect))

    def excuse_last(self, function: str, code: int) -> None:
        """The latest call of `function` may give `code` without being at fault."""
        for index in reversed(range(len(self.steps))):
            if function_of(self.steps[index]) == function:
                self.excused[index] = code
                return

    def allocate(
        self,
        size: int | str,
        seed: Contents | None = None,
        skew: int = 0,
        edge: bool = False,
        lent: bool = False,
    ) -> Pointer:
        self.blocks += 1
        name = f"host.{self.blocks}"
        self.steps.append(Allocate(name, size, seed, skew, edge, lent))
        return name, 0

    def free(self, block: Pointer) -> Free:
        """The step that gives a block up; the caller decides when."""
        return Free(block[0], self.expect("guard", "the bytes around host memory", _GUARDS))

    def expect(
        self,
        subject: Subject,
        what: str,
        data: Bytes,
        known: Bytes | None = None,
        source: Source | None = None,
    ) -> int:
        self.expectations.append(Expectation(subject, what, self.operation, data, known, source))
        return len(self.expectations) - 1

    def expect_contents(
        self,
        memory: MemoryObject,
        region: Region,
        host: Region | None = None,
        host_size: int = 0,
        storage: Storage | None = None,
    ) -> int:
        """Expect what `region` holds now: packed, or laid out as `host` in a block of poison."""
        name, storage = memory.name, storage or memory.storage
        data, known = storage.load(region)
        if host is None:
            data, known = data.flatten(), None if known is None else known.flatten()
        else:
            data = _spread(data, host, host_size, POISON)
            known = None if known is None else _spread(known, host, host_size, 0xFF)
        if region.size == len(storage.data):
            storage.unchecked = False
        self.work += len(data)
        source = Source(storage.writers, len(storage.writers), region, host, name, memory.origin)
        check = self.expect("data", f"the bytes of {name}", data, known, source)
        if storage.doubts is not None:
            doubts = region.of(storage.doubts)
            self.expectations[check].doubts = (
                _spread(doubts, host, host_size, 0) if host else doubts.flatten()
            )
        return check

    def check_value(self, what: str, at: Pointer, value: bytes, known: bytes | None = None) -> None:
        mask = None if known is None else np.frombuffer(known, np.uint8)
        check = self.expect("state", what, np.frombuffer(value, np.uint8), mask)
        self.steps.append(Check(at, len(value), check))

    def check_printed(self, text: str) -> None:
        """All output since the last `Listen`."""
        expected = np.frombuffer(text.encode() + bytes(8), np.uint8)
        block = self.allocate(len(expected))
        check = self.expect("data", PRINTED, expected)
        self.steps += (Hear(block, len(expected)), Check(block, len(expected), check), self.free(block))

    def check_pointer(self, what: str, at: Pointer, expected: Pointer | None, *, stored: bool) -> None:
        self.steps.append(CheckPointer(at, stored, expected, self.expect("pointer", what, _NO_DISTANCE)))


def _spread(values: Bytes, host: Region, size: int, background: int) -> Bytes:
    block = np.full(size, background, np.uint8)
    host.of(block)[...] = values
    return block
