"""The main job, on real drivers and from an installed wheel."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

from test_campaign_support import Campaign, status_in

from clfuzz.choices import SeededChoices
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder, Policy
from clfuzz.model.errors import LeftOut
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options

ROOT = Path(__file__).parent.parent


def test_the_embedded_pocl_s_rect_copy_segfault_is_found_and_passes_on_intel(clfuzz, driver, tmp_path):
    flags = ("--no-seeds", "--only", "buffers,rect", "--seed", "1", "--time", "120s", "--stop-after", "2")
    assert clfuzz("fuzz", *flags, "--out", tmp_path).returncode == 0
    (crash,) = [
        f for f in json.loads(clfuzz("list", "--json", "--out", tmp_path).stdout) if f["kind"] == "crash"
    ]
    assert crash["title"] == "clEnqueueCopyBufferRect on a sub-buffer segfaults in pocl_create_command_full"
    assert crash["known_as"] == {"id": "crash-copy-rect-3b70b5", "link": ""}
    assert crash["operations"] <= 4
    assert clfuzz("reproduce", crash["id"], "--out", tmp_path).returncode == 1
    driver("intel")
    assert clfuzz("reproduce", crash["id"], "--device", "intel", "--out", tmp_path).returncode == 0


def test_guidance_counts_rising_blocks_in_a_stripped_driver(driver, tmp_path):
    driver("pocl-3.1")
    out, hits = tmp_path / "out", []
    for families in ("buffers", "buffers,maps,state"):
        with Campaign(out, "--device", "pocl-3.1", "--only", families, "--no-seeds") as campaign:
            campaign.runs_more_programs(500)
            assert campaign.stop() == 0
        hits.append(status_in(out)["blocks_hit"])
    assert 500 < hits[0] < hits[1] < status_in(out)["blocks_total"]
    assert any(":" in path.read_text().rpartition("# reached")[2][1:] for path in out.glob("corpus/**/*.clp"))


class WithoutIntelsOwnBug(Policy):
    def admit(self, op, earlier, compiling):
        if op.keyword == "complete_write":
            raise LeftOut("Intel's blocking write returns before it is complete")


def test_generated_programs_pass_on_intel_s_runtime(driver):
    families = frozenset({"buffers", "rect", "maps", "ordering", "svm", "kernels", "geometry"})
    choices = SeededChoices(7)
    with Runner(driver("intel"), Options()) as runner:
        limits = runner.limits()
        for _ in range(300):
            builder = Builder(limits, choices, families, WithoutIntelsOwnBug())
            mutation.fresh(builder)
            outcome = runner.run(builder.close())
            assert outcome.passed, (outcome, builder.ops)


def test_the_wheel_carries_its_kernels_seeds_and_templates(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    command = [sys.executable, "-P", "-m", "clfuzz", "fuzz", "--only", "buffers,kernels", "--time", "3s"]
    done = subprocess.run(
        command, cwd=tmp_path, env={"PYTHONPATH": "site", "HOME": tmp_path, "PATH": "/usr/bin:/bin"}
    )
    assert done.returncode == 0
    package = tmp_path / "site/clfuzz"
    for shipped, tracked in (
        ("bundled/kernels", "kernels"),
        ("bundled/corpus/seeds", "corpus/seeds"),
        ("repro/templates", "clfuzz/repro/templates"),
        ("reports/templates", "clfuzz/reports/templates"),
    ):
        assert sorted(p.name for p in (package / shipped).iterdir()) == sorted(
            p.name for p in (ROOT / tracked).iterdir()
        )
