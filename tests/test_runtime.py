"""Threads, memory, JNI and the launcher. The programs in tests/runtime must do on our VM what they do on HotSpot."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

HOTSPOT = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xlog:disable"]
PROGRAMS = {
    "Monitors": [],
    "Threads": [],
    "Lifetimes": [],
    "Control": [],
    "Concurrency": [],
    "References": [],
    "Roots": ["-Xint"],
    "Depths": [],
    "Graphs": [],
    "Exhaustion": ["-Xmx16m", "-XX:MaxDirectMemorySize=4m"],
    "Libraries": [],
    "UnsafeAccess": ["--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED"],
    "Mappings": ["-Xint"],
    "Messages": [],
    "Natives": [],
}
STRIDES = {"Exhaustion": 9973, "Graphs": 211, "Depths": 211}
ENDINGS = {"return": 0, "exit": 3, "exit-elsewhere": 5, "halt": 7, "throw": 1, "signal": 143}
ENDINGS |= {"halt-in-hook": 9, "throw-in-hook": 0}


def run(*command, env=None, cwd=None):
    """The exit status, standard output and standard error."""
    done = subprocess.run(command, capture_output=True, timeout=600, cwd=cwd, env={**os.environ, **(env or {})})
    return done.returncode, *(text.decode(errors="backslashreplace") for text in (done.stdout, done.stderr))


@pytest.fixture(scope="module")
def programs(build):
    return build / "runtime"


@pytest.fixture
def same(java, jvmdiff_java, tmp_path):
    """same(*arguments, status=0) checks that both VMs print the same and end with that status."""

    def check(*arguments, status=0, modes=([],), env=None):
        expected = run(java, *HOTSPOT, *arguments, env=env, cwd=tmp_path)
        assert expected[0] == status and any(expected[1:])
        for mode in modes:
            assert run(jvmdiff_java, *mode, *arguments, env=env, cwd=tmp_path) == expected, mode

    return check


@pytest.mark.parametrize("program", PROGRAMS)
def test_program_behaves_as_on_hotspot(same, programs, program):
    modes = [[], ["-Xplain", "-Xseed:1"], [f"-Xgcstress:{STRIDES.get(program, 7)}"]]
    same(*PROGRAMS[program], f"-Djava.library.path={programs}", "-cp", programs, program, modes=modes)


@pytest.mark.parametrize("program", sorted(set(PROGRAMS) - {"Exhaustion"}))
def test_program_raises_no_sanitizer_report(build, programs, program, tmp_path):
    arguments = [*PROGRAMS[program], f"-Djava.library.path={programs}", "-cp", programs, program]
    status, _, errors = run(build / "lib/jvmdiff/checked/bin/jvmdiff-java", *arguments, cwd=tmp_path)
    assert status == 0, errors


@pytest.mark.parametrize("subject", ["vm:checked", "vm:gcstress"])
def test_the_corpus_passes_under_checks(jvmdiff, subject):
    status, out, errors = run(jvmdiff, "conform", "--subject", subject, "--timeout=300")
    assert status == 0, out + errors


@settings(max_examples=4)
@given(st.integers(1, 2**62))
def test_collections_keep_any_graph_of_objects(java, jvmdiff_java, programs, seed):
    ours, hotspot = (run(*vm, "-cp", programs, "Graphs", str(seed)) for vm in ([jvmdiff_java], [java, *HOTSPOT]))
    assert ours == hotspot and ours[0] == 0


def test_an_allocating_thread_lets_others_free_what_it_makes(jvmdiff_java, programs):
    assert run(jvmdiff_java, "-Xmx16m", "-cp", programs, "Backlogs") == (0, "", "")


def test_an_atomic_access_to_a_truncated_mapping_throws_too(jvmdiff_java, programs, tmp_path):
    """HotSpot crashes here, and FileChannel.map promises an exception."""
    status, out, _ = run(jvmdiff_java, "-cp", programs, "Mappings", "atomic", cwd=tmp_path)
    assert status == 0 and all(
        f"compareAnd{name}: [class java.lang.InternalError]" in out for name in ("Set", "Exchange")
    )


def test_a_stack_of_a_million_frames_can_be_listed(java, jvmdiff_java, programs):
    """HotSpot needs 20 s at that depth, so its counts are taken at 2,000 frames."""
    _, shallow, _ = run(java, *HOTSPOT, "-cp", programs, "Depths", "2000")
    assert shallow.count("[200") == 3
    expected = (0, shallow.replace("[200", "[110000"), "")
    assert run(jvmdiff_java, "-Xmx512m", "-cp", programs, "Depths", "1100000") == expected


def test_a_thousand_threads_keep_their_locals(jvmdiff_java, programs):
    assert "threads that lost their locals: [0]" in run(jvmdiff_java, "-cp", programs, "Threads", "1000")[1]


def test_the_test_library_calls_every_jni_function_that_returns(root, jdk):
    header = (jdk / "include/jni.h").read_text()
    table = header[header.index("struct JNINativeInterface_ {") : header.index("struct JNIEnv_ {")]
    functions = {part.split(")")[0] for part in table.split("(JNICALL *")[1:]}
    include = [f"-I{jdk}/include", f"-I{jdk}/include/linux"]
    _, source, _ = run("clang-19", "-E", *include, root / "tests/runtime/natives.c")
    assert {name for name in functions if f"(*env)->{name.strip()}(" not in source} == {"FatalError"}


def test_no_wake_up_is_lost_among_every_kind_of_wait(same, programs):
    same("-cp", programs, "Turmoil", "2000", modes=[[], ["-Xseed:1"]])


@pytest.mark.parametrize("ending", ENDINGS)
def test_program_ends_as_on_hotspot(same, programs, ending):
    same("-cp", programs, "Endings", ending, status=ENDINGS[ending])


@pytest.mark.parametrize("ending", ["return", "exit"])
def test_embedding_behaves_as_on_hotspot(build, jdk, programs, ending):
    ours, hotspot = (
        run(programs / "embed", folder / "libjvm.so", f"-Djava.class.path={programs}", ending)
        for folder in (build / "lib/jvmdiff", jdk / "lib/server")
    )
    assert ours == hotspot and ours[0] == ENDINGS[ending]


def test_a_seed_replays_its_interleaving(jvmdiff_java, programs):
    first, *again, other = (run(jvmdiff_java, f"-Xseed:{seed}", "-cp", programs, "Race") for seed in (1, 1, 1, 1, 2))
    assert set(again) == {first} and first[1] != other[1]
    assert sorted(first[1]) == sorted(other[1]) == sorted("012" * 2000 + "\n")


@pytest.mark.parametrize(
    "options",
    [
        "-Da=1=2 -Db -Da=3 -ea -da:Show -Xss2m -Xms8m -server -Xshare:off",
        "-esa -ea: -ea:... -da:java.util... -XX:-ShowCodeDetailsInExceptionMessages",
        "--add-opens java.base/java.lang=ALL-UNNAMED --add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
        "-Djava.vm.specification.version=1 -Dsun.boot.library.path=more -XX:-DisableExplicitGC",
        "-XX:+IgnoreUnrecognizedVMOptions --unheard-of -XX:-PrintWarnings -Djdk.module.limitmods=absent",
        "--limit-modules java.base -Xbootclasspath/a:absent -Xbootclasspath/a:{programs}",
    ],
)
def test_options_set_what_they_do_on_hotspot(same, programs, options):
    same(*options.format(programs=programs).split(), "-cp", programs, "Settings", "-zero", "", "two words")


def test_options_change_processors_and_explicit_collections(same, programs):
    same("-Xint", "-XX:+DisableExplicitGC", "-cp", programs, "Roots")
    same("-XX:ActiveProcessorCount=37", "-cp", programs, "Settings")


def test_options_come_from_files_and_the_environment(same, programs, tmp_path):
    (tmp_path / "options").write_text(f'-cp {programs}\r\n# a comment\n"-Db=from a file"\n')
    same("@options", "Settings", env={"JAVA_TOOL_OPTIONS": " -ea\t-Da='x y'z ", "JDK_JAVA_OPTIONS": "-da:Show"})


def test_jar_runs(same, programs, tmp_path):
    with zipfile.ZipFile(tmp_path / "program.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Settings\nAdd-Opens: java.base/java.lang\n")
        for path in programs.glob("S*.class"):
            jar.write(path, path.name)
    same("-jar", "program.jar")


def test_module_runs(same):
    same("-m", "jdk.jartool/sun.tools.jar.Main", "--version")


def test_source_file_runs(same):
    same(Path(__file__).parent / "runtime/Source.java", "argument", status=1)


def test_a_first_heap_size_above_the_largest_is_refused(java, jvmdiff_java):
    assert [run(vm, "-Xms32m", "-Xmx16m", "-version")[0] for vm in (java, jvmdiff_java)] == [1, 1]


def test_missing_main_class_is_reported(same):
    same("Absent", status=1)


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("-agentlib:jdwp=help", "JVMTI"),
        ("-javaagent:agent.jar", "JVMTI"),
        ("-XX:StartFlightRecording=duration=1s", "JFR"),
        ("-XX:+PrintFlagsFinal", "Unrecognized"),
        ("-eager", "Unrecognized"),
        ("-zero", "another VM"),
        ("-Xmx1k", "at least"),
        ("-Xmx99999999999999999t", "size"),
        ("-Xshare:on", "class data sharing"),
        ("-Xlog:gc", "only log"),
        ("-Xss-1", "size"),
        ("-XX:MaxRAMPercentage=101", "0 to 100"),
        ("-Xgcstress:0", "positive"),
        ("-Xseed:x", "number"),
    ],
)
def test_bad_option_is_refused_by_name(jvmdiff_java, option, reason):
    status, out, errors = run(jvmdiff_java, option, "-version")
    assert (status, out) == (1, "")
    assert option in errors.splitlines()[0] and reason in errors.splitlines()[0]


def test_a_feature_that_is_left_out_says_so(jvmdiff_java, programs, tmp_path):
    command = ["env", "--default-signal=QUIT", jvmdiff_java, "--add-modules=jdk.incubator.foreign"]
    _, out, errors = run(*command, "-cp", programs, "LeftOut", cwd=tmp_path)
    assert "thread dumps and attaching are not supported" in errors
    assert ["not supported" in line for line in out.splitlines()] == [True] * 4


def test_the_heap_grows_with_its_percentage_of_memory(jvmdiff_java):
    def largest_heap(percentage):
        settings = run(jvmdiff_java, f"-XX:MaxRAMPercentage={percentage}", "-XshowSettings:vm", "-version")[2]
        size = settings.split("(Estimated):")[1].split()[0]
        return float(size[:-1]) * 1024 ** "KMGT".index(size[-1])

    assert largest_heap(40) / largest_heap(12.5) == pytest.approx(3.2, rel=0.05)


def test_the_default_heap_fits_a_limit_on_address_space(jvmdiff_java):
    assert run("sh", "-c", 'ulimit -v 1000000 && exec "$0" -version', jvmdiff_java)[0] == 0


@settings(max_examples=40)
@given(
    st.sampled_from(["-Xmx", "-Xss", "-Xseed:", "-Xgcstress", "-ea", "-D", "--patch-module=", "-XX:", "'"]),
    st.text("019kgt:.=+-'\" ", max_size=24),
)
def test_no_option_text_crashes_the_parser(jvmdiff_java, name, value):
    status, _, errors = run(jvmdiff_java, "-Xstop-here", "-version", env={"JAVA_TOOL_OPTIONS": name + value})
    assert status == 1 and "Could not create the Java Virtual Machine" in errors
