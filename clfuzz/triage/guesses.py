"""What can be guessed of a sighting before it is run: which others it goes with, and how long it will take."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache

from clfuzz.findings.failure import Failure
from clfuzz.findings.record import Finding, Sighting
from clfuzz.findings.signature import coarse, driver_frames, identity, site
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.triage.sighting import slow_sort


def kin_of(signature: str, failure: Failure) -> str:
    """A signature, less what is chance: what looked at the wrong bytes, and where a wild pointer led."""
    kind, *parts = signature.split(" | ")
    if kind == "wrong-data":
        writer = OPERATIONS.get("".join(parts[1:2]))
        only_gave_data = writer and (writer.makes or writer.plain_write_of)  # then the look is to blame
        return signature if only_gave_data else " | ".join((kind, *parts[:2]))
    if kind == "hang":  # many calls wait in one place
        return " | ".join((kind, *driver_frames(failure, named=True)[:1]))
    return f"crash | {parts[-1]}" if kind == "crash" and parts else signature


def line_of(sighting: Sighting) -> str:
    """A bug in launching shows with every kernel of the library, so those sightings stand in one line."""
    sort = slow_sort(sighting)
    if sort == "large" and sighting.failure.kind != "wrong-data":  # its place says more than its size
        sort = None
    return sort or kin_of(sighting.signature, sighting.failure).partition("launch/")[0]


@lru_cache(maxsize=256)
def operations_of(program: str) -> Sequence[Op]:
    """None if it cannot be read, which its triage will report."""
    with suppress(text.ProgramError):
        return text.parse(program).ops
    return ()


@lru_cache(maxsize=1024)
def _traits(program: str) -> frozenset[str]:
    return coarse(identity(operations_of(program)))[1]


def _likeness(sighting: Sighting, findings: Sequence[Finding]) -> float:
    """The largest share that its random kernel has of what a known finding of its kind needs."""
    has = _traits(sighting.program)
    alike = (
        each
        for each in findings
        if each.kind == sighting.failure.kind and RANDOM_KERNEL in each.identity.traits
    )
    needs = (coarse(each.identity)[1] - {RANDOM_KERNEL} for each in alike)
    return max((len(each & has) / len(each) for each in needs if each), default=0)


def is_slow_to_start(sighting: Sighting) -> bool:
    return bool(sighting.variant) or "launch" in sighting.signature or sighting.failure.kind == "leak"


def handicap(sighting: Sighting, known_kin: Collection[str], findings: Sequence[Finding]) -> float:
    """About how many seconds longer than others it will take, or how much less it is likely to be new."""
    is_familiar = kin_of(sighting.signature, sighting.failure) in known_kin and not slow_sort(sighting)
    is_familiar |= sighting.failure.kind == "crash" and any(
        each.minimized and site(each.failure) == site(sighting.failure) for each in findings
    )
    of_kernel = 0.0
    if slow_sort(sighting) == "random":
        of_kernel = min(len(sighting.program) / 3000, 3) + 4 * _likeness(sighting, findings) ** 2
    return of_kernel + 2.5 * is_familiar + 4 * sighting.on_the_way + sighting.seen_at_s * 1e-7
