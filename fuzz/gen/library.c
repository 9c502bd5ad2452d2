#include "fuzz/gen/library.h"

#include "fuzz/gen/program.h"

const LibraryMember library_members[] = {
#define MEMBER(opcode, owner, name, descriptor, arguments) {OP_##opcode, owner, name, descriptor, arguments},
#include "fuzz/gen/library.def"
#undef MEMBER
};

const size_t library_member_count = COUNT_OF(library_members);

bool library_has_member(const char *owner, const char *name, const char *descriptor) {
    for (const LibraryMember *member = library_members; member < library_members + library_member_count; member++) {
        if (strcmp(member->name, name) != 0 || strcmp(member->owner, owner) != 0) continue;
        /* The listed methods of MethodHandle take any descriptor (JVMS 2.9.3). */
        if (strcmp(member->descriptor, descriptor) == 0 || strcmp(owner, HANDLE_CLASS) == 0) return true;
    }
    return false;
}
