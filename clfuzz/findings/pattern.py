"""Steering patterns: the programs that have all that a minimized program has.

Whatever a minimized program still spells out, its bug needs; whatever it leaves at the default,
the bug does not care about. So the program itself, less its scaffolding, is the pattern.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import Any

from clfuzz.api.limits import MIB
from clfuzz.api.steps import QUEUE
from clfuzz.findings.signature import identity
from clfuzz.ops import COMMANDS
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import AnyOp, Command, Field, Op, fields_of
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.builds import Program
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import End, Repeat
from clfuzz.program import text

_MAX_SEARCH = 2000  # steps of backtracking, after which a program counts as not matching
_MAX_LENGTH = 24

# A name of the pattern, the program's names in that field, and whether each has only one there.
_Use = tuple[str, tuple[str, ...], bool]
_Options = dict[int, list[_Use]]  # by their index, the operations that fit one slot


def _is_plain(op: Op) -> bool:
    return not op.traits() and not any(op.simpler())


def essence(ops: Sequence[Op], *, any_kernel: bool) -> list[Op]:
    """A minimized program without what only sets the stage or looks at the result."""
    generated = any(isinstance(op, Kernel) and (op.recipe or op.code) for op in ops)
    kept = []
    for before, op in zip((None, *ops), ops, strict=False):
        if isinstance(op, Buffer):
            scaffolding = not op.traits() and op.size < MIB and not op.skew
        elif isinstance(op, Launch | SetArgs):
            scaffolding = generated and not op.traits()
        else:
            # A read may be on another queue only because it must follow the command before it.
            follows = (
                op.plain_read_of and isinstance(before, Command) and getattr(op, "queue", "") == before.queue
            )
            scaffolding = (
                op.routine and not op.defined() and _is_plain(op.but(queue=QUEUE) if follows else op)
            )
        if isinstance(op, Kernel) and op.code and len(op.options.split()) > 1:
            op = op.but(options=" ".join(each for each in op.options.split() if "-cl-std" not in each))
        if not scaffolding and not isinstance(op, Repeat | End):
            kept.append(op.but(function="") if any_kernel and isinstance(op, Kernel) else op)
    return kept or [op for op in ops if not isinstance(op, Repeat | End)]


def pattern_text(ops: Sequence[Op]) -> str:
    return text.show(essence(ops, any_kernel=not identity(ops).kernels))


def _without_source_of_event(ops: Sequence[Op]) -> tuple[type[Op], list[Op]] | None:
    """The kind of the one operation that is there only for its event, and all that has nothing to do with it."""
    awaited = {name for op in ops if isinstance(op, Command) for name in op.wait}
    sources = [op for op in ops if awaited.intersection(op.defined())]
    if len(sources) != 1:
        return None
    own = {*sources[0].used()} - {QUEUE}
    rest = [op for op in ops if op is not sources[0] and own.isdisjoint(op.defined())]
    return None if any(own.intersection(op.used()) for op in rest) else (type(sources[0]), rest)


def for_any_event(ops: Sequence[Op], known: Sequence["Pattern"]) -> list[Op] | None:
    """A bug that has shown with the events of two kinds of operation is taken to need neither."""
    if mine := _without_source_of_event(essence(ops, any_kernel=False)):
        for kind, rest in filter(None, (_without_source_of_event(each.templates) for each in known)):
            if kind is not mine[0] and Pattern(rest).matches(mine[1]) and Pattern(mine[1]).matches(rest):
                return rest
    return None


def read_patterns(sources: Sequence[str], largest: int | None = None) -> "list[Pattern]":
    found = []
    for source in sources:
        with suppress(text.ProgramError):  # it only costs some steering
            found.append(Pattern(text.parse(source).ops, largest))
    return found


class _Slot:
    """One operation of a pattern."""

    def __init__(self, template: Op) -> None:
        self.kinds = frozenset({type(template)})
        self.demands: list[tuple[Field, Any]] = []
        self.links: list[tuple[Field, tuple[str, ...]]] = []
        for field in fields_of(type(template)):
            value = getattr(template, field.name)
            if value == field.default or (isinstance(template, Program) and field.name == "function"):
                continue
            self.demands.append((field, value))
            if names := field.codec.names(value):
                self.links.append((field, names))

    def fits(self, op: Op, largest: int | None) -> bool:
        for field, wanted in self.demands:
            value = getattr(op, field.name)
            if (field.codec.refers and value == field.default) or not field.codec.covers(wanted, value):
                return False
            if largest and max(field.codec.numbers(value), default=0) > largest:
                return False
        return True

    def uses(self, op: Op) -> list[_Use]:
        return [
            (name, actual, len(wanted) == 1 == len(actual))
            for field, wanted in self.links
            for actual in (field.codec.names(getattr(op, field.name)),)
            for name in wanted
        ]


class _AnyCommand(_Slot):
    """One that uses the same of the pattern's objects."""

    def __init__(self, template: Op, made: Set[str]) -> None:
        self.kinds, self.demands, self.links = COMMANDS, [], []
        self._names = [name for name in template.used() if name in made]

    def uses(self, op: Op) -> list[_Use]:
        used = tuple(op.used())
        return [(name, used, False) for name in self._names]


