"""Many tries at the operation that reached something new, all in one program.

What lies behind a rare branch needs all that the branch did, and one thing more. Which thing is not known, so each try
adds several: to the objects' past, to what goes before the operation, to its place among the queues and to its values.
"""

from collections.abc import Sequence
from contextlib import suppress

from clfuzz.generate import scenes
from clfuzz.generate.blending import Donors, blends
from clfuzz.generate.builder import Builder
from clfuzz.generate.placing import held_back, not_blocking, placed_anew
from clfuzz.generate.recasting import recast
from clfuzz.generate.restaging import Stage, has_room, neighbours
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Command, Op
from clfuzz.ops.programs import KernelOf

_MOST_ADDED = 64  # operations
_TRIES, _MOST_TRIES = 3, 32  # on the same objects, which each try changes; and in all
_SHORT = 14  # operations; the objects of a longer parent are made only once
_BURSTS, _CROWD = (2, 3, 4, 8, 16), 16


def look_closely(builder: Builder, parent: Sequence[Op]) -> None:
    """The parent as it is, with a check of all that its last operation has done; and again with that held back."""
    stage = Stage(builder, parent)
    stage.set_as_it_was()
    builder.keep([stage.afresh(stage.last)])
    if isinstance(stage.last, Command) and "ordering" in builder.families:
        with suppress(Rejected):
            builder.open_gates()
            stage.set_as_it_was()
            with held_back(builder, stage.afresh(stage.last)) as held:
                builder.mend(held)


class Variations:
    def __init__(self, builder: Builder, parent: Sequence[Op], donors: Donors) -> None:
        self._builder, self._choices, self._donors = builder, builder.choices, donors
        self._parent, self._stage = parent, (stage := Stage(builder, parent))
        self._was_held = any(op.holds_work_back for op in map(stage.makers.get, stage.last.used()) if op)
        self._neighbours = neighbours(builder)
        self._stop, self._tries = len(builder.ops) + len(stage.before) + _MOST_ADDED, 0

    def build(self) -> None:
        builder, stage = self._builder, self._stage
        if self._choices.one_in(8):
            scenes.add_crowd(builder, _CROWD)
            self._stop += _CROWD
        clones = builder.state.limits.version >= 21 and any(
            each.kind is KernelOf for each in builder.policy.draws
        )
        while self._has_room():
            stage.take(recast(self._parent, self._choices, clones=clones))
            stage.set_with_changes(self._donors)
            is_valid = self._try(is_first=True)
            for _ in range((_TRIES if len(self._parent) <= _SHORT + 1 else _MOST_TRIES) - 1):
                if is_valid and stage.has_operands and self._has_room():
                    self._try(is_first=False)
            builder.draw(lambda _: builder.open_gates())

    def _has_room(self) -> bool:
        return self._tries < _MOST_TRIES and has_room(self._builder, self._stop)

    def _try(self, *, is_first: bool) -> bool:
        """Returns whether the operation was valid."""
        builder, choices, stage = self._builder, self._choices, self._stage
        builder.subject = choices.pick(stage.operands or [""])
        builder.attempts += 1
        self._tries += 1
        if not is_first and choices.one_in(6):
            scenes.add_circumstance(builder)
        is_led, has_queues = is_first, "ordering" in builder.families
        op = stage.again(stage.last)
        try:
            if isinstance(op, Command) and has_queues:
                op = placed_anew(builder, op)
            if choices.one_in(12):
                self._add_burst(op)
                is_led = False
            self._lead_up(is_led=is_led)
            if isinstance(op, Command) and has_queues and choices.below(16) < (14 if self._was_held else 2):
                with held_back(builder, op) as held:
                    self._add_blended(held)
            else:
                self._add_blended(op)
        except Rejected:
            return False
        return True

    def _add_burst(self, op: Op) -> None:
        """So that queues are busy, and objects are many or much used."""
        builder = self._builder
        if isinstance(op, Command):
            if self._choices.below(2):  # which leaves its objects as they were
                op = op.renamed(self._stage.stand_ins())
            op = not_blocking(op.but(wait=()))
        for _ in range(self._choices.pick(_BURSTS)):
            builder.keep([op.renamed({name: builder.new_name(name[0]) for name in op.defined()})])

    def _lead_up(self, *, is_led: bool) -> None:
        """What goes before it may matter as the last command on an object, or as the last of all."""
        builder, choices, stage = self._builder, self._choices, self._stage
        lead, led, subject, length = stage.lead, stage.led_operands, builder.subject, len(builder.ops)
        stays_last = bool(lead) and (not led or choices.one_in(2))
        used = [name for name in stage.operands if (stays_last or name not in led) and choices.one_in(3)]
        for name in used:
            builder.subject = name
            self._add_neighbour()
        if lead and not (is_led and len(builder.ops) == length):
            builder.keep([stage.again(lead, aside=not led.isdisjoint(used))])
        if not stays_last and choices.below(5) < (4 if lead else 2):
            builder.subject = stage.bystander()
            builder.draw(
                choices.pick(self._neighbours) if self._neighbours and choices.below(5) else scenes.add_launch
            )
        builder.subject = subject

    def _add_neighbour(self) -> None:
        """A command on the subject."""
        builder = self._builder
        if self._choices.one_in(2):
            scenes.add_launch(builder)
        elif draws := neighbours(builder, type(builder.state.objects.get(builder.subject))):
            builder.draw(self._choices.pick(draws))

    def _add_blended(self, op: Op) -> None:
        for form in blends(self._builder, op, self._donors) if self._choices.below(5) < 3 else ():
            with suppress(Rejected):
                return self._builder.mend(form)
        return self._builder.mend(op)
