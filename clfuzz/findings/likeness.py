"""How alike two minimized programs are, going by what they need and by where they fail."""

import re
from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct, structs

from clfuzz.findings.failure import DEATHS, Failure
from clfuzz.findings.gist import PLACEMENT, Gist, gist_of
from clfuzz.findings.needs import ARGUMENTS_CHANGE, RARE, VERY_RARE, Needs, moves_data, needs_of
from clfuzz.findings.pattern import pattern_text, read_patterns
from clfuzz.findings.signature import (
    PLUMBING,
    coarse,
    culprit,
    deadlock,
    driver_frames,
    identity,
    is_erratic,
    site,
    spin,
    telling,
)
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops.base import Command, Op, fields_of
from clfuzz.ops.launch import Launch
from clfuzz.ops.lifetime import OnDestroy, Release
from clfuzz.ops.ordering import Status, UserEvent
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import Repeat

_PATH = 12  # frames; an abort alone takes up half a dozen
_SHORT_PATH = 3  # of the driver's own
_NEVER_WAITING = ("clCreate", "clRetain", "clSetKernel", "clGet")
_NEVER_BLOCKING = re.compile(r"clEnqueue(SVM)?(Unmap|Copy|Fill|MemFill|Migrate|Marker|Barrier)")
_VARIABLE = re.compile(r"(?<![\w>])\w+(?=->)")  # an assertion that is copied about names another each time


class Likeness(IntEnum):
    NONE = 0
    POSSIBLE = 1  # one bug only if the driver's blocks say so
    LIKELY = 2  # unless they say otherwise
    NEARLY_SURE = 3  # unless the two take different turns in it
    SURE = 4


class Specimen(Struct):
    """A minimized program, and how it fails."""

    ops: Sequence[Op]
    failure: Failure
    promise: str = ""
    other_sites: Sequence[str] = ()
    overtaker: str = ""

    @property
    def needs(self) -> Needs:
        return needs_of(self.ops)

    @property
    def gist(self) -> Gist:
        return gist_of(self.ops)

    @property
    def is_race(self) -> bool:
        return any(isinstance(op, Repeat) and not op.leaks for op in self.ops)

    @property
    def is_about_a_random_kernel(self) -> bool:
        """Otherwise any kernel would have done, or it has none."""
        kind, launches = self.failure.kind, any(isinstance(op, Launch) for op in self.ops)
        in_kernel = launches and kind in (*DEATHS, "wrong-data")
        in_build = kind != "leak" and isinstance(culprit(self.ops, self.failure), Kernel | None)
        traits = identity([op for op in self.ops if isinstance(op, Kernel)]).traits
        return RANDOM_KERNEL in traits and (in_kernel or in_build or (len(traits) > 1 and kind != "crash"))

    @property
    def is_never_freed(self) -> bool:
        watches = any(isinstance(op, OnDestroy) for op in self.ops)
        difference = self.failure.difference
        is_missing = bool(difference and difference.subject == "state" and difference.actual == "00")
        return self.failure.kind == "leak" or (watches and is_missing)

    @property
    def starts_early(self) -> bool:
        return self.failure.kind == "wrong-state" and site(self.failure).endswith("held back")

    def contains(self, other: "Specimen") -> bool:
        return any(pattern.matches(self.ops) for pattern in read_patterns([pattern_text(other.ops)]))


def same_compiler_crash(first: Failure, second: Failure) -> bool:
    """Every miscompiled kernel crashes below the same frames of the driver, so only the compiler's own count."""
    if not first.kind == second.kind == "crash":
        return False
    asserts = first.message and not is_erratic(structs.replace(first, own_thread=False))
    in_build = first.function == second.function == "clBuildProgram" and driver_frames(first, named=True)
    return _same_long_path(first, second) or bool((asserts or in_build) and site(first) == site(second))


def _same_long_path(first: Failure, second: Failure) -> bool:
    return len(first.frames) >= _PATH and first.frames[:_PATH] == second.frames[:_PATH]


def _same_site(known: Specimen, new: Specimen) -> bool:
    return site(new.failure) in (site(known.failure), *known.other_sites)


def _keywords(specimen: Specimen) -> frozenset[str]:
    return frozenset(identity(specimen.ops).keywords) - PLUMBING


def _same_needs(first: Specimen, second: Specimen) -> bool:
    same_words = coarse(identity(first.ops)) == coarse(identity(second.ops))
    return same_words and first.needs.setting == second.needs.setting


def _nested(first: Specimen, second: Specimen) -> bool:
    """Do they have the same operations, of which one program needs a little more?"""
    (keywords, traits, _), (other_keywords, other_traits, _) = (
        coarse(identity(s.ops)) for s in (first, second)
    )
    same_core = keywords ^ other_keywords <= PLUMBING and bool(keywords & other_keywords)
    return same_core and (traits <= other_traits or other_traits <= traits)


