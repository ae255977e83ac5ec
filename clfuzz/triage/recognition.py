"""The ways to put a sighting down to a known bug, each of which is cheaper than minimizing it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec import structs

from clfuzz.findings import faces
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.grouping import may_turn_alike
from clfuzz.findings.record import Sighting
from clfuzz.findings.signature import site
from clfuzz.findings.specimen import Specimen
from clfuzz.minimize import Minimized
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.simulate import Case, salvage, simulate
from clfuzz.triage import causes, filing, history
from clfuzz.triage.desk import Desk
from clfuzz.triage.filing import Filed
from clfuzz.triage.guesses import operations_of
from clfuzz.triage.precedents import Precedent, Precedents
from clfuzz.triage.reduce import Reduction
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import Work


class Recognition:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._known, self._limits = desk, desk.known, desk.probed.limits
        self.precedents: Precedents | None = None

    def suspected(self, sighting: Sighting) -> list[causes.Cause]:
        """The minimized findings that are likely to explain it. Nothing is run."""
        minimized, ops = (
            (each for each in self._known.causes() if each.is_minimized),
            operations_of(sighting.program),
        )
        return [cause for cause in minimized if cause.is_likely(ops, sighting.failure)]

    def recognize(self, sighting: Sighting) -> bool:
        """Count it if known findings explain all of it, which takes a run or two."""
        case = simulate(text.parse(sighting.program).ops, self._limits)
        blamed, rest = self._explain(case, sighting, ())
        if rest is None:
            self._desk.count(blamed, sighting)
        return rest is None

    def by_pattern(
        self, case: Case, sighting: Sighting, earlier: Sequence[bytes]
    ) -> tuple[Filed | None, causes.Failing | None]:
        """A sighting may have waited since before its bug was known. Returns what is left of it too."""
        blamed, rest = self._explain(case, sighting, earlier)
        return self._desk.count(blamed, sighting), rest

    def _explain(
        self, case: Case, sighting: Sighting, earlier: Sequence[bytes]
    ) -> tuple[list[causes.Cause], causes.Failing | None]:
        seen, run = (
            Outcome(sighting.failure, stderr=sighting.stderr),
            self._desk.trial(case.ops, sighting).run_alone,
        )
        return causes.explain(case, seen, self._known.causes(), self._limits, run, earlier)

    def by_precedent(
        self, case: Case, outcome: Outcome, seen: Sighting, earlier: Sequence[bytes]
    ) -> Work[tuple[Filed, causes.Failing | None] | None]:
        """File the confirmed bug that explains a failure, if one does. Returns what still fails without it too."""
        if not (self.precedents and outcome.failure):
            return None
        sighting = structs.replace(sight(case, outcome, seen.seen_at_s), count=seen.count)

        run = self._desk.trial(case.ops, sighting).run_alone
        for precedent in self._precedents_for(case.ops, sighting, earlier):
            blamed, rest = causes.explain(case, outcome, [precedent.cause], self._limits, run)
            if blamed and (filed := (yield from self._borrow(precedent, sighting))):
                return filed, rest
        return None

    def _trial_of(self, ops: Sequence[Op], failure: Failure, sighting: Sighting) -> Trial:
        return self._desk.trial(ops, structs.replace(sighting, failure=failure, on_the_way=True))

    def _precedents_for(
        self, ops: Sequence[Op], sighting: Sighting, earlier: Sequence[bytes]
    ) -> Iterable[Precedent]:
        def run(case: Case, failure: Failure) -> Outcome:
            trial = self._trial_of(case.ops, failure, sighting)
            outcome = trial.run_alone(case)
            if trial.loan and outcome.failure and outcome.failure.kind != failure.kind:
                with trial.as_reproduced():  # what a stray pointer finds depends on what else was built
                    return trial.run_alone(case)
            return outcome

        return self.precedents.for_sighting(ops, sighting.failure, earlier, run) if self.precedents else ()

    def _borrow(self, precedent: Precedent, sighting: Sighting) -> Work[Filed | None]:
        """None unless its program fails every time here."""
        assert self.precedents
        self.precedents.use_up(precedent)
        trial = self._trial_of(precedent.case.ops, precedent.failure, sighting)
        minimal = Minimized(list(precedent.case.ops), True, list(precedent.cause.patterns[0].templates))
        reduction = Reduction(
            trial, 0, on_measuring=self._desk.on_nearly_filed, is_a_face=partial(self._desk.is_a_face, trial)
        )
        if not (reduced := (yield from reduction.of_minimal(minimal))):
            return None
        filed = self._desk.file(trial, reduced, sighting)
        if precedent.sites:
            filing.add_sites(self._desk.store, self._desk.probed, filed.finding.id, precedent.sites)
        return filed

    def by_history(self, trial: Trial, case: Case, sighting: Sighting) -> Filed | None:
        """A bug that needs a history shows in programs that have nothing of its pattern."""
        alike = {each.id: each for each in self._known.causes() if each.looks_like(sighting.failure)}
        known = (
            each for each in self._known.specimens() if each[0] in alike and each[1].failure.kind != "leak"
        )
        blamed = history.needs_history_of(trial, case, known)
        return self._desk.count([alike[blamed]], sighting) if blamed else None

    def by_race(
        self, trial: Trial, ops: Sequence[Op], sighting: Sighting, earlier: Sequence[bytes]
    ) -> Work[Filed | None]:
        """A race is the dearest thing to minimize, and one that ends somewhere new is seldom new itself."""
        if not trial.fresh:
            return None
        endings = list(dict.fromkeys((*trial.endings, trial.failure)))
        sites = list(map(site, endings))

        def explains(race: causes.Cause) -> bool:
            if not any(race.may_have_raced(ops, failure) for failure in endings):
                return False
            rest = salvage([op for op in ops if op.keyword not in race.keywords], self._limits)
            return rest is not None and all(trial.run_alone(rest).passed for _ in range(2 * trial.tries))

        if race := next(filter(explains, self._known.causes()), None):
            return self._desk.count([race], sighting, sites)
        for ending in endings:
            for precedent in self._precedents_for(ops, structs.replace(sighting, failure=ending), earlier):
                if explains(precedent.cause):
                    precedent.sites += sites
                    return (yield from self._borrow(precedent, sighting))
        return None

    def meanwhile(
        self, trial: Trial, case: Case, sighting: Sighting, tried: Sequence[causes.Cause]
    ) -> Callable[[], Filed | None]:
        """Its bug may be filed while it is being minimized, from a sighting that looked quite different."""
        asked = {cause.version for cause in tried}

        def recognize() -> Filed | None:
            known = [
                cause for cause in self._known.causes() if cause.is_minimized and cause.id != trial.saved_as
            ]
            news = [cause for cause in known if cause.version not in asked]
            asked.update(cause.version for cause in news)
            own = (
                next((each for each in self._known.findings() if each.id == trial.saved_as), None)
                if news
                else None
            )
            if trial.saved_as and (own is None or own.minimized or not faces.may_be_joined(own)):
                return None
            if not any(cause.is_likely(case.ops, sighting.failure) for cause in news):
                return None
            seen, run = Outcome(sighting.failure), self._desk.trial(case.ops, sighting).run_alone
            blamed, rest = causes.explain(case, seen, known, self._limits, run)
            if rest or not blamed or (own and blamed[-1].fixed):
                return None
            if own:
                self._desk.on_joined(own.id, finding := faces.join(self._desk.store, own, blamed[-1].id))
                return Filed(finding, "")
            self._desk.on_filed(
                filed := filing.add_sighting(self._desk.store, self._desk.probed, blamed[-1].id, sighting)
            )
            return filed

        return recognize

    def goes_a_known_way(self, new: Specimen) -> bool:
        alike = [each for _, each in self._known.specimens() if may_turn_alike(each, new)]
        return bool(alike) and self._desk.blocks.takes_a_turn_of(new.ops, alike)
