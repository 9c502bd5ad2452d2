#include "vm/classes/dynamic.h"

#include "vm/classes/access.h"
#include "vm/classes/link.h"
#include "vm/classes/pool.h"
#include "vm/classes/resolve.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

static Class *natives(Thread *thread) { return system_class(thread, "java/lang/invoke/MethodHandleNatives"); }

static Class *accessible_type(Thread *thread, const Class *klass, const char *descriptor) {
    Class *type = load_type(thread, klass, descriptor);
    return type && check_class_access(thread, klass, type) ? type : NULL;
}

Object *resolve_method_type(Thread *thread, Class *klass, const char *descriptor) {
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        if (!accessible_type(thread, klass, type)) return NULL;
    const Class *result = accessible_type(thread, klass, descriptor_result(descriptor));
    HANDLE_SCOPE(thread);
    Handle parameters = result ? hold(thread, load_parameter_types(thread, klass, descriptor)) : NULL;
    if (!parameters) return NULL;
    Handle result_mirror = hold(thread, result->mirror);
    return call_static(thread, natives(thread), "findMethodHandleType",
                       "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;", result_mirror, parameters)
        .ref;
}

/* A MethodType, or a Class for a field descriptor. */
static Handle resolve_type(Thread *thread, Class *klass, const char *descriptor) {
    if (*descriptor == '(') return hold(thread, resolve_method_type(thread, klass, descriptor));
    const Class *type = accessible_type(thread, klass, descriptor);
    return type ? hold(thread, type->mirror) : NULL;
}

/* The class library would report these failures under other names. It does check access to fields. */
static bool resolve_handle_target(Thread *thread, Class *klass, Constant entry, Class *owner) {
    ReferenceKind kind = entry.first;
    if ((kind > REF_putStatic && !check_method_tag(thread, klass, entry.second)) || !link_class(thread, owner))
        return false;
    MemberRef member = pool_member(klass->file, entry.second);
    MemberRequest request = {klass, owner, member.name, member.descriptor, .skip_access = kind <= REF_putStatic};
    if (kind <= REF_putStatic) return resolve_field(thread, &request);
    resolve_handle_method(thread, request, kind);
    return !thread->exception;
}

Object *resolve_method_handle(Thread *thread, Class *klass, uint16_t index) {
    HANDLE_SCOPE(thread);
    Constant entry = klass->file->constants[index];
    MemberRef member = pool_member(klass->file, entry.second);
    Class *owner = pool_class(thread, klass, member.owner);
    if (!owner || !resolve_handle_target(thread, klass, entry, owner)) return NULL;
    Handle type = resolve_type(thread, klass, member.descriptor);
    Handle name = type ? hold(thread, new_interned_string(thread, member.name)) : NULL;
    if (!name) return NULL;
    Handle caller = hold(thread, klass->mirror), holder = hold(thread, owner->mirror);
    return call_static(thread, natives(thread), "linkMethodHandleConstant",
                       "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;", caller, (jint)entry.first,
                       holder, name, type)
        .ref;
}

static Object *loadable_constant(Thread *thread, Class *klass, uint16_t index) {
    static const char letters[] = {
        [CONSTANT_Integer] = 'I', [CONSTANT_Float] = 'F', [CONSTANT_Long] = 'J', [CONSTANT_Double] = 'D'};
    ConstantTag tag = pool_tag(klass->file, index);
    if (tag <= CONSTANT_Double)
        return box_value(thread, letters[tag], (Slot){.bits = klass->file->constants[index].bits});
    Object **slot = pool_object(thread, klass, index);
    return slot ? *slot : NULL;
}

/* What the class library needs to call a bootstrap method. */
typedef struct {
    Handle caller, method, name, type, arguments;
} Bootstrap;

static bool resolve_bootstrap_parts(Thread *thread, Class *klass, uint16_t index, Bootstrap *bootstrap) {
    /* A constant may be among its own arguments. */
    if (!check_native_stack(thread)) return false;
    MemberRef member = pool_member(klass->file, index);
    const BootstrapMethod *specifier = &klass->file->bootstraps[member.owner];
    *bootstrap = (Bootstrap){.caller = hold(thread, klass->mirror)};
    bootstrap->method = hold(thread, loadable_constant(thread, klass, specifier->method_handle));
    if (bootstrap->method) bootstrap->type = resolve_type(thread, klass, member.descriptor);
    if (bootstrap->type) bootstrap->name = hold(thread, new_interned_string(thread, member.name));
    if (!bootstrap->name) return false;
    int32_t count = (int32_t)specifier->arguments.count;
    if (count) bootstrap->arguments = hold(thread, new_array_of(thread, vm.known.Object, count));
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        Object *argument = loadable_constant(thread, klass, specifier->arguments.items[i]);
        set_element(deref(bootstrap->arguments), i, argument);
    }
    return !thread->exception;
}

/* HotSpot wraps what is thrown on the way, as by a class loader, like an exception of the bootstrap method. */
static bool resolve_bootstrap(Thread *thread, Class *klass, uint16_t index, Bootstrap *bootstrap) {
    if (resolve_bootstrap_parts(thread, klass, index, bootstrap)) return true;
    if (!exception_is(thread, vm.known.Error)) wrap_exception(thread, "java/lang/BootstrapMethodError");
    return false;
}

Object *resolve_dynamic_constant(Thread *thread, Class *klass, uint16_t index) {
    HANDLE_SCOPE(thread);
    Bootstrap bootstrap;
    if (!resolve_bootstrap(thread, klass, index, &bootstrap)) return NULL;
    return call_static(thread, natives(thread), "linkDynamicConstant",
                       "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT, bootstrap.caller, (jint)index,
                       bootstrap.method, bootstrap.name, bootstrap.type, bootstrap.arguments)
        .ref;
}

static LinkedCall keep_link(Class *klass, Object *member_name, Handle appendix_box) {
    if (!member_name) return (LinkedCall){0};
    class_keep(klass, member_name);
    Object *appendix = ELEMENTS(Object *, deref(appendix_box))[0];
    return (LinkedCall){PEER(Method, member_name), appendix ? class_keep(klass, appendix) : NULL};
}

LinkedCall link_call_site(Thread *thread, Class *klass, uint16_t index) {
    HANDLE_SCOPE(thread);
    Bootstrap bootstrap;
    if (!resolve_bootstrap(thread, klass, index, &bootstrap)) return (LinkedCall){0};
    Handle box = hold(thread, new_array_of(thread, vm.known.Object, 1));
    if (!box) return (LinkedCall){0};
    Slot invoker = call_static(thread, natives(thread), "linkCallSite",
                               "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME, bootstrap.caller,
                               (jint)index, bootstrap.method, bootstrap.name, bootstrap.type, bootstrap.arguments, box);
    return keep_link(klass, invoker.ref, box);
}

LinkedCall link_polymorphic_call(Thread *thread, Class *klass, uint16_t index, const Method *resolved) {
    HANDLE_SCOPE(thread);
    MemberRef member = pool_member(klass->file, index);
    Handle type = resolve_type(thread, klass, member.descriptor);
    Handle name = type ? hold(thread, new_interned_string(thread, member.name)) : NULL;
    Handle box = name ? hold(thread, new_array_of(thread, vm.known.Object, 1)) : NULL;
    if (!box) return (LinkedCall){0};
    Handle caller = hold(thread, klass->mirror), holder = hold(thread, resolved->owner->mirror);
    Slot invoker =
        call_static(thread, natives(thread), "linkMethod", "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME,
                    caller, (jint)REF_invokeVirtual, holder, name, type, box);
    return keep_link(klass, invoker.ref, box);
}
