"""Entering a reduced failure in the store: as a new finding, or as one more face of a known one."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from clfuzz.findings import faces
from clfuzz.findings.catalogue import known_as
from clfuzz.findings.failure import Failure
from clfuzz.findings.grouping import Measure, by_way_alone, may_share_code, same_bug, specimen_of, unmeasured
from clfuzz.findings.pattern import for_any_event, pattern_text, read_patterns
from clfuzz.findings.promises import plainest_call
from clfuzz.findings.record import Face, Finding, KnownAs, Seen, Sighting, now
from clfuzz.findings.signature import identity, make_id, signature, site
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store
from clfuzz.findings.titles import title
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.reports.bundle import first_files, report_file
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage.failed_launch import without_asking
from clfuzz.triage.reduce import Reduced
from clfuzz.triage.trial import Trial

_FOLDERS = re.compile(r"(?<![\w.:/-])/(?:[\w.+@~-]+/)+")


class Filed(Struct, frozen=True):
    finding: Finding
    news: str  # "new", "regression", or empty for one more sighting
    former_id: str = ""  # of a finding that has become part of this one


def scrub(said: str) -> str:
    """A driver's words without this machine's folders and name."""
    host = platform.node()
    said = _FOLDERS.sub("", said)
    return re.sub(rf"\b{re.escape(host)}\b", "localhost", said) if len(host) > 3 else said


def seen_on(probed: ProbedTarget, seen_at_s: float = 0) -> Seen:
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


def _system() -> str:
    try:
        name = platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        name = "Linux"
    return f"{name}, kernel {platform.release().partition('-')[0]}, {platform.machine()}"


def _confirmed_bug(
    finding: Finding, probed: ProbedTarget, reduced: Reduced, failure: Failure
) -> KnownAs | None:
    specimen = Specimen(reduced.result.ops, failure, reduced.promise)
    return known_as(specimen, finding.drivers[probed.target.label], probed.target.driver)


def _adopt(finding: Finding, probed: ProbedTarget, reduced: Reduced, failure: Failure) -> None:
    """Make `reduced` the finding's program. Its id stays."""
    result, case = reduced.result, simulate(reduced.result.ops, probed.limits)
    finding.title = title(
        case, failure, promise=reduced.promise, overtaker=reduced.overtaker, minimized=result.finished
    )
    finding.failure, finding.identity = failure, identity(result.ops)
    finding.promise = reduced.promise or finding.promise
    if result.finished:
        finding.known_as = _confirmed_bug(finding, probed, reduced, failure) or finding.known_as
    finding.operations, finding.minimized = text.count_operations(result.ops), result.finished
    finding.runs, finding.reproduced = reduced.runs, reduced.reproduced
    finding.size_range = result.size_range or finding.size_range
    finding.memory = 2 * case.footprint
    finding.heap_check, finding.system, finding.notes = (
        probed.options.heap_check,
        _system(),
        list(probed.profile.notes),
    )
    finding.native = finding.elsewhere = None


def _move_home(finding: Finding, probed: ProbedTarget, origin: str) -> None:
    """A report describes the driver on which its program was last minimized."""
    seen = seen_on(probed)
    before = finding.drivers.setdefault(probed.target.label, seen)
    before.library, before.device, before.platform, before.version = (
        seen.library,
        seen.device,
        seen.platform,
        seen.version,
    )
    count_sighting(before, origin, seen.build, 0 if before.sightings else 1)
    finding.driver = probed.target.label


def _add_face(finding: Finding, probed: ProbedTarget, reduced: Reduced, failure: Failure) -> None:
    """With the patterns that the finding lacks for it."""
    result, finding.promise = reduced.result, finding.promise or reduced.promise
    finding.overtaker = finding.overtaker or reduced.overtaker
    if result.finished and finding.minimized and not finding.known_as:
        finding.known_as = _confirmed_bug(finding, probed, reduced, failure)
    kin: list[Finding | Face] = [finding, *finding.faces]
    known = [source for each in kin if each.failure.kind == failure.kind for source in each.patterns]
    named = title(simulate(result.ops, probed.limits), failure, minimized=result.finished)
    is_own = finding.failure == failure and finding.identity == identity(result.ops)
    face = Face(title=finding.title if is_own else named, program=text.show(result.ops), failure=failure)
    largest = finding.size_range[1] if finding.size_range else None
    call = [plainest_call(reduced.promise, result.ops)] if reduced.promise else None
    wider = for_any_event(result.ops, read_patterns(known)) if result.finished else None
    for ops in filter(None, (call, wider, without_asking(result.ops, failure), result.as_seen)):
        if not any(pattern.matches(ops) for pattern in read_patterns([*known, *face.patterns], largest)):
            face.patterns = [*face.patterns, pattern_text(ops)]
    faces.add_face(finding, face)


