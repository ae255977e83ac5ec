"""The loop and its scheduler, on a fake runner and a clock that only programs move."""

from collections import Counter
from itertools import combinations, count, groupby

import fakes
import pytest
from fakes import LIMITS, case_of, crash_in
from msgspec import structs

from clfuzz.api.limits import MIB
from clfuzz.api.settings import KEEP_KERNELS
from clfuzz.campaign.pace import Pace
from clfuzz.findings.failure import Outcome
from clfuzz.generate import frames
from clfuzz.kernels.base import Geometry
from clfuzz.kernels.compiled import Compile
from clfuzz.ops import FLAGGED, usable_families
from clfuzz.ops.draw_launch import draw_probe_launch
from clfuzz.ops.launch import Launch
from clfuzz.program.simulate import simulate
from clfuzz.search import lanes
from clfuzz.search.corpus import Corpus
from clfuzz.search.drafts import Drafts
from clfuzz.search.feedback import Feedback
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.loop import BATCH, Search
from clfuzz.search.novelty import Novelty, aspects_of
from clfuzz.search.parents import Parents
from clfuzz.search.scheduler import MAX_ERRORS, NothingToRun, Scheduler
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.byte_inputs import ByteInputs, atheris_is_installed
from clfuzz.search.sources.compiles import GeneratedKernels, OwnPrograms
from clfuzz.search.sources.given import Replays
from clfuzz.search.sources.peaks import Peaks
from clfuzz.search.sources.seasons import Seasons, ShortSeasons
from clfuzz.search.steering import Steering


class Numbered(Source):
    """Each of its programs has a buffer of the next size."""

    def __init__(self, name, share=1, slow_for=0, raises=lambda number: False):
        self.name, self.share, self._slow_for, self._raises = name, share, slow_for, raises
        self._numbers = count(1)

    def next(self):
        if self._raises(number := next(self._numbers)):
            raise ZeroDivisionError("a slip")
        return Plan(case_of(f"{self.name} = buffer size={number}"), slow_for=self._slow_for)


class Bench:
    def __init__(self, **behaviour):
        self.clock, self.reporter = fakes.Clock(), fakes.Reporter()
        self.runner = fakes.Runner(self.clock, **behaviour)
        self.pool, self.steering = KernelPool(self.runner, LIMITS), Steering(self.clock)

    def use(self, *sources):
        self.scheduler = Scheduler(sources, self.clock, self.reporter)
        self.search = Search(self.runner, self.scheduler, self.pool, self.steering, self.clock)
        return self

    def use_the_real_sources(self, folder, limits=LIMITS):
        families, parents = usable_families(limits) - FLAGGED, Parents()
        self.drafts = Drafts(limits, families, frozenset(), 1, self.pool, self.steering)
        self.feedback = Feedback(
            Corpus(folder, print), parents, LIMITS, None, None, self.pool.has, self.reporter, BATCH
        )
        self.use(*lanes.quick_sources(self.drafts, parents))
        self.search.observers.append(lambda plans, outcomes: self.feedback.observe(plans, outcomes, {}))
        return self

    def run(self, programs):
        wanted = len(self.runner.ran) + programs
        while len(self.runner.ran) < wanted:
            self.search.step()
        return self.runner.ran[wanted - programs :]

    def counts(self):
        return self.scheduler.report()[0]


def test_time_is_shared_in_proportion_however_slow_a_source_is():
    bench = Bench(cost=lambda case: 0.1 if case.ops[0].name == "slow" else 0.001)
    bench.use(Numbered("quick", 3), Numbered("slow", 1, slow_for=0.1)).run(6000)
    counts = bench.counts()
    assert counts["quick"].seconds / counts["slow"].seconds == pytest.approx(3, rel=0.1)


def test_a_source_that_insists_goes_on_and_then_waits_for_the_others_to_catch_up():
    bench, row = Bench(cost=lambda case: 0.1), Numbered("row", slow_for=0.1)
    bench.use(Numbered("other", slow_for=0.1), row)
    row.insists = True
    assert {case.ops[0].name for case in bench.run(10)} == {"row"}
    row.insists = False
    assert {case.ops[0].name for case in bench.run(9)} == {"other"}


def test_small_programs_go_in_batches_and_a_slow_one_goes_alone():
    bench = Bench(cost=lambda case: 0.1 if case.ops[0].name == "slow" else 0.001)
    bench.use(Numbered("quick"), Numbered("slow", slow_for=0.1)).run(500)
    batches = [[case.ops[0].name for case in batch] for batch in bench.runner.batches]
    assert max(map(len, batches)) == BATCH
    assert {len(batch) for batch in batches if "slow" in batch} == {1}


