"""Whether what a finding's program does on another build is that finding's bug, or another."""

import re
from collections.abc import Sequence

from clfuzz.findings.failure import Failure
from clfuzz.findings.signature import culprit, driver_frames, site
from clfuzz.ops.base import Op
from clfuzz.program.repeat import body_of

_SANITIZER_REPORT = re.compile(r"[a-z]+(-[a-z]+)+")  # such as heap-use-after-free
_SYMPTOMS_OF_CORRUPTION = ("crash", "hang", "wrong-data")
_TOP = 3  # frames; below them, unrelated work has the same callers


def is_own_failure(ops: Sequence[Op], known: Failure, seen: Failure) -> bool:
    """Offsets, lines and the allocator's luck change from build to build, so none of them counts."""
    if known.kind in _SYMPTOMS_OF_CORRUPTION and seen.kind in _SYMPTOMS_OF_CORRUPTION:
        is_race = known.kind == "crash" and body_of(ops)[1] is not None
        if is_race or _is_corruption(known) or (known.kind != "hang" and _is_corruption(seen)):
            return True
    if seen.lost_a_lock_like(known) or known.lost_a_lock_like(seen):
        return True
    if seen.kind != known.kind:
        return False
    match known.kind:
        case "crash":
            return _same_crash(known, seen)
        case "wrong-error":  # of an invalid call, any wrong answer will do
            return site(seen) == site(known) or 0 != seen.expected_code == known.expected_code
        case "wrong-state":
            return site(seen) == site(known)
        case "wrong-data":
            writers = (culprit(ops, known), culprit(ops, seen))
            return len({op.keyword for op in writers if op and not op.routine}) < 2
    return True


def _is_corruption(failure: Failure) -> bool:
    if failure.kind == "crash":
        return site(failure) == "heap corruption" or bool(_SANITIZER_REPORT.fullmatch(failure.message))
    return site(failure) == "guard"


def _same_crash(known: Failure, seen: Failure) -> bool:
    """A build with assertions may abort where another segfaults."""
    theirs, mine = (set(driver_frames(each, named=True)[:_TOP]) for each in (known, seen))
    if known.message and seen.message:
        said = {re.sub(r"\d+", "", each.message) for each in (known, seen)}
        return (
            len(said) == 1
            or driver_frames(known, named=True)[:1] == driver_frames(seen, named=True)[:1] != []
        )
    if known.own_thread and seen.own_thread:  # a wild pointer, which lands where it will
        return True
    in_same_call = (known.operation, known.function) == (seen.operation, seen.function)
    return bool(theirs & mine) or (
        in_same_call and (known.own_thread == seen.own_thread or not (theirs and mine))
    )