def _place_in_build(failure: Failure) -> list[str] | None:
    return driver_frames(failure, named=True)[:1] if failure.function == "clBuildProgram" else None


def _same_miscompilation(known: Specimen, new: Specimen) -> bool:
    first, second = known.failure, new.failure
    if same_compiler_crash(first, second):
        return True
    features, others = (coarse(identity(each.ops))[1] for each in (known, new))
    if features != others or _place_in_build(first) != _place_in_build(second):
        return False
    # Wrong code can compute anything, and so crash or never end. An assertion is the compiler's own.
    runs_wild = all(each.kind in (*DEATHS, "wrong-data") and not each.message for each in (first, second))
    return first.kind == second.kind or (runs_wild and len(features - {RANDOM_KERNEL}) >= RARE)


def same_overrun(known: Specimen, new: Specimen) -> bool:
    """Kernels of the same sorts damage the heap by working together, each in whichever of its ways."""
    first, second = (
        {op.function.partition("_")[0] for op in each.ops if isinstance(op, Kernel)} for each in (known, new)
    )
    is_damage = site(known.failure) == site(new.failure) == "heap corruption"
    is_team = len(first) > 1 and first == second
    return is_damage and is_team and _keywords(known) - {Repeat.keyword} == _keywords(new) - {Repeat.keyword}


def _same_crash(known: Specimen, new: Specimen) -> bool:
    theirs, failure, same_site = known.failure, new.failure, _same_site(known, new)
    if failure.message and not theirs.frames:  # it was stored when aborts had no backtrace
        same_site |= (failure.signal, failure.message) == (theirs.signal, theirs.message)
    if site(failure) == "heap corruption" or failure.function == "clBuildProgram":
        # These places say little about the cause, unless a compiler got there by the very same calls.
        in_build = failure.function == "clBuildProgram"
        if in_build and _same_long_path(failure, theirs):
            return True
        return _same_needs(known, new) or same_overrun(known, new)
    in_thread = failure.own_thread or theirs.own_thread
    in_same_call = failure.function == theirs.function and not in_thread
    if same_site and (failure.message or in_same_call):
        return True
    if same_site and known.needs.setting and known.needs.setting == new.needs.setting:
        return True
    paths = [driver_frames(each, named=False)[:_SHORT_PATH] for each in (failure, theirs)]
    same_path = len(paths[0]) == _SHORT_PATH and paths[0] == paths[1]
    if (
        same_site
        and (same_path or (known.is_race and new.is_race))
        and known.needs.setting & new.needs.setting
    ):
        return True
    if same_site and in_thread and _keywords(known) & _keywords(new):
        return True
    names = [driver_frames(each, named=True)[:1] for each in (failure, theirs)]
    # The same function of another build, or a wild pointer that lands elsewhere.
    same_function = in_same_call and names[0] == names[1] and failure.message == theirs.message
    # One race can end in several places, and so can damage to the heap.
    erratic = failure.round or theirs.round or in_thread or site(theirs) == "heap corruption"
    return bool(same_function or erratic) and _nested(known, new)


def _given(op: Op) -> tuple[str, ...]:
    return op.keyword, *(f.name for f in fields_of(type(op)) if getattr(op, f.name) != f.default)


def _by_answer(known: Specimen, new: Specimen) -> Likeness:
    """One call can give one wrong answer for unrelated reasons."""
    if not _same_site(known, new):
        return Likeness.NONE
    failure = new.failure
    if _same_needs(known, new) or _nested(known, new):
        return Likeness.LIKELY
    if failure.expected_code or failure.function in ("clBuildProgram", "clSetKernelArg"):
        return Likeness.NONE  # a broken rule or a refused kernel always gets the same answer
    if len(known.ops) == len(new.ops) == 1 and _given(known.ops[0]) == _given(new.ops[0]):
        return Likeness.LIKELY
    asking = culprit(new.ops, failure)
    common = _keywords(known) & _keywords(new) | known.needs.setting & new.needs.setting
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
    if _same_needs(known, new):
        return Likeness.LIKELY
    if (ARGUMENTS_CHANGE in known.needs.setting) != (ARGUMENTS_CHANGE in new.needs.setting):
        return Likeness.POSSIBLE
    if first.traits and second.traits and _nested(known, new):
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
        return Likeness.NONE if extra & (_keywords(known) | _keywords(new)) else Likeness.LIKELY
    if not common or first.core != second.core:
        return Likeness.NONE
    return Likeness.LIKELY if is_nested else Likeness.POSSIBLE


def _dies_of_less(smaller: Specimen, larger: Specimen) -> bool:
    """A program has nearly nothing but what another dies of, and fails once that damage is done."""
    less, more = smaller.needs.words, larger.needs.words
    is_close = len(less) >= VERY_RARE and len(more - less) <= RARE and smaller.needs.setting <= more
    done = larger.ops if larger.failure.own_thread else larger.ops[: larger.failure.operation]
    return smaller.failure.kind in DEATHS and is_close and structs.replace(larger, ops=done).contains(smaller)


