#include "vm/classes/resolve.h"

#include "vm/classes/access.h"
#include "vm/classes/constraints.h"
#include "vm/classes/defaults.h"
#include "vm/classes/names.h"
#include "vm/classes/polymorphic.h"
#include "vm/classes/select.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

#define NO_SUCH_METHOD "java/lang/NoSuchMethodError"
#define INCOMPATIBLE "java/lang/IncompatibleClassChangeError"

Field *lookup_field(const Class *klass, const char *name, const char *descriptor) {
    for (; klass; klass = klass->super) {
        Field *field = declared_field(klass, name, descriptor);
        for (uint32_t i = 0; !field && i < klass->interface_count; i++) {
            const Class *interface = klass->interfaces[i];
            field = declared_field(interface, name, descriptor);
            for (uint32_t j = 0; !field && j < interface->all_interface_count; j++)
                field = declared_field(interface->all_interfaces[j], name, descriptor);
        }
        if (field) return field;
    }
    return NULL;
}

static Method *lookup_in_interfaces(const Class *klass, const char *name, const char *descriptor) {
    Method *method = find_default_method(klass, name, descriptor);
    /* Before version 49 an interface's method can be both public and private. HotSpot finds it as a public one. */
    for (uint32_t i = 0; !method && i < klass->all_interface_count; i++) {
        Method *declared = declared_method(klass->all_interfaces[i], name, descriptor);
        if (declared && method_is(declared, ACC_PUBLIC) && !method_is(declared, ACC_STATIC)) method = declared;
    }
    return method;
}

Method *lookup_method(const Class *klass, const char *name, const char *descriptor) {
    for (const Class *holder = klass; holder; holder = holder->super) {
        Method *method = declared_method(holder, name, descriptor);
        if (!method) continue;
        if (holder == klass || !class_is_interface(klass)) return method;
        if (method_is(method, ACC_PUBLIC) && !method_is(method, ACC_STATIC)) return method;
    }
    return lookup_in_interfaces(klass, name, descriptor);
}

static bool may_be_polymorphic(const Class *klass) {
    return klass == vm.known.MethodHandle || is_boot_class(klass, "java/lang/invoke/VarHandle");
}

bool is_signature_polymorphic(const Method *method) {
    return method_is(method, ACC_NATIVE) && method_is(method, ACC_VARARGS) && may_be_polymorphic(method->owner);
}

static Method *lookup_polymorphic(const Class *klass, const char *name) {
    while (klass && !may_be_polymorphic(klass)) klass = klass->super;
    for (uint32_t i = 0; klass && i < klass->method_count; i++)
        if (strcmp(klass->methods[i].info->name, name) == 0 && is_signature_polymorphic(&klass->methods[i]))
            return &klass->methods[i];
    return NULL;
}

static const char *access_words(uint16_t access) {
    return access & ACC_PRIVATE ? "private " : access & ACC_PROTECTED ? "protected " : "";
}

static bool check_member(Thread *thread, const MemberRequest *request, Class *owner, uint16_t access) {
    Class *from = request->from;
    if (!from) return true;
    if (request->skip_access || can_access_member(thread, from, request->referenced, owner, access))
        return request->skip_constraints || constrain_member(thread, from, owner, request->name, request->descriptor);
    if (thread->exception) return false;
    SCRATCH_ARENA(scratch);
    const char *member = request->descriptor[0] == '('
                             ? arena_format(&scratch, "method '%s'",
                                            method_signature(&scratch, owner, request->name, request->descriptor))
                             : arena_format(&scratch, "field %s.%s", class_name(&scratch, owner), request->name);
    throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %s%s%s (%s)",
              class_name(&scratch, from), access & ACC_ABSTRACT ? "abstract " : "", access_words(access), member,
              class_locations(&scratch, from, owner));
    return false;
}