def _is_better(reduced: Reduced, finding: Finding) -> bool:
    def rank(runs: int, hits: int, finished: bool, operations: int) -> tuple[bool, bool, bool, int]:
        return hits == 0, hits < runs, not finished, operations

    result = reduced.result
    mine = rank(reduced.runs, reduced.reproduced, result.finished, text.count_operations(result.ops))
    return mine < rank(finding.runs, finding.reproduced, finding.minimized, finding.operations)


def _share_a_tested_cause(known: Finding, new: Specimen) -> bool:
    return any(
        ours and ours == theirs
        for ours, theirs in ((new.promise, known.promise), (new.overtaker, known.overtaker))
    )


def _twin(
    store: Store,
    probed: ProbedTarget,
    new: Specimen,
    measure: Measure,
    *,
    minimized: bool,
    but: str = "",
) -> Finding | None:
    """The finding with the same bug; one of this driver's if there is one."""
    label, here = probed.target.label, seen_on(probed)
    confirmed = known_as(new, here, probed.target.driver) if minimized else None
    for known in sorted(
        store.findings(), key=lambda finding: (label not in finding.drivers, not finding.minimized)
    ):
        if known.reproduced and known.id != but and may_share_code(known, here):
            if confirmed and known.known_as:
                if known.known_as.id == confirmed.id:
                    return known
                continue  # the two have been told apart, and measuring them would take seconds
            are_minimal = minimized and known.minimized
            if not (are_minimal or known.kind == new.failure.kind or _share_a_tested_cause(known, new)):
                continue  # what such a program seems to need, it may only happen to have
            with suppress(text.ProgramError):
                # Elsewhere its program may pass, and then which blocks it runs here says nothing.
                here_too = measure if are_minimal else by_way_alone(measure)
                here_too = here_too if label in known.drivers else unmeasured
                if same_bug(specimen_of(known, store.program(known).ops, label), new, here_too):
                    return known
    return None


def is_a_face(store: Store, probed: ProbedTarget, new: Specimen, measure: Measure) -> bool:
    """Is it the bug of this driver's finding, whose own program is at least as good?"""
    twin = _twin(store, probed, new, measure, minimized=True)
    if not (twin and twin.driver == probed.target.label and twin.minimized and twin.state != "fixed"):
        return False
    # The call that ignores its wait list tells such bugs apart, and is not known yet.
    is_told = not twin.overtaker or twin.known_as is not None
    return is_told and twin.reproduced == twin.runs and twin.operations <= text.count_operations(new.ops)


def _with_signature(store: Store, label: str, failure: Failure, alias: str) -> Iterator[Finding]:
    """With nothing minimized on one side, the signature is all there is to go by."""
    for known in store.findings():
        seen = known.drivers.get(label)
        is_alike = seen and (
            alias in seen.signatures or (failure.kind == "crash" and site(failure) in seen.sites)
        )
        if is_alike and failure.kind in (each.kind for each in known.failures):
            yield known


def file(
    store: Store,
    probed: ProbedTarget,
    sighting: Sighting,
    reduced: Reduced,
    failure: Failure,
    extras: dict[str, str],
    measure: Measure = unmeasured,
) -> Filed:
    """`extras` are further files for the finding's folder."""
    label, ops, origin = probed.target.label, reduced.result.ops, store.origin
    new, revision = Specimen(ops, failure, reduced.promise, (), reduced.overtaker), store.revision()
    # Finding blocks takes seconds, in which others must be able to write. They are kept for a second look.
    find_twin = partial(_twin, store, probed, new, measure, minimized=reduced.result.finished)
    known = find_twin() if reduced.reproduced else None
    with store.locked():
        if reduced.reproduced and store.revision() != revision:
            known = find_twin()
        has_own_kernel = any(isinstance(op, Kernel) and op.source for op in ops)
        alike = [] if has_own_kernel else list(_with_signature(store, label, failure, sighting.signature))
        alike = [each for each in alike if not (reduced.reproduced and each.reproduced)]
        if (known := known or next(iter(alike), None)) is None:
            return Filed(_create(store, probed, sighting, reduced, failure, extras), "new")
        with store.editing(known.id) as finding:
            news = "" if label in finding.drivers else "new"
            seen = finding.drivers.setdefault(label, seen_on(probed, sighting.seen_at_s))
            if count_sighting(seen, origin, probed.target.build, sighting.count):
                news = "regression"
            faces.note_aliases(seen, [sighting.signature, signature(ops, failure)], [site(failure)])
            replaces = (
                label == finding.driver and failure.kind == finding.kind and _is_better(reduced, finding)
            )
            if replaces:
                _replace_program(store, finding, probed, reduced, failure)
                store.write(finding, {**first_files(finding, ops, probed), **extras})
            elif reduced.reproduced and (reduced.result.finished or not finding.minimized):
                _add_face(finding, probed, reduced, failure)
                _write_report(store, probed, finding)
            if reduced.reproduced and seen.state == "unreproduced":
                seen.state, news = "new", "new"
        for other in alike if reduced.reproduced else ():
            if other.id != finding.id and faces.may_be_joined(other):
                finding = faces.join(store, other, finding.id)
    if replaces and not news and (kept := _join_twin(store, probed, finding, measure)).id != finding.id:
        return Filed(kept, "", former_id=finding.id)
    return Filed(finding, news)


