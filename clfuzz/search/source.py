"""What every source of programs is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec import Struct

from clfuzz.findings.failure import Outcome
from clfuzz.kernels.compiled import Compile
from clfuzz.program.simulate import Case
from clfuzz.search.parents import Parent

SMALL = "small programs"


class Counts(Struct, kw_only=True):
    """What has become of a source's programs, and of the operations that it tried to put in them."""

    drawn: int = 0
    refused: int = 0
    run: int = 0
    seconds: float = 0
    reasons: dict[str, int] = {}
    operations_drawn: int = 0
    operations_refused: dict[str, int] = {}  # by reason

    def refuse(self, why: str) -> None:
        self.refused += 1
        self.reasons[why] = self.reasons.get(why, 0) + 1

    def add(self, other: "Counts", sign: int = 1) -> None:
        for field in self.__struct_fields__:
            mine, theirs = getattr(self, field), getattr(other, field)
            if isinstance(mine, dict):
                mine.update({why: mine.get(why, 0) + sign * count for why, count in theirs.items()})
            else:
                setattr(self, field, round(mine + sign * theirs, 3))


class Plan(Struct):
    """A program to run."""

    case: Case
    compiles: Sequence[Compile] = ()
    attempts: int = 0
    refusals: Sequence[str] = ()
    slow_for: float = 0  # roughly so many seconds, if it is not small; such a one runs by itself
    checked_bytes: int = 0  # of large buffers
    new_kernel: bool = False  # it is the first to launch a generated kernel
    fragments: int = 0  # of that, if it is a random one
    parent: Parent | None = None
    source: str = ""  # the name of the one that made it


class Source(ABC):
    name: str
    share: float  # of the time, in proportion to the other sources that have work
    activity = ""  # under which `status` shows its time, if not its name
    begins = 0.0  # seconds that the others get first
    insists = False  # on going next, for which it waits all the longer afterwards

    def has_work(self) -> bool:
        return True

    @abstractmethod
    def next(self) -> Plan | None:
        """None if nothing came of this attempt."""

    def done(self, plan: Plan, outcome: Outcome) -> None:  # noqa: B027 - most have nothing to learn
        """One of its programs has run."""

    def close(self) -> None:  # noqa: B027
        pass
