"""Entering a reduced failure in the store: as a new finding, or as one more face of a known one."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from clfuzz.findings.failure import Failure
from clfuzz.findings.grouping import pattern_text, patterns_of, same_bug
from clfuzz.findings.pattern import unmet_expectations
from clfuzz.findings.record import Finding, Seen, Sighting, now
from clfuzz.findings.signature import (
    headline,
    identity,
    make_id,
    signature,
    site,
    title,
)
from clfuzz.findings.store import Store
from clfuzz.ops.base import Op
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.reports.bundle import first_files
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage.reduce import Reduced
from clfuzz.triage.trial import Trial

_MAX_PATTERNS = 16
_MAX_ALIASES = 64
_FOLDERS = re.compile(r"(?<![\w.:/-])/(?:[\w.+@~-]+/)+")


class Filed(Struct, frozen=True):
    finding: Finding
    news: str  # "new", "regression", or empty for one more sighting


def scrub(said: str) -> str:
    """A driver's words without this machine's folders and name."""
    host = platform.node()
    said = _FOLDERS.sub("", said)
    return re.sub(rf"\b{re.escape(host)}\b", "localhost", said) if len(host) > 3 else said


def _seen(probed: ProbedTarget, seen_at_s: float) -> Seen:
    target, device = probed.target, probed.profile.device
    return Seen(
        key=target.key,
        library=Path(target.library).name,
        build=target.build,
        device=device.name,
        platform=f"{device.platform}, {device.platform_version}",
        version=f"{device.version}; driver {device.driver_version}",
        settings=[f"{key}={os.path.basename(value)}" for key, value in target.env],
        first_seen_s=round(seen_at_s, 1),
    )


def count_sighting(seen: Seen, origin: str, build: str, count: int = 1) -> bool:
    """Returns whether this is a regression: the finding was marked as fixed on this driver."""
    seen.sightings[origin] = seen.sightings.get(origin, 0) + count
    seen.last_seen = now()
    if seen.build != build:  # offsets mean nothing in another build
        seen.build = build
        seen.sites = [entry for entry in seen.sites if "+0x" not in entry]
    regression = seen.state == "fixed"
    if regression:
        seen.state = "regression"
    return regression


def _note_face(seen: Seen, signatures: Sequence[str], failure: Failure) -> None:
    seen.signatures = list(dict.fromkeys((*seen.signatures, *signatures)))[-_MAX_ALIASES:]
    seen.sites = list(dict.fromkeys((*seen.sites, site(failure))))[-_MAX_ALIASES:]


def _system() -> str:
    try:
        name = platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        name = "Linux"
    return f"{name}, kernel {platform.release().partition('-')[0]}, {platform.machine()}"


def _adopt(finding: Finding, probed: ProbedTarget, reduced: Reduced, failure: Failure) -> None:
    """Make `reduced` the finding's program. Its id stays."""
    result = reduced.result
    finding.title, finding.failure, finding.identity = (
        title(result.ops, failure),
        failure,
        identity(result.ops),
    )
    finding.operations, finding.minimized = text.count_operations(result.ops), result.finished
    finding.runs, finding.reproduced = reduced.runs, reduced.reproduced
    finding.size_range = result.size_range or finding.size_range
    finding.memory = 2 * simulate(result.ops, probed.limits).footprint
    finding.heap_check, finding.system, finding.notes = (
        probed.options.heap_check,
        _system(),
        list(probed.profile.notes),
    )
    finding.native = finding.elsewhere = None


def _move_home(finding: Finding, probed: ProbedTarget, origin: str) -> None:
    """A report describes the driver on which its program was last minimized."""
    seen = _seen(probed, 0)
    before = finding.drivers.setdefault(probed.target.label, seen)
    before.library, before.device, before.platform, before.version = (
        seen.library,
        seen.device,
        seen.platform,
        seen.version,
    )
    count_sighting(before, origin, seen.build, 0 if before.sightings else 1)
    finding.driver = probed.target.label


def _add_patterns(finding: Finding, reduced: Reduced) -> None:
    result = reduced.result
    unmet = unmet_expectations(result.ops) if result.finished else None
    for ops in filter(None, (unmet, result.ops, result.as_seen)):
        if not any(pattern.matches(ops) for pattern in patterns_of(finding)):
            finding.patterns = [*finding.patterns, pattern_text(ops)]
    finding.patterns = finding.patterns[:1] + finding.patterns[1:][-_MAX_PATTERNS:]


