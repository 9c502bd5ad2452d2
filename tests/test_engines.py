"""libFuzzer and AFL++ run whole cases, by themselves or in a campaign, and what they find becomes a finding."""

import json
import os
import re
import shutil
import subprocess

import pytest

ENGINES = ["libfuzzer", "afl"]
# A write past the end of a block, which does no harm that shows without a sanitizer.
PLANTED_IN = "throw_null_pointer"
MEMORY_FAULT = " char *volatile block = xcalloc(1, 4); block[4] = 1; free(block);"


@pytest.fixture(scope="module")
def engines(build):
    assert (build / "lib/jvmdiff/case-afl").exists(), "run `make engines`"
    return build / "lib/jvmdiff"


def fuzz(jvmdiff, out, engine, *options):
    """Returns the exit status, the summary and the findings."""
    command = [jvmdiff, "fuzz", "--engine", engine, "--seed", "1", "--jobs", "1", "--timeout", "30", "--out", out]
    status = subprocess.run([*command, *options]).returncode
    findings = [json.loads(path.read_text()) for path in sorted(out.glob("findings/*/finding.json"))]
    return status, json.loads((out / "summary.json").read_text()), findings


def figures(out):
    """The engine's own figures, for each run in the order of their starts."""
    return [json.loads(path.read_text())["figures"] for path in sorted(out.glob("runs/*.json"))]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_wrong_opcode_is_found_and_the_corpus_is_kept(jvmdiff, engines, faulty_java, tmp_path, engine):
    subject = f"{faulty_java} irem=Math.floorMod.II.I"
    status, summary, findings = fuzz(jvmdiff, tmp_path, engine, "--cases", "1000", "--subject", subject)
    assert status == 1 and summary["cases"] >= 1000
    assert [finding["signature"] for finding in findings] == ["wrong result of irem"]
    assert findings[0]["origin"] == engine and findings[0]["min"]["instructions"] <= 10
    (run,) = figures(tmp_path)
    assert summary["compared"] >= run["corpus_unpruned"] > run["corpus"] > 64
    assert run["corpus"] == len(list(tmp_path.glob("corpus/*.case")))
    assert run["edges"] > 3000 and run["behaviours"] > 200
    if engine == "afl":
        assert run["stability_percent"] >= 95


def test_a_run_resumes_the_corpus_of_another_engine_and_skips_damaged_inputs(jvmdiff, engines, tmp_path):
    assert fuzz(jvmdiff, tmp_path, "afl", "--cases", "50")[0] == 0
    damaged = min(tmp_path.glob("corpus/*.case"))
    damaged.write_bytes(damaged.read_bytes()[:-1])
    assert fuzz(jvmdiff, tmp_path, "libfuzzer", "--cases", "50")[0] == 0
    first, second = figures(tmp_path)
    assert second["corpus_resumed"] == first["corpus"] - 1 and damaged.exists()


@pytest.fixture(scope="module")
def faulty_jvmdiff(root, build, engines, tmp_path_factory):
    """jvmdiff in a scratch copy of the tree, whose VM has a memory fault."""
    scratch = tmp_path_factory.mktemp("planted")
    subprocess.run(["cp", "-a", "Makefile", "ci", "corpus", "fuzz", "harness", "oracle", "vm", scratch], cwd=root)
    (scratch / "build").mkdir()
    made = [build / name for name in ("assemble", "bin", "checked", "java", "lib", "obj")]
    subprocess.run(["cp", "-a", *made, scratch / "build"], check=True)
    start = re.compile(rf"^void {PLANTED_IN}\(.*?\) {{", re.MULTILINE)
    (source,) = [path for path in scratch.glob("vm/**/*.c") if start.search(path.read_text())]
    source.write_text("#include <stdlib.h>\n" + start.sub(rf"\g<0>{MEMORY_FAULT}", source.read_text()))
    subprocess.run(["make", "-s", "-C", scratch], check=True)
    yield scratch / "build/bin/jvmdiff"
    shutil.rmtree(scratch)


def test_a_memory_fault_gets_one_small_finding_and_one_id_from_every_engine(faulty_jvmdiff, tmp_path):
    ids = set()
    for engine, cases in [("gen", "30000"), ("libfuzzer", "4000"), ("afl", "4000")]:
        status, summary, findings = fuzz(faulty_jvmdiff, tmp_path / engine, engine, "--cases", cases)
        assert status == 1 and summary["cases"] >= int(cases)
        assert [(f["verdict"], f["signature"]) for f in findings] == [("crash", f"crash: {PLANTED_IN}")], engine
        assert findings[0]["min"]["instructions"] <= 10 and "heap-buffer-overflow" in findings[0]["subject"]["log"]
        ids.add(findings[0]["id"])
    assert len(ids) == 1


def test_an_engine_that_is_missing_gets_one_line(jvmdiff, engines, tmp_path):
    command = [jvmdiff, "fuzz", "--engine", "afl", "--out", tmp_path]
    ran = subprocess.run(command, env={**os.environ, "PATH": str(tmp_path)}, capture_output=True, text=True)
    assert ran.returncode == 2 and ran.stderr.count("\n") == 1 and "package afl++" in ran.stderr


@pytest.mark.parametrize("target", ["parse", "verify", "case"])
def test_a_target_is_a_plain_libfuzzer_binary_that_needs_no_seeds(engines, tmp_path, target):
    command = [engines / f"{target}-libfuzzer", "-seed=1", "-runs=400", f"-dict={engines}/class.dict", "."]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-3000:]
    assert int(re.search(r"DONE +cov: (\d+)", ran.stderr)[1]) > 500 and len(list(tmp_path.iterdir())) > 30


@pytest.mark.parametrize("target", ["parse", "verify", "case"])
def test_a_target_runs_under_plain_afl_fuzz_from_a_class_file(jvmdiff, engines, tmp_path, target):
    subprocess.run([jvmdiff, "gen", "--seed", "1", "--out", tmp_path], check=True)
    settings = [
        "AFL_NO_UI",
        "AFL_DISABLE_TRIM",
        "AFL_NO_AFFINITY",
        "AFL_SKIP_CPUFREQ",
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
    ]
    command = ["afl-fuzz", "-i000000", "-oout", "-s1", "-E400", "-t60000", "-x", engines / "class.dict", "--"]
    environment = {**os.environ, **dict.fromkeys(settings, "1")}
    ran = subprocess.run([*command, engines / f"{target}-afl"], cwd=tmp_path, env=environment, capture_output=True)
    assert ran.returncode == 0, ran.stdout[-3000:]
    statistics = dict(re.findall(r"(\w+) *: (.*)", (tmp_path / "out/default/fuzzer_stats").read_text()))
    assert int(statistics["corpus_found"]) > 0 and statistics["saved_crashes"] == "0"
    assert "persistent" in statistics["target_mode"]


def test_an_engines_file_is_a_case_whatever_its_name(jvmdiff, assemble, tmp_path):
    (tmp_path / "T0.java").write_text("public class T0 { public static int f(int n) { return n % 7; } }")
    contents = (assemble(tmp_path / "T0.java", out=tmp_path) / "T0.class").read_bytes()
    (tmp_path / "crash-1").write_bytes(contents)
    (tmp_path / "id:0,sig:06").write_bytes(b"JVD\1\0\2T0" + len(contents).to_bytes(4, "big") + contents)
    for name in "crash-1", "id:0,sig:06":
        traced = subprocess.run([jvmdiff, "trace", name], cwd=tmp_path, check=True, capture_output=True, text=True)
        assert "irem" in traced.stdout
