/* Method.invoke and Constructor.newInstance, until the class library replaces them with generated accessors. */
#include "vm/classes/boxes.h"
#include "vm/classes/defaults.h"
#include "vm/classes/link.h"
#include "vm/classes/resolve.h"
#include "vm/classes/select.h"
#include "vm/interp/invoke.h"
#include "vm/jdk/members.h"
#include "vm/jdk/objects.h"
#include "vm/jdk/widen.h"

#define TARGET_EXCEPTION "java/lang/reflect/InvocationTargetException"

/* Collects only when it fails. */
static bool unpack_arguments(Thread *thread, const Object *types, const Object *values, Slot *slot) {
    if (types->length != (values ? values->length : 0)) {
        throw_illegal_argument(thread, "wrong number of arguments");
        return false;
    }
    for (int32_t i = 0; values && i < values->length; i++) {
        const Class *type = class_of_mirror(ELEMENTS(Object *, types)[i]);
        Object *value = ELEMENTS(Object *, values)[i];
        if (class_is_primitive(type)) {
            if (!widen_box(thread, value, type->letter, slot)) return false;
        } else if (!value || is_subtype(value->klass, type)) {
            slot->ref = value;
        } else {
            throw_illegal_argument(thread, "argument type mismatch");
            return false;
        }
        slot += type_slots(type->letter);
    }
    return true;
}

static Slot run(Thread *thread, Method *method, Handle executable, Handle receiver, Handle values) {
    Slot arguments[MAX_ARGUMENT_SLOTS];
    arguments[0].ref = deref(receiver);
    Slot *first = method_is(method, ACC_STATIC) ? arguments : arguments + 1;
    if (!unpack_arguments(thread, reflected_parameter_types(deref(executable)), deref(values), first)) return (Slot){0};
    Slot result = invoke(thread, method, arguments);
    if (thread->exception) wrap_exception(thread, TARGET_EXCEPTION);
    return result;
}

/* A final package-private method can still be overridden from another package, in place of a more open one that it
 * overrides itself. HotSpot's reflection then runs the overrider. */
static Method *opened_above(Method *method) {
    Method *above = lookup_method(method->owner->super, method->info->name, method->info->descriptor);
    return above && method_is(above, ACC_PUBLIC | ACC_PROTECTED) && !method_is(above, ACC_STATIC) ? above : method;
}

static Method *select_for(Thread *thread, Method *method, const Object *receiver) {
    if (!receiver) {
        throw_null_pointer(thread);
        return NULL;
    }
    if (!is_subtype(receiver->klass, method->owner)) {
        throw_illegal_argument(thread, "object is not an instance of declaring class");
        return NULL;
    }
    const Class *interface = class_is_interface(method->owner) ? method->owner : NULL;
    if (method_is(method, ACC_FINAL) && !method_is(method, ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE))
        method = opened_above(method);
    if (method_is_monomorphic(method)) return method;
    /* Unlike invokeinterface, reflection runs a stand-in. */
    Method *selected = find_selected_method(receiver->klass, method, interface);
    if (is_stand_in(selected)) return selected;
    selected = select_method(thread, receiver->klass, method, interface);
    if (!selected) wrap_exception(thread, TARGET_EXCEPTION);
    return selected;
}

JVM_FUNCTION(jobject, JVM_InvokeMethod, JNIEnv *env, jobject reflected, jobject receiver, jobjectArray values) {
    ENTER_VM(env);
    Method *method = method_of_reflected(deref(reflected));
    if (!initialize_class(thread, method->owner)) return NULL;
    if (!method_is(method, ACC_STATIC) && !(method = select_for(thread, method, deref(receiver)))) return NULL;
    char letter = *descriptor_result(method->info->descriptor);
    Slot result = run(thread, method, reflected, receiver, values);
    if (thread->exception || letter == 'V') return NULL;
    return hold(thread, type_is_reference(letter) ? result.ref : box_value(thread, letter, result));
}

JVM_FUNCTION(jobject, JVM_NewInstanceFromConstructor, JNIEnv *env, jobject reflected, jobjectArray values) {
    ENTER_VM(env);
    Method *constructor = method_of_reflected(deref(reflected));
    Handle instance = hold(thread, instantiate(thread, constructor->owner));
    if (instance) run(thread, constructor, reflected, instance, values);
    return thread->exception ? NULL : instance;
}
