"""Fixtures for every test: the command line, the installed drivers, and a driver with planted faults."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import planted as planted_icd
import pytest

from clfuzz import files
from clfuzz.findings.store import Store
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target
from clfuzz.targets import discovery, probes
from clfuzz.triage.pipeline import Triage

hypothesis.settings.register_profile(
    "clfuzz",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("clfuzz")


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """Tests see the installed drivers, but neither read nor write the user's saved targets."""
    installed, home = files.data_folder() / "drivers", tmp_path_factory.mktemp("data")
    (home / "clfuzz").mkdir()
    if installed.is_dir():
        (home / "clfuzz" / "drivers").symlink_to(installed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home))
        yield


@pytest.fixture(scope="session")
def clfuzz(tmp_path_factory):
    """Runs the command line, in an empty folder unless `cwd` names one. `env` adds to the environment."""
    elsewhere = tmp_path_factory.mktemp("cwd")

    def run(*args, env=None, timeout=600, cwd=None):
        return subprocess.run(
            [sys.executable, "-P", "-m", "clfuzz", *map(str, args)],
            env=os.environ | {key: str(value) for key, value in (env or {}).items()},
            cwd=cwd or elsewhere,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    return run


@pytest.fixture(scope="session")
def driver(_own_data_folder):
    """Gives the target of an installed driver by its name, or skips the test."""
    installed = {target.driver: target for target in discovery.installed()}

    def find(name=discovery.EMBEDDED):
        return installed.get(name) or pytest.skip(f"{name} is not installed")

    return find


@dataclass(frozen=True)
class Planted:
    target: Target
    seed: int

    @property
    def args(self):
        """What chooses this driver on the command line."""
        return ["--icd", self.target.library, *(f"--env={key}={value}" for key, value in self.target.env)]

    def trigger(self, fault):
        return planted_icd.trigger(Path(self.target.library), fault, self.seed)


@pytest.fixture(scope="session")
def planted(tmp_path_factory, driver):
    """Gives the driver `over` with the comma-separated `faults` planted in it, or skips the test."""
    if not (shutil.which("cc") and Path("/usr/include/CL/cl.h").exists()):
        pytest.skip("needs cc and the OpenCL headers")
    library = planted_icd.build(tmp_path_factory.mktemp("planted"))

    def plant(faults, seed=1, over=discovery.EMBEDDED):
        real = driver(over)
        variables = dict(real.needs) | planted_icd.environment(real.library, faults, seed)
        return Planted(discovery.resolve(str(library), None, list(variables.items())), seed)

    return plant


@pytest.fixture(scope="session")
def _folder_with_a_crash(tmp_path_factory, clfuzz, planted):
    out = tmp_path_factory.mktemp("crash")
    program = tmp_path_factory.mktemp("program") / "fill.clp"
    program.write_text(
        "clfuzz 1\na = buffer size=4096 data=1\nread a\nfill a pattern=0x01 offset=2048 size=8\n"
    )
    ran = clfuzz("run", program, *planted("crash").args, "--out", out)
    assert ran.returncode == 1, ran.stdout + ran.stderr
    return out


@pytest.fixture
def crash(_folder_with_a_crash, tmp_path):
    """The folder OUT/crashes/ID of a finding on `planted("crash")`, which the test may change."""
    out = shutil.copytree(_folder_with_a_crash, tmp_path / "found")
    return next(out.glob("crashes/crash-*"))


@pytest.fixture(scope="module")
def embedded():
    target = discovery.resolve(None, None)
    with Runner(target, Options()) as runner:
        yield runner, probes.ProbedTarget(target, Options(), probes.profile(runner))


@pytest.fixture
def triage(embedded, tmp_path):
    triage = Triage(Store(tmp_path, print), *embedded)
    yield triage
    triage.blocks.close()
