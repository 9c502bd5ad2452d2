/* Field and method lookup and resolution (JVMS 5.4.3.2 to 5.4.3.4). */
#pragma once

#include "vm/classes/class.h"

/* These only look, in the class and its supertypes, and return NULL if there is none. */
Field *lookup_field(const Class *klass, const char *name, const char *descriptor);
Method *lookup_method(const Class *klass, const char *name, const char *descriptor);

typedef struct {
    Class *from; /* the class that asks; NULL skips access control and loading constraints */
    Class *referenced;
    const char *name, *descriptor;
    bool skip_constraints, skip_access;
} MemberRequest;

/* These return NULL with a LinkageError pending. May collect. `interface` is whether the reference is an
 * InterfaceMethodref. A signature polymorphic method matches any descriptor. */
Field *resolve_field(Thread *thread, const MemberRequest *request);
Method *resolve_method(Thread *thread, const MemberRequest *request, bool interface);

/* Checks that a resolved method suits the kind of call (the linking exceptions of JVMS 6.5.invoke*). */
bool check_invocation(Thread *thread, ReferenceKind kind, const Class *referenced, const Method *method);

/* Checks that a resolved field is static, or is not, as the access expects. */
bool check_field_kind(Thread *thread, const Class *referenced, const Field *field, bool wants_static);

/* The method behind a method handle of that kind. Returns NULL with a LinkageError pending, or with none for the
 * signature polymorphic methods that the class library links by itself. May collect. */
Method *resolve_handle_method(Thread *thread, MemberRequest request, ReferenceKind kind);

bool is_signature_polymorphic(const Method *method);
