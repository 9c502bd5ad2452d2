"""Linking, dynamic code and the class library's other demands on the VM, each compared with HotSpot as it runs."""

import subprocess

import pytest

ASM = "/usr/share/java/asm.jar"
PROGRAMS = {
    "Selection": [],
    "Linkage": [],
    "Loaders": [],
    "Constraints": [],
    "Nests": [],
    "Layers": [],
    "Reflection": [],
    "Handles": ["-esa"],
    "Stacks": [],
    "Security": [],
    "OldAccess": [],
    "Initialization": ["-Xint"],  # compiled, HotSpot can spin in a handle into a class that failed to initialise
    "Members": [],
    "Races": [],
    "Damage": [],
    "Oddities": [],
    "Lambdas": [],
    "Platform": ["-Djava.awt.headless=true"],
    "NullMessages": [],
    "Services": ["-ea", "-da:Services$Quiet", "-ea:java.util...", "-da:java.util.concurrent..."],
}
HOTSPOT = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable"]


@pytest.fixture(scope="module")
def class_path(root, javac, tmp_path_factory):
    out = tmp_path_factory.mktemp("library")
    options = [*(f"-J{option}" for option in HOTSPOT), "-nowarn", "-cp", ASM, "-d", out]
    subprocess.run([javac, *options, *(root / "tests/java/library").glob("*.java")], check=True, capture_output=True)
    return f"{out}:{ASM}"


def lines(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


@pytest.mark.parametrize("program", PROGRAMS)
def test_program_prints_what_it_does_on_hotspot(program, class_path, java, jvmdiff_java):
    arguments = [*PROGRAMS[program], "-cp", class_path, program]
    expected = lines(java, *HOTSPOT, *arguments)
    assert len(expected) > 10
    assert lines(jvmdiff_java, *arguments) == expected


@pytest.mark.parametrize("program", ["javac", "rhino", "clojure", "h2", "junit"])
def test_real_program_does_what_it_does_on_hotspot(program, root, java, jvmdiff_java):
    options = ["--size", "3", "--oracle", " ".join([str(java), *HOTSPOT]), "--subject", jvmdiff_java]
    assert "same" in lines(root / "ci/programs/compare.py", *options, program)[-1]


def test_comparison_of_real_programs_fails_on_other_output(root):
    command = [root / "ci/programs/compare.py", "--size", "1", "--subject", "echo", "rhino"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "the output differs" in result.stdout
