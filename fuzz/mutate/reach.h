/* What of the JDK a mutated case may reach: the members of fuzz/gen/library.def, and nothing else that runs code. */
#pragma once

#include "fuzz/gen/library.h"
#include "fuzz/model/model.h"

/* Whether the name is one that no JDK has: T followed by letters and digits, in no package or in one of one letter. */
bool is_case_class(const char *name);

/* The row of the list, or NULL. */
const LibraryMember *listed_member(const char *owner, const char *name, const char *descriptor);

/* Whether the class's supertypes and instructions stay within that reach, through inherited members too. */
bool class_keeps_reach(const ClassModel *klass);
