#include "fuzz/gen/library.h"

#include "fuzz/gen/program.h"

const LibraryMember library_members[] = {
#define MEMBER(opcode, owner, name, descriptor, arguments) {OP_##opcode, owner, name, descriptor, arguments},
#include "fuzz/gen/library.def"
#undef MEMBER
};

const size_t library_member_count = COUNT_OF(library_members);

/* A class loader could run any bytes, and a wait for ever, so only the generator may name these, and no mutant. */
static const LibraryMember reserved_members[] = {
    {OP_invokespecial, "java/lang/ClassLoader", "<init>", "(Ljava/lang/ClassLoader;)V", NULL},
    {OP_invokevirtual, "java/lang/ClassLoader", "defineClass", "(" STRING "[BII)Ljava/lang/Class;", NULL},
    {OP_invokevirtual, "java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;", NULL},
    {OP_invokevirtual, "java/lang/Class", "newInstance", "()" OBJECT, NULL},
    {OP_invokestatic, "java/lang/System", "gc", "()V", NULL},
    {OP_invokevirtual, OBJECT_CLASS, "wait", "(J)V", NULL},
    {OP_invokevirtual, OBJECT_CLASS, "notifyAll", "()V", NULL},
};

static bool is_among(const LibraryMember *members, size_t count, const char *owner, const char *name,
                     const char *descriptor) {
    for (const LibraryMember *member = members; member < members + count; member++) {
        if (strcmp(member->name, name) != 0 || strcmp(member->owner, owner) != 0) continue;
        /* The listed methods of MethodHandle take any descriptor (JVMS 2.9.3). */
        if (strcmp(member->descriptor, descriptor) == 0 || strcmp(owner, HANDLE_CLASS) == 0) return true;
    }
    return false;
}

bool library_has_member(const char *owner, const char *name, const char *descriptor) {
    return is_among(library_members, library_member_count, owner, name, descriptor) ||
           is_among(reserved_members, COUNT_OF(reserved_members), owner, name, descriptor);
}
