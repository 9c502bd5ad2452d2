"""`make install`, the .deb, the man pages and completion, used away from the checkout."""

import json
import os
import re
import shlex
import subprocess

import pytest

PREFIX = "opt/my tools"


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def make(root, build, jdk):
    """Runs a target on the build that is under test, as it is."""
    built = ["--old-file=installable", f"BUILD={build}", f"JDK={jdk}"]
    return lambda *arguments, **options: run("make", "-sC", root, *built, *arguments, **options)


@pytest.fixture(scope="module")
def installed(make, tmp_path_factory):
    staged = tmp_path_factory.mktemp("staged")
    make("install", f"DESTDIR={staged}", f"PREFIX=/{PREFIX}")
    return staged / PREFIX


@pytest.fixture(scope="module")
def package(root, build, tmp_path_factory):
    return run(root / "packaging/deb.sh", build, tmp_path_factory.mktemp("deb")).strip()


@pytest.fixture(scope="module")
def unpacked(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked") / "a space"
    run("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


def files_below(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.mark.parametrize("way, engines", [("installed", ["gen"]), ("unpacked", ["afl", "gen", "libfuzzer"])])
def test_an_installation_fuzzes_and_conforms_whatever_java_is_first(request, way, engines, root, tmp_path):
    prefix = request.getfixturevalue(way)
    (tmp_path / "java").write_text("#!/bin/sh\nexit 9\n")
    (tmp_path / "java").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{prefix}/bin:/usr/bin:/bin", "JAVA_HOME": str(tmp_path)}
    options = ["--cases=200", "--time=900", "--seed=1", "--jobs=1", "--only=2.11.3", "--only=6.5*/idiv*"]
    options += [f"--engine={engine}" for engine in engines]
    assert "not pruned" not in run("jvmdiff-nightly", *options, cwd=tmp_path, env=environment)
    runs = json.loads((tmp_path / "nightly-out/summary.json").read_text())["runs"]
    assert sorted(each["command"].split()[2] for each in runs if each["cases"]) == engines
    assert [path for path in prefix.rglob("*") if not path.resolve().is_relative_to(prefix.resolve())] == []
    for program in [*prefix.glob("bin/jvmdiff"), *prefix.glob("lib/jvmdiff/case-*")]:
        assert str(root) not in run("ldd", program).replace(str(prefix), "")


def test_the_package_names_what_it_needs(package):
    needed = {each.split()[0] for each in run("dpkg-deb", "--field", package, "Depends").split(",")}
    assert {"openjdk-17-jdk-headless", "libasmtools-java", "afl++", "libglib2.0-0", "libffi8", "libzip4"} <= needed


def test_uninstalling_removes_what_was_installed_and_nothing_else(make, tmp_path):
    others = {"bin/jvmdiff-of-mine", "share/jvmdiff/corpus/mine.txt", "share/man/man1/ls.1"}
    for name in others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert "is not installed" in make("uninstall", f"PREFIX={tmp_path}", status=2)
    (tmp_path / "share/jvmdiff/installed-files").write_text("format 1\nshare/jvmdiff/of-an-older-release\n")
    (tmp_path / "share/jvmdiff/of-an-older-release").touch()
    make("install", f"PREFIX={tmp_path}")
    assert files_below(tmp_path) - others == set((tmp_path / "share/jvmdiff/installed-files").read_text().split()[2:])
    make("uninstall", f"PREFIX={tmp_path}")
    assert files_below(tmp_path) == others and not (tmp_path / "lib/jvmdiff").exists()


@pytest.mark.parametrize("command, status", [(["jvmdiff", "conform"], 2), (["jvmdiff-java", "-version"], 1)])
def test_without_the_jdk_a_program_says_what_to_install(build, jdk, tmp_path, command, status):
    home = str(jdk).encode()
    copy = tmp_path / command[0]
    copy.write_bytes((build / "bin" / command[0]).read_bytes().replace(home, home[:-1] + b"?"))
    copy.chmod(0o755)
    assert "install openjdk-17-jdk-headless" in run(copy, *command[1:], status=status)


def test_each_command_has_a_man_page_with_its_options_and_examples(installed, root):
    for command in re.findall(r"^COMMAND\((\w+)\)", (root / "harness/commands/commands.def").read_text(), re.MULTILINE):
        usage, examples = run(installed / "bin/jvmdiff", command, "--help").split("Examples:")
        source = run("zcat", installed / f"share/man/man1/jvmdiff-{command}.1.gz")
        page = re.sub(r"\\f[BIRP]|\\[,/]", "", source).replace("\\-", "-").replace("\\(aq", "'").replace("\\e", "\\")
        assert [option for option in re.findall(r"--[a-z-]+", usage) if option not in page] == []
        assert {line.strip() for line in examples.strip().splitlines()} <= set(map(str.strip, page.splitlines()))
        assert f"jvmdiff-{command} (1)" in run("zcat", installed / "share/man/man1/jvmdiff.1.gz")


@pytest.mark.parametrize(
    "line, offered",
    [
        ("jvmdiff con", "conform"),
        ("jvmdiff --v", "--version"),
        ("jvmdiff conform --e", "--expectations"),
        ("jvmdiff fuzz --engine ", "afl gen libfuzzer"),
        ("jvmdiff fuzz --engine=l", "libfuzzer"),
        ("jvmdiff fuzz --subject hots", "hotspot hotspot:c1 hotspot:c2 hotspot:int hotspot:zero"),
        ("jvmdiff fuzz --oracle hotspot:c", "c1 c2"),
        ("jvmdiff fuzz --subject ./a", "./a-file ./a-folder"),
        ("jvmdiff fuzz --out a", "a-folder"),
        ("jvmdiff fuzz -o a", "a-folder"),
        ("jvmdiff fuzz --time ", ""),
        ("jvmdiff check --isolate a", "a-file a-folder"),
        ("jvmdiff triage out re", "recheck report"),
    ],
)
def test_completion(installed, tmp_path, line, offered):
    (tmp_path / "a-file").touch()
    (tmp_path / "a-folder").mkdir()
    words = re.findall(r"[:=]|[^ :=]+|(?<= )$", line)
    script = f"""
        . /usr/share/bash-completion/bash_completion
        . {shlex.quote(str(installed))}/share/bash-completion/completions/jvmdiff
        compopt() {{ :; }}
        _quote_readline_by_ref() {{ printf -v "$2" %s "$1"; }}
        COMP_LINE={shlex.quote(line)} COMP_POINT={len(line)}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _jvmdiff
        echo "${{COMPREPLY[@]}}"
    """
    environment = {**os.environ, "PATH": f"{installed}/bin:/usr/bin:/bin"}
    assert sorted(set(run("bash", "-c", script, cwd=tmp_path, env=environment).split())) == offered.split()
