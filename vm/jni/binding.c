#include "vm/jni/binding.h"

#include "vm/classes/names.h"
#include "vm/classfile/utf8.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"
#include "vm/jdk/natives.h"
#include "vm/jni/functions.h"
#include "vm/jni/references.h"
#include "vm/vm.h"

#include <dlfcn.h>
#include <stdio.h>

/* The JDK's classes whose natives only compute, or call straight back into the VM. The first match counts. */
static const struct {
    const char *prefix;
    bool keeps_turn;
} quick_classes[] = {
    {"java/lang/Process", false},    {"java/lang/", true},     {"jdk/internal/misc/", true},
    {"jdk/internal/reflect/", true}, {"java/security/", true}, {"java/util/zip/", true},
};

static bool never_blocks(const Class *owner) {
    for (size_t i = 0; owner->loader == &vm.classes.boot && i < COUNT_OF(quick_classes); i++)
        if (strncmp(owner->name, quick_classes[i].prefix, strlen(quick_classes[i].prefix)) == 0)
            return quick_classes[i].keeps_turn;
    return false;
}

static ffi_type *ffi_type_of(char letter) {
    switch (letter) {
    case 'F': return &ffi_type_float;
    case 'D': return &ffi_type_double;
    case 'J': return &ffi_type_sint64;
    case 'L': return &ffi_type_pointer;
    default: return &ffi_type_sint32;
    }
}

static ffi_cif *describe_call(Arena *arena, const NativeBinding *binding) {
    unsigned count = 2 + (unsigned)strlen(binding->parameters);
    ffi_type **types = ARENA_NEW(arena, ffi_type *, count);
    for (unsigned i = 0; i < count; i++) types[i] = ffi_type_of(i < 2 ? 'L' : binding->parameters[i - 2]);
    ffi_cif *cif = ARENA_NEW(arena, ffi_cif, 1);
    if (ffi_prep_cif(cif, FFI_DEFAULT_ABI, count, ffi_type_of(binding->result), types) != FFI_OK)
        fatal("libffi cannot call a function with the parameters %s", binding->parameters);
    return cif;
}

static char erased(char letter) { return letter == '[' ? 'L' : letter; }

static NativeBinding *create_binding(const Method *method) {
    Arena *arena = &method->owner->arena;
    NativeBinding *binding = arena_alloc(arena, sizeof *binding + method->info->argument_slots + 1);
    int count = 0, floats = 0;
    const char *type = method->info->descriptor + 1;
    for (; *type != ')'; type = descriptor_skip(type)) {
        binding->parameters[count++] = erased(*type);
        floats += *type == 'F' || *type == 'D';
    }
    binding->result = erased(type[1]);
    if (2 + count - floats > INTEGER_REGISTERS || floats > FLOAT_REGISTERS)
        binding->cif = describe_call(arena, binding);
    return binding;
}

static void set_function(Method *method, void *function, bool keeps_turn) {
    if (!method->native) method->native = create_binding(method);
    method->native->function = function;
    method->native->keeps_turn = keeps_turn;
}

/* Escapes a name as JNI's "Resolving Native Method Names" says. Returns NULL if a part of it starts with a digit that
 * would read as an escape. */
static const char *mangle(Arena *arena, const char *text, const char *end) {
    char *mangled = arena_alloc(arena, (size_t)(end - text) * sizeof "_0xxxx" + 1), *out = mangled;
    for (bool starts_part = true; text < end;) {
        uint16_t unit = utf8_next(&text, end);
        if (starts_part && unit >= '0' && unit <= '3') return NULL;
        starts_part = unit == '/';
        const char *escape = unit == '/' ? "_" : unit == '_' ? "_1" : unit == ';' ? "_2" : unit == '[' ? "_3" : NULL;
        if (escape)
            out = stpcpy(out, escape);
        else if ((unit >= '0' && unit <= '9') || ((unit | ' ') >= 'a' && (unit | ' ') <= 'z'))
            *out++ = (char)unit;
        else
            out += sprintf(out, "_0%04x", unit);
    }
    return mangled;
}

static void *find_symbol(Thread *thread, const Loader *loader, const char *symbol) {
    void *function = loader == &vm.classes.boot ? dlsym(vm.libjava, symbol) : NULL;
    if (function) return function;
    HANDLE_SCOPE(thread);
    Handle name = hold(thread, new_string(thread, symbol));
    if (!name) return NULL;
    return (void *)(uintptr_t)call_static(thread, vm.known.ClassLoader, "findNative",
                                          "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", hold(thread, loader->object),
                                          name)
        .j;
}

static void *find_in_libraries(Thread *thread, const Method *method) {
    SCRATCH_ARENA(scratch);
    const char *path = arena_format(&scratch, "%s/%s", method->owner->name, method->info->name);
    const char *short_name = mangle(&scratch, path, path + strlen(path));
    if (!short_name) return NULL;
    const Loader *loader = method->owner->loader;
    void *function = find_symbol(thread, loader, arena_format(&scratch, "Java_%s", short_name));
    if (function || thread->exception) return function;
    const char *descriptor = method->info->descriptor;
    const char *parameters = mangle(&scratch, descriptor + 1, descriptor_result(descriptor) - 1);
    return parameters ? find_symbol(thread, loader, arena_format(&scratch, "Java_%s__%s", short_name, parameters))
                      : NULL;
}

bool bind_native(Thread *thread, Method *method) {
    void *own = find_vm_native(method);
    void *function = own ? own : find_in_libraries(thread, method);
    if (function) {
        set_function(method, function, own || never_blocks(method->owner));
    } else if (!thread->exception) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "'%s'", method_name(&scratch, method));
    }
    return function;
}

static bool register_native(Thread *thread, const Class *klass, const JNINativeMethod *entry) {
    Method *method = NULL;
    for (const Class *owner = klass; owner && !method; owner = owner->super)
        method = declared_method(owner, entry->name, entry->signature);
    if (method && method_is(method, ACC_NATIVE)) {
        set_function(method, entry->fnPtr, never_blocks(method->owner));
        return true;
    }
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/NoSuchMethodError", "Method '%s' %s",
              method_signature(&scratch, klass, entry->name, entry->signature),
              method ? "is not declared as native" : "name or signature does not match");
    return false;
}

jint jni_RegisterNatives(JNIEnv *env, jclass type, const JNINativeMethod *methods, jint count) {
    ENTER_JNI(env);
    for (jint i = 0; i < count; i++)
        if (!register_native(thread, class_of_handle(type), &methods[i])) return JNI_ERR;
    return JNI_OK;
}

jint jni_UnregisterNatives(JNIEnv *env, jclass type) {
    ENTER_VM(env);
    const Class *klass = class_of_handle(type);
    for (uint32_t i = 0; i < klass->method_count; i++)
        if (klass->methods[i].native) klass->methods[i].native->function = NULL;
    return JNI_OK;
}
