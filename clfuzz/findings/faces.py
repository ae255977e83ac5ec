"""One finding with several faces: adding one, and joining two findings that turn out to be one."""

from collections.abc import Sequence

from msgspec import structs

from clfuzz.findings.record import Face, Finding, Seen
from clfuzz.findings.store import Store
from clfuzz.ops.base import Op
from clfuzz.program import text

MOST_PATTERNS, MOST_ALIASES = 16, 64
_MOST_FACES = 12


def face_of(finding: Finding, ops: Sequence[Op]) -> Face:
    return Face(
        title=finding.title, program=text.show(ops), failure=finding.failure, patterns=finding.patterns
    )


def add_face(finding: Finding, face: Face) -> None:
    """A face is kept if it shows something new. Its patterns go with the first face of its kind."""
    faces, patterns = finding.faces, face.patterns
    face = structs.replace(face, patterns=[])
    shown: list[Finding | Face] = [finding, *faces]
    kin = [each for each in shown if each.failure.kind == face.failure.kind]
    is_new = all(each.title != face.title for each in kin) and len(faces) < _MOST_FACES
    if not kin or is_new or face.id not in ("", *(each.id for each in faces)):
        finding.faces = [*faces, face]
    first = kin[0] if kin else face
    patterns = list(dict.fromkeys((*first.patterns, *patterns)))
    first.patterns = patterns[:1] + patterns[1:][-MOST_PATTERNS:]


def note_aliases(seen: Seen, signatures: Sequence[str], sites: Sequence[str]) -> None:
    seen.signatures = list(dict.fromkeys((*seen.signatures, *signatures)))[-MOST_ALIASES:]
    seen.sites = list(dict.fromkeys((*seen.sites, *sites)))[-MOST_ALIASES:]


def may_be_joined(finding: Finding) -> bool:
    """One that somebody has marked stays as it is."""
    return all(seen.state in ("new", "unreproduced") and not seen.link for seen in finding.drivers.values())


def join(store: Store, duplicate: Finding, kept_id: str, *, counted: bool = False) -> Finding:
    """Make `duplicate` a face of another finding, which has `counted` its sightings already or has not."""
    face = structs.replace(face_of(duplicate, store.program(duplicate).ops), id=duplicate.id)
    face.patterns = face.patterns * duplicate.minimized  # those of a whole program ask for too much
    with store.editing(kept_id) as kept:
        for each in (face, *duplicate.faces):
            add_face(kept, each)
        for label, seen in duplicate.drivers.items():
            if (ours := kept.drivers.setdefault(label, seen)) is not seen:
                note_aliases(ours, seen.signatures, seen.sites)
                ours.last_seen = max(ours.last_seen, seen.last_seen)
                for origin, count in () if counted else seen.sightings.items():
                    ours.sightings[origin] = ours.sightings.get(origin, 0) + count
    store.retire(duplicate.id)
    return kept
