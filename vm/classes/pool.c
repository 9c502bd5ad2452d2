#include "vm/classes/pool.h"

#include "vm/classes/access.h"
#include "vm/classes/dynamic.h"
#include "vm/classes/names.h"
#include "vm/classes/resolve.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"

Object **keep_linkage_error(Thread *thread, Class *klass) {
    return exception_is(thread, vm.known.LinkageError) ? class_keep(klass, thread->exception) : NULL;
}

/* HotSpot keeps only a throwable's name and message, and asks the boot loader for that name. What goes wrong in making
 * the new one takes its place. */
static Handle make_again(Thread *thread, const Object *kept) {
    Handle message = hold(thread, get_ref(kept, vm.known.Throwable_detailMessage));
    const char *descriptor = message ? "(Ljava/lang/String;)V" : "()V";
    Class *klass = system_class(thread, kept->klass->name);
    if (klass && !declared_method(klass, "<init>", descriptor))
        throw_new(thread, "java/lang/NoSuchMethodError", "%s.<init>%s", klass->name, descriptor);
    Object *made = thread->exception ? NULL : construct(thread, klass, descriptor, message);
    return hold(thread, made ? made : take_exception(thread));
}

void throw_again(Thread *thread, Object **error, bool with_cause) {
    HANDLE_SCOPE(thread);
    take_exception(thread);
    const Object *kept_cause = get_ref(*error, vm.known.Throwable_cause);
    Handle cause = with_cause && kept_cause && kept_cause != *error ? make_again(thread, kept_cause) : NULL;
    Handle copy = make_again(thread, *error);
    if (cause && deref(copy)->klass == (*error)->klass)
        call_virtual(thread, copy, vm.known.Throwable, "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;",
                     cause);
    if (!thread->exception) thread->exception = deref(copy);
}

static Object **find_failure(const Class *klass, uint16_t index) {
    return klass->failures ? klass->failures[index] : NULL;
}

static bool failed_before(Thread *thread, const Class *klass, uint16_t index) {
    Object **error = find_failure(klass, index);
    if (error) throw_again(thread, error, true);
    return error;
}

static void remember_failure(Thread *thread, Class *klass, uint16_t index) {
    Object **error = keep_linkage_error(thread, klass);
    if (!error) return;
    if (!klass->failures) klass->failures = ARENA_NEW(&klass->arena, Object **, klass->file->constant_count);
    klass->failures[index] = error;
}

typedef void *Resolver(Thread *thread, Class *klass, uint16_t index);

/* Resolving runs Java code, so another attempt may end first. Then its outcome stands (JVMS 5.4.3). For a dynamic
 * constant HotSpot keeps the first value and the first error, and gives each attempt the one that suits its own end. */
static void *resolve_once(Thread *thread, Class *klass, uint16_t index, Resolver *resolve) {
    if (!klass->resolved) klass->resolved = ARENA_NEW(&klass->arena, void *, klass->file->constant_count);
    if (klass->resolved[index]) return klass->resolved[index];
    if (failed_before(thread, klass, index)) return NULL;
    bool is_dynamic = pool_tag(klass->file, index) == CONSTANT_Dynamic;
    klass->running_bootstraps += is_dynamic;
    void *result = resolve(thread, klass, index);
    klass->running_bootstraps -= is_dynamic;
    bool fails_for_good = !result && exception_is(thread, vm.known.LinkageError);
    if (klass->resolved[index] && (result || (fails_for_good && !is_dynamic))) {
        take_exception(thread);
        return klass->resolved[index];
    }
    if ((fails_for_good || !is_dynamic) && failed_before(thread, klass, index)) return NULL;
    if (result) return klass->resolved[index] = result;
    remember_failure(thread, klass, index);
    return NULL;
}

static void *resolve_class_entry(Thread *thread, Class *klass, uint16_t index) {
    if (index == klass->file->this_class) return klass;
    Class *found = load_class_for(thread, klass, pool_text(klass->file, index));
    return found && check_class_access(thread, klass, found) ? found : NULL;
}

Class *pool_class(Thread *thread, Class *klass, uint16_t index) {
    return resolve_once(thread, klass, index, resolve_class_entry);
}

static void *resolve_member_entry(Thread *thread, Class *klass, uint16_t index) {
    MemberRef member = pool_member(klass->file, index);
    MemberRequest request = {klass, pool_class(thread, klass, member.owner), member.name,
                             .descriptor = member.descriptor};
    if (!request.referenced) return NULL;
    ConstantTag tag = pool_tag(klass->file, index);
    if (tag == CONSTANT_Fieldref) return resolve_field(thread, &request);
    return resolve_method(thread, &request, tag == CONSTANT_InterfaceMethodref);
}

Field *pool_field(Thread *thread, Class *klass, uint16_t index) {
    return resolve_once(thread, klass, index, resolve_member_entry);
}

Method *pool_method(Thread *thread, Class *klass, uint16_t index) {
    return resolve_once(thread, klass, index, resolve_member_entry);
}

bool check_method_tag(Thread *thread, Class *klass, uint16_t index) {
    const Class *referenced = pool_class(thread, klass, klass->file->constants[index].first);
    if (!referenced) return false;
    if (class_is_interface(referenced) == (pool_tag(klass->file, index) == CONSTANT_InterfaceMethodref)) return true;
    SCRATCH_ARENA(scratch);
    MemberRef member = pool_member(klass->file, index);
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "Method '%s' must be %sMethodref constant",
              method_signature(&scratch, referenced, member.name, member.descriptor),
              class_is_interface(referenced) ? "Interface" : "");
    return false;
}

static void *resolve_object_entry(Thread *thread, Class *klass, uint16_t index) {
    Object *object = NULL;
    switch (pool_tag(klass->file, index)) {
    case CONSTANT_String: object = new_interned_string(thread, pool_text(klass->file, index)); break;
    case CONSTANT_MethodType: object = resolve_method_type(thread, klass, pool_text(klass->file, index)); break;
    case CONSTANT_MethodHandle: object = resolve_method_handle(thread, klass, index); break;
    default: object = resolve_dynamic_constant(thread, klass, index); break;
    }
    return thread->exception ? NULL : (void *)class_keep(klass, object);
}

Object **pool_object(Thread *thread, Class *klass, uint16_t index) {
    if (pool_tag(klass->file, index) != CONSTANT_Class)
        return (Object **)resolve_once(thread, klass, index, resolve_object_entry);
    Class *found = pool_class(thread, klass, index);
    return found ? &found->mirror : NULL;
}

Object **pool_box(Thread *thread, Class *klass, uint16_t index, bool *stands) {
    Object **box = failed_before(thread, klass, index) ? NULL : pool_object(thread, klass, index);
    *stands = !klass->running_bootstraps && !find_failure(klass, index);
    return box;
}
