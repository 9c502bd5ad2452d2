#include "vm/classes/arrays.h"

#include "vm/classes/mirror.h"
#include "vm/interp/throw.h"
#include "vm/vm.h"

static const struct {
    char letter;
    const char *name;
} primitives[] = {
    {'Z', "boolean"}, {'B', "byte"},  {'C', "char"},   {'S', "short"}, {'I', "int"},
    {'J', "long"},    {'F', "float"}, {'D', "double"}, {'V', "void"},
};

static Class *create_without_file(Class *super, const Class *like) {
    Class *klass = class_create(&(Arena){0}, super, super ? super->vtable_length : 0);
    class_leave_display(klass);
    klass->access = (like->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    klass->state = CLASS_INITIALIZED;
    klass->trusted = true;
    klass->loader = like->loader;
    klass->package = like->package;
    return klass;
}

static Class *create_array_class(Thread *thread, Class *component, Shape shape) {
    Class *klass = create_without_file(vm.known.Object, component);
    klass->letter = '[';
    klass->shape = shape;
    klass->component = component;
    klass->byte_mask = component->letter == 'Z' ? 1 : UINT8_MAX;
    klass->element_shift = (uint8_t)__builtin_ctz(type_size(component->letter));
    if (class_is_primitive(component))
        klass->name = arena_format(&klass->arena, "[%c", component->letter);
    else
        klass->name = arena_format(&klass->arena, component->component ? "[%s" : "[L%s;", component->name);
    klass->interfaces = klass->all_interfaces = ARENA_NEW(&klass->arena, Class *, 2);
    klass->interfaces[0] = vm.known.Cloneable;
    klass->interfaces[1] = vm.known.Serializable;
    klass->interface_count = klass->all_interface_count = 2;
    return class_register(thread, klass) ? klass : NULL;
}

bool create_primitive_classes(Thread *thread) {
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        Class *klass = create_without_file(NULL, vm.known.Object);
        klass->letter = primitives[i].letter;
        klass->name = primitives[i].name;
        if (!class_register(thread, klass)) return false;
        vm.classes.primitives[klass->letter - 'A'] = klass;
        VEC_PUSH(vm.classes.boot.strong_hidden_classes, klass);
        if (klass->letter != 'V' && !array_class_of(thread, klass)) return false;
    }
    vm.known.byte_array = primitive_class('B')->array_class;
    vm.known.backtrace = create_array_class(thread, primitive_class('J'), SHAPE_BACKTRACE);
    if (vm.known.backtrace) VEC_PUSH(vm.classes.boot.strong_hidden_classes, vm.known.backtrace);
    return vm.known.backtrace;
}

Class *primitive_class(char letter) {
    return letter >= 'A' && letter <= 'Z' ? vm.classes.primitives[letter - 'A'] : NULL;
}

Class *array_class_of(Thread *thread, Class *component) {
    if (component->array_class) return component->array_class;
    if (component->letter == 'V' || class_dimensions(component) == MAX_ARRAY_DIMENSIONS) {
        throw_new(thread, "java/lang/IllegalArgumentException", NULL);
        return NULL;
    }
    Shape shape = class_is_primitive(component) ? SHAPE_PRIMITIVE_ARRAY : SHAPE_REFERENCE_ARRAY;
    return component->array_class = create_array_class(thread, component, shape);
}

int class_dimensions(const Class *klass) { return klass->component ? (int)strspn(klass->name, "[") : 0; }
