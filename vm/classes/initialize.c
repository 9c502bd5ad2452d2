#include "vm/classes/link.h"

#include "vm/classes/defaults.h"
#include "vm/classes/names.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"

#define INITIALIZER_ERROR "java/lang/ExceptionInInitializerError"

/* Whether the walk below has anything to do under an interface. Without this it could visit one exponentially often. */
static bool leads_to_initializer(const Thread *thread, const Class *interface) {
    for (uint32_t i = 0; i < interface->all_interface_count; i++) {
        const Class *above = interface->all_interfaces[i];
        if (above->state != CLASS_INITIALIZED && above->initializer != thread && declares_default_method(above))
            return true;
    }
    return false;
}

static bool initialize_interfaces(Thread *thread, const Class *klass) {
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        Class *interface = klass->interfaces[i];
        if (leads_to_initializer(thread, interface) && !initialize_interfaces(thread, interface)) return false;
        if (declares_default_method(interface) && !initialize_class(thread, interface)) return false;
    }
    return true;
}

static Method *initializer_of(const Class *klass) {
    for (uint32_t i = klass->method_count; i--;) {
        Method *method = &klass->methods[i];
        const MethodInfo *info = method->info;
        if (info->name[0] == '<' && strcmp(info->name, "<clinit>") == 0 && strcmp(info->descriptor, "()V") == 0)
            return method;
    }
    return NULL;
}

/* Later attempts get a summary of the failure as their cause, which keeps no other class alive. */
static void remember_failure(Thread *thread, Class *klass) {
    if (!vm.modules_ready) return;
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(scratch);
    Handle failure = hold(thread, take_exception(thread));
    char *message = string_text(get_ref(deref(failure), vm.known.Throwable_detailMessage));
    char *name = string_text(get_ref(thread->peer, vm.known.Thread_name));
    throw_new(thread, INITIALIZER_ERROR, "Exception %s%s%s [in thread \"%s\"]",
              class_name(&scratch, deref(failure)->klass), message ? ": " : "", message ? message : "", name);
    free(message);
    free(name);
    Object *summary = take_exception(thread);
    thread->exception = deref(failure);
    if (strcmp(summary->klass->name, INITIALIZER_ERROR) != 0) return;
    set_ref(summary, vm.known.Throwable_backtrace, get_ref(thread->exception, vm.known.Throwable_backtrace));
    FIELD_AT(int32_t, summary, vm.known.Throwable_depth) =
        FIELD_AT(int32_t, thread->exception, vm.known.Throwable_depth);
    store_metadata_ref(&klass->initialization_error, summary);
}

static void finish(Thread *thread, Class *klass) {
    if (thread->exception) remember_failure(thread, klass);
    klass->state = thread->exception ? CLASS_ERRONEOUS : CLASS_INITIALIZED;
    klass->initializer = NULL;
    wake_all(&vm.classes.awaiting_initialization);
}

static void run_initialization(Thread *thread, Class *klass) {
    klass->state = CLASS_INITIALIZING;
    klass->initializer = thread;
    bool prepared = class_is_interface(klass) || !klass->super ||
                    (initialize_class(thread, klass->super) && initialize_interfaces(thread, klass));
    Method *initializer = prepared ? initializer_of(klass) : NULL;
    if (initializer) invoke(thread, initializer, NULL);
    finish(thread, klass);
    if (initializer && thread->exception && !exception_is(thread, vm.known.Error))
        wrap_exception(thread, INITIALIZER_ERROR);
}

bool initialize_class(Thread *thread, Class *klass) {
    if (LIKELY(klass->state == CLASS_INITIALIZED) || klass->initializer == thread) return true;
    HANDLE_SCOPE(thread);
    hold(thread, klass->mirror);
    if (!check_native_stack(thread) || !link_class(thread, klass)) return false;
    while (klass->state == CLASS_INITIALIZING) block_thread(thread, &vm.classes.awaiting_initialization, NO_DEADLINE);
    if (klass->state == CLASS_LINKED) {
        run_initialization(thread, klass);
    } else if (klass->state == CLASS_ERRONEOUS) {
        SCRATCH_ARENA(scratch);
        thread->exception = klass->initialization_error;
        throw_wrapped(thread, "java/lang/NoClassDefFoundError", "Could not initialize class %s",
                      class_name(&scratch, klass));
    }
    return !thread->exception;
}
