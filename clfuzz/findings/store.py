"""The findings of one folder. Every write is atomic."""

import re
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock
import msgspec

from clfuzz import files, stored
from clfuzz.files import slug, sync_folder
from clfuzz.findings.pending import Pending
from clfuzz.findings.record import FORMAT, Finding
from clfuzz.program import text
from clfuzz.program.text import Program

_ID = re.compile(r"[a-z0-9][a-z0-9-]{0,99}")
_RECORD = "finding.json"
_JOINED = ".joined"


class StoreError(Exception):
    """A finding cannot be read."""


class NoSuchFinding(StoreError):
    pass


def summary(finding: Finding) -> dict[str, Any]:
    """The record, with the fields that scripts rely on at its top level."""
    derived = {
        "state": finding.state,
        "first_seen_s": finding.home.first_seen_s,
        "last_seen": finding.last_seen,
        "sightings": sum(seen.count for seen in finding.drivers.values()),
    }
    record: dict[str, Any] = msgspec.to_builtins(finding)
    return {key: record[key] for key in ("format", "id", "kind", "title", "driver")} | derived | record


def _encode(finding: Finding) -> bytes:
    return msgspec.json.format(msgspec.json.encode(summary(finding))) + b"\n"


def read_finding(folder: Path) -> Finding:
    path = folder / _RECORD
    try:
        finding = stored.load(path, Finding, FORMAT)
    except stored.Unreadable as problem:
        raise StoreError(str(problem)) from None
    except FileNotFoundError:
        raise StoreError(f"{path} is missing") from None
    if finding.id != folder.name or not _ID.fullmatch(finding.id) or finding.driver not in finding.drivers:
        raise StoreError(f"{path} does not describe the finding of its folder")
    return finding


def _finding_folders(shelf: Path) -> list[Path]:
    """Also those that have lost their record."""
    return sorted({path.parent for name in (_RECORD, "program.clp") for path in shelf.glob(f"[!.]*/{name}")})


