#include "vm/launch/boot.h"

#include "vm/classes/bootstrap.h"
#include "vm/classes/link.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/profile.h"
#include "vm/interp/throw.h"
#include "vm/threads/lifecycle.h"
#include "vm/trace/trace.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool refuse(const char *reason) {
    fprintf(stderr, "Error occurred during initialization of VM\n%s", reason);
    return false;
}

static bool open_class_library(void) {
    char *path = xformat("%s/lib/libjava.so", vm.options.java_home);
    vm.libjava = dlopen(path, RTLD_LAZY);
    free(path);
    if (!vm.libjava) return refuse(arena_format(&vm.options.arena, "%s\n", dlerror()));
    return open_boot_classes() || refuse("The JDK's runtime image, lib/modules, cannot be read\n");
}

static bool start_trace(void) {
    const char *file = vm.options.trace.file;
    return !file || trace_start() ||
           refuse(arena_format(&vm.options.arena, "Cannot write the trace %s: %s\n", file, strerror(errno)));
}

static bool describe_machine(Thread *thread) {
    Class *constants = system_class(thread, "jdk/internal/misc/UnsafeConstants");
    if (!constants) return false;
    FIELD_AT(int32_t, constants->mirror, field_offset(constants, "ADDRESS_SIZE0")) = sizeof(void *);
    FIELD_AT(int32_t, constants->mirror, field_offset(constants, "PAGE_SIZE")) = getpagesize();
    FIELD_AT(uint8_t, constants->mirror, field_offset(constants, "UNALIGNED_ACCESS")) = true;
    return true;
}

static bool create_main_thread(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handle system = hold(thread, construct(thread, vm.known.ThreadGroup, "()V"));
    Handle name = system ? hold(thread, new_string(thread, "main")) : NULL;
    if (!name) return false;
    Object *group = construct(thread, vm.known.ThreadGroup,
                              "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V", NULL, system, name);
    vm.known.main_group = hold_globally(group, GLOBAL_STRONG);
    return group && thread_create_peer(thread, "main", NULL);
}

/* These two are thrown where no initialiser could run. */
static bool prepare_errors(Thread *thread) {
    HANDLE_SCOPE(thread);
    vm.can_throw = true;
    Handle message = hold(thread, new_string(thread, "Java heap space"));
    Object *error = message ? instantiate(thread, vm.known.OutOfMemoryError) : NULL;
    if (!error) return false;
    set_ref(error, vm.known.Throwable_detailMessage, deref(message));
    vm.known.out_of_memory = hold_globally(error, GLOBAL_STRONG);
    return initialize_class(thread, vm.known.StackOverflowError);
}

static bool start_class_library(Thread *thread) {
    Known *known = &vm.known;
    if (!load_known_classes(thread) || !initialize_class(thread, known->String) ||
        !initialize_class(thread, known->System) || !initialize_class(thread, known->Class) ||
        !describe_machine(thread) || !create_main_thread(thread) || !prepare_errors(thread) ||
        !initialize_class(thread, known->Module) || !system_class(thread, "java/lang/reflect/Method") ||
        !system_class(thread, "java/lang/ref/Finalizer"))
        return false;
    call_static(thread, known->System, "initPhase1", "()V");
    if (thread->exception) return false;
    /* The class library reports its own failure to make the boot layer. */
    if (call_static(thread, known->System, "initPhase2", "(ZZ)I", JNI_FALSE, JNI_FALSE).i != 0) halt_vm(1);
    vm.modules_ready = true;
    if (!thread->exception) call_static(thread, known->System, "initPhase3", "()V");
    return !thread->exception;
}

Thread *boot_vm(void) {
    vm.start_nanos = monotonic_nanos();
    scheduler_create();
    if (vm.options.profile_file) start_profile(vm.options.profile_file);
    if (!start_trace() || !open_class_library()) return NULL;
    Thread *thread = heap_create(vm.options.max_heap_size) ? thread_attach(false) : NULL;
    if (thread && start_class_library(thread)) return thread;
    refuse(thread ? "" : "Could not reserve enough space for the heap and the stack\n");
    if (!thread) return NULL;
    dump_throwable(thread->exception);
    go_home(thread);
    return NULL;
}

void shut_down_vm(Thread *thread) {
    thread_await_others(thread);
    call_static(thread, system_class(thread, "java/lang/Shutdown"), "shutdown", "()V");
    go_home(thread);
}

void halt_vm(int status) {
    go_home(current_thread());
    if (vm.options.exit_hook) vm.options.exit_hook(status);
    exit(status);
}
