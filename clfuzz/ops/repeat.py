"""The two lines that enclose a repeated block. program/simulate.py gives them their meaning."""

from clfuzz.ops.base import Op
from clfuzz.ops.fields import NewNameOrNone, Size, Switch


class Repeat(Op, frozen=True):
    """Runs the lines up to `end` so many times. `counter` names the round's number, from 0, for use as an argument.
    With `leaks=yes` and at least 200 rounds, memory must not keep growing; such rounds start no threads.
    """

    keyword = "repeat"
    generated = False
    family = "buffers"
    weight = 0
    bare = 1
    routine = True

    count: Size
    leaks: Switch = False
    counter: NewNameOrNone = None

    def traits(self) -> set[str]:
        return set()


class End(Op, frozen=True):
    """Ends a round [as a program ends](#the-end-of-a-program), releasing what the round made."""

    keyword = "end"
    generated = False
    family = "buffers"
    weight = 0
    routine = True