class Store:
    def __init__(self, out: Path, warn: Callable[[str], None] = lambda message: None) -> None:
        self.root = out / "crashes"
        self._warn = warn

    @cached_property
    def origin(self) -> str:
        """Names this folder among those that are merged."""
        path = self.root / ".origin"
        with self.locked():
            if not path.exists():
                files.write_atomically(path, uuid.uuid4().hex[:8])
            return path.read_text(errors="replace")

    @cached_property
    def _lock(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self.root / ".lock")

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.root.mkdir(parents=True, exist_ok=True)
        with self._lock:
            yield

    # Findings

    def _in(self, folder: Path) -> list[Finding]:
        found = []
        for path in _finding_folders(folder):
            try:
                found.append(read_finding(path))
            except StoreError as error:
                if path.exists():  # or triage has just made it part of another
                    self._warn(f"{error}; it is left as it is")
        return found

    def findings(self) -> list[Finding]:
        """This folder's own, oldest first."""
        return sorted(self._in(self.root), key=lambda finding: finding.home.first_seen_s)

    def _shelves(self) -> list[Path]:
        own = (self.root, self.root / _JOINED, self.root / "confirmed")
        return list(dict.fromkeys((*own, files.bundled("crashes/confirmed"))))

    def locate(self, wanted: str) -> Path:
        """The folder of a finding, this folder's own or a confirmed one, by its id or a unique part of it."""
        wanted = Path(wanted).name
        for shelf in self._shelves() if _ID.fullmatch(wanted) else ():
            if (shelf / wanted / _RECORD).exists():
                return shelf / wanted
        folders = {
            path.parent.name: path.parent
            for shelf in self._shelves()[::-1]
            for path in shelf.glob(f"[!.]*/{_RECORD}")
        }
        matches = sorted(name for name in folders if len(wanted) > 3 and wanted in name)
        if len(matches) == 1:
            return folders[matches[0]]
        if matches:
            raise NoSuchFinding(f"{wanted} could be any of: {', '.join(matches)}")
        raise NoSuchFinding(
            f"there is no finding {wanted!r} in {self.root}; `clfuzz list` shows those there are"
        )

    def suite(self) -> list[Path]:
        """What `reproduce --all` replays: this folder's findings, or its confirmed ones if it has none.

        One that cannot be read stays in, so that a damaged suite does not pass.
        """
        return _finding_folders(self.root) or _finding_folders(self.root / "confirmed")

    def program(self, finding: Finding, name: str = "program.clp") -> Program:
        return text.load(self.locate(finding.id) / name)

    def fresh_id(self, wanted: str) -> str:
        names = (wanted + f"-{n}" * (n > 1) for n in range(1, 1000))
        return next(
            n for n in names if not (self.root / n).exists() and not (self.root / _JOINED / n).exists()
        )

    def retire(self, finding_id: str) -> None:
        """It has become part of another. It is no longer listed, and its id still finds it."""
        with self.locked():
            if not (self.root / finding_id).exists():
                return
            (self.root / _JOINED).mkdir(exist_ok=True)
            (self.root / finding_id).rename(self.root / _JOINED / finding_id)
            sync_folder(self.root)
            self._announce()

    def create(self, finding: Finding, contents: Mapping[str, str | bytes]) -> None:
        """The folder appears whole or not at all."""
        draft = self.root / f".draft-{finding.id}"
        shutil.rmtree(draft, ignore_errors=True)
        for name, content in {**contents, _RECORD: _encode(finding)}.items():
            files.write_atomically(draft / name, content, durable=True)
        sync_folder(draft)
        draft.rename(self.root / finding.id)
        sync_folder(self.root)
        self._announce()

    def _own_copy(self, folder: Path) -> Path:
        """Nothing outside this folder is changed, not even a confirmed finding that came with clfuzz."""
        if folder.is_relative_to(self.root):
            return folder
        draft, copy = self.root / f".draft-{folder.name}", self.root / "confirmed" / folder.name
        shutil.copytree(folder, draft, copy_function=shutil.copyfile, dirs_exist_ok=True)
        draft.chmod(0o755)
        copy.parent.mkdir(exist_ok=True)
        return draft.rename(copy)

    @contextmanager
    def editing(self, finding_id: str) -> Iterator[Finding]:
        """Change a finding as it is on disk now, with nobody else changing it meanwhile."""
        with self.locked():
            folder = self._own_copy(self.locate(finding_id))
            finding = read_finding(folder)
            before = _encode(finding)
            yield finding
            if (after := _encode(finding)) != before:
                files.write_atomically(folder / _RECORD, after, durable=True)
                self._announce()

    def write(self, finding: Finding, contents: Mapping[str, str]) -> None:
        for name, content in contents.items():
            files.write_atomically(self.locate(finding.id) / name, content, durable=True)

    def _announce(self) -> None:
        files.write_atomically(self.root / ".revision", uuid.uuid4().hex)

    def revision(self) -> str:
        """Differs whenever a finding has changed."""
        try:
            return (self.root / ".revision").read_text(errors="replace")
        except OSError:
            return ""

    def sweep(self) -> None:
        """Remove what a killed process had half written."""
        with self.locked():
            for draft in self.root.glob(".draft-*"):
                shutil.rmtree(draft, ignore_errors=True)
            for pattern in (".*.tmp", "*/.*.tmp", ".pending/*/.*.tmp"):
                for leftover in self.root.glob(pattern):
                    leftover.unlink(missing_ok=True)

    def pending(self, label: str) -> Pending:
        return Pending(self.root / ".pending" / slug(label), self._warn)

    def all_pending(self) -> list[Pending]:
        return [
            Pending(folder, self._warn) for folder in sorted(self.root.glob(".pending/*")) if folder.is_dir()
        ]

    def pending_count(self) -> int:
        return sum(1 for _ in self.root.glob(".pending/*/*.json"))
