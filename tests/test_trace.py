"""`jvmdiff trace`. The frames that are expected here follow from the specification, or come from HotSpot."""

import copy
import json
import re
import subprocess
import zipfile

import lockstep
import pytest
from handmade import ICONST_0, ISTORE, NOP, POP, RETURN, handmade, local
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.fixture(scope="module")
def trace(jvmdiff):
    def run(case, *options, status=0):
        result = subprocess.run([jvmdiff, "trace", case, *options], capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="module")
def records(trace):
    return lambda *arguments, **status: [
        json.loads(line) for line in trace(*arguments, "--json", **status).stdout.splitlines()
    ]


@pytest.fixture(scope="module")
def textbook(corpus_classes):
    return lambda name: corpus_classes / "2.6-frames" / f"textbook-{name}"


@pytest.fixture(scope="module")
def program(assemble, root, tmp_path_factory):
    """program(NAME) is a jar that runs that class of Traced.java."""
    folder = tmp_path_factory.mktemp("traced")
    classes = assemble(root / "tests/java/Traced.java", out=folder / "classes")

    def pack(name):
        with zipfile.ZipFile(folder / f"{name}.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Main-Class: {name}\n")
            for path in classes.iterdir():
                jar.write(path, path.name)
        return folder / f"{name}.jar"

    return pack


@pytest.fixture
def case_of(tmp_path):
    def write(*arguments, **options):
        (tmp_path / "T.class").write_bytes(handmade(*arguments, **options))
        return tmp_path / "T.class"

    return write


def only(records, event, *keys):
    chosen = [record for record in records if record["event"] == event]
    return [tuple(record.get(key) for key in keys) for record in chosen] if keys else chosen


def frames(records):
    """Each step as its offset, instruction, locals and operands."""
    return [
        (step["offset"], step["instruction"], *(" ".join(v["value"] for v in step[row]) for row in ("locals", "stack")))
        for step in only(records, "step")
    ]


def test_sum_times_a_local_step_by_step(records, textbook):
    run = records(textbook("sum-times-local"), "--method", "calc")
    assert frames(run) == [
        (0, "bipush 100", "Main#1", ""),
        (2, "istore_1", "Main#1", "100"),
        (3, "sipush 200", "Main#1 100", ""),
        (6, "istore_2", "Main#1 100", "200"),
        (7, "sipush 300", "Main#1 100 200", ""),
        (10, "istore_3", "Main#1 100 200", "300"),
        (11, "iload_1", "Main#1 100 200 300", ""),
        (12, "iload_2", "Main#1 100 200 300", "100"),
        (13, "iadd", "Main#1 100 200 300", "100 200"),
        (14, "iload_3", "Main#1 100 200 300", "300"),
        (15, "imul", "Main#1 100 200 300", "300 300"),
        (16, "ireturn", "Main#1 100 200 300", "90000"),
    ]
    last = only(run, "step")[-1]
    assert [(each["name"], each["type"]) for each in last["locals"]] == [
        ("this", "reference"),
        *((name, "int") for name in "abc"),
    ]
    assert only(run, "step", "thread", "line") == [("main", 3)] * 6 + [("main", 4)] * 6
    assert only(run, "return", "value", "caller", "caller_offset") == [
        ("90000", "Main.main:([Ljava/lang/String;)V", 10)
    ]
    limits = [f"{kind}_{part}" for part in ("stack", "locals") for kind in ("max", "needed", "reached")]
    assert only(run, "summary", *limits) == [(2, 2, 2, 4, 4, 4)]
    assert only(run, "end", "status", "output") == [(0, "90000\n")]