def _bind(uses: Sequence[_Use], bound: dict[str, str]) -> dict[str, str] | None:
    """`bound`, which maps the pattern's names to the program's, extended to one more operation."""
    for name, actual, is_only in uses:
        if name not in bound:
            bound = {**bound, name: actual[0]} if is_only else bound
        elif bound[name] not in actual:
            return None
    return bound


def _prune(options: list[_Options]) -> bool:
    """Drop the makers of objects that no later slot could use. Returns whether every slot has an option left."""
    usable: dict[str, set[str]] = {}
    for candidates in reversed(options):
        found = defaultdict[str, set[str]](set)
        for index, uses in list(candidates.items()):
            if any(is_only and actual[0] not in usable.get(name, actual) for name, actual, is_only in uses):
                del candidates[index]
                continue
            for name, actual, _ in uses:
                found[name].update(actual)
        if not candidates:
            return False
        usable |= {name: names & usable.get(name, names) for name, names in found.items()}
    return True


class Pattern:
    def __init__(
        self, templates: Sequence[Op], largest: int | None = None, *, any_command: bool = False
    ) -> None:
        """No size or offset of a matching operation is above `largest`. `any_command` will do for the last one."""
        templates = templates if len(templates) <= _MAX_LENGTH else ()
        self.templates = templates
        # Any kernel will do for one that has nothing spelt out, a clone too.
        templates = [
            op for op in templates if not (type(op) is Kernel and op == Kernel(op.name))
        ] or templates
        self._slots, self._largest = [_Slot(op) for op in templates], largest
        if any_command and templates:
            made = {name for op in templates for name in op.defined()}
            self._slots[-1] = _AnyCommand(templates[-1], made)
        used = {name for op in templates for name in op.used()}
        # Only an operation that nothing later depends on can be the one that completes a match.
        self._last = [
            slot for slot, op in zip(self._slots, templates, strict=True) if used.isdisjoint(op.defined())
        ]
        self.kinds = frozenset(kind for slot in self._slots if len(slot.kinds) == 1 for kind in slot.kinds)
        # Those with the most demands first: they rule most programs out.
        self._screening = sorted(
            self._slots, key=lambda slot: (len(slot.kinds), len(slot.links) - len(slot.demands))
        )
        self.last_kinds = frozenset(kind for slot in self._last for kind in slot.kinds)

    def pared(self, op: AnyOp) -> AnyOp:
        """The operation without those of its parts that the pattern needs, if it has others."""
        for slot in self._slots:
            if type(op) in slot.kinds and slot.fits(op, self._largest):
                op = op.but(
                    **{f.name: f.codec.without(wanted, getattr(op, f.name)) for f, wanted in slot.demands}
                )
        return op

    def completed_by(self, op: Op, earlier: Sequence[Op], kinds: Set[type[Op]] = frozenset()) -> bool:
        """`kinds` are those of all these operations, if the caller has them."""
        kind = type(op)
        if not self.kinds <= (kinds or {kind, *map(type, earlier)}):
            return False
        for slot in self._last:
            if kind in slot.kinds and slot.fits(op, self._largest):
                return self.matches([*earlier, op])
        return False

    def matches(self, ops: Sequence[Op]) -> bool:
        fitting: dict[_Slot, list[int]] = {}
        for slot in self._screening:
            kinds = slot.kinds
            fitting[slot] = [
                i for i, op in enumerate(ops) if type(op) in kinds and slot.fits(op, self._largest)
            ]
            if not fitting[slot]:
                return False
        options = [{index: slot.uses(ops[index]) for index in fitting[slot]} for slot in self._slots]
        stack: list[tuple[tuple[int, ...], dict[str, str]]] = (
            [((), {})] if options and _prune(options) else []
        )
        for _ in range(_MAX_SEARCH):
            if not stack:
                break
            taken, bound = stack.pop()
            if len(taken) == len(options):
                return True
            for index, uses in options[len(taken)].items():
                if index not in taken and (more := _bind(uses, bound)) is not None:
                    stack.append(((*taken, index), more))
        return False
