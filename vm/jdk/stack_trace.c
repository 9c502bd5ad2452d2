#include "vm/jdk/stack_trace.h"

#include "vm/classes/module.h"
#include "vm/interp/backtrace.h"
#include "vm/interp/stack.h"
#include "vm/jdk/objects.h"
#include "vm/threads/lifecycle.h"

#define ELEMENT_CLASS "java/lang/StackTraceElement"

enum { NO_LINE = -1, NATIVE_LINE = -2 };

static Object *interned_or_null(Thread *thread, const char *text) {
    return text ? new_interned_string(thread, text) : NULL;
}

static Object *name_of_loader(const Object *loader) {
    return loader ? get_ref(loader, OFFSET_OF(vm.known.ClassLoader, name)) : NULL;
}

bool fill_stack_trace_element(Thread *thread, Handle element, const Method *method, uint32_t offset) {
    const Class *klass = method->owner;
    const Module *module = class_module(klass);
    const Code *code = method->info->code;
    FIELD(int32_t, deref(element), lineNumber) = code                            ? code_line(klass->file, code, offset)
                                                 : method_is(method, ACC_NATIVE) ? NATIVE_LINE
                                                                                 : NO_LINE;
    return SET_FIELD(thread, element, declaringClassObject, klass->mirror) &&
           SET_FIELD(thread, element, declaringClass, class_name_string(thread, klass)) &&
           SET_FIELD(thread, element, methodName, new_interned_string(thread, method->info->name)) &&
           SET_FIELD(thread, element, fileName, interned_or_null(thread, klass->file->source_file)) &&
           SET_FIELD(thread, element, classLoaderName, name_of_loader(klass->loader->object)) &&
           SET_FIELD(thread, element, moduleName, interned_or_null(thread, module ? module->name : NULL)) &&
           SET_FIELD(thread, element, moduleVersion, interned_or_null(thread, module ? module->version : NULL));
}

JVM_FUNCTION(void, JVM_FillInStackTrace, JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    fill_backtrace(thread, throwable);
}

JVM_FUNCTION(void, JVM_InitStackTraceElementArray, JNIEnv *env, jobjectArray elements, jobject throwable) {
    ENTER_VM(env);
    Handle backtrace = hold(thread, get_ref(deref(throwable), vm.known.Throwable_backtrace));
    for (int32_t i = 0; backtrace && i < deref(backtrace)->length && i < deref(elements)->length; i++) {
        HANDLE_SCOPE(thread);
        BacktraceEntry entry = backtrace_entry(deref(backtrace), i);
        Handle element = hold(thread, ELEMENTS(Object *, deref(elements))[i]);
        if (!fill_stack_trace_element(thread, element, entry.method, entry.offset)) return;
    }
}

static Object *new_element(Thread *thread, Class *element_class, Activation at) {
    HANDLE_SCOPE(thread);
    Handle element = hold(thread, new_object(thread, element_class));
    return element && fill_stack_trace_element(thread, element, at.method, activation_offset(at)) ? deref(element)
                                                                                                  : NULL;
}

/* Making the elements runs no Java code, so the other thread stays where it is. */
Object *stack_trace_of(Thread *thread, Handle peer, size_t max_depth) {
    HANDLE_SCOPE(thread);
    Class *element_class = system_class(thread, ELEMENT_CLASS);
    const Thread *target = thread_of_peer(deref(peer));
    if (!target) return NULL;
    size_t depth = 0;
    for (Activation at = innermost_activation(target); at.method && depth < max_depth; at = caller_of(at)) depth++;
    Handle trace = hold_new_array(thread, element_class, depth);
    Activation at = innermost_activation(target);
    for (size_t i = 0; trace && i < depth; i++, at = caller_of(at))
        if (!put_element(thread, trace, i, new_element(thread, element_class, at))) return NULL;
    return deref(trace);
}

JVM_FUNCTION(jobjectArray, JVM_DumpThreads, JNIEnv *env, jclass klass, jobjectArray peers) {
    ENTER_VM(env);
    size_t count = (size_t)deref(peers)->length;
    Handle traces = hold_new_array(thread, load_class(thread, &vm.classes.boot, "[L" ELEMENT_CLASS ";"), count);
    for (size_t i = 0; traces && i < count; i++) {
        HANDLE_SCOPE(thread);
        Handle peer = hold(thread, ELEMENTS(Object *, deref(peers))[i]);
        if (peer && !put_element(thread, traces, i, stack_trace_of(thread, peer, SIZE_MAX))) return NULL;
    }
    return traces;
}
