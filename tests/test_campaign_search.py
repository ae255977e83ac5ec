"""Campaigns that go well: jobs, devices, seeds, new builds, and pruning."""

import json
import re
import shutil

from test_campaign_support import (
    QUICK,
    Campaign,
    edit_record,
    findings_in,
    log_in,
    status_in,
    with_startup_code,
)

NO_ATHERIS = "import sys\nsys.modules['atheris'] = None\n"
# The journal sees every program before it runs.
RECORDER = """
if sys.orig_argv[-1] == "job":
    import os
    from clfuzz.campaign import journal
    record = open(os.environ["RECORD"], "a", buffering=1)

    def keep(config, link, runner):
        runner.on_run = lambda case: print(repr(journal.text.show(case.ops)), file=record)

    journal.keep = keep
"""


def runs_of(out, source):
    return status_in(out).get("sources", {}).get(source, {}).get("run", 0)


def test_status_shows_what_became_of_each_sources_programs(tmp_path, clfuzz):
    with Campaign(tmp_path / "out", *QUICK) as campaign:
        campaign.wait_for(lambda: runs_of(campaign.out, "atheris") > 20, "programs from libFuzzer")
        assert campaign.stop() == 0
    status = json.loads(clfuzz("status", "--json", "--out", campaign.out).stdout)
    sources = status["sources"]
    assert sum(counts["run"] for counts in sources.values()) == status["programs"]
    shown = clfuzz("status", "--out", campaign.out).stdout
    for name in ("fresh", "mutants", "atheris"):
        counts = sources[name]
        assert counts["drawn"] >= counts["refused"] + counts["run"] and counts["seconds"] > 0
        assert re.search(
            rf"^{name} +{counts['drawn']:,} +{counts['refused']:,} +{counts['run']:,} ", shown, re.M
        )


def test_several_jobs_make_one_finding_of_one_bug(tmp_path, planted):
    wrong = planted("wrong-error")
    with Campaign(tmp_path / "out", "--only", "buffers", "--jobs", "2", *wrong.args) as campaign:
        campaign.wait_for(lambda: any(f["minimized"] for f in findings_in(campaign.out)), "a small finding")
        campaign.runs_more_programs(500)
        assert campaign.stop() == 0
    (finding,) = findings_in(campaign.out)
    program = (campaign.out / "crashes" / finding["id"] / "program.clp").read_text()
    assert re.findall(r"size=(\d+)", program) == [str(wrong.trigger("wrong-error"))] * 2
    assert len(log_in(campaign.out, "finding")) == 1
    assert status_in(campaign.out)["jobs"] == 2


def test_a_campaign_ends_after_so_many_findings_with_their_reproducers_tried(tmp_path, clfuzz, planted):
    ran = clfuzz("fuzz", *QUICK, *planted("crash").args, "--stop-after", "1", "--out", tmp_path)
    (finding,) = findings_in(tmp_path)
    assert ran.returncode == 0
    assert f"clfuzz reproduce {finding['id']}" in ran.stdout
    assert finding["minimized"] and finding["native"]["failed"] == finding["native"]["runs"]