def _same_damage(known: Specimen, new: Specimen) -> bool:
    """A stray pointer gives a crash, a hang or wrong bytes, as it happens to land."""
    first, second, kinds = known.needs, new.needs, {known.failure.kind, new.failure.kind}
    if kinds <= {*DEATHS, "wrong-data", "wrong-error"} and (
        _dies_of_less(known, new) or _dies_of_less(new, known)
    ):
        return len(kinds) > 1 or first.words != second.words
    is_rare = bool(first.setting) and len(first.words) >= RARE
    return len(kinds) > 1 and kinds <= {*DEATHS, "wrong-data"} and is_rare and first.words == second.words


def _same_setting(known: Specimen, new: Specimen) -> bool:
    """A driver cannot cope with a rare setting, whatever the command."""
    first, second, needs = known.failure, new.failure, known.needs
    if not needs.setting or needs.setting != new.needs.setting:
        return False
    is_rare = needs.independent >= RARE or len(needs.setters & new.needs.setters) >= VERY_RARE
    if first.kind == second.kind == "wrong-error":
        return is_rare and first.code == second.code
    if first.kind not in DEATHS or second.kind not in DEATHS:
        dying, other = (known, new) if first.kind in DEATHS else (new, known)
        is_refused_instead = dying.failure.kind in DEATHS and other.failure.kind == "wrong-error"
        is_one_call = bool(first.function) and first.function == second.function
        return is_rare and is_refused_instead and is_one_call and not other.failure.expected_code
    said, other_said = (_VARIABLE.sub("", each.message) * (not is_erratic(each)) for each in (first, second))
    return said == other_said and (is_rare or bool(said))


def _stuck_alike(known: Specimen, new: Specimen) -> bool:
    ours, theirs = (spin(each.failure) or deadlock(each.failure) for each in (new, known))
    return bool(ours and ours == theirs and known.needs.setting & new.needs.setting)


def _by_stack(first: Failure, second: Failure) -> Likeness | None:
    """For hangs. Every wait for commands looks alike, but a call that has none to wait for is stuck in its own bug."""
    is_plain = any(each.function.startswith(_NEVER_WAITING) for each in (first, second))
    if first.function != second.function:
        return Likeness.NONE if is_plain else None
    paths = [driver_frames(each, named=False) for each in (first, second)]
    is_one = (is_plain or _NEVER_BLOCKING.match(first.function)) and paths[0] and paths[0] == paths[1]
    return Likeness.SURE if is_one else None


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


def _same_race(known: Specimen, new: Specimen) -> bool:
    """Its commands only keep the driver's threads busy."""
    setting = known.needs.setting
    both_die = known.failure.kind in DEATHS and new.failure.kind in DEATHS
    return (
        both_die and known.is_race and new.is_race and len(setting) >= RARE and setting == new.needs.setting
    )


def _dies_of_its_releases(loop: Specimen, once: Specimen) -> bool:
    """Each round ends by releasing what it has made, and the other program dies of doing just that."""
    made, calls = (each.gist.calls.keys() - PLUMBING for each in (loop, once))
    is_pair = loop.is_race and loop.failure.kind == once.failure.kind == "crash"
    is_bare = not loop.gist.movers | once.gist.movers and once.gist.traits <= loop.gist.traits
    return is_pair and is_bare and len(made) >= RARE and calls ^ made == {Release.keyword} <= calls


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
        return Likeness.SURE if _same_miscompilation(known, new) else Likeness.NONE
    if any(same(known, new) for same in (_same_damage, _same_setting, _same_scene, _same_race)):
        return Likeness.SURE
    if _same_waiting_writer(known, new):
        return Likeness.NEARLY_SURE
    if _dies_of_its_releases(known, new) or _dies_of_its_releases(new, known):
        return Likeness.SURE
    is_kept = known.is_never_freed and new.is_never_freed
    if is_kept and _stay_alike(known, new):
        return Likeness.NEARLY_SURE
    if known.starts_early or new.starts_early:
        return _by_wait_list(known, new) if known.starts_early else _by_wait_list(new, known)
    if known.failure.kind != kind:
        return Likeness.NONE
    if kind == "crash":
        is_one = _same_crash(known, new) or _by_core(known, new) is Likeness.SURE
        return Likeness.SURE if is_one else Likeness.NONE
    if kind == "hang" and _stuck_alike(known, new):
        return Likeness.SURE
    if kind == "hang" and (by_stack := _by_stack(known.failure, new.failure)) is not None:
        return by_stack
    if kind in ("wrong-error", "wrong-state") and not is_kept:
        return _by_answer(known, new)
    has_carriers = known.needs.carriers or new.needs.carriers or known.is_race
    return max(_by_needs(known, new), _by_core(known, new) if has_carriers else Likeness.NONE)
