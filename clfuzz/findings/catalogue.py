"""The confirmed bugs that come with clfuzz, so that nobody reports one of them again unawares."""

from collections.abc import Sequence
from functools import cache

from clfuzz import files
from clfuzz.findings.deaths import same_overrun
from clfuzz.findings.failure import Failure
from clfuzz.findings.grouping import may_share_code, patterns_of, specimen_of
from clfuzz.findings.likeness import likeness
from clfuzz.findings.record import Finding, KnownAs, Seen
from clfuzz.findings.signature import headline
from clfuzz.findings.specimen import Likeness, Specimen
from clfuzz.findings.store import read_finding
from clfuzz.ops.base import Op
from clfuzz.program import text


@cache
def _confirmed() -> list[tuple[Finding, Specimen]]:
    folders = sorted(files.bundled("crashes/confirmed").glob("*/program.clp"))
    found = ((read_finding(path.parent), text.load(path).ops) for path in folders)
    return [(finding, specimen_of(finding, ops)) for finding, ops in found]


def _passes_on(driver: str, finding: Finding, specimen: Specimen) -> bool:
    """It was tried there a few times and without its variables, which clears no race and no bug of a setting."""
    is_chance = specimen.is_race or any(op.family == "threads" for op in specimen.ops)
    return (finding.elsewhere or {}).get(driver) == "passes" and not (is_chance or finding.home.settings)


def possible_on(seen: Seen, driver: str) -> list[tuple[Finding, Specimen]]:
    """Those of its vendor, unless they are known to pass there."""
    return [
        (finding, specimen)
        for finding, specimen in _confirmed()
        if may_share_code(finding, seen) and not _passes_on(driver, finding, specimen)
    ]


def _is_another_builds(known: Specimen, new: Specimen) -> bool:
    """Its frames have other offsets, or no names, so the call and all that it needs must do."""
    first, second = known.failure, new.failure
    same_call = first.function == second.function or (first.own_thread and second.own_thread)
    same_end = first.kind == second.kind == "crash" and first.signal == second.signal
    return same_call and same_end and known.contains(new) and new.contains(known)


def fails_so_elsewhere(confirmed: Finding, ops: Sequence[Op], failure: Failure) -> bool:
    """One release may refuse what another dies of."""
    is_telling = failure.kind == "wrong-error" or bool(failure.message)
    return is_telling and headline(ops, failure) in (confirmed.elsewhere or {}).values()


def known_as(new: Specimen, seen: Seen, driver: str) -> KnownAs | None:
    """To be told that a new bug is known is the worse error, so what is merely possible does not count.

    A bug with several confirmed programs goes by the id of its first.
    """
    found = []
    for finding, known in possible_on(seen, driver):
        is_alike = likeness(known, new) >= Likeness.LIKELY and known.needs.setting <= new.needs.setting
        is_alike |= bool(new.promise) and new.promise == known.promise
        is_alike |= fails_so_elsewhere(finding, new.ops, new.failure) and any(
            pattern.matches(new.ops) for pattern in patterns_of(finding)
        )
        if is_alike or same_overrun(known, new) or _is_another_builds(known, new):
            found.append((len(known.needs.words ^ new.needs.words), finding))
    best = min(found, key=lambda each: each[0])[1] if found else None
    return (best.known_as or KnownAs(best.id, best.home.link)) if best else None
