"""Grouping mode: many faults with their effects in one campaign, and which of them each finding is about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import campaigns
from benchmarks.bank.faults import Fault
from benchmarks.bank.wrapper import Hits, Wrapper
from clfuzz.findings.failure import Failure
from clfuzz.findings.store import Store
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import discovery, probes

_NO_FAULTS_IN = "compiler,structs,command_buffers,usm,pipes,programs,large,threads,devices"  # families


@dataclass(frozen=True)
class Attributed:
    title: str
    # For its program and for each of its faces: the faults that it may be about; none for the driver's own bug.
    faults: Sequence[frozenset[int]]

    @property
    def is_shared(self) -> bool:
        own = self.faults[0]
        return any(own.isdisjoint(face) and (own or face) for face in self.faults[1:])


def _without_effects(wrapper: Wrapper, over: str, hits: Hits) -> Runner:
    variables = list(wrapper.variables(over, hits, effects=False).items())
    return Runner(discovery.resolve(str(wrapper.library), None, variables), Options())


def searchable(wrapper: Wrapper, bank: Sequence[Fault], over: str, folder: Path) -> list[Fault]:
    """No campaign starts on a driver that fails the self-test, so the faults that this sets off are left out."""
    hits = wrapper.new_hits(folder / "self-test-hits")
    with _without_effects(wrapper, over, hits) as runner:
        probes.trouble(runner, runner.limits())
    return [fault for fault in bank if fault.number not in hits.times()]


def run(wrapper: Wrapper, out: Path, over: str, seconds: float, *args: object) -> None:
    out.mkdir(parents=True)
    target = wrapper.target(over, wrapper.new_hits(out / "hits"), effects=True)
    campaigns.fuzz(out, seconds, *target, "--skip", _NO_FAULTS_IN, *args)


def attribute(wrapper: Wrapper, bank: Sequence[Fault], out: Path, over: str) -> Iterator[Attributed]:
    """A program is about the faults of its kind that it sets off, if it passes while they have no effect."""
    store, hits = Store(out), wrapper.new_hits(out / "replay-hits")
    with _without_effects(wrapper, over, hits) as runner:
        limits = runner.limits()

        def faults_of(program: str, failure: Failure) -> frozenset[int]:
            runner.restart()
            wrapper.new_hits(hits.path)
            if not runner.run(simulate(text.parse(program).ops, limits)).passed:
                return frozenset()
            set_off = [f for f in bank if f.number in hits.times() and failure.kind in f.effect.kinds]
            in_backtrace = [f for f in set_off if f.symbol in (frame.function for frame in failure.frames)]
            refusing = [f for f in set_off if failure.code and f.function.name == failure.function]
            return frozenset(fault.number for fault in in_backtrace or refusing or set_off)

        for finding in store.findings():
            shown = [(str(store.program(finding)), finding.failure)]
            shown += [(face.program, face.failure) for face in finding.faces]
            yield Attributed(finding.title, [faults_of(*each) for each in shown])


def summary(findings: Sequence[Attributed]) -> Iterator[str]:
    """A finding that may be about several faults counts for the one that most others are about."""
    planted = [each.faults[0] for each in findings if each.faults[0]]
    votes = Counter(number for faults in planted for number in faults)
    found = {max(sorted(faults), key=votes.__getitem__) for faults in planted}
    for each in findings:
        names = (",".join(map(str, sorted(faults))) or "the driver's" for faults in each.faults)
        yield f"{' | '.join(dict.fromkeys(names)):19} {each.title}"
    ratio = f"{len(planted) / len(found):.2f}" if found else "-"
    shared = sum(each.is_shared for each in findings)
    yield f"{len(planted)} findings for {len(found)} faults, {ratio} each; {shared} findings are shared by two bugs"
