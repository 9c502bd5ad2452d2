/* Leaves that ask about an object, a class or the thread. */
#include "vm/interp/leaves/leaf.h"
#include "vm/jdk/array_copy.h"
#include "vm/jdk/nesting.h"

LEAF(get_class) { return give_object(arguments[0].ref->klass->mirror); }
LEAF(hash_code) { return give_integer(arguments[0].ref ? identity_hash(arguments[0].ref) : 0); }

LEAF(copy_object) {
    const Object *original = arguments[0].ref;
    Class *klass = original->klass;
    bool is_ordinary = klass->shape == SHAPE_PLAIN && !klass->has_finalizer && is_subtype(klass, vm.known.Cloneable);
    Object *copy = klass->component || is_ordinary ? try_allocate(klass, object_size(original)) : NULL;
    if (copy) memcpy(&copy->length, &original->length, object_size(original) - FIRST_FIELD_OFFSET);
    return give_new(copy);
}

const LeafEntry object_leaves[] = {
    {"getClass", "", get_class}, {"hashCode", "", hash_code}, {"clone", "", copy_object}, {0}};

static const Class *receiver(const Slot *arguments) { return PEER(Class, arguments[0].ref); }

LEAF(is_array) { return give_integer(receiver(arguments)->component != NULL); }
LEAF(is_primitive) { return give_integer(class_is_primitive(receiver(arguments))); }
LEAF(is_interface) { return give_integer(class_is_interface(receiver(arguments))); }
LEAF(get_modifiers) { return give_integer(class_modifiers(receiver(arguments))); }
LEAF(is_instance) { return give_integer(arguments[1].ref && is_subtype(arguments[1].ref->klass, receiver(arguments))); }

LEAF(get_superclass) {
    const Class *super = named_superclass(receiver(arguments));
    return give_object(super ? super->mirror : NULL);
}

LEAF(is_assignable_from) {
    const Class *other = class_of_mirror(arguments[1].ref);
    return other ? give_integer(is_subtype(other, receiver(arguments))) : DECLINED;
}

LEAF(cast) {
    const Object *object = arguments[1].ref;
    return !object || is_subtype(object->klass, receiver(arguments)) ? give_object(object) : DECLINED;
}

const LeafEntry class_leaves[] = {
    {"isArray", "", is_array},
    {"isPrimitive", "", is_primitive},
    {"isInterface", "", is_interface},
    {"getModifiers", "", get_modifiers},
    {"getSuperclass", "", get_superclass},
    {"isInstance", "", is_instance},
    {"isAssignableFrom", "", is_assignable_from},
    {"cast", "", cast},
    {0},
};

LEAF(copy_array) {
    bool done = try_array_copy(arguments[0].ref, arguments[1].i, arguments[2].ref, arguments[3].i, arguments[4].i);
    return done ? NOTHING : DECLINED;
}

const LeafEntry system_leaves[] = {{"identityHashCode", "", hash_code}, {"arraycopy", "", copy_array}, {0}};

LEAF(current_thread) { return give_object(thread->peer); }

const LeafEntry thread_leaves[] = {{"currentThread", "", current_thread}, {0}};

LEAF(refers_to) { return give_integer(get_ref(arguments[0].ref, vm.known.Reference_referent) == arguments[1].ref); }

const LeafEntry reference_leaves[] = {{"refersTo0", "", refers_to}, {0}};

LEAF(require_non_null) { return arguments[0].ref ? give_object(arguments[0].ref) : DECLINED; }
LEAF(check_index) {
    return arguments[0].i >= 0 && arguments[0].i < arguments[1].i ? give_integer(arguments[0].i) : DECLINED;
}

const LeafEntry objects_leaves[] = {{"requireNonNull", "", require_non_null}, {"checkIndex", "(II)", check_index}, {0}};