def _is_better(reduced: Reduced, finding: Finding) -> bool:
    def rank(runs: int, hits: int, finished: bool, operations: int) -> tuple[bool, bool, bool, int]:
        return hits == 0, hits < runs, not finished, operations

    result = reduced.result
    mine = rank(reduced.runs, reduced.reproduced, result.finished, text.count_operations(result.ops))
    return mine < rank(finding.runs, finding.reproduced, finding.minimized, finding.operations)


def _find_known(
    store: Store, label: str, ops: Sequence[Op], failure: Failure, alias: str, reproduced: bool
) -> Finding | None:
    findings = sorted(store.findings(), key=lambda finding: label not in finding.drivers)
    has_own_kernel = any(isinstance(op, Kernel) and op.source for op in ops)
    for known in findings if reproduced else ():
        try:
            if known.reproduced and same_bug(known, store.program(known).ops, ops, failure, label):
                return known
        except text.ProgramError:
            continue
    for known in findings:  # with nothing minimized on one side, the signature is all there is to go by
        seen = known.drivers.get(label)
        if not seen or known.kind != failure.kind or (reproduced and known.reproduced) or has_own_kernel:
            continue
        if alias in seen.signatures or (failure.kind == "crash" and site(failure) in seen.sites):
            return known
    return None


def file(
    store: Store,
    probed: ProbedTarget,
    sighting: Sighting,
    reduced: Reduced,
    failure: Failure,
    extras: dict[str, str],
) -> Filed:
    """`extras` are further files for the finding's folder."""
    label, ops, origin = probed.target.label, reduced.result.ops, store.origin
    signatures = [sighting.signature, signature(ops, failure)]
    with store.locked():
        known = _find_known(store, label, ops, failure, sighting.signature, bool(reduced.reproduced))
        if known is None:
            return Filed(_create(store, probed, sighting, reduced, failure, extras), "new")
        with store.editing(known.id) as finding:
            news = "" if label in finding.drivers else "new"
            seen = finding.drivers.setdefault(label, _seen(probed, sighting.seen_at_s))
            if count_sighting(seen, origin, probed.target.build, sighting.count):
                news = "regression"
            _note_face(seen, signatures, failure)
            if reduced.reproduced:
                _add_patterns(finding, reduced)
                if seen.state == "unreproduced":
                    seen.state, news = "new", "new"
            if label == finding.driver and _is_better(reduced, finding):
                _adopt(finding, probed, reduced, failure)
                store.write(finding, {**first_files(finding, ops, probed), **extras})
    return Filed(finding, news)


def add_sighting(store: Store, probed: ProbedTarget, finding_id: str, sighting: Sighting) -> Filed:
    with store.editing(finding_id) as finding:
        seen = finding.drivers[probed.target.label]
        came_back = count_sighting(seen, store.origin, probed.target.build, sighting.count)
    return Filed(finding, "regression" * came_back)


def improve(store: Store, probed: ProbedTarget, trial: Trial, reduced: Reduced) -> Finding:
    """Give the trial's finding a better program."""
    ops = reduced.result.ops
    with store.editing(trial.saved_as) as finding:
        if not finding.minimized:
            finding.patterns = []  # those of a program that was still being minimized ask for too much
        _move_home(finding, probed, store.origin)
        _adopt(finding, probed, reduced, trial.failure)
        _add_patterns(finding, reduced)
        _note_face(finding.home, [signature(ops, trial.failure)], trial.failure)
        if finding.home.state == "unreproduced":
            finding.home.state = "new"
        store.write(finding, {**first_files(finding, ops, probed), "stderr.txt": scrub(trial.stderr)})
    return finding


def _create(
    store: Store,
    probed: ProbedTarget,
    sighting: Sighting,
    reduced: Reduced,
    failure: Failure,
    extras: dict[str, str],
) -> Finding:
    ops, label, seen = reduced.result.ops, probed.target.label, _seen(probed, sighting.seen_at_s)
    count_sighting(seen, store.origin, seen.build, sighting.count)
    _note_face(seen, [sighting.signature, signature(ops, failure)], failure)
    finding = Finding(
        id="", kind=failure.kind, title="", driver=label, operations=0, runs=0, reproduced=0,
        failure=failure, identity=identity(ops), drivers={label: seen},
    )  # fmt: skip
    _adopt(finding, probed, reduced, failure)
    if reduced.reproduced:
        _add_patterns(finding, reduced)
    else:
        seen.state, finding.title = "unreproduced", f"{headline(ops, failure)} (seen once, not reproduced)"
    finding.id = store.fresh_id(make_id(failure.kind, ops, failure, finding.title))
    store.create(finding, {**first_files(finding, ops, probed), **extras})
    return finding