def test_small_sums_step_by_step(records, textbook):
    run = records(textbook("small-sums"), "--method", "Main.add", "--method", "scale")
    assert frames(run) == [
        (0, "iconst_1", "", ""),
        (1, "istore_0", "", "1"),
        (2, "iconst_2", "1", ""),
        (3, "istore_1", "1", "2"),
        (4, "iload_0", "1 2", ""),
        (5, "iload_1", "1 2", "1"),
        (6, "iadd", "1 2", "1 2"),
        (7, "ireturn", "1 2", "3"),
        (0, "iconst_2", "", ""),
        (1, "istore_0", "", "2"),
        (2, "iconst_3", "2", ""),
        (3, "istore_1", "2", "3"),
        (4, "iload_0", "2 3", ""),
        (5, "iload_1", "2 3", "2"),
        (6, "iadd", "2 3", "2 3"),
        (7, "iconst_5", "2 3", "5"),
        (8, "imul", "2 3", "5 5"),
        (9, "istore_2", "2 3", "25"),
        (10, "iload_2", "2 3 25", ""),
        (11, "ireturn", "2 3 25", "25"),
    ]


def test_overloading_shows_in_the_reference_and_overriding_in_the_selection(records, textbook):
    run = records(textbook("overloading-and-overriding"))

    def meet(owner, parameter):
        return f"Main${owner}.meet:(LMain${parameter};)Ljava/lang/String;"

    assert [call for call in only(run, "call", "reference", "resolved", "selected") if ".meet:" in call[0]] == [
        (meet("Animal", "Animal"), meet("Animal", "Animal"), meet("Dog", "Animal")),
        (meet("Animal", "Dog"), meet("Animal", "Dog"), meet("Animal", "Dog")),
        (meet("Dog", "Dog"), meet("Animal", "Dog"), meet("Animal", "Dog")),
    ]
    both = "Main$Dog#2 Main$Dog#2"
    assert frames(step for step in run if ".meet:" in step.get("method", "")) == [
        row
        for text, number in (("dog meets animal", 4), ("animal meets dog", 5), ("animal meets dog", 5))
        for row in ((0, f'ldc "{text}"', both, ""), (2, "areturn", both, f'"{text}"#{number}'))
    ]


def test_array_lives_until_its_slot_is_reused(records, textbook):
    run = records(textbook("reused-slot-frees-array"), "--method", "freedOnceReused")
    array, watcher = "byte[1048576]#1", "java.lang.ref.WeakReference#2"
    assert [(offset, *rest) for offset, _, *rest in frames(run)] == [
        (0, "", ""),
        (2, "", "1048576"),
        (4, "", array),
        (5, array, ""),
        (8, array, watcher),
        (9, array, f"{watcher} {watcher}"),
        (10, array, f"{watcher} {watcher} {array}"),
        (13, array, watcher),
        (14, f"{watcher} {array}", ""),
        (17, f"{watcher} {array}", ""),
        (18, f"{watcher} {array}", "0"),
        (19, f"{watcher} 0", ""),
        (22, f"{watcher} 0", ""),
        (23, f"{watcher} 0", watcher),
        (24, f"{watcher} 0", f"{watcher} null"),
        (27, f"{watcher} 0", "1"),
    ]
    collected = run.index({"event": "collected", "object": 1})
    assert (run[collected - 1]["offset"], run[collected + 1]["offset"]) == (19, 22)


def test_worked_example_of_the_manual_is_what_the_command_prints(trace, root, textbook):
    example = re.search(r"\$ jvmdiff trace \S+ (.*?)\n(.*?)```", (root / "docs/trace.md").read_text(), re.S)
    assert trace(textbook("sum-times-local"), *example[1].split()).stdout == example[2]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return lockstep.generate(seed=7, count=100, out=tmp_path_factory.mktemp("cases"))


@pytest.fixture(scope="module")
def generated(folders):
    return list(lockstep.both_sides(folders))


def test_frames_equal_hotspots_at_every_step_of_generated_cases(generated):
    result = lockstep.Result()
    for case in generated:
        lockstep.compare_case(*case, result)
    assert result.differences == []
    assert result.steps > 10000 and len(result.opcodes) > 190 and result.addresses < result.values / 100


