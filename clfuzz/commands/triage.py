"""Draining what awaits triage in a folder, with no search beside it."""

import shutil
import time
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import structs

from clfuzz.campaign.session import exclusive
from clfuzz.campaign.settings import Folder
from clfuzz.files import slug
from clfuzz.findings.record import announced
from clfuzz.findings.store import Store
from clfuzz.ops import FAMILIES
from clfuzz.runner.runner import Runner, list_devices
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.search.corpus import Corpus
from clfuzz.targets import discovery, probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage.caution import stop_at_first_fault
from clfuzz.triage.desk import DeviceTrouble
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.queue import REPORTS, WAITING, Stage, TriageQueue

_PROGRESS_EVERY = 5  # seconds


class _TimeIsUp(BaseException):
    pass


class _Progress:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._said_at = say, 0.0

    def notice(self, message: str) -> None:
        self._say(message)

    def log(self, name: str, **fields: Any) -> None:
        if name == "finding":
            word = "new finding" if fields["news"] == "new" else "REGRESSION"
            self._say(f"{word} {fields['id']}: {announced(fields['title'], fields['known_as'])}")

    def show(self, label: str, queue: TriageQueue) -> None:
        if time.monotonic() - self._said_at > _PROGRESS_EVERY:
            self._said_at = time.monotonic()
            waiting, improving = queue.count(WAITING), queue.count([Stage.IMPROVING])
            reports = ", finishing reports" * bool(queue.count(REPORTS))
            self._say(f"{label}: {waiting} sightings wait, {improving} findings to minimize{reports}")


def unfinished_drivers(store: Store) -> set[str]:
    """The folder names of the drivers on which triage has something left to do."""
    waiting = {pending.folder.name for pending in store.all_pending() if len(pending)}
    return waiting | {slug(finding.driver) for finding in store.findings() if finding.is_unfinished}


def _targets_of(folder: Folder, store: Store, warn: Callable[[str], None]) -> Iterator[Target]:
    for name in sorted(unfinished_drivers(store)):
        origin = Corpus(folder.corpus / "targets" / name, warn).origin()
        seen = ((f.home.key, f.driver) for f in store.findings() if slug(f.driver) == name)
        key, label = (origin.key, origin.label) if origin else next(seen, ("", name))
        if (target := discovery.recall(key, label)) is None:
            warn(f"{label} is not known here; name it with --device or --icd")
        elif list_devices(target)[target.device].kind != "CPU":
            warn(f"{label} is no CPU device, so it is used only if you name it with --device")
        else:
            yield target


def drain(
    folder: Folder,
    target: Target | None,
    options: Options,
    seconds: float,
    say: Callable[[str], None],
    *,
    cautious: bool = False,
) -> None:
    """On `target`, or on each CPU driver that has something left.

    Raises TargetError, CampaignError and DeviceFault.
    """
    deadline = time.monotonic() + seconds

    def tick() -> None:
        if time.monotonic() > deadline:
            raise _TimeIsUp

    with exclusive(folder):
        store = Store(folder.out, say)
        try:
            for each in [target] if target else _targets_of(folder, store, say):
                _drain_one(folder, store, each, options, tick, _Progress(say), cautious=cautious)
        except _TimeIsUp:
            say("the time is up; what is left waits in the folder")
        finally:
            shutil.rmtree(folder.caches, ignore_errors=True)


def _drain_one(
    folder: Folder,
    store: Store,
    target: Target,
    options: Options,
    tick: Callable[[], None],
    progress: _Progress,
    *,
    cautious: bool,
) -> None:
    checked = any(sighting.heap_check for sighting in store.pending(target.label).all())
    options = structs.replace(options, heap_check=options.heap_check or checked)
    with Runner(target, options, scratch=folder.caches / "triage") as runner:
        runner.on_tick = tick
        triage = Triage(store, runner, ProbedTarget(target, options, probes.profile(runner)))
        if cautious:
            stop_at_first_fault(triage)
        queue = TriageQueue(triage, frozenset(FAMILIES), progress)
        try:
            while (worked := queue.take_turn(ending=not len(triage.pending))) is not None or queue.count():
                progress.show(target.label, queue)
                tick()
                time.sleep(0.05 * (worked is None))
        except DeviceTrouble as trouble:
            raise TargetError(f"triage cannot go on with {target.label}, since {trouble}") from None
        finally:
            queue.close()
