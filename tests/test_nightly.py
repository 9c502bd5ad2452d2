"""The nightly job: from one night to the next, when a part of it fails, and on several hosts."""

import json
import os
import shlex
import shutil
import subprocess

import pytest

# A number of cases ends each engine, so that no result depends on the machine's speed.
SHORT = ["--time=900", "--jobs=1", "--only=6.5*/arithmetic/irem*"]
GEN = [*SHORT, "--engine=gen", "--cases=20", "--seed=1"]

# Runs a command in a home folder of the host's own, and names the login shell, as ssh would.
MOCK_SSH = """\
#!/bin/sh
export HOME="$HOSTS/$1" SHELL=/bin/bash
shift
[ "$1" != -- ] || shift
mkdir -p "$HOME" && cd && exec "$SHELL" -c "$*"
"""
# The first attempt at shard 3 is killed once it has begun to fuzz.
KILLED_ONCE = """\
#!/bin/bash
echo "$1 ${HOME##*/}" >>"$HOSTS/attempts"
if [ "$1" != --shard=3/4 ] || ! mkdir "$HOSTS/killed" 2>/dev/null; then exec "$NIGHTLY" "$@"; fi
set -m
"$NIGHTLY" "$@" --cases=100000000 &
until compgen -G 'shard-3/runs/*' >/dev/null; do sleep 0.05; done
kill -KILL -- -$!
wait $!
"""


def write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def nightly(root, jvmdiff, tmp_path):
    def run(*arguments, status, **variables):
        command = [root / "ci/nightly.py", f"--jvmdiff={jvmdiff}", *arguments]
        environment = {**os.environ, "GITHUB_STEP_SUMMARY": str(tmp_path / "job.md"), **variables}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr

    return run


def totals(out):
    return json.loads((out / "summary.json").read_text())


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_a_fault_fails_each_night_until_it_is_known_and_the_corpus_carries_over(
    nightly, jvmdiff, faulty_java, tmp_path
):
    state = tmp_path / "nightly-state"
    faulty = "--subject=" + shlex.join([str(faulty_java), "irem=Math.floorMod.II.I"])
    nightly(*SHORT, faulty, "--cases=400", "--seed=1", "--engine=gen", "--engine=libfuzzer", "--out=first", status=1)
    findings, corpus = names_in(state / "findings"), names_in(state / "corpus")
    page = (tmp_path / "job.md").read_text()
    assert findings and all(f"` {finding} ` | **new**" in page for finding in findings)
    assert "6.5-instructions/arithmetic/irem" in page and page == (tmp_path / "first/summary.md").read_text()
    assert corpus and corpus == names_in(tmp_path / "first/shard-1/corpus")

    # This night's one case is far too little to meet the fault again.
    later = [*SHORT, faulty, "--cases=1", "--seed=2", "--expectations=first/shard-1/conform/conform-failures.txt"]
    nightly(*later, "--engine=gen", "--out=unmarked", status=1)
    assert names_in(tmp_path / "unmarked/findings") == findings

    for finding in findings:
        subprocess.run([jvmdiff, "triage", state, "mark", finding, "<b>@all | floors"], check=True, capture_output=True)
    nightly(*later, "--engine=libfuzzer", "--out=marked", status=0)
    assert totals(tmp_path / "marked")["known_findings"] == len(findings)
    (run,) = totals(tmp_path / "marked")["runs"]
    assert run["figures"]["corpus_resumed"] == len(corpus)
    assert names_in(state / "corpus") == names_in(tmp_path / "marked/corpus")
    assert "known ` <b>@all \\| floors `" in (tmp_path / "marked/summary.md").read_text()

    (tmp_path / "none.txt").touch()
    nightly(*GEN, "--subject=vm", "--known=none.txt", "--out=fixed", status=0)
    assert f"{len(findings)} fixed" in (tmp_path / "fixed/summary.md").read_text()


