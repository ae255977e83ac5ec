"""The home folder of a campaign on a cluster: what goes out to each machine, and what comes back."""

import os
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from clfuzz.campaign.pipe import DISK_FULL
from clfuzz.campaign.session import Session
from clfuzz.campaign.settings import CampaignError
from clfuzz.campaign.status import Blocks, Progress, Status
from clfuzz.cluster.messages import Parcel, Reply
from clfuzz.cluster.post import Post, files_of_sighting, pending_in
from clfuzz.coverage.saved import read_coverage
from clfuzz.files import slug
from clfuzz.search.source import Counts


class Machine:
    def __init__(self, name: str, labels: list[str], post: Post) -> None:
        self.name, self.labels, self.post = name, labels, post
        self.status = Status()
        self.pending: set[str] = set()  # the sightings that are its to triage


class Home:
    def __init__(self, session: Session) -> None:
        self._session, self._folder = session, session.folder
        self.machines: list[Machine] = []
        self._admitted = 0
        self._labels: list[str] = []
        self._in_use: set[tuple[str, int]] = set()  # modules, by name and size; older builds do not count
        self._revision = session.store.revision()
        self._states = {
            (finding.id, label): seen.state
            for finding in session.store.findings()
            for label, seen in finding.drivers.items()
        }

    def admit(self, name: str, labels: list[str]) -> Machine:
        self._admitted += 1
        inbox = self._folder.caches / f"machine-{self._admitted}"
        self.machines.append(Machine(name, labels, Post(self._folder, labels, inbox, self._session.notice)))
        self._labels = self._session.status.targets = list(dict.fromkeys((*self._labels, *labels)))
        return self.machines[-1]

    def _held(self) -> set[str]:
        return {name for machine in self.machines for name in machine.pending}

    def send(self, machine: Machine) -> Parcel:
        """Sightings of an earlier run, or of a lost machine, go to the first that can triage them."""
        slugs = set(map(slug, machine.labels))
        orphans = {
            name for name in pending_in(self._folder) - self._held() if Path(name).parent.name in slugs
        }
        machine.pending |= orphans
        return machine.post.pack(orphans)

    def receive(self, machine: Machine, reply: Reply) -> bool:
        """False if the disk is full; then try again."""
        session = self._session
        try:
            machine.post.unpack(reply.parcel)
        except OSError as error:
            if error.errno not in DISK_FULL:
                raise CampaignError(f"cannot write in {self._folder.out}: {error.strerror}") from None
            session.note_full_disk()
            return False
        # Only names that exist here are taken from a machine, since they are later deleted.
        before, machine.pending = machine.pending, reply.pending & pending_in(self._folder)
        for sighting in before - self._held():
            for name in files_of_sighting(sighting):
                (self._folder.out / name).unlink(missing_ok=True)
        for message in reply.said:
            session.notice(f"{machine.name}: {message}")
        self._count(machine, reply)
        self._announce()
        return True

    def _count(self, machine: Machine, reply: Reply) -> None:
        status, known = self._session.status, len(self._in_use)
        status.add(_progress(machine.status, reply.status))
        machine.status = reply.status
        status.jobs = sum(each.status.jobs for each in self.machines)
        status.memory_bytes = sum(each.status.memory_bytes for each in self.machines)
        self._in_use |= {(Path(name).name, b.blocks_total) for name, b in reply.status.modules.items()}
        if len(self._in_use) > known or any(name.startswith("corpus/") for name in reply.parcel):
            self._measure()

    def _measure(self) -> None:
        """From the joined folder, since machines overlap in what they reach."""
        status, modules = self._session.status, dict[str, Blocks]()
        status.corpus = 0
        for label in self._labels:
            target = self._folder.of_target(label)
            with suppress(FileNotFoundError):
                status.corpus += len(os.listdir(target / "programs"))
            for module in sorted(read_coverage(target / "coverage"), key=lambda module: module.hit):
                if (module.name, module.total) in self._in_use:
                    name = f"{label}/{module.name}" if len(self._labels) > 1 else module.name
                    modules[name] = Blocks(module.hit, module.total)
        if modules:
            status.set_modules(modules)

    def _announce(self) -> None:
        """As on one machine, a known bug is news on a driver that had not shown it."""
        session = self._session
        if (revision := session.store.revision()) == self._revision:
            return
        self._revision = revision
        for finding in session.store.findings():
            fields = {"id": finding.id, "title": finding.title, "reproduced": bool(finding.reproduced)}
            for label, seen in finding.drivers.items():
                before, self._states[finding.id, label] = self._states.get((finding.id, label)), seen.state
                if before is None:
                    session.note_finding({"news": "new", **fields})
                elif seen.state == "regression" != before:
                    session.note_finding({"news": "regression", **fields})


def _progress(before: Status, after: Status) -> Progress:
    sources = deepcopy(after.sources)
    for name, counts in before.sources.items():
        sources.setdefault(name, Counts()).add(counts, -1)
    return Progress(
        sources=sources,
        focus=after.focus,
        programs=after.programs - before.programs,
        inconclusive=after.inconclusive - before.inconclusive,
        restarts=after.restarts - before.restarts,
        checked_bytes=after.checked_bytes - before.checked_bytes,
        operation_counts={
            k: n - before.operation_counts.get(k, 0) for k, n in after.operation_counts.items()
        },
        seconds={activity: s - before.seconds.get(activity, 0) for activity, s in after.seconds.items()},
    )
