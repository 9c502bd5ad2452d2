#include "vm/jdk/member_name.h"

#include "vm/classes/boxes.h"
#include "vm/classes/defaults.h"
#include "vm/classes/link.h"
#include "vm/classes/resolve.h"
#include "vm/classes/select.h"
#include "vm/interp/stack.h"
#include "vm/jdk/members.h"
#include "vm/jdk/objects.h"

/* The bits of MemberName.flags above the modifiers, and a lookup mode. */
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    CALLER_SENSITIVE = 0x100000,
    TRUSTED_FINAL = 0x200000,
    KIND_SHIFT = 24,
    MODE_UNCONDITIONAL = 0x20,
};

#define FLAGS(member) FIELD_AT(int32_t, member, vm.known.MemberName_flags)

static ReferenceKind kind_of(const Object *member) { return (ReferenceKind)(FLAGS(member) >> KIND_SHIFT & 0xf); }

static void bind(Object *member, void *peer, const Class *klass, int flags, ReferenceKind kind) {
    PEER(void, member) = peer;
    FLAGS(member) = flags | (int)kind << KIND_SHIFT;
    set_ref(member, vm.known.MemberName_clazz, klass->mirror);
}

static void bind_field(Object *member, Field *field, bool setter) {
    ReferenceKind kind =
        field_is(field, ACC_STATIC) ? (setter ? REF_putStatic : REF_getStatic) : (setter ? REF_putField : REF_getField);
    int trust = field_is_trusted_final(field) ? TRUSTED_FINAL : 0;
    bind(member, field, field->owner, (field->info->access & FIELD_MODIFIERS) | IS_FIELD | trust, kind);
}

/* Where default methods clash, HotSpot resolves to their stand-in, which is never of variable arity. */
static int modifiers_of(const Method *method, const Class *referenced) {
    const MethodInfo *info = method->info;
    bool is_inherited = class_is_interface(method->owner) && method->owner != referenced;
    const Method *own = is_inherited ? inheritance_of(referenced, info->name, info->descriptor).own : NULL;
    return (is_stand_in(own) ? own->info : info)->access & METHOD_MODIFIERS;
}

/* The kind becomes the cheapest that gives the same result. An interface's method that was found through a class is
 * called as that class's. */
static void bind_method(Object *member, Method *method, const Class *referenced, bool dispatches) {
    const Class *klass = method->owner;
    ReferenceKind kind = REF_invokeVirtual;
    if (method_is(method, ACC_STATIC))
        kind = REF_invokeStatic;
    else if (!dispatches || method_is_constructor(method) || method_is_monomorphic(method))
        kind = REF_invokeSpecial;
    else if (class_is_interface(klass) && class_is_interface(referenced))
        kind = REF_invokeInterface;
    else if (class_is_interface(klass))
        klass = referenced;
    int flags = (method_is_constructor(method) ? IS_CONSTRUCTOR : IS_METHOD) |
                (method_traits(method) & TRAIT_CALLER_SENSITIVE ? CALLER_SENSITIVE : 0);
    bind(member, method, klass, modifiers_of(method, referenced) | flags, kind);
}

void member_name_set_method(Object *member_name, Method *method) {
    bind_method(member_name, method, method->owner, true);
}

static void init(JNIEnv *env, jclass natives, jobject member, jobject reflected) {
    if (strcmp(deref(reflected)->klass->name, "java/lang/reflect/Field") == 0) {
        bind_field(deref(member), field_of_reflected(deref(reflected)), false);
        return;
    }
    Method *method = method_of_reflected(deref(reflected));
    if (!is_signature_polymorphic(method)) member_name_set_method(deref(member), method);
}

/* The class library parses a type that is given as a descriptor. */
static void expand(JNIEnv *env, jclass natives, jobject member) {
    Thread *thread = thread_of(env);
    const Field *field = PEER(Field, deref(member));
    const Method *method = PEER(Method, deref(member));
    if (!method) {
        throw_new(thread, "java/lang/InternalError", "nothing to expand");
        return;
    }
    bool is_field = FLAGS(deref(member)) & IS_FIELD;
    const char *name = is_field ? field->info->name : method->info->name;
    const char *descriptor = is_field ? field->info->descriptor : method->info->descriptor;
    if (put_field(thread, member, vm.known.MemberName_name, new_interned_string(thread, name)) &&
        !get_ref(deref(member), vm.known.MemberName_type))
        put_field(thread, member, vm.known.MemberName_type, new_string(thread, descriptor));
}

static char *append_type(char *end, const Object *mirror) {
    const Class *klass = class_of_mirror(mirror);
    if (klass->component) return stpcpy(end, klass->name);
    *end++ = klass->letter;
    return klass->file ? stpcpy(stpcpy(end, klass->name), ";") : end;
}

static size_t type_length_bound(const Object *mirror) { return strlen(class_of_mirror(mirror)->name) + sizeof "L;"; }

