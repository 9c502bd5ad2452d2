"""report.html, in headless Chromium."""

import json
import re

from harness_kit import copy_of_night, run

MARKUP = "</script><img src=x onerror=alert(1)><!--{{script}}"
UNFOLD_AND_READ = """
    for (const details of document.querySelectorAll("details")) details.dispatchEvent(new Event("toggle"));
    const all = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
    return { text: all("main")[0], marked: all("mark"), images: all("img"), plots: all("polyline") };
"""


def test_the_page_shows_each_finding_in_full_and_keeps_text_as_text(tmp_path_factory, tmp_path, browse):
    night = copy_of_night(tmp_path_factory, tmp_path / "night")
    path = night / "findings/7b217e80aaa8/finding.json"
    record = json.loads(path.read_text())
    record["subject"]["log"] = record["divergence"]["class"] = MARKUP
    path.write_text(json.dumps(record))
    run("triage", night, "mark", "bf25", MARKUP)
    page = browse(night / "report.html", UNFOLD_AND_READ)
    text = page["text"]
    assert not page["images"] and text.count(MARKUP) == 3
    assert re.search(r"2 new findings.*New findings.*irem.*fcmpl.*Known findings.*max_stack", text, re.S)
    assert any(line.endswith(": fcmpl\n") for line in page["marked"])
    for side in ("oracle", "subject"):
        assert record[side]["result"] in text and record[side]["command"] in text
    assert record["trace"] in text and "6.5.irem" in text
    assert page["plots"] and re.search(r"Opcodes: \d+ of 202 executed.*jsr_w.*Rules: .*stack_underflow", text, re.S)
