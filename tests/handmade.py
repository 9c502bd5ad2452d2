"""Class files put together from bytes, for tests that need a method too large or too odd to write as source."""

import struct

GOTO, GOTO_W, IFEQ, JSR = 0xA7, 0xC8, 0x99, 0xA8
NOP, ACONST_NULL, ICONST_0, POP, ATHROW, RETURN = (bytes([code]) for code in (0x00, 0x01, 0x03, 0x57, 0xBF, 0xB1))
ILOAD, ALOAD, ISTORE, ASTORE, RET = 0x15, 0x19, 0x36, 0x3A, 0xA9
# The constants of every class. Each Class constant follows its name.
TEXTS = [b"T", None, b"java/lang/Object", None, b"m", b"()V", b"Code", b"StackMapTable", b"RuntimeVisibleAnnotations"]
TEXTS += [b"Ljava/lang/Deprecated;"]
THIS, OBJECT, NAME, DESCRIPTOR, CODE, STACK_MAP, ANNOTATIONS, DEPRECATED = 2, 4, 5, 6, 7, 8, 9, 10


def u2(*numbers):
    return struct.pack(f">{len(numbers)}H", *numbers)


def jump(opcode, distance):
    return struct.pack(">Bi" if opcode == GOTO_W else ">Bh", opcode, distance)


def local(opcode, index):
    return bytes([opcode, index]) if index < 256 else bytes([0xC4, opcode]) + u2(index)


def table(*attributes):
    return u2(len(attributes)) + b"".join(u2(name) + struct.pack(">I", len(body)) + body for name, body in attributes)


def handmade(code, version=49, max_stack=4, max_locals=4, handlers=(), stack_map=None, attributes=(), name=b"m"):
    """The class T, with a static method ()V. A handler is (start, end, handler)."""
    texts = [name if text == b"m" else text for text in TEXTS]
    pool = b"".join(b"\x01" + u2(len(text)) + text if text else b"\x07" + u2(at) for at, text in enumerate(texts))
    body = u2(max_stack, max_locals) + struct.pack(">I", len(code)) + code + u2(len(handlers))
    body += b"".join(u2(*row, 0) for row in handlers) + (table((STACK_MAP, stack_map)) if stack_map else table())
    method = u2(0x0009, NAME, DESCRIPTOR) + table((CODE, body))
    header = b"\xca\xfe\xba\xbe" + u2(0, version, len(texts) + 1)
    return header + pool + u2(0x0021, THIS, OBJECT, 0, 0, 1) + method + table(*attributes)