@settings(max_examples=50)
@given(data=st.data())
def test_lock_step_notices_any_changed_operand(generated, data):
    usable = [case for case in generated if len(case[1]) == len(case[2]) and any(step["stack"] for step in case[1])]
    name, steps, theirs = usable[data.draw(st.integers(0, len(usable) - 1))]
    index = data.draw(st.sampled_from([index for index, step in enumerate(steps) if step["stack"]]))
    changed = copy.deepcopy(steps[index])
    top = changed["stack"][-1]
    others = {"int": "123457", "long": "123457L", "float": "1234.5f", "double": "1234.5d"}
    top.update({"value": others[top["type"]]} if top["type"] in others else {"type": "reference", "value": "Other#1"})
    result = lockstep.Result()
    lockstep.compare_case(name, [*steps[:index], changed, *steps[index + 1 :]], theirs, result)
    assert result.steps == index and len(result.differences) == 1


def test_two_slot_values_are_one_and_results_are_narrowed(records, program, case_of):
    step = only(records(program("Wide"), "--method", "mix"), "step")[3]
    assert [tuple(value.values()) for value in step["locals"]] == [
        (0, "count", "long", "-9223372036854775808L"),
        (2, "ratio", "double", "-0.0d"),
        (4, "part", "float", "NaNf"),
    ]
    assert [(value["slot"], value["type"]) for value in step["stack"]] == [(0, "double"), (2, "double")]
    assert (step["locals_used"], step["stack_used"]) == (5, 4)
    case = case_of(b"\x11\x01\x81\xac")  # sipush 385, ireturn
    case.write_bytes(case.read_bytes().replace(b"()V", b"()B"))
    assert only(records(case), "return", "value") == [("-127",)]


def test_throw_tells_each_frame_that_it_leaves_and_the_row_that_matches(records, program):
    run = records(program("Throws"))
    events = [(r["event"], r["method"].split(":")[0], r["message"], r.get("row")) for r in run if "exception" in r]
    assert events == [("unwind", "Throws.divide", "/ by zero", None), ("catch", "Throws.main", "/ by zero", 1)]
    (catch,) = only(run, "catch")
    landing = run[run.index(catch) + 1]
    assert catch["catches"] == "java/lang/ArithmeticException"
    assert (landing["offset"], [value["value"] for value in landing["stack"]]) == (
        catch["handler"],
        [catch["exception"]],
    )


def test_one_call_site_selects_anew_for_each_receiver(records, program):
    calls = only(records(program("Receivers")), "call", "reference", "receiver", "selected")
    assert [(receiver, selected) for reference, receiver, selected in calls if "hashCode" in reference] == [
        ('"text"#3', "java/lang/String.hashCode:()I"),
        ("int[2][]#4", "java/lang/Object.hashCode:()I"),
        ('"text"#3', "java/lang/String.hashCode:()I"),
        ("null", None),
    ]


def test_jdk_classes_show_only_when_included_and_only_below_the_case(records, program):
    def classes(*options):
        return [method.split(".")[0] for (method,) in only(records(program("Receivers"), *options), "enter", "method")]

    assert classes() == ["Receivers"]
    assert classes("--include", "java.lang.StringLatin1") == ["Receivers", "java/lang/StringLatin1"]


def test_each_thread_has_its_own_frames(records, program, trace):
    steps = only(records(program("Threads")), "step", "thread", "thread_id", "depth", "method")
    workers = {step for step in steps if step[0] == "worker"}
    assert len(workers) == 2 and {step[2:] for step in workers} == {(1, "Threads.work:()V")}
    assert len(set(re.findall(r"(?m)^\[worker.*?]", trace(program("Threads")).stdout))) == 2


def test_case_without_main_is_driven_and_the_driver_does_not_show(records, case_of):
    run = records(case_of(NOP + RETURN))
    assert only(run, "enter", "method", "caller") == [("T.m:()V", None)]
    assert "T.m()" in run[-1]["output"]


def test_register_code_comes_with_both_dispatch_counts(records, program):
    run = records(program("Loop"), "--method", "sum", "--registers")
    ((code, dispatches, steps, instructions),) = only(
        run, "registers", "code", "dispatches", "bytecode_dispatches", "bytecode_instructions"
    )
    assert (instructions, steps) == (15, 4 + 9 * 100 + 3 + 2)
    assert 100 <= dispatches == sum(insn["dispatches"] for insn in code) < steps / 2
    assert any(re.fullmatch(r"l1 = iadd_\w+ (l1|acc), (l2|acc)", insn["instruction"]) for insn in code)


