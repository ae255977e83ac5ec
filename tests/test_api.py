"""The public Python interface."""

import subprocess
import sys

import hypothesis
import pytest

import clfuzz as api

FILL = "clfuzz 1\na = buffer size=4096\nfill a pattern=0x01 offset=2048 size=8\n"


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, clfuzz; print({'numpy', 'pyopencl', 'atheris', 'msgspec'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(api, name).__doc__ for name in set(api.__all__) - {"Finding"})
    assert api.Finding.__name__ == "Finding" and api.__version__.count(".") == 2
    assert not hasattr(api, "nonesuch")


def test_a_program_is_read_from_text_or_a_file(tmp_path):
    (tmp_path / "fill.clp").write_text(FILL)
    assert str(api.load_program(tmp_path / "fill.clp")) == str(api.parse_program(FILL)) == FILL
    with pytest.raises(api.ProgramError) as caught:
        api.parse_program("clfuzz 1\nraed a")
    assert caught.value.line == 2


def test_check_survives_a_crash_of_the_driver_and_saves_nothing(planted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program, target = api.parse_program(FILL), planted("crash").target
    assert api.check(program).result == "pass"
    verdict = api.check(program, icd=target.library, env=dict(target.env))
    assert isinstance(verdict, api.Verdict)
    assert (verdict.result, verdict.line, verdict.finding) == ("driver-fault", 3, None)
    assert list(tmp_path.iterdir()) == []


def test_a_missing_driver_is_a_target_error(tmp_path):
    with pytest.raises(api.TargetError, match="no library"):
        api.check(api.parse_program(FILL), icd=tmp_path / "missing.so")


def test_findings_are_read_and_a_damaged_one_gives_a_warning(crash):
    (crash.parent / "damaged").mkdir()
    (crash.parent / "damaged/finding.json").write_text("{")
    with pytest.warns(UserWarning, match="cannot be read"):
        (finding,) = api.read_findings(crash.parents[1])
    assert (finding.id, finding.kind, finding.state, finding.operations) == (crash.name, "crash", "new", 2)


def test_hypothesis_finds_a_fault_and_shrinks_its_program(planted):
    target, failing = planted("crash").target, []
    driver = {"icd": target.library, "env": dict(target.env)}

    @hypothesis.given(api.programs(**driver, only=["buffers"]))
    @hypothesis.settings(max_examples=2000)
    def no_fill_starts_late(program):
        if any(op.keyword == "fill" and op.offset >= planted("crash").trigger("crash") for op in program.ops):
            failing.append(program)
            raise AssertionError

    with pytest.raises(AssertionError):
        no_fill_starts_late()
    # The least is a buffer, the fill and a read. Hypothesis may keep a step that made the buffer on its way.
    assert len(failing[-1].ops) <= 5 and len(str(failing[-1])) < len(str(failing[0]))
    assert api.check(failing[-1], **driver).result == "driver-fault"
    assert eval(repr(failing[-1]), {"clfuzz": api}).ops == failing[-1].ops


def test_the_strategys_programs_pass_on_a_sound_driver():
    @hypothesis.given(api.programs(only="buffers,maps,ordering", skip=["migrate"]))
    @hypothesis.settings(max_examples=15)
    def passes(program):
        assert "migrate" not in str(program)
        assert api.check(program).result == "pass"

    passes()
    with pytest.raises(ValueError, match="'bufers' is none of"):
        api.programs(only=["bufers"])
