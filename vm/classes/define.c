#include "vm/classes/define.h"

#include "vm/classes/layout.h"
#include "vm/classes/mirror.h"
#include "vm/classes/module.h"
#include "vm/classes/names.h"
#include "vm/classes/supertypes.h"
#include "vm/classfile/opcodes.h"
#include "vm/heap/allocate.h"
#include "vm/interp/throw.h"

#include <inttypes.h>
#include <stdio.h>

void throw_class_error(Thread *thread, const ClassError *error) {
    throw_new(thread, error->exception, "%s", error->message);
}

/* The built-in loaders name the runtime image as the source of what they read there, even under a patch. */
static bool is_from_image(const Definition *definition) {
    return definition->from_image || (definition->loader->built_in && !definition->hidden && definition->source &&
                                      starts_with(definition->source, "jrt:/") && !vm.options.patches.count);
}

static bool is_trusted(const Definition *definition) {
    const Loader *loader = definition->loader;
    return loader->reflective || (!vm.options.verify_all && (!loader->object || is_from_image(definition)));
}

static const ClassFile *parse(Thread *thread, Arena *arena, const Definition *definition) {
    Bytes bytes = definition->bytes;
    if (!definition->from_image) bytes.data = arena_copy(arena, bytes.data, bytes.length);
    unsigned flags = PARSE_IN_PLACE | (vm.options.preview ? PARSE_PREVIEW : 0);
    if (is_trusted(definition)) flags |= is_from_image(definition) ? PARSE_TRUSTED : PARSE_RELAXED_NAMES;
    ClassError error;
    const ClassFile *file =
        classfile_parse_as(arena, bytes, definition->hidden ? NULL : definition->name, flags, &error);
    if (file) return file;
    if (!error.partial || load_supertypes(thread, definition, error.partial,
                                          ARENA_NEW(arena, Class *, error.partial->interfaces.count), NULL))
        throw_class_error(thread, &error);
    return NULL;
}

static bool is_overridable(const ClassFile *file, const MethodInfo *method) {
    return !(file->access & (ACC_FINAL | ACC_INTERFACE)) &&
           !(method->access & (ACC_PRIVATE | ACC_STATIC | ACC_FINAL)) && method->name[0] != '<';
}

static void add_members(Class *klass) {
    const ClassFile *file = klass->file;
    klass->field_count = file->field_count;
    klass->fields = ARENA_NEW(&klass->arena, Field, file->field_count);
    for (uint32_t i = 0; i < file->field_count; i++) klass->fields[i] = (Field){klass, &file->fields[i], 0};
    klass->method_count = file->method_count;
    klass->methods = ARENA_NEW(&klass->arena, Method, file->method_count);
    int32_t next_index = klass->super ? (int32_t)klass->super->vtable_length : 0;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const MethodInfo *info = &file->methods[i];
        klass->methods[i] = (Method){
            .owner = klass, .info = info, .vtable_index = is_overridable(file, info) ? next_index++ : NO_VTABLE_INDEX};
    }
}

/* A finalizer that only returns is as good as none. */
static bool needs_finalizer(const Class *klass) {
    for (uint32_t i = 0; i < klass->method_count; i++) {
        const MethodInfo *info = klass->methods[i].info;
        if (info->name[0] != 'f' || strcmp(info->name, "finalize") != 0 || strcmp(info->descriptor, "()V") != 0)
            continue;
        return !info->code || info->code->code.length != 1 || info->code->code.data[0] != OP_return;
    }
    return klass->super && klass->super->has_finalizer;
}

static void name_class(Class *klass, const Definition *definition) {
    const ClassFile *file = klass->file;
    if (definition->hidden) {
        const char *stem = definition->name ? definition->name : file->name;
        classfile_rename(file, arena_format(&klass->arena, "%s+0x%016" PRIx64, stem, ++vm.classes.hidden_count));
    }
    klass->name = file->name;
    const char *slash = strrchr(klass->name, '/');
    klass->package_length = slash ? (uint16_t)(slash - klass->name) : 0;
    klass->package = map_get(&resolving_loader(klass->loader)->packages, klass->name, klass->package_length);
    if (definition->source) klass->source = arena_string(&klass->arena, definition->source, strlen(definition->source));
}

