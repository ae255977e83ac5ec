"""What the model keeps while host threads run. ops/threads.py has the rules.

Threads are modelled one after another. Each begins with what the host knew when they started, so nothing that
one does is ordered before anything of another's.
"""

from msgspec import Struct, field

QueueSets = tuple[int, int, int, int]  # a queue's fence, everything, own and unflushed


class Knowledge(Struct, frozen=True):
    """What one thread knows of the commands."""

    done: int
    settled: int
    queues: dict[tuple[str, str], QueueSets]  # by the names of the context and the queue


class Crew(Struct, kw_only=True):
    """Threads are sets of bits here. A key is an object's name, or stands for the bytes of its family."""

    context: str  # in which each thread begins
    at_start: Knowledge
    first_steps: list[int]  # of each thread
    old_names: frozenset[str]  # those that there were at the start
    ended: list[Knowledge] = field(default_factory=list)
    hidden: dict[str, int] = field(default_factory=dict)  # what earlier threads made, and its references
    users: dict[str, int] = field(default_factory=dict)
    takers: dict[str, int] = field(
        default_factory=dict
    )  # those that have used it in a way that excludes others
    retained: dict[tuple[str, int], int] = field(
        default_factory=dict
    )  # references, by the name and the thread

    @property
    def thread(self) -> int:
        return 1 << len(self.first_steps) - 1