Field *resolve_field(Thread *thread, const MemberRequest *request) {
    Field *field = lookup_field(request->referenced, request->name, request->descriptor);
    if (field) return check_member(thread, request, field->owner, field->info->access) ? field : NULL;
    throw_new(thread, "java/lang/NoSuchFieldError", "%s", request->name);
    return NULL;
}

Method *resolve_method(Thread *thread, const MemberRequest *request, bool interface) {
    const Class *referenced = request->referenced;
    if (class_is_interface(referenced) != interface) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, INCOMPATIBLE, "Found %s %s, but %s was expected", interface ? "class" : "interface",
                  class_name(&scratch, referenced), interface ? "interface" : "class");
        return NULL;
    }
    Method *method = lookup_method(referenced, request->name, request->descriptor);
    if (!method) method = lookup_polymorphic(referenced, request->name);
    if (!method) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, NO_SUCH_METHOD, "'%s'",
                  method_signature(&scratch, referenced, request->name, request->descriptor));
        return NULL;
    }
    /* An array's clone is public (JLS 10.7). */
    bool clones_array = referenced->component && strcmp(request->name, "clone") == 0;
    MemberRequest checked = *request;
    checked.skip_constraints |= is_signature_polymorphic(method);
    return clones_array || check_member(thread, &checked, method->owner, method->info->access) ? method : NULL;
}

bool check_invocation(Thread *thread, ReferenceKind kind, const Class *referenced, const Method *method) {
    const MethodInfo *info = method->info;
    /* HotSpot finds the methods that the class library links only for invokevirtual. */
    if (kind != REF_invokeVirtual && is_signature_polymorphic(method) && polymorphic_kind(method) == POLYMORPHIC_NONE) {
        throw_new(thread, NO_SUCH_METHOD, "%s", info->name);
        return false;
    }
    bool is_inherited_constructor = info->name[0] == '<' && method->owner != referenced;
    if (!is_inherited_constructor && method_is(method, ACC_STATIC) == (kind == REF_invokeStatic)) return true;
    SCRATCH_ARENA(scratch);
    const char *expectation = kind == REF_invokeStatic         ? "Expected static"
                              : class_is_interface(referenced) ? "Expected instance not static"
                                                               : "Expecting non-static";
    const Method *own =
        class_is_interface(method->owner) ? inheritance_of(referenced, info->name, info->descriptor).own : NULL;
    if (is_inherited_constructor)
        throw_new(thread, NO_SUCH_METHOD, "%s: method '%s' not found", class_name(&scratch, referenced),
                  method_signature(&scratch, NULL, info->name, info->descriptor));
    else
        throw_new(thread, INCOMPATIBLE, "%s method '%s'", expectation, method_name(&scratch, own ? own : method));
    return false;
}

bool check_field_kind(Thread *thread, const Class *referenced, const Field *field, bool wants_static) {
    if (field_is(field, ACC_STATIC) == wants_static) return true;
    SCRATCH_ARENA(scratch);
    throw_new(thread, INCOMPATIBLE, "Expected %s field %s.%s", wants_static ? "static" : "non-static",
              class_name(&scratch, referenced), field->info->name);
    return false;
}

Method *resolve_handle_method(Thread *thread, MemberRequest request, ReferenceKind kind) {
    if (request.referenced->component) request.referenced = vm.known.Object;
    Class *referenced = request.referenced;
    Method *method =
        referenced == vm.known.MethodHandle ? polymorphic_intrinsic(request.name, request.descriptor) : NULL;
    if (method) return check_member(thread, &request, method->owner, method->info->access) ? method : NULL;
    bool interface = kind == REF_invokeInterface || (kind != REF_invokeVirtual && class_is_interface(referenced));
    method = resolve_method(thread, &request, interface);
    if (!method || is_signature_polymorphic(method) || !check_invocation(thread, kind, referenced, method)) return NULL;
    if (kind == REF_invokeInterface && !check_interface_handle(thread, referenced, method)) return NULL;
    if (kind != REF_invokeSpecial) return method;
    return select_special(thread, request.from ? request.from : referenced, referenced, method);
}
