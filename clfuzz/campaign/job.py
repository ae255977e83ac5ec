"""One lane of a job: a search on one target, with the chores that tie it to the campaign."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from clfuzz.api.limits import MIB
from clfuzz.campaign import journal
from clfuzz.campaign.device_fault import be_cautious, require_health
from clfuzz.campaign.pace import CALM, Chores, Pace, duty_of, spares_worker
from clfuzz.campaign.pipe import ChildConfig, SupervisorPipe
from clfuzz.campaign.plug_ins import cover_start_up
from clfuzz.campaign.status import Blocks, Progress
from clfuzz.coverage import tracer
from clfuzz.findings.failure import Outcome
from clfuzz.findings.store import Store
from clfuzz.model.errors import Rejected
from clfuzz.ops import FLAGGED
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.names import tidy
from clfuzz.program.realign import realign
from clfuzz.program.repeat import body_of
from clfuzz.program.simulate import Case, simulate
from clfuzz.runner.runner import Runner
from clfuzz.search import lanes
from clfuzz.search.corpus import Corpus, seed_programs
from clfuzz.search.drafts import Drafts
from clfuzz.search.failures import FailureHandler
from clfuzz.search.feedback import Feedback
from clfuzz.search.focus import Focus
from clfuzz.search.heap_watch import HeapWatch
from clfuzz.search.impatience import Impatient
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.loop import BATCH, Search, Tally
from clfuzz.search.parents import Parents
from clfuzz.search.scheduler import Scheduler
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.byte_inputs import ByteInputs, atheris_is_installed
from clfuzz.search.sources.given import Around, NearTraces, Replays
from clfuzz.search.steering import Steering
from clfuzz.search.witnesses import Witnesses, focused_source
from clfuzz.system import memory_of
from clfuzz.triage.pipeline import Triage

_WORKER_LIFETIME = 20_000  # programs; it bounds the history, and what a leak can take
_MAX_KERNEL_CACHE = 256 * MIB


class Job:
    def __init__(self, config: ChildConfig, pipe: SupervisorPipe) -> None:
        settings, probed, clock = config.settings, config.probed, time.monotonic
        self._config, self._pipe = config, pipe
        traced = settings.coverage != "model" and tracer.unavailable() is None
        scratch = settings.folder.caches / f"{config.role}-{config.number}"
        if config.is_first_job:
            scratch = settings.folder.lent_cache(probed.target.key)
        self._runner = Runner(probed.target, probed.options, scratch=scratch, traced=traced)
        self._runner.on_tick = self._while_waiting
        self._journal = journal.keep(config, pipe, self._runner)
        self._store = Store(Path(settings.out), pipe.notice)
        self._triage = Triage(self._store, self._runner, probed)
        self._corpus = Corpus(settings.folder.of_target(probed.target.label), pipe.notice)
        self._pool, steering = (
            KernelPool(self._runner, probed.limits),
            Steering(clock, enabled=not settings.around, is_slow=config.role == "slow"),
        )
        self._runner.on_emptied_cache = self._pool.note_emptied_cache
        self._failures = FailureHandler(probed, self._store, steering, self._run_alone, pipe)
        self._most_at_once = 1 if settings.journal or settings.cautious else BATCH
        self._feedback: Feedback | None = None
        self._drafts = drafts = Drafts(
            probed.limits, settings.families_on(probed), settings.skipped, config.seed, self._pool, steering
        )
        self._sources = self._choose_sources(drafts)
        self._focus = self._aim(drafts)
        self._scheduler = Scheduler(self._sources, clock, pipe, repeatable=settings.coverage == "off")
        self._search = self._make_search(steering)
        self._pace, self._pressing = Pace(clock), 0
        self._chores = Chores(
            clock,
            (0.5, self._keep_up),
            (4, self._save),
            (4, self._look_after_worker),
            (60, self._bound_cache),
        )
        self._reported = clock()

    # Starting

    def _choose_sources(self, drafts: Drafts) -> list[Source]:
        settings = self._config.settings
        if self._config.role == "slow":
            return lanes.slow_sources(drafts, self._failures.waiting, lambda: self._pressing > CALM)
        if settings.around:
            folder = self._store.locate(settings.around)
            stored = (body_of(text.load(folder / name).ops)[0] for name in ("program.clp", "original.clp"))
            small, original = (tidy(realign(ops, drafts.limits.base_align)) for ops in stored)
            return [Replays(drafts, [small, original]), Around(drafts, [small, small, original])]
        parents = None if settings.coverage == "off" else Parents()
        sources = [
            Replays(drafts, self._first_programs()),
            *lanes.quick_sources(drafts, parents, aimed=bool(settings.focus)),
        ]
        if near := [realign(text.parse(each).ops, drafts.limits.base_align) for each in settings.near]:
            sources.append(NearTraces(drafts, near))
        if parents is not None:
            breakpoints = self._runner.breakpoints
            self._feedback = Feedback(
                self._corpus,
                parents,
                drafts.limits,
                breakpoints,
                lambda cases: self._search.run_again(cases),
                self._pool.has,
                self._pipe,
                self._most_at_once,
            )
            if atheris_is_installed():
                sources.append(byte_inputs := ByteInputs(drafts))
                self._feedback.on_entry = byte_inputs.note_entry
        return sources

    def _aim(self, drafts: Drafts) -> Focus | None:
        aim, breakpoints, is_slow = (
            self._config.settings.focus,
            self._runner.breakpoints,
            self._config.role == "slow",
        )
        if not (aim and breakpoints):
            return None
        witnesses, others = Witnesses(), self._sources.copy()
        self._sources.append(focused_source(drafts, witnesses, others, is_slow=is_slow))
        return Focus(
            aim, witnesses, breakpoints, drafts.limits, lambda cases: self._search.run_again(cases), others,
            self._pipe, is_slow=is_slow,
        )  # fmt: skip

    def _first_programs(self) -> Iterator[Sequence[Op]]:
        settings, probed = self._config.settings, self._config.probed
        if not self._config.is_first_job:
            return
        if settings.use_seeds:
            yield from (tidy(realign(ops, probed.limits.base_align)) for ops in seed_programs())
        origin = self._corpus.origin()
        if settings.coverage != "off" and origin and origin.build != probed.target.build:
            # What they reach in this build is not known.
            yield from (entry.ops for name in self._corpus.unread() if (entry := self._corpus.read(name)))

    def _make_search(self, steering: Steering) -> Search:
        settings = self._config.settings
        runner = Impatient(
            self._runner, time.monotonic, cautious=settings.cautious, is_cpu=self._config.probed.limits.is_cpu
        )
        search = Search(runner, self._scheduler, self._pool, steering, time.monotonic, self._most_at_once)
        search.on_failure = self._on_failure
        search.observers.append(self._observe)
        if self._feedback and "leaks" in settings.families_on(self._config.probed):
            watch = HeapWatch(
                steering,
                self._config.probed.limits,
                lambda case: search.run_again([case])[0],
                time.monotonic,
                lambda: self._failures.waiting("leak"),
            )
            search.observers.append(watch.observe)
            self._feedback.on_new_blocks = watch.note_new_blocks
        if settings.cautious:
            be_cautious(self._pipe, self._triage, lambda: search.history)
        return search

    def start(self) -> None:
        runner, target = self._runner, self._config.probed.target
        if runner.breakpoints:
            runner.breakpoints.load(self._corpus.coverage, self._pipe.notice)
        runner.ready()
        refused = runner.workers.untraced or (runner.breakpoints and runner.breakpoints.problem)
        if refused and self._config.settings.coverage == "driver":
            self._pipe.notice(f"{refused}; going on with the model's features alone")
        self._keep_up()
        if self._config.is_first_job:
            if runner.breakpoints:
                libraries = [module.path for module in runner.breakpoints.modules().values()]
                self._pipe.patiently(
                    lambda: cover_start_up(self._config.probed, libraries, self._corpus.coverage)
                )
            self._replay_findings()
            self._pipe.patiently(lambda: self._corpus.claim(target))

    def _replay_findings(self) -> None:
        """On a new build, the first thing to know is which of the known bugs it still has."""
        probed = self._config.probed
        for finding in self._store.findings():
            seen = finding.drivers.get(probed.target.label)
            if (
                not seen
                or not finding.reproduced
                or (seen.build == probed.target.build and seen.state != "fixed")
            ):
                continue
            if finding.heap_check and not probed.options.heap_check:
                continue
            try:
                ops = realign(self._store.program(finding).ops, probed.limits.base_align)
                case = simulate(ops, probed.limits)
            except (Rejected, text.ProgramError):
                continue
            if all(op.family in self._config.settings.families for op in ops if op.family in FLAGGED):
                if not (outcome := self._run_alone(case)).passed:
                    self._on_failure(case, outcome, (), 0)
                self._pipe.notice(
                    f"on this build, {finding.id} {'passes' if outcome.passed else 'still fails'}"
                )

    # Searching

    def run(self) -> None:
        """It ends only by an exception."""
        while True:
            if not self._search.step():
                time.sleep(0.01)
            self._pipe.check()
            self._chores.do_what_is_due()
            if self._runner.served > _WORKER_LIFETIME:
                self._runner.restart()
            self._scheduler.note_time("resting", self._pace.rest(self._pause))

    def _pause(self, seconds: float) -> None:
        time.sleep(seconds)
        self._pipe.check()
        self._chores.do_what_is_due()

    def _run_alone(self, case: Case) -> Outcome:
        return self._search.run_out_of_turn([case])[0]

    def _observe(self, plans: Sequence[Plan], outcomes: Sequence[Outcome]) -> None:
        began = time.monotonic()
        if outcomes[0].building:
            self._runner.arm()  # compilers are often loaded late
        hits = self._runner.breakpoints.drain() if self._runner.breakpoints else {}
        if self._feedback:
            self._feedback.observe(plans, outcomes, hits)
        if self._focus:
            self._focus.observe(plans, outcomes, hits)
        self._scheduler.note_time("new coverage", time.monotonic() - began)

    def _on_failure(self, case: Case, outcome: Outcome, earlier: Sequence[bytes], seconds: float) -> None:
        require_health(self._pipe, self._triage, case, outcome, earlier)
        self._failures.handle(case, outcome, earlier, seconds)
        if self._runner.breakpoints:
            self._runner.breakpoints.drain()  # a worker's start is no program's doing

    # Chores

    def _while_waiting(self) -> None:
        self._pipe.check()
        if time.monotonic() - self._reported > 1:
            self._report()

    def _keep_up(self) -> None:
        self._failures.refresh()
        self._pressing = self._triage.pending.pressing()
        self._drafts.keeps_to_basics = spares_worker(self._config, self._pipe.elapsed_s, self._pressing)
        self._pace.duty = duty_of(self._config, self._pipe.elapsed_s, self._scheduler.willing_share)
        if self._focus:
            self._focus.keep_watch()
            if self._config.role == "slow" and self._focus.gets_there:
                self._pace.duty = 1
        self._report()
        if self._feedback:
            self._feedback.look_for_entries()
        if self._runner.flooded:
            self._runner.flooded = False
            self._pipe.notice(
                "the driver floods its standard error; only the end of it is kept for each program"
            )

    def _look_after_worker(self) -> None:
        self._runner.arm()
        if memory_of(self._runner.workers.pid)[1] > self._config.probed.limits.max_memory // 2 + 256 * MIB:
            self._runner.restart()

    def _bound_cache(self) -> None:
        if self._runner.cache_size() > _MAX_KERNEL_CACHE:
            self._runner.restart(empty_cache=True)

    def _report(self) -> None:
        search, self._reported = self._search, time.monotonic()
        tally, operations = search.tally, search.operations
        search.tally, search.operations = Tally(), Counter()
        sources, seconds = self._scheduler.report()
        modules = self._runner.breakpoints.counts() if self._runner.breakpoints else {}
        progress = Progress(
            programs=tally.programs, inconclusive=tally.inconclusive, restarts=tally.restarts,
            checked_bytes=tally.checked_bytes, operation_counts=dict(operations), seconds=seconds, sources=sources,
            modules={name: Blocks(*counts) for name, counts in modules.items()}, corpus=len(self._corpus),
            generated_kernels=tally.generated_kernels, fragments=tally.fragments,
            focus=self._focus.reach() if self._focus else {},
        )  # fmt: skip
        self._pipe.send("progress", progress)

    def _save(self) -> None:
        self._pipe.patiently(self._failures.write_counts)
        if breakpoints := self._runner.breakpoints:
            self._pipe.patiently(lambda: breakpoints.save(self._corpus.coverage))
            (breakpoints.catch_up if self._feedback else breakpoints.load)(self._corpus.coverage)

    def close(self) -> None:
        try:
            self._save()
            self._report()
        finally:
            for source in self._sources:
                source.close()
            self._runner.close()
            if self._journal:
                self._journal.unlink(missing_ok=True)
