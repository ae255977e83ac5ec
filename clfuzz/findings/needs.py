"""What a minimized program needs, sorted by the part that it plays in the failure."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from clfuzz.findings.signature import identity, telling
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Command, Op, fields_of
from clfuzz.ops.command_buffers import CommandBuffer
from clfuzz.ops.launch import Launch
from clfuzz.ops.lifetime import OnDestroy
from clfuzz.ops.programs import Kernel

_PLACEMENT = {"queue", "event"}
RARE, VERY_RARE = 2, 3  # needs, all of which two bugs seldom share
ARGUMENTS_CHANGE = "arguments that change after a launch"


class Needs(Struct, frozen=True):
    """Each is a set of keywords and traits."""

    setting: frozenset[str]  # the objects, and what is done to them with no queue
    commands: frozenset[str]
    carriers: frozenset[str]  # commands that may only be there to give a later operation something to work on
    setters: frozenset[str]  # the kinds of operation that set the scene, plain objects but buffers among them
    independent: int  # how many kinds of object in the setting do not stand on another
    has_twice: bool  # a command has one object in two roles

    @property
    def core(self) -> frozenset[str]:
        return self.setting | self.commands

    @property
    def is_rare(self) -> bool:
        """Is its setting one that a driver may be unable to cope with, whatever the command?"""
        return bool(self.setting) and (self.independent >= RARE or len(self.setters) >= VERY_RARE)

    @property
    def words(self) -> frozenset[str]:
        return self.core | self.carriers


def moves_data(op: Op) -> bool:
    """A command that is given a place in memory."""
    places = (field.name.endswith(("offset", "origin")) for field in fields_of(type(op)))
    return isinstance(op, Command) and any(places)


def _is_stage(op: Op) -> bool:
    """What is done to a plain object says what kind it is; and a destructor callback only watches."""
    return op.routine or op.plumbing or bool(op.makes and not op.used()) or isinstance(op, OnDestroy)


def _words(op: Op, *, named: bool) -> set[str]:
    return {*telling(identity([op]).traits), *[op.keyword] * named} - _PLACEMENT


def _teamwork(ops: Sequence[Op]) -> set[str]:
    """Any one kernel may do, but two must work together, and in their order."""
    kernels = {op.name: op.function.rstrip("_0123456789") for op in ops if isinstance(op, Kernel)}
    launched = [kernels[op.kernel] for op in ops if isinstance(op, Launch) and op.kernel in kernels]
    team = set(kernels.values())
    return team | {f"{each.partition('_')[0]} first" for each in launched[:1]} if len(team) > 1 else set()


def needs_of(ops: Sequence[Op]) -> Needs:
    return _needs_of(tuple(ops))


@lru_cache(maxsize=512)  # one program is compared with every known finding
def _needs_of(ops: tuple[Op, ...]) -> Needs:
    last_act = max((at for at, op in enumerate(ops) if not _is_stage(op) and not moves_data(op)), default=0)
    recorders = {op.name for op in ops if isinstance(op, CommandBuffer)}
    setting, commands, carriers, setters = set[str](), set[str](), set[str](), list[Op]()
    watched, has_twice = {op.memory for op in ops if isinstance(op, OnDestroy)}, False
    for at, op in enumerate(ops):
        if not isinstance(op, Command):
            is_watched = not op.traits() and not op.used() and not watched.isdisjoint(op.defined())
            words = _words(op, named=not _is_stage(op) and not is_watched)
            if isinstance(op, SetArgs) and any(isinstance(each, Launch) for each in ops[:at]):
                words.add(ARGUMENTS_CHANGE)
            setting |= words
            setters += [op] * bool(words)
        elif at < last_act and moves_data(op) and not (op.wait or op.event):
            carriers |= _words(op, named=not _is_stage(op) or op.queue in recorders)
        else:
            is_ordered = bool(op.wait or op.event)
            is_aside = op.routine or (op.plumbing and at < last_act)
            commands |= _words(op, named=is_ordered or not is_aside)
            has_twice |= len(set(op.used())) < len(op.used())
    setting |= _teamwork(ops)
    made = {name for op in setters for name in op.defined()}
    independent = {op.keyword for op in setters if op.defined() and made.isdisjoint(op.used())}
    kinds = frozenset(op.keyword for op in ops if op in setters or (op.makes and not op.routine))
    return Needs(
        frozenset(setting), frozenset(commands), frozenset(carriers), kinds, len(independent), has_twice
    )
