"""Whether a minimized program shows the bug of a known finding."""

from collections.abc import Callable, Iterable, Sequence, Set

from msgspec import Struct

from clfuzz.findings.failure import DEATHS, Failure
from clfuzz.findings.gist import gist_of
from clfuzz.findings.likeness import likeness
from clfuzz.findings.pattern import Pattern, read_patterns
from clfuzz.findings.record import Finding, Seen
from clfuzz.findings.signature import PLUMBING, coarse, culprit, identity, kind_of_trait, site
from clfuzz.findings.specimen import Likeness, Specimen
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops.base import Op
from clfuzz.ops.programs import Kernel

_NEAR = 12  # blocks, which are numbered in the order of their addresses


class OwnCode(Struct, frozen=True):
    """The driver's blocks that a program runs and no simpler one does; none where they cannot be had."""

    blocks: Set[int] = frozenset()
    way: Sequence[int] = ()  # those of one call, from the turn at which it leaves the way of passing programs

    def meets(self, other: "OwnCode") -> bool:
        """One may turn off a few branches sooner, where no passing program came as far as for the other."""
        is_near = abs(self.way[0] - other.way[0]) <= _NEAR
        return is_near and (self.way[0] in other.way or other.way[0] in self.way)


Measure = Callable[[Specimen], OwnCode]
# Shares of all their own blocks that two programs have in common. Two bugs may return by the same path.
_NEARLY_ALL, _FEW = 0.75, 0.4
_FAR_MORE = 8  # times
_TELLING = 8  # blocks; of wrong bytes, fewer may just be how they were looked at
_AKIN = ({*DEATHS}, {"leak", "wrong-state"}, {"wrong-data"})  # kinds of failure


def unmeasured(specimen: Specimen) -> OwnCode:
    return OwnCode()


def by_way_alone(measure: Measure) -> Measure:
    """For a program that is not minimized: much of it is its own by chance, but its turn is the bug's."""
    return lambda specimen: OwnCode(way=measure(specimen).way)


def patterns_of(finding: Finding) -> list[Pattern]:
    return read_patterns(finding.patterns, finding.size_range[1] if finding.size_range else None)


def specimen_of(finding: Finding, ops: Sequence[Op], label: str = "") -> Specimen:
    sites = finding.drivers[label].sites if label in finding.drivers else []
    return Specimen(ops, finding.failure, finding.promise, sites, finding.overtaker)


def may_turn_alike(known: Specimen, new: Specimen) -> bool:
    """Is it worth measuring? A crash has its backtrace, and a call that does not wait has been found by a test."""
    first, second = known.failure, new.failure
    if first.kind == "crash" or (first.kind, site(first)) != (second.kind, site(second)):
        return False
    if any(each.promise or each.overtaker for each in (known, new)):
        return False
    if first.kind in ("leak", "wrong-error"):
        return True
    return not _suspects(known).isdisjoint(_suspects(new))


def _suspects(specimen: Specimen) -> set[str]:
    """The families of the operation that failed, and of the one that should have written the bytes."""
    at, writer = specimen.failure.operation, culprit(specimen.ops, specimen.failure)
    return {op.family for op in (writer, *specimen.ops[at : at + 1]) if op}


def same_bug(known: Specimen, new: Specimen, measure: Measure = unmeasured) -> bool:
    alike = likeness(known, new)
    if alike is Likeness.SURE:
        return True
    if may_turn_alike(known, new) and measure(new).way and measure(known).way:
        if measure(new).meets(measure(known)):
            return True
        is_telling = new.failure.kind != "leak"  # a leak's first turn may only set its scene
        if alike is Likeness.NEARLY_SURE or (alike is Likeness.POSSIBLE and is_telling):
            return False
    if alike in (Likeness.NONE, Likeness.NEARLY_SURE):
        return alike is Likeness.NEARLY_SURE
    if not (mine := measure(new).blocks) or not (theirs := measure(known).blocks):
        return alike is Likeness.LIKELY
    if alike is Likeness.POSSIBLE and new.failure.kind == "wrong-data" and len(mine) < _TELLING:
        return False
    fewer, more = sorted((mine, theirs), key=len)
    if len(fewer) * _FAR_MORE <= len(more) and len(fewer & more) >= _NEARLY_ALL * len(fewer):
        return alike is Likeness.LIKELY  # one has a whole call to itself, and that says nothing
    return len(mine & theirs) / len(mine | theirs) >= (_FEW if alike is Likeness.LIKELY else _NEARLY_ALL)


def may_share_code(known: Finding, seen: Seen) -> bool:
    """Two vendors' drivers that fail alike have a bug each."""
    return any(each.vendor == seen.vendor for each in known.drivers.values())


def may_become(known: Finding, ops: Sequence[Op], failure: Failure) -> bool:
    """Might a program turn out to be a known finding's, once it is minimized? That only takes things away."""
    if not known.reproduced:
        return False
    is_akin = any({known.kind, failure.kind} <= kinds for kinds in _AKIN)
    patterns = patterns_of(known)[:1] if is_akin and known.minimized else []
    if any(gist_of(each.templates).may_be_within(gist_of(ops)) for each in patterns):
        return True
    if known.kind != failure.kind:
        return False
    if RANDOM_KERNEL in known.identity.traits:
        return RANDOM_KERNEL in identity(ops).traits
    sites = {site(known.failure), *(each for seen in known.drivers.values() for each in seen.sites)}
    if site(failure) in sites and failure.kind in ("crash", "wrong-error", "wrong-state"):
        return True
    if failure.kind == "hang" and failure.frames and failure.frames == known.failure.frames:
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
