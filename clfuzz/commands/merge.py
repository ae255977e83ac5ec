"""Joining the folders of separate campaigns. Merging the same folder again adds nothing twice."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct, structs

from clfuzz import files
from clfuzz.campaign.session import exclusive
from clfuzz.campaign.settings import CampaignError, Folder
from clfuzz.coverage.saved import merge_coverage
from clfuzz.findings import faces
from clfuzz.findings.grouping import may_share_code, same_bug, specimen_of
from clfuzz.findings.record import Finding, Seen
from clfuzz.findings.store import Store
from clfuzz.ops.base import Op
from clfuzz.program.text import NewerProgram, ProgramError
from clfuzz.search.corpus import Corpus

Warn = Callable[[str], None]
_FILES = ("program.clp", "original.clp", "stderr.txt", "repro.c", "report.md", "history.clp")
# Where two folders disagree on a finding's state, the later in this list knows more.
_STATES = ("unreproduced", "new", "ignored", "reported", "fixed", "regression")


class Merged(Struct):
    new: list[Finding] = []
    regressions: list[Finding] = []
    joined: int = 0
    programs: int = 0
    left_out: int = 0  # findings that cannot be read

    @property
    def findings(self) -> int:
        return len(self.new)


class _Known(Struct):
    finding: Finding
    ops: Sequence[Op]  # empty if its program is damaged


def merge_folders(sources: Sequence[Path], into: Folder, warn: Warn) -> Merged:
    merged = Merged()
    with exclusive(into):
        for source in sources:
            if source.resolve() != into.out.resolve():
                merge_folder(Folder(source), into, warn, merged)
    return merged


def merge_folder(source: Folder, into: Folder, warn: Warn, merged: Merged, *, pending: bool = True) -> None:
    """The caller holds the lock of `into`."""

    def leave_out(problem: str) -> None:
        merged.left_out += 1
        warn(problem)

    theirs, ours = Store(source.out, leave_out), Store(into.out, warn)
    with ours.locked():
        known = {each.id: _Known(each, _program_of(ours, each, warn)) for each in ours.findings()}
        for finding in theirs.findings():
            try:
                _merge_finding(theirs, finding, ours, known, merged)
            except ProgramError as error:
                leave_out(f"{finding.id} is left out: {error}")
    for path in theirs.root.glob(".pending/*/[!.]*") if pending else ():
        _copy_new(path, ours.root / path.relative_to(theirs.root))
    for folder in source.target_folders():
        target = into.corpus / folder.relative_to(source.corpus)
        merged.programs += sum(
            _copy_new(path, target / "programs" / path.name) for path in folder.glob("programs/*.clp")
        )
        Corpus(target, warn).adopt_origin(Corpus(folder, warn))
        merge_coverage(Corpus(folder, warn).coverage, Corpus(target, warn).coverage, warn)


def _program_of(store: Store, finding: Finding, warn: Warn) -> Sequence[Op]:
    try:
        return store.program(finding).ops
    except ProgramError as error:
        if isinstance(error, NewerProgram):
            raise CampaignError(f"{error}. Nothing more was merged") from None
        warn(f"{error}; a sound copy of {finding.id} would replace it")
        return ()


def _copy_new(source: Path, target: Path) -> bool:
    """A link could lead anywhere on this machine, so none is followed."""
    if target.exists() or source.is_symlink() or not source.is_file():
        return False
    files.write_atomically(target, source.read_bytes())
    return True


def _twin(finding: Finding, ops: Sequence[Op], known: dict[str, _Known]) -> _Known | None:
    same = known.get(finding.id)
    if same and (same.finding.title == finding.title or _share_origin(same.finding, finding)):
        return same
    for each in known.values():  # its id was taken when it was merged before
        other = each.finding
        alike = (other.title, other.home.first_seen_s) == (finding.title, finding.home.first_seen_s)
        was_renamed = alike and other.id.rpartition("-")[0] == finding.id
        if (was_renamed or finding.id in (face.id for face in other.faces)) and _share_origin(other, finding):
            return each
    for each in known.values() if finding.reproduced else ():
        other = each.finding
        may_be = other.reproduced and may_share_code(other, finding.home)
        if may_be and same_bug(specimen_of(other, each.ops, finding.driver), specimen_of(finding, ops)):
            return each
    return None


def _share_origin(first: Finding, second: Finding) -> bool:
    return first.driver == second.driver and not set(first.home.sightings).isdisjoint(second.home.sightings)


def _contents(folder: Path, new_id: str) -> dict[str, bytes]:
    return {
        name: path.read_bytes().replace(folder.name.encode(), new_id.encode())
        for name in _FILES
        if (path := folder / name).is_file() and not path.is_symlink()
    }


def _quality(finding: Finding) -> tuple[bool, bool, int, bool, bool]:
    return (
        bool(finding.reproduced),
        finding.minimized,
        -finding.operations,
        bool(finding.native),
        bool(finding.elsewhere),
    )


def _merge_finding(
    theirs: Store, finding: Finding, ours: Store, known: dict[str, _Known], merged: Merged
) -> None:
    folder = theirs.root / finding.id
    if (folder / "program.clp").is_symlink():
        raise ProgramError(str(folder / "program.clp"), 0, "it is a link, and links are not followed")
    ops = theirs.program(finding).ops
    twin = _twin(finding, ops, known)
    if twin is None:
        finding.id = ours.fresh_id(finding.id)
        ours.create(finding, _contents(folder, finding.id))
        known[finding.id] = _Known(finding, ops)
        merged.new.append(finding)
        _follow_joinings(finding, known[finding.id], ours, known)
        return
    merged.joined += 1
    with ours.editing(twin.finding.id) as kept:
        twin.finding, was_regression = kept, kept.state == "regression"
        for label, seen in finding.drivers.items():
            _join_seen(kept.drivers.setdefault(label, seen), seen)
        face_id = finding.id if finding.id != kept.id else ""
        shown = [structs.replace(faces.face_of(finding, ops), id=face_id), *finding.faces]
        is_better = finding.driver == kept.driver and _quality(finding) > _quality(kept)
        if finding.kind == kept.kind and (not twin.ops or is_better):
            shown += [faces.face_of(kept, twin.ops)] * bool(twin.ops and kept.minimized)
            twin.ops = ops
            for name in set(Finding.__struct_fields__) - {"id", "drivers", "patterns", "faces"}:
                setattr(kept, name, getattr(finding, name))
            for name, content in _contents(folder, kept.id).items():
                files.write_atomically(ours.root / kept.id / name, content)
        for face in shown if finding.reproduced else ():
            faces.add_face(kept, face)
    _follow_joinings(finding, twin, ours, known)
    if kept.state == "regression" and not was_regression:
        merged.regressions.append(kept)


def _follow_joinings(finding: Finding, kept: _Known, ours: Store, known: dict[str, _Known]) -> None:
    """An earlier merge may have brought a finding that has since become part of this one."""
    for face in finding.faces:
        former = known.get(face.id)
        is_its = former and former is not kept and _share_origin(former.finding, finding)
        if former and is_its and former.ops and faces.may_be_joined(former.finding):
            kept.finding = faces.join(ours, known.pop(face.id).finding, kept.finding.id, counted=True)


def _join_seen(ours: Seen, theirs: Seen) -> None:
    for origin, count in theirs.sightings.items():
        ours.sightings[origin] = max(count, ours.sightings.get(origin, 0))
    ours.signatures = list(dict.fromkeys((*ours.signatures, *theirs.signatures)))
    ours.sites = list(dict.fromkeys((*ours.sites, *theirs.sites)))
    # A regression that has been marked as fixed again since stays fixed.
    stale = ours.state == "fixed" and theirs.last_seen <= ours.last_seen
    if not stale:
        ours.state = max(ours.state, theirs.state, key=_STATES.index)
    ours.last_seen, ours.link = max(ours.last_seen, theirs.last_seen), ours.link or theirs.link