def _join_twin(store: Store, probed: ProbedTarget, finding: Finding, measure: Measure) -> Finding:
    """A finding's new program may show that it has another's bug. Returns the finding that remains."""
    if finding.minimized and faces.may_be_joined(finding):
        specimen = specimen_of(finding, store.program(finding).ops)
        twin = _twin(store, probed, specimen, measure, minimized=True, but=finding.id)
        if twin and twin.minimized and twin.state != "fixed":
            _write_report(store, probed, finding := faces.join(store, finding, twin.id))
    return finding


def _write_report(store: Store, probed: ProbedTarget, finding: Finding) -> None:
    store.write(finding, report_file(finding, store.program(finding).ops, probed.target))


def _replace_program(
    store: Store, finding: Finding, probed: ProbedTarget, reduced: Reduced, failure: Failure
) -> None:
    """The former one stays as a face, if it was minimized and showed something else."""
    former = faces.face_of(finding, store.program(finding).ops) if finding.minimized else None
    if not finding.minimized:
        finding.patterns = []  # those of a program that was still being minimized ask for too much
    _adopt(finding, probed, reduced, failure)
    _add_face(finding, probed, reduced, failure)
    if former:
        faces.add_face(finding, former)


def add_sighting(
    store: Store, probed: ProbedTarget, finding_id: str, sighting: Sighting, sites: Sequence[str] = ()
) -> Filed:
    with store.editing(finding_id) as finding:
        seen = finding.drivers[probed.target.label]
        came_back = count_sighting(seen, store.origin, probed.target.build, sighting.count)
        faces.note_aliases(seen, [], sites)
    return Filed(finding, "regression" * came_back)


def add_sites(store: Store, probed: ProbedTarget, finding_id: str, sites: Sequence[str]) -> None:
    with store.editing(finding_id) as finding:
        faces.note_aliases(finding.drivers[probed.target.label], [], sites)


def improve(
    store: Store, probed: ProbedTarget, trial: Trial, reduced: Reduced, measure: Measure | None = None
) -> Finding:
    """Give the trial's finding a better program. With `measure`, it joins another that has the same bug."""
    ops, failure = reduced.result.ops, trial.failure
    with store.editing(trial.saved_as) as finding:
        if not finding.minimized:
            finding.patterns = []  # those of a program that was still being minimized ask for too much
        _move_home(finding, probed, store.origin)
        _adopt(finding, probed, reduced, failure)
        _add_face(finding, probed, reduced, failure)
        faces.note_aliases(finding.home, [signature(ops, failure)], [site(failure)])
        if finding.home.state == "unreproduced":
            finding.home.state = "new"
        store.write(finding, {**first_files(finding, ops, probed), "stderr.txt": scrub(trial.stderr)})
    return _join_twin(store, probed, finding, measure) if measure else finding


def _create(
    store: Store,
    probed: ProbedTarget,
    sighting: Sighting,
    reduced: Reduced,
    failure: Failure,
    extras: dict[str, str],
) -> Finding:
    ops, label, seen = reduced.result.ops, probed.target.label, seen_on(probed, sighting.seen_at_s)
    count_sighting(seen, store.origin, seen.build, sighting.count)
    faces.note_aliases(seen, [sighting.signature, signature(ops, failure)], [site(failure)])
    finding = Finding(
        id="", kind=failure.kind, title="", driver=label, operations=0, runs=0, reproduced=0,
        failure=failure, identity=identity(ops), drivers={label: seen},
    )  # fmt: skip
    _adopt(finding, probed, reduced, failure)
    if reduced.reproduced:
        _add_face(finding, probed, reduced, failure)
    else:
        seen.state, finding.title = "unreproduced", f"{finding.title} (seen once, not reproduced)"
    finding.id = store.fresh_id(make_id(probed.target.driver, ops, failure))
    store.create(finding, {**first_files(finding, ops, probed), **extras})
    return finding
