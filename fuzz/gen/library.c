#include "fuzz/gen/library.h"

#include "fuzz/gen/program.h"

const LibraryMember library_members[] = {
#define MEMBER(opcode, owner, name, descriptor, arguments) {OP_##opcode, owner, name, descriptor, arguments},
#include "fuzz/gen/library.def"
#undef MEMBER
};

const size_t library_member_count = COUNT_OF(library_members);
