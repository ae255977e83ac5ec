"""How alike two minimized programs are, going by what they need and by where they fail."""

from collections.abc import Sequence

from clfuzz.findings.deaths import (
    by_backtrace,
    dies_of_its_releases,
    same_crash,
    same_damage,
    same_miscompilation,
    same_race,
    same_setting,
    stuck_alike,
)
from clfuzz.findings.gist import PLACEMENT
from clfuzz.findings.needs import ARGUMENTS_CHANGE, RARE, VERY_RARE, moves_data, needs_of
from clfuzz.findings.signature import (
    PLUMBING,
    culprit,
    identity,
    site,
    telling,
)
from clfuzz.findings.specimen import Likeness, Specimen, are_nested, has_known_site, keywords_of, same_needs
from clfuzz.ops.base import Command, Op, fields_of
from clfuzz.ops.lifetime import OnDestroy
from clfuzz.ops.ordering import Status, UserEvent
from clfuzz.ops.programs import Kernel


def _given(op: Op) -> tuple[str, ...]:
    return op.keyword, *(f.name for f in fields_of(type(op)) if getattr(op, f.name) != f.default)


def _by_answer(known: Specimen, new: Specimen) -> Likeness:
    """One call can give one wrong answer for unrelated reasons."""
    if not has_known_site(known, new):
        return Likeness.NONE
    failure = new.failure
    if same_needs(known, new) or are_nested(known, new):
        return Likeness.LIKELY
    if failure.expected_code or failure.function in ("clBuildProgram", "clSetKernelArg"):
        return Likeness.NONE  # a broken rule or a refused kernel always gets the same answer
    if len(known.ops) == len(new.ops) == 1 and _given(known.ops[0]) == _given(new.ops[0]):
        return Likeness.LIKELY
    asking = culprit(new.ops, failure)
    common = keywords_of(known) & keywords_of(new) | known.needs.setting & new.needs.setting
    common -= needs_of([asking]).words if asking else set()
    contained = known.contains(new) or new.contains(known)
    return Likeness.LIKELY if common or contained else Likeness.POSSIBLE


def _last_waiter(specimen: Specimen) -> type[Op] | None:
    return next((type(op) for op in reversed(specimen.ops) if isinstance(op, Command) and op.wait), None)


def _by_wait_list(early: Specimen, other: Specimen) -> Likeness:
    """A status and bytes are just ways to see a command start early. Every fault of ordering shows in them."""
    holds_back = other.failure.kind == "wrong-data" and any(isinstance(op, UserEvent) for op in other.ops)
    if not other.starts_early and not holds_back:
        return Likeness.NONE
    if holds_back and early.overtaker and not other.overtaker:
        return Likeness.NONE  # no barrier cures it
    first, second = (each.needs.setting - {Status.keyword} for each in (early, other))
    is_alike = len(first ^ second) < RARE and _last_waiter(early) is _last_waiter(other)
    return Likeness.LIKELY if is_alike else Likeness.POSSIBLE


def _commands_differ(known: Specimen, new: Specimen) -> bool:
    """Does each ask something of a kind of command that the other does not, as an origin of a read and of a write?"""
    first, second = (
        {op.keyword for op in each.ops if moves_data(op) and op.traits() - PLACEMENT} for each in (known, new)
    )
    return bool(first and second) and first.isdisjoint(second)


def _by_needs(known: Specimen, new: Specimen) -> Likeness:
    """For a symptom that points at no place in the driver."""
    first, second = identity(known.ops), identity(new.ops)
    if known.needs.has_twice != new.needs.has_twice:
        return Likeness.POSSIBLE if known.needs.words & new.needs.words else Likeness.NONE
    if _commands_differ(known, new) and not known.gist.traits | new.gist.traits:
        return Likeness.POSSIBLE
    if same_needs(known, new):
        return Likeness.LIKELY
    if (ARGUMENTS_CHANGE in known.needs.setting) != (ARGUMENTS_CHANGE in new.needs.setting):
        return Likeness.POSSIBLE
    if first.traits and second.traits and are_nested(known, new):
        return Likeness.LIKELY
    same_operations = set(first.keywords) ^ set(second.keywords) <= PLUMBING
    if same_operations and (known.contains(new) or new.contains(known)):
        return Likeness.LIKELY
    return Likeness.POSSIBLE if known.needs.words & new.needs.words else Likeness.NONE


