"""report.html, from folders made by hand and from a real campaign."""

import base64
import hashlib
import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from test_campaign_support import Campaign

from clfuzz.campaign.settings import Folder
from clfuzz.campaign.status import Status, extend_timeline, read_status, write_status
from clfuzz.commands.report import write_report
from clfuzz.findings.failure import Difference, Failure, Frame
from clfuzz.findings.record import Finding, Seen
from clfuzz.findings.signature import identity
from clfuzz.findings.store import Store
from clfuzz.program import text
from clfuzz.reports.html.charts import chart
from clfuzz.reports.html.coverage import Function, Module
from clfuzz.reports.html.page import Page, render

PROGRAM = "clfuzz 1\na = buffer size=64 flags=COPY_HOST_PTR data=7\nread a\n"
WRONG = Difference("data", "a", 0, 64, 9, 11, 2, 8, "00 11 ?? 33", "00 ee 22 ff")


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.links, self.text = source, set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src") and value[0] != "#"]

    def handle_data(self, data):
        self.text += data


def report(out, warn=pytest.fail):
    return Parsed(write_report(Folder(out), warn).read_text())


def keep(out, name="one", *, said="", link="", **fields):
    failure = Failure(
        kind="wrong-data", operation=1, difference=WRONG, frames=(Frame("lib.so", 16, f"f{said}"),)
    )
    seen = Seen(key="k", library="lib.so", build="b", device=said, link=link, sightings={"x": 3})
    finding = Finding(
        id=name, kind="wrong-data", title=f"{name}{said}", driver="cpu", operations=2, runs=5, reproduced=5,
        failure=failure, identity=identity(text.parse(PROGRAM).ops), drivers={"cpu": seen}, **fields,
    )  # fmt: skip
    Store(out).create(finding, {"program.clp": PROGRAM, "repro.c": "#include <CL/cl.h>", "stderr.txt": said})
    return out / "crashes" / name


def test_an_empty_folder_gives_a_page_that_says_so(tmp_path):
    page = report(tmp_path)
    assert "No findings." in page.text
    assert "No driver coverage was recorded." in page.text


def test_the_policy_allows_the_pages_own_style_and_nothing_else(tmp_path):
    source = report(tmp_path).source
    style = re.search(r"<style>(.*)</style>", source, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}';" in source


def test_a_finding_shows_its_program_wrong_bytes_backtrace_and_reproducer(tmp_path):
    keep(tmp_path)
    page = report(tmp_path)
    assert re.findall("<mark>(.*?)</mark>", page.source) == ["read a", "ee", "ff"]
    for expected in (
        "8  expected  00 11 ?? 33\n",
        "actual    00 ee 22 ff\n",
        "#0 f (lib.so+0x10)",
        "<CL/cl.h>",
    ):
        assert expected in page.text


def test_the_table_tells_found_from_fails_from_passes_from_no_verdict(tmp_path):
    keep(tmp_path, elsewhere={"a": "passes", "b": "SIGSEGV in f", "c": "cannot run it: no images"})
    table = re.search(r'<table class="matrix">.*?</table>', report(tmp_path).source, re.DOTALL)[0]
    assert re.findall(r"<th>(\w+)", table) == ["Finding", "cpu", "a", "b", "c"]
    assert re.findall(r">([^<>]+)</span>", table) == ["found", "passes", "fails", "\N{EN DASH}"]


def test_a_drivers_text_stays_text(tmp_path):
    said = '"><script>x</script><img src=x>\x1b[2J\u202e'
    keep(tmp_path, said=said, elsewhere={said: said}, notes=[said])
    page = report(tmp_path)
    assert page.tags.isdisjoint({"script", "img"})
    assert '"><script>x</script><img src=x>\\x1b[2J\\u202e' in page.text
    assert not {"\x1b", "\u202e"} & set(page.source)


