"""When a crash or a hang is the same bug as another failure."""

import re

from msgspec import structs

from clfuzz.findings.failure import DEATHS, Failure
from clfuzz.findings.needs import RARE, VERY_RARE
from clfuzz.findings.signature import (
    PLUMBING,
    coarse,
    deadlock,
    driver_frames,
    identity,
    is_erratic,
    same_stuck_thread,
    site,
    spin,
)
from clfuzz.findings.specimen import Likeness, Specimen, are_nested, has_known_site, keywords_of, same_needs
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops.lifetime import Release
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import Repeat

_PATH = 12  # frames; an abort alone takes up half a dozen
_SHORT_PATH = 3  # of the driver's own
_NEVER_WAITING = ("clCreate", "clRetain", "clSetKernel", "clGet")
_NEVER_BLOCKING = re.compile(r"clEnqueue(SVM)?(Unmap|Copy|Fill|MemFill|Migrate|Marker|Barrier)")
_VARIABLE = re.compile(r"(?<![\w>])\w+(?=->)")  # an assertion that is copied about names another each time


def same_compiler_crash(first: Failure, second: Failure) -> bool:
    """Every miscompiled kernel crashes below the same frames of the driver, so only the compiler's own count."""
    if not first.kind == second.kind == "crash":
        return False
    asserts = first.message and not is_erratic(structs.replace(first, own_thread=False))
    in_build = first.function == second.function == "clBuildProgram" and driver_frames(first, named=True)
    return _same_long_path(first, second) or bool((asserts or in_build) and site(first) == site(second))


def _same_long_path(first: Failure, second: Failure) -> bool:
    return len(first.frames) >= _PATH and first.frames[:_PATH] == second.frames[:_PATH]


def _place_in_build(failure: Failure) -> list[str] | None:
    return driver_frames(failure, named=True)[:1] if failure.function == "clBuildProgram" else None


def same_miscompilation(known: Specimen, new: Specimen) -> bool:
    first, second = known.failure, new.failure
    if same_compiler_crash(first, second):
        return True
    features, others = (coarse(identity(each.ops))[1] for each in (known, new))
    if features != others or _place_in_build(first) != _place_in_build(second):
        return False
    # Wrong code can compute anything, and so crash or never end. An assertion is the compiler's own.
    runs_wild = all(each.kind in (*DEATHS, "wrong-data") and not each.message for each in (first, second))
    return first.kind == second.kind or (runs_wild and len(features - {RANDOM_KERNEL}) >= RARE)


def _dies_in_clean_up(specimen: Specimen) -> bool:
    return specimen.failure.kind == "crash" and specimen.failure.operation >= len(specimen.ops)


def same_overrun(known: Specimen, new: Specimen) -> bool:
    """Kernels of the same sorts damage the heap by working together, each in whichever of its ways.

    The allocator need not notice: the driver may as well die as it frees the objects that lay there.
    """
    first, second = (
        {op.function.partition("_")[0] for op in each.ops if isinstance(op, Kernel)} for each in (known, new)
    )
    is_damage = all(
        site(each.failure) == "heap corruption" or _dies_in_clean_up(each) for each in (known, new)
    )
    is_team = len(first) > 1 and first == second
    return (
        is_damage and is_team and keywords_of(known) - {Repeat.keyword} == keywords_of(new) - {Repeat.keyword}
    )


def same_crash(known: Specimen, new: Specimen) -> bool:
    theirs, failure, same_site = known.failure, new.failure, has_known_site(known, new)
    if failure.message and not theirs.frames:  # it was stored when aborts had no backtrace
        same_site |= (failure.signal, failure.message) == (theirs.signal, theirs.message)
    if same_overrun(known, new):
        return True
    if site(failure) == "heap corruption" or failure.function == "clBuildProgram":
        # These places say little about the cause, unless a compiler got there by the very same calls.
        in_build = failure.function == "clBuildProgram"
        if in_build and _same_long_path(failure, theirs):
            return True
        return same_needs(known, new)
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
    if same_site and in_thread and keywords_of(known) & keywords_of(new):
        return True
    names = [driver_frames(each, named=True)[:1] for each in (failure, theirs)]
    # The same function of another build, or a wild pointer that lands elsewhere.
    same_function = in_same_call and names[0] == names[1] and failure.message == theirs.message
    # One race can end in several places, and so can damage to the heap.
    erratic = failure.round or theirs.round or in_thread or site(theirs) == "heap corruption"
    return bool(same_function or erratic or failure.lost_a_lock_like(theirs)) and are_nested(known, new)


def _dies_of_less(smaller: Specimen, larger: Specimen) -> bool:
    """A program has nearly nothing but what another dies of, and fails once that damage is done."""
    less, more = smaller.needs.words, larger.needs.words
    is_close = len(less) >= VERY_RARE and len(more - less) <= RARE and smaller.needs.setting <= more
    done = larger.ops if larger.failure.own_thread else larger.ops[: larger.failure.operation]
    return smaller.failure.kind in DEATHS and is_close and structs.replace(larger, ops=done).contains(smaller)


def same_damage(known: Specimen, new: Specimen) -> bool:
    """A stray pointer gives a crash, a hang or wrong bytes, as it happens to land."""
    first, second, kinds = known.needs, new.needs, {known.failure.kind, new.failure.kind}
    if kinds <= {*DEATHS, "wrong-data", "wrong-error"} and (
        _dies_of_less(known, new) or _dies_of_less(new, known)
    ):
        return len(kinds) > 1 or first.words != second.words
    is_rare = bool(first.setting) and len(first.words) >= RARE
    return len(kinds) > 1 and kinds <= {*DEATHS, "wrong-data"} and is_rare and first.words == second.words


def same_setting(known: Specimen, new: Specimen) -> bool:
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


def stuck_alike(known: Specimen, new: Specimen) -> bool:
    ours, theirs = (spin(each.failure) or deadlock(each.failure) for each in (new, known))
    is_one_place = (ours and ours == theirs) or same_stuck_thread(known.failure, new.failure)
    return bool(is_one_place and known.needs.setting & new.needs.setting)


def by_backtrace(first: Failure, second: Failure) -> Likeness | None:
    """For hangs. Every wait for commands looks alike, but a call that has none to wait for is stuck in its own bug."""
    is_plain = any(each.function.startswith(_NEVER_WAITING) for each in (first, second))
    if first.function != second.function:
        return Likeness.NONE if is_plain else None
    paths = [driver_frames(each, named=False) for each in (first, second)]
    is_one = (is_plain or _NEVER_BLOCKING.match(first.function)) and paths[0] and paths[0] == paths[1]
    return Likeness.SURE if is_one else None


def same_race(known: Specimen, new: Specimen) -> bool:
    """Its commands only keep the driver's threads busy."""
    setting = known.needs.setting
    both_die = known.failure.kind in DEATHS and new.failure.kind in DEATHS
    return (
        both_die and known.is_race and new.is_race and len(setting) >= RARE and setting == new.needs.setting
    )


def dies_of_its_releases(loop: Specimen, once: Specimen) -> bool:
    """Each round ends by releasing what it has made, and the other program dies of doing just that."""
    made, calls = (each.gist.calls.keys() - PLUMBING for each in (loop, once))
    is_pair = loop.is_race and loop.failure.kind == once.failure.kind == "crash"
    is_bare = not loop.gist.movers | once.gist.movers and once.gist.traits <= loop.gist.traits
    return is_pair and is_bare and len(made) >= RARE and calls ^ made == {Release.keyword} <= calls