def _by_core(known: Specimen, new: Specimen) -> Likeness:
    """They differ in what carries their bytes. If a plain write will do for one, it is no part of the bug."""
    first, second = known.needs, new.needs
    common = first.core & second.core
    if known.is_race and new.is_race and first.core == second.core and len(common) >= RARE:
        return Likeness.SURE
    is_nested = first.carriers <= second.carriers or second.carriers <= first.carriers
    if len(common) >= VERY_RARE and common in (first.core, second.core) and first.carriers | second.carriers:
        extra = first.core ^ second.core
        return Likeness.NONE if extra & (keywords_of(known) | keywords_of(new)) else Likeness.LIKELY
    if not common or first.core != second.core:
        return Likeness.NONE
    return Likeness.LIKELY if is_nested else Likeness.POSSIBLE


def _stay_alike(known: Specimen, new: Specimen) -> bool:
    """Memory and callbacks are just ways to see one object stay. A single round may need more than a loop."""
    if known.gist.is_within(new.gist) or new.gist.is_within(known.gist):
        return True
    if site(known.failure) == site(new.failure):
        return False
    loop, once = (new, known) if new.failure.kind == "leak" else (known, new)
    calls, others = (set(identity(each.ops).keywords) - {OnDestroy.keyword} for each in (loop, once))
    needs_more = (
        loop.failure.kind == "leak" and len(loop.needs.core) >= RARE and loop.needs.core <= once.needs.core
    )
    return (calls == others and needs_more) or _by_core(known, new) >= Likeness.LIKELY


def _same_scene(known: Specimen, new: Specimen) -> bool:
    """Bytes go wrong in one elaborate scene, whichever command moves them."""
    both_wrong = known.failure.kind == new.failure.kind == "wrong-data"
    return both_wrong and bool(known.gist.scene) and known.gist.scene == new.gist.scene


def _waiting_writer(specimen: Specimen) -> tuple[object, ...]:
    """The command that wrote wrong bytes, if it needs a wait list and all else only moves data or gives events."""
    writer, gist = culprit(specimen.ops, specimen.failure), specimen.gist
    if specimen.failure.kind != "wrong-data" or specimen.overtaker or not isinstance(writer, Command):
        return ()
    is_bare = gist.calls.keys() | gist.movers <= PLUMBING | {writer.keyword} and not specimen.is_race
    traits = telling(identity([writer]).traits) - PLACEMENT
    return (writer.keyword, len(writer.wait), traits, gist.traits) if writer.wait and is_bare else ()


def _same_waiting_writer(known: Specimen, new: Specimen) -> bool:
    """Any command gives an event, and the blocks of that one would hide what the two have in common."""
    return bool(_waiting_writer(known)) and _waiting_writer(known) == _waiting_writer(new)


def _own_sources(ops: Sequence[Op]) -> set[tuple[str, ...]]:
    return {tuple(op.source.split()) for op in ops if isinstance(op, Kernel) and op.source}


def likeness(known: Specimen, new: Specimen) -> Likeness:
    kind = new.failure.kind
    if _own_sources(known.ops) != _own_sources(new.ops):
        return Likeness.NONE
    if known.promise or new.promise:
        if known.promise == new.promise:
            return Likeness.SURE
        if known.promise and new.promise:
            return Likeness.NONE
    if known.overtaker and new.overtaker:
        traits, others = known.gist.traits, new.gist.traits
        if known.overtaker != new.overtaker:
            return Likeness.NONE
        if traits <= others or others <= traits:
            return Likeness.SURE
    if known.is_about_a_random_kernel or new.is_about_a_random_kernel:
        return Likeness.SURE if same_miscompilation(known, new) else Likeness.NONE
    if any(same(known, new) for same in (same_damage, same_setting, _same_scene, same_race)):
        return Likeness.SURE
    if _same_waiting_writer(known, new):
        return Likeness.NEARLY_SURE
    if dies_of_its_releases(known, new) or dies_of_its_releases(new, known):
        return Likeness.SURE
    is_kept = known.is_never_freed and new.is_never_freed
    if is_kept and _stay_alike(known, new):
        return Likeness.NEARLY_SURE
    if known.starts_early or new.starts_early:
        return _by_wait_list(known, new) if known.starts_early else _by_wait_list(new, known)
    if known.failure.kind != kind:
        return Likeness.NONE
    if kind == "crash":
        is_one = same_crash(known, new) or _by_core(known, new) is Likeness.SURE
        return Likeness.SURE if is_one else Likeness.NONE
    if kind == "hang" and stuck_alike(known, new):
        return Likeness.SURE
    if kind == "hang" and (by_stack := by_backtrace(known.failure, new.failure)) is not None:
        return by_stack
    if kind in ("wrong-error", "wrong-state") and not is_kept:
        return _by_answer(known, new)
    has_carriers = known.needs.carriers or new.needs.carriers or known.is_race
    return max(_by_needs(known, new), _by_core(known, new) if has_carriers else Likeness.NONE)