def test_one_campaign_covers_several_devices(tmp_path, clfuzz, planted, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert clfuzz("devices", *planted("").args, "--save", "second").returncode == 0
    with Campaign(tmp_path / "out", *QUICK, "--device", "pocl-3.0", "--device", "second") as campaign:
        campaign.wait_for(
            lambda: len({name.partition("/")[0] for name in status_in(campaign.out).get("modules", ())}) == 2,
            "blocks of both",
        )
        assert campaign.stop() == 0
    assert [label.partition("+")[0] for label in status_in(campaign.out)["targets"]] == [
        "pocl-3.0",
        "planted",
    ]
    assert len(list(campaign.out.glob("corpus/targets/*/target.json"))) == 2


def test_a_seed_gives_the_same_programs_again_and_needs_no_atheris(tmp_path):
    def programs(name, seed):
        record = tmp_path / f"{name}.txt"
        record.touch()
        env = with_startup_code(tmp_path, NO_ATHERIS + RECORDER) | {"RECORD": str(record)}
        with Campaign(
            tmp_path / name, *QUICK, "--coverage=off", "--journal", "--seed", seed, env=env
        ) as blind:
            blind.wait_for(lambda: record.read_text().count("\n") >= 400, "programs")
            assert blind.stop() == 0
        return record.read_text().splitlines()[:400]

    first = programs("first", "7")
    assert len(set(first)) > 300
    assert programs("again", "7") == first
    assert programs("other", "8")[:10] != first[:10]


def test_without_atheris_the_search_says_so_and_is_still_guided(tmp_path, clfuzz, crash):
    env = with_startup_code(tmp_path, NO_ATHERIS)
    with Campaign(tmp_path / "out", *QUICK, env=env) as campaign:
        campaign.wait_for(lambda: runs_of(campaign.out, "mutants") > 100, "mutants")
        assert campaign.stop() == 0
    assert "atheris is not installed" in campaign.stderr
    assert status_in(campaign.out)["corpus"] > 0 == runs_of(campaign.out, "atheris")
    assert clfuzz("reproduce", crash.name, "--out", crash.parents[1], env=env).returncode == 1
    assert clfuzz("run", crash / "program.clp", "--device", "pocl-3.0", env=env).returncode == 0


def test_a_new_build_replays_the_known_findings_first(crash, planted):
    edit_record(crash, lambda record, seen: seen.update(build="an-older-one"))
    with Campaign(crash.parents[1], *QUICK, "--skip", "fill", *planted("crash").args) as campaign:
        campaign.wait_for(lambda: f"on this build, {crash.name} still fails" in campaign.stderr, "the replay")
        assert campaign.stop() == 0
    (finding,) = findings_in(campaign.out)
    assert finding["drivers"][finding["driver"]]["build"] == planted("crash").target.build


def test_searching_around_a_finding_takes_its_driver_and_does_not_steer(crash):
    with Campaign(crash.parents[1], "--only", "buffers", "--jobs", "1", "--around", crash.name) as campaign:
        campaign.wait_for(lambda: findings_in(campaign.out)[0]["sightings"] > 10, "sightings")
        assert campaign.stop() == 0
    assert [finding["id"] for finding in findings_in(campaign.out)] == [crash.name]


def test_a_timed_campaign_reports_on_stdout_and_its_corpus_can_be_pruned(tmp_path, clfuzz):
    ran = clfuzz("fuzz", *QUICK, "--time", "1s", "--fail-on-new", "--out", tmp_path / "timed")
    assert ran.returncode == 0
    assert ran.stdout.startswith("time ") and "fuzzing" not in ran.stdout
    assert "fuzzing" in ran.stderr and "build" in ran.stderr

    out = tmp_path / "timed"
    with Campaign(out, *QUICK) as campaign:
        campaign.runs_more_programs()  # the first one may have left corpus enough
        campaign.wait_for(lambda: status_in(out)["corpus"] > 20, "a corpus")
        assert campaign.stop() == 0
    status = json.loads(clfuzz("status", "--json", "--out", out).stdout)
    assert status["elapsed_s"] >= 1 and status["operations"] > status["programs"] > status["inconclusive"]
    assert status["blocks_total"] > status["blocks_hit"] > 0 == status["findings"]
    assert sum(module["blocks_hit"] for module in status["modules"].values()) == status["blocks_hit"]

    programs = out / "corpus/targets/pocl-3.0/programs"
    for path in sorted(programs.iterdir())[:10]:
        shutil.copy(path, programs / f"copy-{path.name}")
    before, pruned = len(list(programs.iterdir())), clfuzz("corpus", "prune", "--out", out)
    after = len(list(programs.iterdir()))
    assert (pruned.stdout, pruned.stderr) == (f"pocl-3.0: {after} of {before} programs kept\n", "")
    assert 0 < after <= before - 10
    assert (status_in(out)["corpus"], status_in(out)["blocks_hit"]) == (after, status["blocks_hit"])


def test_a_campaign_in_which_every_program_needs_a_compile_does_not_wait_for_its_share(tmp_path):
    with Campaign(tmp_path / "out", "--only", "geometry", "--no-seeds", "--jobs", "1") as campaign:
        campaign.wait_for(
            lambda: status_in(campaign.out).get("operation_counts", {}).get("launch", 0) > 100, "launches"
        )
        assert campaign.stop() == 0
