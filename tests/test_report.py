"""report.html, in headless Chromium."""

import html
import json
import re
import subprocess

from harness_kit import copy_of_night, run

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--{{script}}"


def rendered(page, profile):
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    shown = subprocess.run(
        ["chromium", *options, f"--user-data-dir={profile}", page.as_uri()], capture_output=True, text=True
    )
    return re.search(r"<main>.*</main>", shown.stdout, re.S)[0]


def test_the_page_shows_each_finding_in_full_and_keeps_text_as_text(tmp_path_factory, tmp_path):
    night = copy_of_night(tmp_path_factory, tmp_path / "night")
    path = night / "findings/7b217e80aaa8/finding.json"
    record = json.loads(path.read_text())
    record["subject"]["log"] = record["divergence"]["class"] = MARKUP
    path.write_text(json.dumps(record))
    run("triage", night, "mark", "bf25", MARKUP)
    assert not re.search(r"""(src|href)=["']?http""", (night / "report.html").read_text())
    page = rendered(night / "report.html", tmp_path / "profile")
    text = html.unescape(re.sub(r"<[^>]*>", "\n", page))
    assert "<img" not in page and MARKUP in text
    assert re.search(r"2 new findings.*New findings.*irem.*fcmpl.*Known findings.*max_stack", text, re.S)
    assert re.search(r"<mark> +\d+: fcmpl\n</mark>", page)
    for side in ("oracle", "subject"):
        assert record[side]["result"] in text and record[side]["command"] in text
    assert record["trace"].strip() in text and "6.5.irem" in text
    assert "<polyline" in page and re.search(r"Opcodes: \d+ of 202 executed", text) and "Rules: " in text
