#include "vm/classes/bootstrap.h"

#include "vm/classes/class_path.h"
#include "vm/classes/define.h"
#include "vm/classes/module.h"
#include "vm/classfile/image.h"
#include "vm/vm.h"

bool open_boot_classes(void) {
    vm.classes.boot.privileged = true;
    arena_expect_bulk(&vm.classes.boot.arena);
    vm.classes.java_base = module_create(&vm.classes.boot, "java.base");
    vm.classes.image = image_open(vm.options.java_home);
    return vm.classes.image;
}

static Bytes read_patch(Arena *arena, const char *module, const char *name, const char **source) {
    size_t length = strlen(module);
    VEC_FOREACH (patch, vm.options.patches)
        if (strncmp(*patch, module, length) == 0 && (*patch)[length] == '=')
            return read_from_class_path(arena, *patch + length + 1, name, source);
    return (Bytes){0};
}

static void read_from_module(Arena *scratch, const Module *module, Definition *definition) {
    definition->bytes = read_patch(scratch, module->name, definition->name, &definition->source);
    if (definition->bytes.data) return;
    definition->bytes = image_read_class(vm.classes.image, &vm.classes.boot.arena, module->name, definition->name);
    definition->from_image = definition->bytes.data;
}

Class *load_boot_class(Thread *thread, const char *name) {
    SCRATCH_ARENA(scratch);
    Definition definition = {.loader = &vm.classes.boot, .name = name};
    const char *slash = strrchr(name, '/');
    size_t package_length = slash ? (size_t)(slash - name) : 0;
    const Package *package = map_get(&vm.classes.boot.packages, name, package_length);
    if (package) {
        read_from_module(&scratch, package->module, &definition);
    } else if (!vm.classes.java_base->object) {
        /* The class library has yet to say which packages java.base has. */
        read_from_module(&scratch, vm.classes.java_base, &definition);
        if (definition.bytes.data) module_add_package(vm.classes.java_base, name, package_length);
    } else if (vm.options.boot_append) {
        definition.bytes = read_from_class_path(&scratch, vm.options.boot_append, name, &definition.source);
    }
    return definition.bytes.data ? define_class(thread, &definition) : NULL;
}
