"""The process that triages one target's sightings while its jobs go on searching."""

import time
from collections.abc import Sequence
from pathlib import Path

from clfuzz.api.limits import MIB
from clfuzz.campaign import journal
from clfuzz.campaign.device_fault import be_cautious
from clfuzz.campaign.pace import Chores
from clfuzz.campaign.pipe import WIND_DOWN, WRAP_UP, ChildConfig, SupervisorPipe
from clfuzz.findings.failure import Failure
from clfuzz.findings.record import Sighting
from clfuzz.findings.store import Store
from clfuzz.ops.ordering import UserEvent
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import TargetError
from clfuzz.search.rules import skipped_kinds
from clfuzz.triage.desk import DeviceTrouble
from clfuzz.triage.loan import Loan
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.queue import REPORTS, Stage, TriageQueue

_REST_AFTER = 2  # seconds without work, after which the driver's memory is given back
_TROUBLE_PAUSE = 5
_MAX_KERNEL_CACHE = 128 * MIB
# The search can steer only round what is minimal.
_URGENT = (Stage.RECOGNIZING, Stage.SIGHTING, Stage.IMPROVING)
_CHORE_DUTY = 0.25  # of the time, for the other stages, while the search goes on


class Triager:
    def __init__(self, config: ChildConfig, pipe: SupervisorPipe) -> None:
        self._config, self._pipe, self._probed = config, pipe, config.probed
        scratch = config.settings.folder.caches / f"triage-{config.number}"
        self._runner = Runner(self._probed.target, self._probed.options, scratch=scratch)
        self._runner.on_tick = pipe.check
        self._triage = Triage(Store(Path(config.settings.out), pipe.notice), self._runner, self._probed)
        if self._probed.limits.is_cpu:  # a GPU's cache has an index, so it cannot be copied in part
            lender = config.settings.folder.lent_cache(self._probed.target.key)
            self._triage.loan = Loan(self._runner, self._probed.limits, lender)
        self._triage.may_hold_back = UserEvent not in skipped_kinds(
            config.settings.families_on(self._probed), config.settings.skipped
        )
        if config.settings.cautious:
            be_cautious(pipe, self._triage)
        self._journal = journal.keep(config, pipe, self._runner)
        self._keep_lockups()
        self._queue = TriageQueue(self._triage, config.settings.families, pipe)
        self._chores = Chores(time.monotonic, (30, self._bound_cache))

    def run(self) -> None:
        pipe, worked_at, chores_at = self._pipe, time.monotonic(), 0.0
        while not pipe.was_sent(WRAP_UP):
            began, ending = time.monotonic(), pipe.was_sent(WIND_DOWN)
            stage = self._take_turn(tuple(Stage) if ending or began > chores_at else _URGENT, ending=ending)
            if stage is not None:
                worked_at = time.monotonic()
                if stage not in _URGENT:
                    chores_at = worked_at + (worked_at - began) * (1 / _CHORE_DUTY - 1)
            elif ending and not self._queue.count():
                return
            else:
                if began - worked_at > _REST_AFTER:
                    self._runner.restart()
                time.sleep(0.05)
        while (stage := self._take_turn(REPORTS, ending=True)) is not None or self._queue.count(REPORTS):
            time.sleep(0.05 * (stage is None))

    def _take_turn(self, stages: Sequence[Stage], *, ending: bool) -> Stage | None:
        self._pipe.check()
        self._chores.do_what_is_due()
        self._triage.is_beside_search = not ending
        try:
            return self._pipe.patiently(lambda: self._queue.take_turn(stages, ending=ending))
        except (DeviceTrouble, TargetError) as problem:
            self._pipe.notice(f"triage waits, since {problem}")
            for _ in range(_TROUBLE_PAUSE * 10):
                self._pipe.check()
                time.sleep(0.1)
            return None

    def _bound_cache(self) -> None:
        if self._runner.cache_size() > _MAX_KERNEL_CACHE:
            self._runner.restart(empty_cache=True)

    def close(self) -> None:
        self._queue.close()
        self._runner.close()
        if self._journal:
            self._journal.unlink(missing_ok=True)

    def _keep_lockups(self) -> None:
        for program in journal.left_by_a_lockup(self._config.settings.folder, self._probed.target):
            failure = Failure(kind="hang", operation=len(program.ops))
            said = "This program was in flight when the machine went down. It has not been run again.\n"
            sighting = Sighting(
                program=str(program), failure=failure, signature=f"lockup {hash(program.ops)}", stderr=said
            )
            finding = self._triage.keep_as_seen(sighting, (), 0).finding
            self._pipe.notice(
                f"the machine went down during the last campaign; the program in flight is {finding.id}"
            )