static Class *create_class(Arena *arena, const Definition *definition, const ClassFile *file, Class *super) {
    uint32_t vtable_length = super ? super->vtable_length : 0;
    for (uint32_t i = 0; i < file->method_count; i++) vtable_length += is_overridable(file, &file->methods[i]);
    Class *klass = class_create(arena, super, vtable_length);
    klass->file = file;
    klass->access = file->access;
    klass->loader = definition->loader;
    klass->hidden = definition->hidden;
    klass->nest_host = definition->hidden && !definition->nest_host ? klass : definition->nest_host;
    klass->trusted = is_trusted(definition);
    if (class_is_interface(klass)) class_leave_display(klass);
    name_class(klass, definition);
    add_members(klass);
    klass->has_finalizer = needs_finalizer(klass);
    return klass;
}

static bool check_package(Thread *thread, const Class *klass) {
    if (klass->loader->privileged || !starts_with(klass->name, "java/")) return true;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/SecurityException",
              "Class loader (instance of): %s tried to load prohibited package name: %.*s",
              loader_name(&scratch, klass->loader), klass->package_length, dotted_name(&scratch, klass->name));
    return false;
}

static Class *derive_class(Thread *thread, const Definition *definition) {
    __attribute__((cleanup(arena_free))) Arena arena = {.host = definition->from_image ? &vm.classes.boot.arena : NULL};
    const ClassFile *file = parse(thread, &arena, definition);
    if (!file) return NULL;
    Class *super = NULL, **interfaces = ARENA_NEW(&arena, Class *, file->interfaces.count);
    if (!load_supertypes(thread, definition, file, interfaces, &super)) return NULL;
    Class *klass = create_class(&arena, definition, file, super);
    klass->interfaces = interfaces;
    klass->interface_count = file->interfaces.count;
    if (!check_package(thread, klass) || !adopt_supertypes(thread, klass)) {
        class_free(klass);
        return NULL;
    }
    lay_out_instance(klass);
    return klass;
}

static void log_class(const Class *klass) {
    SCRATCH_ARENA(scratch);
    const Module *module = class_module(klass);
    const char *source = klass->source ? klass->source : module ? arena_format(&scratch, "jrt:/%s", module->name) : "";
    printf("[class,load] %s source: %s\n", class_name(&scratch, klass), source);
    fflush(stdout);
}

static Class *derive_and_record(Thread *thread, const Definition *definition) {
    Loader *loader = definition->loader;
    Class *klass = derive_class(thread, definition);
    if (!klass || !class_register(thread, klass)) return NULL;
    hold(thread, klass->mirror);
    store_metadata_ref(&klass->protection_domain, deref(definition->protection_domain));
    if (definition->class_data) set_ref(klass->mirror, vm.known.Class_classData, deref(definition->class_data));
    if (!definition->hidden && !record_class(thread, loader, klass)) return NULL;
    if (definition->hidden && definition->strong) VEC_PUSH(loader->strong_hidden_classes, klass);
    /* Classes that are never unloaded share their memory, so that none has room to spare. */
    if ((!definition->hidden || definition->strong) && (!loader->object || loader->built_in))
        klass->arena.host = &vm.classes.boot.arena;
    if (klass->package) klass->package->has_classes = true;
    if (vm.options.log_classes) log_class(klass);
    return klass;
}

Class *define_class(Thread *thread, const Definition *definition) {
    HANDLE_SCOPE(thread);
    Handle loader = hold(thread, definition->loader->object);
    bool locks = !definition->hidden && loader_needs_lock(definition->loader);
    if (locks) monitor_enter(thread, deref(loader), NULL, false);
    Class *klass = derive_and_record(thread, definition);
    if (locks) monitor_exit(thread, deref(loader), NULL);
    return klass;
}