/* `type` is a Class, a MethodType or a String. */
static const char *descriptor_of(Arena *arena, const Object *type) {
    if (type->klass == vm.known.String) return text_in(arena, type);
    bool is_method = type->klass != vm.known.Class;
    const Object *result = is_method ? FIELD(Object *, type, rtype) : type;
    const Object *parameters = is_method ? FIELD(Object *, type, ptypes) : NULL;
    int32_t count = is_method ? parameters->length : 0;
    size_t size = type_length_bound(result) + sizeof "()";
    for (int32_t i = 0; i < count; i++) size += type_length_bound(ELEMENTS(Object *, parameters)[i]);
    char *text = arena_alloc(arena, size), *end = text;
    if (is_method) *end++ = '(';
    for (int32_t i = 0; i < count; i++) end = append_type(end, ELEMENTS(Object *, parameters)[i]);
    if (is_method) *end++ = ')';
    append_type(end, result);
    return text;
}

static bool resolve_member(Thread *thread, Handle member, Class *caller, int mode) {
    SCRATCH_ARENA(scratch);
    Class *referenced = class_of_mirror(get_ref(deref(member), vm.known.MemberName_clazz));
    MemberRequest request = {.from = caller,
                             .referenced = referenced->component ? vm.known.Object : referenced,
                             .name = text_in(&scratch, get_ref(deref(member), vm.known.MemberName_name)),
                             .descriptor = descriptor_of(&scratch, get_ref(deref(member), vm.known.MemberName_type)),
                             .skip_constraints = mode & MODE_UNCONDITIONAL};
    if (class_is_primitive(referenced) || !link_class(thread, request.referenced)) return false;
    if (strcmp(request.name, "<clinit>") == 0) return false;
    ReferenceKind kind = kind_of(deref(member));
    if (FLAGS(deref(member)) & IS_FIELD) {
        /* The class library checks access to fields. */
        request.skip_access = true;
        Field *field = resolve_field(thread, &request);
        if (field) bind_field(deref(member), field, kind == REF_putField || kind == REF_putStatic);
        return field;
    }
    Method *method = resolve_handle_method(thread, request, kind);
    if (method)
        bind_method(deref(member), method, request.referenced,
                    kind == REF_invokeVirtual || kind == REF_invokeInterface);
    return method;
}

static jobject resolve(JNIEnv *env, jclass natives, jobject member, jclass caller, jint mode, jboolean speculative) {
    Thread *thread = thread_of(env);
    /* The library leaves the class out when it looks above an interface for the target of a super call. */
    if (!get_ref(deref(member), vm.known.MemberName_clazz)) {
        throw_illegal_argument(thread, "nothing to resolve");
        return NULL;
    }
    if (PEER(void, deref(member)) || resolve_member(thread, member, class_of_handle(caller), mode)) return member;
    bool is_field = FLAGS(deref(member)) & IS_FIELD;
    if (speculative && !exception_is(thread, vm.known.VirtualMachineError))
        take_exception(thread);
    else if (!thread->exception)
        throw_new(thread, is_field ? "java/lang/NoSuchFieldError" : "java/lang/NoSuchMethodError",
                  "%s resolution failed", is_field ? "field" : "method");
    return NULL;
}

static jlong offset_of_field(JNIEnv *env, jclass natives, jobject member) { return PEER(Field, deref(member))->offset; }

static jobject static_field_base(JNIEnv *env, jclass natives, jobject member) {
    return hold(thread_of(env), PEER(Field, deref(member))->owner->mirror);
}

/* Only the class library's assertions ask: an index that is negative unless there is a dispatch, and a target. */
static jobject vm_info(JNIEnv *env, jclass natives, jobject member) {
    Thread *thread = thread_of(env);
    ReferenceKind kind = kind_of(deref(member));
    bool is_field = FLAGS(deref(member)) & IS_FIELD;
    Slot index = {.j = is_field || kind == REF_invokeVirtual || kind == REF_invokeInterface ? 0 : -1};
    Handle info = hold_new_array(thread, vm.known.Object, 2);
    if (info && put_element(thread, info, 0, box_value(thread, 'J', index)))
        put_element(thread, info, 1, is_field ? get_ref(deref(member), vm.known.MemberName_clazz) : deref(member));
    return info;
}

/* The same assertions compare the VM's named constants with their own, and it names none. */
static jint named_constant(void) { return 0; }

static void set_call_site_target(JNIEnv *env, jclass natives, jobject site, jobject target) {
    uint32_t offset = OFFSET_OF(find_loaded_class(&vm.classes.boot, "java/lang/invoke/CallSite"), target);
    set_ref(deref(site), offset, deref(target));
}

const VmNative method_handle_natives[] = {
    {"registerNatives", do_nothing},
    {"init", init},
    {"expand", expand},
    {"resolve", resolve},
    {"objectFieldOffset", offset_of_field},
    {"staticFieldOffset", offset_of_field},
    {"staticFieldBase", static_field_base},
    {"getMemberVMInfo", vm_info},
    {"getNamedCon", named_constant},
    {"setCallSiteTargetNormal", set_call_site_target},
    {"setCallSiteTargetVolatile", set_call_site_target},
    {"clearCallSiteContext", do_nothing},
    {0},
};

static jobject refuse_reflection(JNIEnv *env) {
    Thread *thread = thread_of(env);
    throw_unsupported(thread, "MethodHandle.%s cannot be invoked reflectively",
                      innermost_activation(thread).method->info->name);
    return NULL;
}

const VmNative reflected_invoker_natives[] = {{"invoke", refuse_reflection}, {"invokeExact", refuse_reflection}, {0}};