def test_register_code_of_generated_cases_names_only_its_own_slots_and_instructions(folders):
    traced = [record for record in lockstep.our_records(folders[:40]) if record["event"] == "method"]
    routines = only(list(lockstep.our_records(folders[:40], "-Xtrace-registers")), "registers", "method", "code")
    assert sum(len(code) for _, code in routines) > 2000
    for method, code in routines:
        limits = [(each["max_locals"], each["max_stack"]) for each in traced if each["method"] == method]
        most_locals, most_stack = map(max, zip(*limits or [(65535, 65535)]))
        text = "\n".join(insn["instruction"] for insn in code)
        assert all(int(index) < most_locals for index in re.findall(r"\bl(\d+)\b", text)), text
        assert all(int(index) <= most_stack for index in re.findall(r"\bs(\d+)\b", text)), text
        assert {int(index) for index in re.findall(r"(?:to|:) (-?\d+)", text)} <= {insn["index"] for insn in code}


def test_long_run_is_cut_and_its_dispatches_are_not_compared(records, program, trace):
    run = records(program("Endless"), "--steps", "50", "--registers")
    assert len(only(run, "step")) == 50 and only(run, "cut", "steps") == [(50,)]
    assert only(run, "registers", "bytecode_dispatches") == [(None,)] and run[-1]["ending"] == "was cut"
    assert "cut here, after 10000 steps" in trace(program("Endless")).stdout


def test_run_with_huge_frames_is_cut_by_its_size(jvmdiff_java, case_of, tmp_path):
    case = case_of(ICONST_0 * 30000 + RETURN, max_stack=30000, name=b"main")
    case.write_bytes(case.read_bytes().replace(b"\0\3()V", b"\0\x16([Ljava/lang/String;)V"))
    subprocess.run([jvmdiff_java, f"-Xtrace:{tmp_path}/trace", "-cp", tmp_path, "T"])
    lines = (tmp_path / "trace").read_bytes().splitlines()
    assert 1000 < json.loads(lines[-2])["steps"] < 10000 and sum(map(len, lines)) < 45 << 20


def test_case_that_spoils_its_trace_cannot_reach_the_terminal(trace, program):
    result = trace(program("Vandal"))
    assert "enter \\u{1b}[2J" in result.stdout and "\x1b" not in result.stdout


def test_run_that_crashes_has_every_step_up_to_the_crash(records, program):
    *_, call, end = records(program("Crasher"), status=2)
    assert (call["selected"], end["ending"]) == ("sun/misc/Unsafe.putInt:(JI)V", "died of a signal")


def test_a_program_starts_at_its_own_main_class_whatever_its_name(trace, tmp_path):
    body = 'System.out.println("frames: " + new Throwable().getStackTrace().length);'
    (tmp_path / "Hello.java").write_text(f"class Hello {{ public static void main(String[] a) {{ {body} }} }}")
    shown = trace(tmp_path / "Hello.java").stdout
    assert "frames: 1\n" in shown and "invoke0" not in shown


def test_a_refused_class_is_not_said_to_have_exited(trace, case_of):
    assert trace(case_of(POP + RETURN), status=2).stdout == ""


def test_run_that_is_stopped_fails(trace, program):
    result = trace(program("Sleeper"), "--timeout", "0.001", status=2)
    assert "timed out" in result.stderr and "the run timed out" in result.stdout


def test_a_page_goes_into_a_pipe_and_does_not_replace_it(trace, case_of, tmp_path):
    (tmp_path / "link").symlink_to("/proc/self/fd/1")
    assert trace(case_of(RETURN), "--html", tmp_path / "link").stdout.startswith("<!DOCTYPE html>")
    assert (tmp_path / "link").is_symlink()


