/* Access control (JVMS 5.4.4). */
#pragma once

#include "vm/classes/class.h"

bool same_runtime_package(const Class *a, const Class *b);

/* Never collects. */
bool can_access_class(const Class *from, const Class *target);

/* Why the modules keep a public class from `from`. */
const char *module_refusal(Arena *arena, const Class *from, const Class *target);

/* Returns false with IllegalAccessError pending. */
bool check_class_access(Thread *thread, const Class *from, const Class *target);

/* Whether `from` may use a member with these flags that `owner` declares, named through `referenced`. May collect, and
 * may leave a VirtualMachineError pending. */
bool can_access_member(Thread *thread, Class *from, const Class *referenced, Class *owner, uint16_t access);

/* A class whose NestHost attribute does not hold up is its own host. May collect. Returns NULL only with a
 * VirtualMachineError pending. */
Class *nest_host_of(Thread *thread, Class *klass);

/* Whether a list of Class entries, such as NestMembers or PermittedSubclasses, holds the name. */
bool lists_class(const ClassFile *file, IndexList list, const char *name);