def test_a_missing_shard_is_trouble_and_costs_the_corpus_nothing(nightly, tmp_path):
    nightly(*GEN, "--shard=2/2", status=0)
    (tmp_path / "nightly-state/corpus").mkdir(parents=True)
    (tmp_path / "nightly-state/corpus/input").touch()
    assert "shard-1 is missing" in nightly("--merge", "--shards=2", status=2)
    assert "is one of 2 shards" in nightly("--merge", "--shards=3", status=2)
    assert names_in(tmp_path / "nightly-state/corpus") == {"input"}
    nightly(*GEN, "--shard=1/2", "--seed=2", status=0)
    assert "different seeds" in nightly("--merge", "--shards=2", status=2)
    (tmp_path / "nightly-out/shard-1/shard.json").write_text('{"format": 1, "steps": [')
    assert "cannot read" in nightly("--merge", "--shards=2", status=2)
    assert "holds an earlier run" in nightly(*GEN, status=2)


def test_an_engine_that_does_not_start_is_trouble_but_the_others_run(nightly, tmp_path):
    write_script(tmp_path / "afl-fuzz", "#!/bin/sh\nexit 1\n")
    assert "shard-1, afl: " in nightly("--engine=afl", *GEN, status=2, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert totals(tmp_path / "nightly-out")["compared"] >= 20


def test_a_dead_oracle_is_trouble(nightly, tmp_path):
    assert "nothing was compared" in nightly(*GEN, "--oracle=false", status=2)
    assert "could not be done" in (tmp_path / "job.md").read_text().splitlines()[0]


def test_four_shards_on_two_hosts_with_one_killed_and_retried(nightly, root, jvmdiff, tmp_path):
    tools, hosts = tmp_path / "tools", tmp_path / "hosts"
    tools.mkdir()
    hosts.mkdir()
    write_script(tools / "mock-ssh", MOCK_SSH)
    write_script(tools / "jvmdiff-nightly", KILLED_ONCE)
    shutil.copy(root / "ci/nightly.py", tools / "nightly")
    (tools / "jvmdiff").symlink_to(jvmdiff)
    (tmp_path / "hosts.txt").write_bytes(b"\xef\xbb\xbfmock-ssh one \r\n\r\n  # spare\r\nmock-ssh two")
    (tmp_path / "nightly-state/corpus").mkdir(parents=True)
    (tmp_path / "nightly-state/corpus/input").touch()
    variables = {"PATH": f"{tools}:{os.environ['PATH']}", "HOME": str(tmp_path), "NIGHTLY": str(tools / "nightly")}
    subject = f"--subject={jvmdiff}-java '-Dtext={{}} {{#}} $HOME'"
    nightly(*GEN, subject, "--hosts=hosts.txt", "--shards=4", status=0, HOSTS=str(hosts), **variables)
    attempts = sorted(line.split() for line in (hosts / "attempts").read_text().splitlines())
    assert [shard for shard, _ in attempts] == [f"--shard={number}/4" for number in (1, 2, 3, 3, 4)]
    finished = [run for run in totals(tmp_path / "nightly-out")["runs"] if run["finished"]]
    assert sorted((run["command"][-3:], run["cases"]) for run in finished) == [(f"{n}/4", 20) for n in (1, 2, 3, 4)]
    assert "-Dtext={} {#} $HOME" in (tmp_path / "nightly-out/shard-4/conform/conform.json").read_text()
    assert json.loads((tmp_path / "nightly-out/shard-2/shard.json").read_text())["corpus_restored"] == 1
    assert list(hosts.rglob("shard.json")) == []


@pytest.mark.parametrize("text, cause", [(b"# none yet\n", "names no host"), (b"\xff\xfe#\0", "is not in UTF-8")])
def test_a_hosts_file_without_a_usable_login_is_refused(nightly, tmp_path, text, cause):
    (tmp_path / "hosts.txt").write_bytes(text)
    assert f"hosts.txt {cause}" in nightly(*GEN, "--hosts=hosts.txt", status=2)
    assert not (tmp_path / "nightly-out").exists()