@pytest.mark.parametrize(
    "code, options, cause",
    [
        (POP + RETURN, [], "no instruction ran, as a class was refused: java.lang.VerifyError"),
        (RETURN, ["--method", "absent"], "no method that --method names was called"),
        (RETURN, ["--steps", "0"], "--steps"),
        (RETURN, ["--html", "/dev/null/page.html"], "cannot write /dev/null/page.html: Not a directory"),
        (RETURN, ["Second.class"], "one case"),
    ],
)
def test_trouble_gets_one_line(trace, case_of, code, options, cause):
    result = trace(case_of(code), *options, status=2)
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1


PAGE_PROBE = """
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent.trim());
const look = () => ({
  position: texts("#position")[0], calls: texts("#calls code").map((name) => name.split(":")[0]),
  marked: texts("#bytecode mark")[0], locals: texts("#locals code"), stack: texts("#stack code"),
  events: texts("#events")[0], row: texts("#handlers mark"), registers: texts("#registers pre").length,
  images: document.images.length, title: document.title,
});
return KEYS.map((key) => {
  if (key === "caller") document.querySelectorAll("#calls button")[1].click();
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return look();
});
"""


@pytest.fixture
def press(trace, browse, tmp_path):
    def run(case, keys, *options):
        assert trace(case, "--html", tmp_path / "trace.html", *options).stdout == ""
        return browse(tmp_path / "trace.html", PAGE_PROBE.replace("KEYS", json.dumps(keys)))

    return run


def test_page_steps_by_keyboard_and_draws_the_frames(press, textbook):
    keys = ["ArrowLeft", *["ArrowDown"] * 4, *["ArrowRight"] * 9, "ArrowLeft", "caller", "o", "ArrowUp", "End", "Home"]
    views = press(textbook("sum-times-local"), keys, "--registers")
    first, call, adding, back, caller, out, over, last, home = (views[i] for i in (0, 4, *range(13, 20)))
    assert first == home and (first["position"], last["position"]) == ("step 1 of 22", "step 22 of 22")
    assert call == over and call["marked"].startswith("10: invokevirtual") and "SelectedMain.calc" in call["events"]
    assert (adding["calls"], adding["marked"], adding["registers"]) == (["Main.calc", "Main.main"], "13: iadd", 1)
    assert (adding["locals"], adding["stack"]) == (["Main#3", "100", "200", "300"], ["200", "100"])
    assert (back["marked"], back["stack"]) == ("12: iload_2", ["100"])
    assert (caller["calls"], caller["marked"]) == (adding["calls"], call["marked"])
    assert (out["calls"], out["stack"][0]) == (["Main.main"], "90000")


def test_page_shows_the_matching_row_and_keeps_text_as_text(press, program):
    views = press(program("Throws"), ["ArrowRight"] * 7 + ["caller"])
    assert "leaves Throws.divide" in views[-1]["events"] and "matches row 1" in views[-1]["events"]
    assert views[-1]["row"][0].startswith("row 1: java/lang/ArithmeticException")
    assert any(value.startswith('"</script><img') for value in views[-1]["locals"])
    assert {(view["images"], view["title"]) for view in views} == {(0, "jvmdiff trace")}


def test_names_stay_text(trace, records, case_of):
    case = case_of(ICONST_0 + local(ISTORE, 1) + RETURN, name=b'a\x1b"\n\\\xc3\xa9')
    assert only(records(case), "enter", "method") == [('T.a\\u001b"\\n\\\\é:()V',)]
    assert "\x1b" not in trace(case).stdout


def test_finding_has_the_trace_of_the_call_that_differs(jvmdiff, faulty_java, program, tmp_path):
    subject = f"{faulty_java} irem=Math.floorMod.II.I"
    case = program("Remainder").parent / "classes/Remainder.class"
    assert subprocess.run([jvmdiff, "check", case, "--subject", subject, "--out", tmp_path]).returncode == 1
    (finding,) = (json.loads(path.read_text()) for path in tmp_path.glob("findings/*/finding.json"))
    inputs = ", ".join(value.split()[-1] for value in finding["divergence"]["inputs"])
    assert re.search(rf"irem +stack 2/\d+ \[{inputs}]", finding["trace"])
    assert finding["trace"].endswith(f"return {finding['oracle']['result'].split()[-1]}\n")
