"""The conformance suite against the tables of opcodes and rules: it has to cover each of them, and keep doing so."""

import json
import re
import subprocess
from collections import namedtuple

import pytest

Row = namedtuple("Row", "name expected opcodes rule")

ELEMENTS = "bcsilfda"
NULL = "NullPointerException"
CLASS_ERRORS = ["NoClassDefFoundError", "IllegalAccessError"]
FIELD_ERRORS = [*CLASS_ERRORS, "NoSuchFieldError", "IncompatibleClassChangeError"]
METHOD_ERRORS = [*CLASS_ERRORS, "NoSuchMethodError", "IncompatibleClassChangeError", "UnsatisfiedLinkError"]
# The linking and run-time exceptions that JVMS 6.5 gives for each instruction.
EXCEPTIONS = [
    ([f"{t}a{verb}" for t in ELEMENTS for verb in ("load", "store")], [NULL, "ArrayIndexOutOfBoundsException"]),
    (["aastore"], ["ArrayStoreException"]),
    (["arraylength", "athrow", "monitorenter", "monitorexit", "getfield", "putfield"], [NULL]),
    (["newarray", "anewarray", "multianewarray"], ["NegativeArraySizeException"]),
    (["idiv", "irem", "ldiv", "lrem"], ["ArithmeticException"]),
    (["checkcast"], ["ClassCastException"]),
    ([*(f"{t}return" for t in "ilfda"), "return", "athrow", "monitorexit"], ["IllegalMonitorStateException"]),
    (["new", "anewarray", "multianewarray", "checkcast", "instanceof", "ldc", "ldc_w"], CLASS_ERRORS),
    (["new"], ["InstantiationError"]),
    (["new", "getstatic", "putstatic", "invokestatic"], ["ExceptionInInitializerError"]),
    (["getstatic", "putstatic", "getfield", "putfield"], FIELD_ERRORS),
    (["invokestatic", "invokespecial", "invokevirtual", "invokeinterface"], METHOD_ERRORS),
    (["invokespecial", "invokevirtual", "invokeinterface"], [NULL, "AbstractMethodError"]),
    (["invokevirtual"], ["invoke.WrongMethodTypeException"]),
    (["invokedynamic", "ldc", "ldc_w", "ldc2_w"], ["BootstrapMethodError"]),
    (["invokedynamic"], ["NoClassDefFoundError"]),
]


def entries(path, macro):
    """The arguments of each use of the macro in a .def file, up to the first that is text."""
    return [re.split(r",\s*", line) for line in re.findall(rf"^{macro}\((.*)\)$", path.read_text(), re.MULTILINE)]


@pytest.fixture(scope="module")
def rows(root, build):
    output = subprocess.run([build / "tests/suite_facts", root / "corpus"], check=True, capture_output=True).stdout
    return {row.name: row for row in (Row(**json.loads(line)) for line in output.splitlines())}


def words(row):
    return re.split(r"[-.]", row.name.rsplit("/", 1)[1])


def fails(row):
    return re.search(r"=> (\w+ fails|throws) ", row.expected) is not None


def twin(rows, row):
    return rows[row.name.removesuffix(".breaks") + ".keeps"]


def breaking(rows, rule):
    return [row for row in rows.values() if words(row)[0] == rule and words(row)[-1] == "breaks"]


def test_every_opcode_has_a_case_in_which_it_completes(root, rows):
    def completes(row):
        return re.search(r"\) => (?!throws|skipped)", row.expected)

    covered = {word for row in rows.values() if completes(row) for word in words(row) if word in row.opcodes}
    # These are named for the type that they move.
    for table in ("array-elements", "fields"):
        covered |= {name for row in rows.values() if f"/{table}/" in row.name for name in row.opcodes}
    covered |= {"athrow"} & set(rows["2.10-exceptions/handlers/start-is-inside"].opcodes)
    opcodes = [entry[0] for entry in entries(root / "vm/classfile/opcodes.def", "OPCODE")]
    assert len(opcodes) == 202
    assert [name for name in opcodes if name not in covered] == []


def test_every_exception_of_every_opcode_has_a_case(rows):
    thrown = {
        (word, exception)
        for row in rows.values()
        for exception in re.findall(r"throws java\.lang\.([\w.]+)", row.expected)
        for word in words(row)
        if word in row.opcodes
    }
    wanted = [(opcode, name) for opcodes, names in EXCEPTIONS for opcode in opcodes for name in names]
    assert [pair for pair in wanted if pair not in thrown] == []


@pytest.mark.parametrize("table, phase", [("vm/classfile/rules.def", "define"), ("vm/flow/rules.def", "link")])
def test_every_format_and_verification_rule_is_broken_alone_and_kept_by_a_twin(root, rows, table, phase):
    def shows(row, rule):
        refused = row.rule == rule and row.expected.startswith(f"T => {phase} fails")
        return refused and twin(rows, row).rule is None and twin(rows, row).expected.startswith("T => loaded")

    # Running out of steps or memory is a limit of our verifier, and no rule of the specification.
    rules = [entry[0] for entry in entries(root / table, "RULE") if entry[2] != "EXHAUSTED"]
    assert [rule for rule in rules if not any(shows(row, rule) for row in breaking(rows, rule))] == []


def test_every_linking_rule_is_broken_and_kept_by_a_twin(root, rows):
    def shows(row, error):
        return f"java.lang.{error}" in row.expected and not fails(twin(rows, row))

    rules = entries(root / "fuzz/mutate/breach/link_rules.def", "RULE")
    assert len(rules) > 20
    assert [rule for rule, _, _, error, *_ in rules if not any(shows(row, error) for row in breaking(rows, rule))] == []


def test_hotspot_refuses_every_breaking_case_and_loads_its_twin(rows):
    broken = [row for row in rows.values() if words(row)[-1] == "breaks"]
    assert [row.name for row in broken if not fails(row) or row.expected == twin(rows, row).expected] == []
    assert [row.name for row in broken if not twin(rows, row).expected.startswith("T => loaded")] == []