@pytest.mark.parametrize(
    ("link", "is_link"),
    [("https://example.org/1?a=1&b=2", True), ("javascript:x//https://", False), ("file:///x", False)],
)
def test_only_web_addresses_become_links(tmp_path, link, is_link):
    keep(tmp_path, link=link)
    page = report(tmp_path)
    assert page.links == [link] * is_link
    assert link in page.text


def test_damage_is_named_and_the_rest_is_still_shown(tmp_path):
    (keep(tmp_path, "record") / "finding.json").write_text("{")
    (keep(tmp_path, "program") / "program.clp").write_bytes(b"clfuzz 1\nnonsense \xff\n")
    (tmp_path / "private").write_text("not for the page")
    linked = keep(tmp_path, "linked") / "repro.c"
    linked.unlink()
    linked.symlink_to(tmp_path / "private")
    Folder(tmp_path).campaign.mkdir(parents=True)
    Folder(tmp_path).status.write_text("[")
    warnings = []
    page = report(tmp_path, warnings.append)
    assert len(warnings) == page.source.count('class="warning"') == 4
    assert re.findall('id="finding-(.*?)"', page.source) == ["linked", "program"]
    assert "not for the page" not in page.source
    assert str(tmp_path) not in page.source


def test_counts_shares_and_rates_come_from_the_status_and_the_timeline(tmp_path):
    folder = Folder(tmp_path)
    for seconds, programs in ((0, 0), (10, 1000), (20, 6000)):
        status = Status(
            elapsed_s=seconds, programs=programs, blocks_hit=50, blocks_total=200,
            seconds={"compiling": 5, "small programs": 15}, operation_counts={"fill": 1234, "map": 0},
        )  # fmt: skip
        write_status(folder, status)
        extend_timeline(folder, status)
    page = report(tmp_path)
    for expected in (
        "6,000300 a second",
        "25.0% of 200",
        "small programs15 s75.0%",
        "fill 1,234",
        "map never",
    ):
        assert expected in page.text
    assert f'<polyline points="{chart([(10, 100), (20, 500)]).line}"' in page.source


def test_a_chart_has_round_ticks():
    drawn = chart([(0, 0), (8 * 3600, 9300)])
    assert [label for _, label in drawn.x_ticks] == ["0 s", "2 h", "4 h", "6 h", "8 h"]
    assert drawn.y_ticks[-1] == (10, "10,000")
    assert drawn.line == "52.0,160.0 528.0,20.5"


def test_thousands_of_functions_are_folded_with_the_largest_unreached_first():
    functions = [Function(f"f{n:04}", 0, n + 1) for n in range(5000)]
    source = render(Page(None, [], [Module("cpu", "lib.so", "b", 0, 10**8, functions)], 0, []))
    assert re.findall(r"<td>(f\d+)", source.partition("<details>")[0])[:2] == ["f4999", "f4998"]
    assert source.count("<details>") == 1 + 25
    assert set(re.findall(r"<td>(f\d+)", source)) == {function.name for function in functions}


def test_a_real_campaign_shows_what_it_never_reached(tmp_path):
    clfuzz = [sys.executable, "-m", "clfuzz"]
    with Campaign(
        tmp_path, "--only", "buffers", "--skip", "kernels", "--no-seeds", "--jobs", "1"
    ) as campaign:
        campaign.wait_for(lambda: list(tmp_path.glob("corpus/targets/*/programs/*.clp"))[20:], "a corpus")
        assert campaign.stop() == 0
    subprocess.run([*clfuzz, "report"], cwd=tmp_path, check=True, capture_output=True)
    source = (tmp_path / "report.html").read_text()
    never, _, reached = source.partition("<summary>Never reached")[2].partition("<summary>Partly reached")
    assert "clCreateBuffer<" in reached
    assert "clEnqueueFillImage<" in never
    calls = re.search("calls that were never reached</h4>\n<p><code>(.*?)<", source)[1].split(", ")
    assert {"clEnqueueFillImage", "clCreateBuffer"} & set(calls) == {"clEnqueueFillImage"}
    assert f"<b>{read_status(Folder(tmp_path)).programs:,}</b>" in source