def test_a_failure_loses_no_other_program_and_comes_with_its_workers_history():
    bench = Bench(fault=lambda case: crash_in("clCreateBuffer") if case.ops[0].size in (20, 25) else None)
    histories = []
    bench.use(Numbered("a")).search.on_failure = lambda case, outcome, earlier, seconds: histories.append(
        [frames.unpack(program)[0].size for program in earlier]
    )
    assert [case.ops[0].size for case in bench.run(60)][:60] == list(range(1, 61))
    assert histories == [list(range(1, 20)), [21, 22, 23, 24]]
    assert (bench.search.tally.programs, bench.search.tally.restarts) == (len(bench.runner.ran), 2)


@pytest.mark.parametrize(("is_slow", "batches"), [(False, 0), (True, 3)])
def test_more_programs_are_made_ahead_while_the_worker_is_busy(is_slow, batches):
    bench = Bench()
    bench.runner.is_slow = is_slow
    bench.use(Numbered("a")).run(200)
    (counts,) = bench.scheduler.report()[0].values()
    assert counts.drawn - counts.run == batches * BATCH


def test_a_failure_in_an_observers_run_is_not_lost_and_comes_with_its_history():
    bench = Bench(fault=lambda case: crash_in("clCreateBuffer") if case.ops[0].name == "cut" else None)
    search, failures = bench.use(Numbered("a")).search, []
    search.observers.append(lambda *_: search.run_again([case_of("cut = buffer size=1")]))
    search.on_failure = lambda case, outcome, earlier, seconds: failures.append(
        (case.ops[0].name, [frames.unpack(program)[0].size for program in earlier])
    )
    search.step()
    assert failures == [("cut", [1, 2, 3, 4])]


