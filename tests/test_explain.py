"""The first diverging instruction. tests/test_reducer.py also has it name every opcode fault in generated cases."""

import json
import subprocess

import pytest
from handmade import ICONST_0, RETURN, handmade

# Each is the body of a class of that name. The remainder of -7 by 3 is -1, and 2 where it is rounded down.
SOURCES = {
    "Plain": "public static int m() {\n int a = -7, b = 3, c = 8 % b;\n return c + a % b; }",
    "InInitializer": "static int a = -7, b = a % 3; public static int m() { return b; }",
    "InCallback": "public static Object m() { return java.util.Optional.of(-7).map(a -> a % 3).get(); }",
    "Late": """public static int m() { int a = 0; while (a < 50000) a++; return (49993 - a) % 3; }""",
    "AfterAClock": """public static void main(String[] x) { long t = System.nanoTime(); int a = -7;
        System.out.println(a % 3); }""",
    "InAThread": """static int a = -7; public static void main(String[] x) throws Exception {
        Thread t = new Thread(() -> a %= 3); t.start(); t.join(); System.out.println(a); }""",
    "Agreed": "public static int m() { int a = 7; return a % 3; }",
    "Throws": "public static int m() { int a = Integer.MIN_VALUE; return -a; }",
    "Caught": """public static int m() { int a = 0;
        try { return 1 / a; } catch (ArithmeticException e) { return 1; } catch (Exception e) { return 2; } }""",
    "LateCaught": """public static int m() { int a = 0; while (a < 50000) a++;
        try { return Integer.parseInt(""); } catch (NumberFormatException e) { return 1; } finally { a++; } }""",
    "LateReturn": """static int f(int a) { return a; }
        public static int m() { int a = 0; while (a < 50000) a++; return f(a); }""",
    "Clock": 'public static String m() { System.nanoTime(); return System.getProperty("side"); }',
    "Hash": 'public static String m() { new Object().hashCode(); return System.getProperty("side"); }',
    "Library": 'public static String m() { return System.getProperty("side", "a\\033[2J|b"); }',
}
REMAINDERS = ["Plain", "InInitializer", "InCallback", "Late", "AfterAClock", "InAThread", "Agreed"]


@pytest.fixture(scope="module")
def classes(assemble, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    for name, body in SOURCES.items():
        (folder / f"{name}.java").write_text(f"public class {name} {{ {body} }}")
    return assemble(folder, out=folder / "classes")


@pytest.fixture(scope="module")
def explain(build, classes):
    def run(subject, *names):
        command = [build / "tests/explain", subject, *(classes / f"{name}.class" for name in names)]
        return [json.loads(line) for line in subprocess.check_output(command).splitlines()]

    return run


@pytest.fixture(scope="module")
def remainders(explain, faulty_java):
    return dict(zip(REMAINDERS, explain(f"{faulty_java} irem=Math.floorMod.II.I", *REMAINDERS)))


def test_it_gives_the_place_the_inputs_both_results_and_the_section(remainders):
    assert remainders["Plain"] == {
        "status": "found",
        "summary": "irem on -7, 3 in Plain.m()I at 13. Oracle: -1. Subject: 2.",
        "cause": "irem",
        "opcode": "irem",
        "instruction": "irem",
        "class": "Plain",
        "method": "m",
        "descriptor": "()I",
        "offset": 13,
        "line": 3,
        "inputs": ["-7", "3"],
        "oracle": "-1",
        "subject": "2",
        "section": "6.5.irem",
    }


@pytest.mark.parametrize("name", REMAINDERS[1:-1])
def test_it_is_found_wherever_and_whenever_it_runs(remainders, name):
    answer = remainders[name]
    assert [answer.get(key) for key in ("opcode", "inputs", "oracle", "subject")] == ["irem", ["-7", "3"], "-1", "2"]


def test_nothing_is_blamed_where_the_sides_agree(remainders):
    assert "cause" not in remainders["Agreed"]


def test_an_exception_in_place_of_a_value(explain, faulty_java):
    (answer,) = explain(f"{faulty_java} ineg=Math.negateExact.I.I", "Throws")
    assert (answer["opcode"], answer["oracle"]) == ("ineg", "-2147483648")
    assert answer["subject"].startswith("throws java.lang.ArithmeticException")


def test_the_same_exception_in_another_handler_blames_the_search(explain, faulty_java):
    answers = explain(f"{faulty_java} handler_order", "Caught", "LateCaught")
    assert [(answer["cause"], answer["opcode"], answer["section"]) for answer in answers] == [
        ("handler search", "idiv", "2.10"),
        ("handler search", "invokestatic", "2.10"),
    ]


def test_a_wrong_return_is_found_late_in_a_run(explain, faulty_java):
    (answer,) = explain(f"{faulty_java} ireturn=i2s+ireturn", "LateReturn")
    assert [answer[key] for key in ("opcode", "method", "oracle", "subject")] == ["ireturn", "f", "50000", "-15536"]


SWAPS = """
public super class Swaps version 61:0 {
  public Method "<init>":"([LSwaps;)V" stack 1 locals 2 {
    aload_0; invokespecial Method java/lang/Object."<init>":"()V"; return;
  }
  public static Method m:"()Z" stack 3 locals 0 {
    new class Swaps; iconst_0; anewarray class Swaps; swap; dup_x1; swap;
    invokespecial Method "<init>":"([LSwaps;)V";
    dup; invokevirtual Method java/lang/Object.equals:"(Ljava/lang/Object;)Z"; goto END;
    END: stack_frame_type stack1; stack_map int; ireturn;
  }
}"""


def test_a_wrong_shuffle_of_an_uninitialised_object_is_not_blamed_on_its_user(explain, assemble, classes, faulty_java):
    (classes.parent / "Swaps.jasm").write_text(SWAPS)
    assemble(classes.parent / "Swaps.jasm", out=classes)
    (answer,) = explain(f"{faulty_java} swap=nop+nop", "Swaps")
    assert answer["summary"] == "swap on 1, 2 in Swaps.m()Z at 7. Oracle: 2, 1. Subject: 1, 2."


def test_neither_a_clock_nor_an_identity_hash_is_blamed(explain, java):
    for answer in explain(f"{java} -Dside=subject -XX:+UnlockExperimentalVMOptions -XX:hashCode=3", "Clock", "Hash"):
        assert answer["status"] == "unknown" and "varies from run to run" in answer["summary"]


def test_a_library_method_is_named_and_its_text_is_safe_on_a_terminal(explain, java):
    (answer,) = explain(f"{java} -Dside=subject", "Library")
    assert answer["cause"] == "invokestatic java/lang/System.getProperty"
    assert (answer["oracle"], answer["subject"]) == ('"a?[2J?b"', '"subject"')


def test_it_says_so_when_the_probes_make_the_difference_vanish(explain, classes, faulty_java):
    (classes / "T.class").write_bytes(handmade(ICONST_0 + RETURN, max_stack=0))
    (answer,) = explain(f"{faulty_java} max_stack", "T")
    assert answer["status"] == "vanished" and "vanishes" in answer["summary"]
