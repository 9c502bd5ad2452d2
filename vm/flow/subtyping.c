#include "vm/flow/subtyping.h"

#include <string.h>

static bool hierarchy_is_interface(Hierarchy *hierarchy, const void *klass) {
    return hierarchy->file_of(hierarchy, klass)->access & ACC_INTERFACE;
}

const void *walk_to_superclass(TypeTable *types, const void *klass) {
    enum { COST = 4 };
    if (types->work_allowed != UINT64_MAX) types->work_allowed -= types->work_allowed < COST ? 0 : COST;
    return types->hierarchy->super_of(types->hierarchy, klass);
}

const void *find_superclass(TypeTable *types, const char *name) {
    Hierarchy *hierarchy = types->hierarchy;
    const void *klass = walk_to_superclass(types, hierarchy->current);
    while (klass && strcmp(hierarchy->file_of(hierarchy, klass)->name, name) != 0)
        klass = walk_to_superclass(types, klass);
    return klass;
}

static bool is_array_interface(TypeTable *types, VType type) {
    return type == vtype_of_class(types, "java/lang/Cloneable") ||
           type == vtype_of_class(types, "java/io/Serializable");
}

/* For a `to` that is no array. Any class passes for an interface, which is checked when the code runs. */
static bool fits_class(TypeTable *types, VType from, VType to) {
    if (from == to || to == VTYPE_OBJECT) return true;
    Hierarchy *hierarchy = types->hierarchy;
    const void *target = vtype_load(types, to);
    if (!target) return false;
    if (hierarchy_is_interface(hierarchy, target)) return !vtype_is_array(from) || is_array_interface(types, to);
    if (vtype_is_array(from)) return false;
    __auto_type known = &types->subclasses[(vtype_payload(from) + 5 * vtype_payload(to)) % COUNT_OF(types->subclasses)];
    if (known->from == from && known->to == to) return true;
    const void *klass = vtype_load(types, from);
    while (klass && klass != target) klass = walk_to_superclass(types, klass);
    if (klass) *known = (__typeof__(*known)){from, to};
    return klass != NULL;
}

/* Takes the dimensions off that two types share, as far as both have references for components. Returns them. */
static VType strip_shared_dimensions(VType *a, VType *b) {
    VType stripped = 0;
    for (; vtype_component_letter(*a) == 'L' && vtype_component_letter(*b) == 'L'; stripped += VTYPE_DIMENSION) {
        *a -= VTYPE_DIMENSION;
        *b -= VTYPE_DIMENSION;
    }
    return stripped;
}

bool vtype_checks_as(TypeTable *types, VType from, VType to) {
    if (from == to || to == ITEM_Top) return true;
    if (vtype_tag(to) != ITEM_Object || !vtype_is_object(from)) return false;
    if (from == ITEM_Null) return true;
    strip_shared_dimensions(&from, &to);
    return !vtype_is_array(to) && fits_class(types, from, to);
}

/* Inference sees the innermost array of primitives as a plain Object. */
static VType blur_primitive_array(VType type) {
    if (vtype_payload(type) >= FIRST_CLASS_NUMBER) return type;
    return VTYPE_OBJECT + (vtype_dimensions(type) - 1) * VTYPE_DIMENSION;
}

bool vtype_infers_as(TypeTable *types, VType from, VType to) {
    if (from == to || vtype_tag(from) != ITEM_Object || vtype_tag(to) != ITEM_Object)
        return vtype_checks_as(types, from, to);
    if (to != blur_primitive_array(to)) return false;
    if (vtype_is_array(from) && is_array_interface(types, to)) return true;
    from = blur_primitive_array(from);
    strip_shared_dimensions(&from, &to);
    if (vtype_is_array(to)) return false;
    if (vtype_is_array(from)) return to == VTYPE_OBJECT || is_array_interface(types, to);
    return fits_class(types, from, to);
}

static uint32_t depth_of(TypeTable *types, const void *klass) {
    uint32_t depth = 0;
    for (; klass; klass = walk_to_superclass(types, klass)) depth++;
    return depth;
}

static VType common_superclass(TypeTable *types, VType a, VType b) {
    if (a == b) return a;
    if (a == VTYPE_OBJECT || b == VTYPE_OBJECT) return VTYPE_OBJECT;
    Hierarchy *hierarchy = types->hierarchy;
    const void *second = vtype_load(types, b);
    if (!second || hierarchy_is_interface(hierarchy, second)) return VTYPE_OBJECT;
    const void *first = vtype_load(types, a);
    if (!first) return VTYPE_OBJECT;
    uint32_t first_depth = depth_of(types, first);
    uint32_t second_depth = depth_of(types, second);
    for (; first_depth > second_depth; first_depth--) first = hierarchy->super_of(hierarchy, first);
    for (; second_depth > first_depth; second_depth--) second = hierarchy->super_of(hierarchy, second);
    while (first != second) {
        first = hierarchy->super_of(hierarchy, first);
        second = hierarchy->super_of(hierarchy, second);
    }
    return first ? vtype_of_superclass(types, first) : VTYPE_OBJECT;
}

VType vtype_merge(TypeTable *types, VType a, VType b) {
    if (a == b) return a;
    if (!vtype_is_object(a) || !vtype_is_object(b)) return ITEM_Top;
    if (a == ITEM_Null || b == ITEM_Null) return a == ITEM_Null ? b : a;
    if (vtype_is_array(a) && is_array_interface(types, b)) return b;
    if (vtype_is_array(b) && is_array_interface(types, a)) return a;
    a = blur_primitive_array(a);
    b = blur_primitive_array(b);
    VType dimensions = strip_shared_dimensions(&a, &b);
    if (!vtype_is_array(a) && !vtype_is_array(b)) return common_superclass(types, a, b) + dimensions;
    VType element = vtype_is_array(a) ? b : a;
    return (is_array_interface(types, element) ? element : VTYPE_OBJECT) + dimensions;
}
