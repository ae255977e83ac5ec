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
from clfuzz.generate.restaging import Stage
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Command, Op
from clfuzz.ops.launch import Launch

_MOST_ADDED, _MOST_WORK = 64, 12 << 20  # operations, and bytes
_TRIES, _MOST_TRIES = 6, 32  # on the same objects, which each try changes; and in all
_SHORT = 14  # operations; the objects of a longer parent are made only once
_BURSTS = (2, 3, 4, 8, 16)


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
        self._stage = stage = Stage(builder, parent)
        # The corpus keeps a command before the last only where that may need it.
        self._lead = next((op for op in stage.before[-1:] if isinstance(op, Command)), None)
        if self._lead and self._lead.maps and self._lead.defined()[0] in stage.last.used():
            self._lead = None  # each try has to map again anyway
        self._was_held = any(op.holds_work_back for op in map(stage.makers.get, stage.last.used()) if op)
        self._neighbours = [
            (each.family, each.draw)
            for each in builder.policy.draws
            if each.family in builder.families and issubclass(each.kind, Command) and each.kind is not Launch
        ]
        self._stop, self._tries = len(builder.ops) + len(stage.before) + _MOST_ADDED, 0

    def build(self) -> None:
        builder, stage = self._builder, self._stage
        while self._has_room():
            stage.set_with_changes(self._donors)
            is_valid = self._try(is_first=True)
            for _ in range((_TRIES if len(stage.before) <= _SHORT else _MOST_TRIES) - 1):
                if is_valid and stage.has_operands and self._has_room():
                    self._try(is_first=False)
            builder.draw(lambda _: builder.open_gates())

    def _has_room(self) -> bool:
        builder = self._builder
        return (
            self._tries < _MOST_TRIES
            and len(builder.ops) < self._stop
            and builder.state.script.work < _MOST_WORK
        )

    def _try(self, *, is_first: bool) -> bool:
        """Returns whether the operation was valid."""
        builder, choices, stage = self._builder, self._choices, self._stage
        builder.subject = stage.some_operand()
        builder.attempts += 1
        self._tries += 1
        if not is_first and choices.one_in(6):
            scenes.add_circumstance(builder)
        is_led, has_queues = is_first, "ordering" in builder.families
        op = stage.again(stage.last)
        try:
            if isinstance(op, Command) and has_queues:
                op = placed_anew(builder, op)
            if choices.one_in(16):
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
        op = not_blocking(op.but(wait=())) if isinstance(op, Command) else op
        for _ in range(self._choices.pick(_BURSTS)):
            builder.keep([op.renamed({name: builder.new_name(name[0]) for name in op.defined()})])

    def _lead_up(self, *, is_led: bool) -> None:
        """What goes before it may matter as the last command on its object, or as the last of all."""
        builder, stage, style = self._builder, self._stage, self._choices.below(20)
        if style < 4:
            for _ in range(1 + (style == 0)):
                scenes.add_launch(builder)
        elif style < 8:
            self._add_neighbour()
        if self._lead and style >= 2:
            builder.keep([] if is_led and style >= 8 else [stage.again(self._lead, aside=style < 8)])
        if style >= 13 or (style >= 11 and not self._lead):
            subject, builder.subject = builder.subject, stage.bystander()
            builder.draw(self._choices.pick(self._neighbours)[1] if self._neighbours else None)
            builder.subject = subject

    def _add_neighbour(self) -> None:
        """A command on the subject."""
        builder = self._builder
        families = scenes.families_for(builder.state.objects.get(builder.subject))
        if draws := [draw for family, draw in self._neighbours if family in families]:
            builder.draw(self._choices.pick(draws))

    def _add_blended(self, op: Op) -> None:
        for form in blends(self._builder, op, self._donors) if self._choices.below(5) < 3 else ():
            with suppress(Rejected):
                return self._builder.mend(form)
        return self._builder.mend(op)