def test_a_source_that_raises_now_and_then_costs_those_programs_only():
    bench = Bench().use(Numbered("a", raises=lambda number: number % 10 == 0))
    assert [case.ops[0].size for case in bench.run(90)][:90] == [n for n in range(1, 100) if n % 10]
    counts = bench.counts()["a"]
    assert counts.reasons == {"an error in clfuzz": counts.drawn // 10}
    assert bench.reporter.notices == []


def test_a_source_that_keeps_raising_is_switched_off_with_a_notice():
    bench = Bench().use(Numbered("broken", raises=lambda number: True), Numbered("sound"))
    bench.run(200)
    assert bench.counts()["broken"].drawn == MAX_ERRORS
    (notice,) = bench.reporter.notices
    assert "'broken'" in notice and "ZeroDivisionError: a slip" in notice


def test_the_search_does_not_go_on_in_silence_without_any_source():
    with pytest.raises(NothingToRun):
        Bench().use(Numbered("broken", raises=lambda number: True)).run(1)


def test_a_lane_that_gives_way_rests_for_its_share():
    clock = fakes.Clock()
    pace, rested = Pace(clock), 0
    pace.duty = 0.25

    def pause(seconds):
        clock.now += seconds

    for _ in range(100):
        clock.now += 0.03
        rested += pace.rest(pause)
    assert rested == pytest.approx(9, abs=0.11)


def test_of_slow_programs_the_one_with_what_was_not_tried_is_chosen():
    ways = [(via, aspects_of(fakes.ops_of(f"p = program add via={via}"))) for via in ("binary", "link")]
    novelty = Novelty()
    assert {novelty.choose(ways), novelty.choose(ways)} == {"binary", "link"}


# With the real sources


def launches_in(cases):
    return [op for case in cases for op in case.ops if isinstance(op, Launch)]


@pytest.fixture
def warm(tmp_path):
    bench = Bench(cost=lambda case: 0.004).use_the_real_sources(tmp_path)
    bench.run(600)
    return bench


def test_a_tenth_of_operations_are_launches_and_they_mix_with_all_else(warm):
    cases = warm.run(1500)
    assert len(launches_in(cases)) > 0.1 * sum(len(case.ops) for case in cases)
    with_launches = [case for case in cases if launches_in([case])]
    assert len(with_launches) > len(cases) / 2
    beside = Counter(keyword for case in with_launches for keyword in {op.keyword for op in case.ops})
    assert min(beside[keyword] for keyword in ("sub_buffer", "map", "queue", "svm", "release")) > 50


def test_what_an_observer_makes_of_small_programs_is_run_as_a_small_program():
    bench, allowed = Bench(), []
    search, submit = bench.use(Numbered("a")).search, bench.runner.submit
    bench.runner.submit = lambda cases, may_compile: (allowed.append(may_compile), submit(cases, may_compile))
    search.observers.append(lambda *_: search.run_again([case_of("finish")]))
    search.step()
    assert allowed == [False, False]


def test_a_large_corpus_is_read_while_the_search_goes_on(tmp_path):
    earlier = Corpus(tmp_path, print)
    for size in range(1, 1001):
        earlier.add(fakes.ops_of(f"a = buffer size={size}"), [f"size/{size}"])
    bench, read = Bench().use_the_real_sources(tmp_path), []
    bench.feedback.on_entry = read.append
    bench.feedback.look_for_entries()
    bench.run(1)
    assert len(read) < 100
    bench.run(1000)
    assert len(read) > 1000

    programs = (read.pop().ops for _ in range(1000))
    before = len(read)
    Replays(bench.drafts, programs).next()
    assert before - len(read) == 2


def test_a_pooled_shape_that_is_uneven_already_is_not_cut_below_one_work_item():
    bench, limits = Bench(), structs.replace(LIMITS, non_uniform_groups=True)
    uneven = Geometry((1, 1, 1), (0, 0, 0), (4, 4, 4))
    for options in ("", "-cl-std=CL2.0"):
        bench.pool.note_compiled([Compile("geometry", options), Compile("geometry", options, uneven)])
    drafts = Drafts(limits, frozenset({"buffers", "geometry"}), frozenset(), 1, bench.pool, bench.steering)
    launches = []
    for _ in range(200):
        (builder := drafts.quick()).draw(draw_probe_launch)
        launches += launches_in([builder.close()])
    assert (1, 1, 1) in {launch.size for launch in launches}
    assert min(min(launch.size) for launch in launches) == 1


def test_no_size_between_the_small_and_the_large_goes_untried(warm):
    sizes = {op.size.bit_length() for case in warm.run(1000) for op in case.ops if op.keyword == "buffer"}
    assert sizes >= set(range(1, 21))


def test_what_grows_from_a_saved_state_is_valid_from_scratch_with_the_same_expectations(warm):
    for case in warm.run(500):
        again = simulate(case.ops, LIMITS).script
        assert again.steps == case.script.steps
        for first, second in zip(case.script.expectations, again.expectations, strict=True):
            assert first.data.tobytes() == second.data.tobytes()
            assert (first.known is None and second.known is None) or (first.known == second.known).all()


def test_small_programs_launch_only_what_is_compiled(warm):
    compiles = []
    warm.search.observers.append(
        lambda plans, _: compiles.extend(c for p in plans if not p.slow_for for c in p.compiles)
    )
    warm.pool.note_compiled = lambda compiles: None  # so that it holds what it held before they ran
    warm.run(500)
    assert len(compiles) > 500
    assert all(map(warm.pool.has, compiles))


def test_a_long_first_build_does_not_keep_the_library_from_the_next_worker(tmp_path):
    builds = count()
    bench = Bench(cost=lambda case: 3 if case.ops[0].builds and not next(builds) else 0.01)
    bench.use_the_real_sources(tmp_path)
    assert any(bench.run(1) and bench.pool.has_library for _ in range(100))
    bench.runner.served = 0
    assert launches_in(bench.run(200)[100:])


def test_launches_are_back_soon_after_a_worker_has_died(warm):
    warm.runner.served = 0
    warm.run(3 * BATCH)
    assert len(launches_in(warm.run(100))) > 100


@pytest.mark.skipif(not atheris_is_installed(), reason="needs atheris")
def test_libfuzzers_mutations_become_valid_programs_that_the_corpus_lacks(tmp_path):
    bench = Bench().use_the_real_sources(tmp_path)
    source, corpus = ByteInputs(bench.drafts), set()
    bench.feedback.on_entry = lambda entry: (source.note_entry(entry), corpus.add(tuple(entry.ops)))
    bench.run(100)
    try:
        programs = {tuple(source.next().case.ops) for _ in range(200)}
    finally:
        source.close()
    assert len(programs - corpus) > 100
    assert all(simulate(ops, LIMITS).ops for ops in programs if ops)


class Blocks:
    """Breakpoints on a driver with a block for each kind of operation, and one that a race hits once."""

    def __init__(self):
        self.seen, self.hits, self.names = set(), {}, {}

    def run(self, cases):
        for program, case in enumerate(cases):
            for step, operation in case.script.owners[:-1]:
                block = self.names.setdefault(case.ops[operation].keyword, len(self.names))
                if block not in self.seen:
                    self.seen.add(block)
                    self.hits[block] = program << 32 | step
        return [Outcome()] * len(cases)

    def drain(self):
        hits, self.hits = self.hits, {}
        return hits

    def rearm(self, blocks):
        self.seen -= set(blocks)

    report_again = rearm

    def name(self, block):
        return f"build:{block}"

    def place(self, block):
        raise FileNotFoundError

    def is_seen(self, block):
        return block in self.seen

    def key_named(self, name):
        return None


def test_a_new_block_earns_a_cut_down_program_its_place_even_if_a_later_one_kills_the_worker(tmp_path):
    blocks, entries = Blocks(), []
    feedback = Feedback(
        Corpus(tmp_path, print),
        Parents(),
        LIMITS,
        blocks,
        blocks.run,
        lambda _: True,
        fakes.Reporter(),
        BATCH,
    )
    feedback.on_entry = entries.append
    old = case_of("a = buffer size=8; write a")
    new = case_of("a = buffer size=8; b = buffer size=8; write a; migrate b; write b")
    blocks.run([old])
    blocks.hits.clear()
    blocks.run([new])
    blocks.hits[99] = 0  # it never comes again
    feedback.observe([Plan(new), Plan(old)], [Outcome(), Outcome(crash_in("clFinish"))], blocks.drain())
    assert not any(entry.has_blocks for entry in entries)
    feedback.observe([Plan(old)], [Outcome()], {})
    assert [[op.keyword for op in entry.ops] for entry in entries if entry.has_blocks] == [
        ["buffer", "migrate"]
    ]


def able_drafts(**limits):
    bench, limits = Bench(), structs.replace(LIMITS, **fakes.EXTENSIONS | limits)
    return Drafts(limits, usable_families(limits) - FLAGGED, frozenset(), 1, bench.pool, bench.steering)


def test_a_lane_that_keeps_to_basics_adds_no_further_family_to_a_parent_s():
    drafts, parent = able_drafts(), fakes.ops_of("c = command_buffer")
    drafts.keeps_to_basics = True
    chosen = set().union(*(drafts.some_families(parent) for _ in range(100)))
    assert "command_buffers" in chosen and chosen.isdisjoint({"usm", "threads", "state"})


def test_the_first_generated_kernels_bring_the_parts_of_a_recipe_together():
    drafts = able_drafts()
    source = GeneratedKernels(drafts, lambda: False)
    kernels = [next(op for op in source.next().case.ops if op.builds).traits() for _ in range(12)]
    for pair in combinations(("by-value struct", "private array", "over 64 bytes", "vector", "barrier"), 2):
        assert any(set(pair) <= traits for traits in kernels), pair


def test_peaks_have_large_buffers_of_which_they_move_a_few_mebibytes():
    source = Peaks(able_drafts())
    cases = [source.next().case for _ in range(60)]
    sizes = [op.size for case in cases for op in case.ops if op.keyword in ("buffer", "svm")]
    assert min(sizes) >= MIB and max(sizes) > 16 * MIB
    assert max(len(each.data) for case in cases for each in case.script.expectations) <= 8 * MIB


def test_a_few_seasons_give_every_setting_a_turn_and_leave_some_programs_plain():
    seasons, programs = Seasons(able_drafts()), Counter()
    for _ in range(480):
        programs.update(seasons.next().case.script.settings or ["none"])
    assert len(programs) == 5
    assert min(programs.values()) >= 80


def test_the_first_programs_of_their_own_try_every_way_to_build_and_ask_about_it():
    source = OwnPrograms(able_drafts(version=30, has_linker=True))
    programs = [source.next().case.ops for _ in range(6)]
    ways = [
        next(getattr(op, "via", "il") for op in ops if op.keyword.endswith("program")) for ops in programs
    ]
    assert sorted(ways) == ["binary", "il", "library", "link", "retry", "source"]
    assert all(sum(op.keyword == "query" for op in ops) >= 15 for ops in programs)


def test_settings_that_the_driver_cannot_bear_soon_pass():
    seasons = Seasons(able_drafts())
    for _ in range(4):
        plan = seasons.next()
        assert plan.case.script.settings
        seasons.done(plan, Outcome(crash_in("clFinish")))
    assert not seasons.next().case.script.settings


def test_the_quick_lane_changes_its_settings_seldom_keeps_its_kernels_and_stores_no_setting(
    tmp_path, monkeypatch
):
    for name, value in {"begins": 1, "season": 5, "pause": 5}.items():
        monkeypatch.setattr(ShortSeasons, name, value)
    limits = structs.replace(LIMITS, variables=("POCL_DEVICES", "POCL_DEBUG", "POCL_WORK_GROUP_METHOD"))
    bench = Bench(cost=lambda case: 0.004).use_the_real_sources(tmp_path, limits)
    stretches = [
        (settings, list(cases))
        for settings, cases in groupby(bench.run(1200), lambda case: case.script.settings)
    ]
    assert 3 <= len(stretches) <= 8
    assert {each for settings, _ in stretches for each in settings} == KEEP_KERNELS
    assert all(launches_in(cases) for _, cases in stretches[1:-1])
    assert not any("setting" in path.read_text() for path in tmp_path.rglob("*.clp"))
