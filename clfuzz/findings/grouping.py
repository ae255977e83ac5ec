"""Whether two minimized programs show one bug."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from clfuzz.findings.failure import Failure
from clfuzz.findings.pattern import Pattern, essence
from clfuzz.findings.record import Finding
from clfuzz.findings.signature import (
    PLUMBING,
    Identity,
    coarse,
    culprit,
    driver_frames,
    identity,
    is_erratic,
    kind_of_trait,
    site,
)
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops.base import Op
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel
from clfuzz.program import text

_PATH = 12  # frames; an abort alone takes up half a dozen


def patterns_of(finding: Finding) -> list[Pattern]:
    largest = finding.size_range[1] if finding.size_range else None
    found = []
    for source in finding.patterns:
        try:
            found.append(Pattern(text.parse(source).ops, largest))
        except text.ProgramError:
            continue  # it only costs some steering
    return found


def pattern_text(ops: Sequence[Op]) -> str:
    return text.show(essence(ops, any_kernel=not identity(ops).kernels))


def _same_needs(first: Identity, second: Identity) -> bool:
    return coarse(first) == coarse(second)


def _nested(first: Identity, second: Identity) -> bool:
    """Do they need the same, but that one needs a little more?"""
    (keywords, traits, _), (other_keywords, other_traits, _) = coarse(first), coarse(second)
    same_core = keywords ^ other_keywords <= PLUMBING and bool(keywords & other_keywords)
    return same_core and (traits <= other_traits or other_traits <= traits)


def _same_crash(known: Finding, ops: Sequence[Op], failure: Failure, same_site: bool) -> bool:
    needs, theirs = identity(ops), known.failure
    names = [driver_frames(each, named=True)[:1] for each in (failure, theirs)]
    if failure.message and not theirs.frames:  # it was stored when aborts had no backtrace
        same_site |= (failure.signal, failure.message) == (theirs.signal, theirs.message)
    same_place = same_site or (names[0] == names[1] and failure.message == theirs.message)
    in_same_call = failure.function == theirs.function and not (failure.own_thread or theirs.own_thread)
    shared = set(needs.keywords) & set(known.identity.keywords) - PLUMBING
    if site(failure) == "heap corruption" or failure.function == "clBuildProgram":
        # These places say little about the cause, unless a compiler got there by the very same calls.
        same_path = (
            failure.function == "clBuildProgram"
            and len(failure.frames) >= _PATH
            and failure.frames[:_PATH] == theirs.frames[:_PATH]
        )
        return same_path or _same_needs(needs, known.identity)
    if same_site and (
        failure.message or in_same_call or (shared and (failure.own_thread or theirs.own_thread))
    ):
        return True
    if (
        same_place and in_same_call
    ):  # the same function of another build, or a wild pointer that lands elsewhere
        return _nested(needs, known.identity)
    # One race can end in several places, and so can damage to the heap.
    erratic = failure.round or theirs.round or failure.own_thread or theirs.own_thread
    return bool(erratic or site(theirs) == "heap corruption") and _nested(needs, known.identity)


def _about_the_same(known: Finding, ops: Sequence[Op], failure: Failure) -> bool:
    """One question can be answered wrongly for unrelated objects, by unrelated code."""
    asking = culprit(ops, failure)
    mine, theirs = (
        set(each.keywords) - PLUMBING - {asking and asking.keyword}
        for each in (identity(ops), known.identity)
    )
    return mine == theirs or bool(mine & theirs)


def same_compiler_crash(first: Failure, second: Failure) -> bool:
    """Every miscompiled kernel crashes below the same frames of the driver, so only the compiler's own count."""
    if not first.kind == second.kind == "crash":
        return False
    same_path = len(first.frames) >= _PATH and first.frames[:_PATH] == second.frames[:_PATH]
    asserts = first.message and not is_erratic(structs.replace(first, own_thread=False))
    in_build = first.function == second.function == "clBuildProgram" and driver_frames(first, named=True)
    return same_path or bool((asserts or in_build) and site(first) == site(second))


def _place_in_build(failure: Failure) -> list[str] | None:
    return driver_frames(failure, named=True)[:1] if failure.function == "clBuildProgram" else None


def _fails_beside_its_kernel(ops: Sequence[Op], failure: Failure) -> bool:
    """It crashes outside a build and launches nothing, so any kernel would have done."""
    launches = any(isinstance(op, Launch) for op in ops)
    return failure.kind == "crash" and not launches and not isinstance(culprit(ops, failure), Kernel | None)


def _own_sources(ops: Sequence[Op]) -> set[tuple[str, ...]]:
    return {tuple(op.source.split()) for op in ops if isinstance(op, Kernel) and op.source}


def same_bug(
    known: Finding, known_ops: Sequence[Op], ops: Sequence[Op], failure: Failure, label: str
) -> bool:
    """Is a minimized program another face of a known finding?"""
    if known.kind != failure.kind or _own_sources(ops) != _own_sources(known_ops):
        return False
    needs, sites = identity(ops), known.drivers[label].sites if label in known.drivers else []
    same_site = site(failure) in (*sites, site(known.failure))
    is_random = RANDOM_KERNEL in (*needs.traits, *known.identity.traits)
    if is_random and not (same_site and _fails_beside_its_kernel(ops, failure)):
        alike = _place_in_build(failure) == _place_in_build(known.failure)
        return same_compiler_crash(failure, known.failure) or (
            alike and coarse(needs)[1] == coarse(known.identity)[1]
        )
    if failure.kind == "crash":
        return _same_crash(known, ops, failure, same_site)
    if failure.kind in ("wrong-state", "wrong-error"):
        says_little = failure.expected_code or failure.function in ("clBuildProgram", "clSetKernelArg")
        if not same_site or not says_little:
            return same_site and (failure.kind == "wrong-error" or _about_the_same(known, ops, failure))
    if _same_needs(needs, known.identity):
        return True
    if needs.traits and known.identity.traits and _nested(needs, known.identity):
        return True
    if not set(needs.keywords) ^ set(known.identity.keywords) <= PLUMBING:
        return False
    mine = Pattern(text.parse(pattern_text(ops)).ops)
    return any(pattern.matches(ops) for pattern in patterns_of(known)) or mine.matches(known_ops)


def may_become(known: Finding, ops: Sequence[Op], failure: Failure) -> bool:
    """Might a program turn out to be a known finding's, once it is minimized? That only takes things away."""
    if known.kind != failure.kind or not known.reproduced:
        return False
    if RANDOM_KERNEL in known.identity.traits:
        return RANDOM_KERNEL in identity(ops).traits
    sites = {site(known.failure), *(each for seen in known.drivers.values() for each in seen.sites)}
    if site(failure) in sites and failure.kind in ("crash", "wrong-error", "wrong-state"):
        return True
    erratic = failure.own_thread or known.failure.own_thread or failure.round
    if failure.kind in ("wrong-error", "wrong-state") or (
        failure.kind == "crash" and not erratic and not failure.crashed_like(known.failure)
    ):
        return False
    (keywords, traits, kernels), needs = coarse(known.identity), identity(ops)
    if not known.minimized:  # it may lose any of what it has now, too
        return not (keywords - PLUMBING).isdisjoint(needs.keywords) and _is_generated(
            traits
        ) == _is_generated(needs.traits)
    return (
        keywords - PLUMBING <= set(needs.keywords)
        and traits <= set(map(kind_of_trait, needs.traits))
        and set(kernels) <= {op.function.partition("_")[0] for op in ops if isinstance(op, Kernel)}
    )


def _is_generated(traits: Iterable[str]) -> bool:
    return any(trait.endswith(" struct") for trait in traits)
