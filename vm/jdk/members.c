#include "vm/jdk/members.h"

#include "vm/classes/link.h"
#include "vm/classes/resolve.h"
#include "vm/jdk/objects.h"

#define FIELD_CLASS "java/lang/reflect/Field"
#define METHOD_CLASS "java/lang/reflect/Method"
#define CONSTRUCTOR_CLASS "java/lang/reflect/Constructor"
#define COMPONENT_CLASS "java/lang/reflect/RecordComponent"

static Object *type_mirror(Thread *thread, const Class *context, const char *descriptor) {
    return mirror_of(load_type(thread, context, descriptor));
}

/* A member's `slot` is its index in its class. */
Object *reflect_field(Thread *thread, Field *field) {
    HANDLE_SCOPE(thread);
    const FieldInfo *info = field->info;
    Handle result = hold_new(thread, FIELD_CLASS);
    if (!result) return NULL;
    FIELD(int32_t, deref(result), slot) = (int32_t)(field - field->owner->fields);
    FIELD(int32_t, deref(result), modifiers) = info->access & FIELD_MODIFIERS;
    FIELD(uint8_t, deref(result), trustedFinal) = field_is_trusted_final(field);
    bool filled = SET_FIELD(thread, result, clazz, field->owner->mirror) &&
                  SET_FIELD(thread, result, name, new_interned_string(thread, info->name)) &&
                  SET_FIELD(thread, result, type, type_mirror(thread, field->owner, info->descriptor)) &&
                  SET_FIELD(thread, result, signature, new_string(thread, info->metadata->signature)) &&
                  SET_FIELD(thread, result, annotations, new_byte_array(thread, info->metadata->annotations));
    return filled ? deref(result) : NULL;
}

/* Method and Constructor each declare these fields for themselves. */
typedef struct {
    uint32_t clazz, slot, modifiers, parameter_types, exception_types, signature, annotations, parameter_annotations;
} ExecutableLayout;

static const ExecutableLayout *layout_of(const Object *executable) {
    static ExecutableLayout layouts[2];
    const Class *klass = executable->klass;
    ExecutableLayout *layout = &layouts[klass->name[klass->package_length + 1] == 'C'];
    if (!layout->clazz)
        *layout =
            (ExecutableLayout){field_offset(klass, "clazz"),          field_offset(klass, "slot"),
                               field_offset(klass, "modifiers"),      field_offset(klass, "parameterTypes"),
                               field_offset(klass, "exceptionTypes"), field_offset(klass, "signature"),
                               field_offset(klass, "annotations"),    field_offset(klass, "parameterAnnotations")};
    return layout;
}

static bool fill_name_and_result(Thread *thread, Handle result, const Method *method) {
    const MethodInfo *info = method->info;
    return SET_FIELD(thread, result, name, new_interned_string(thread, info->name)) &&
           SET_FIELD(thread, result, returnType,
                     type_mirror(thread, method->owner, descriptor_result(info->descriptor))) &&
           SET_FIELD(thread, result, annotationDefault, new_byte_array(thread, info->metadata->annotation_default));
}

Object *reflect_method(Thread *thread, Method *method) {
    HANDLE_SCOPE(thread);
    Class *owner = method->owner;
    const MethodInfo *info = method->info;
    Handle result = hold_new(thread, method_is_constructor(method) ? CONSTRUCTOR_CLASS : METHOD_CLASS);
    if (!result) return NULL;
    const ExecutableLayout *at = layout_of(deref(result));
    FIELD_AT(int32_t, deref(result), at->slot) = (int32_t)(method - owner->methods);
    FIELD_AT(int32_t, deref(result), at->modifiers) = info->access & METHOD_MODIFIERS;
    bool filled =
        put_field(thread, result, at->clazz, owner->mirror) &&
        put_field(thread, result, at->parameter_types, load_parameter_types(thread, owner, info->descriptor)) &&
        (method_is_constructor(method) || fill_name_and_result(thread, result, method)) &&
        put_field(thread, result, at->exception_types, resolve_class_list(thread, owner, info->exceptions)) &&
        put_field(thread, result, at->signature, new_string(thread, info->metadata->signature)) &&
        put_field(thread, result, at->annotations, new_byte_array(thread, info->metadata->annotations)) &&
        put_field(thread, result, at->parameter_annotations,
                  new_byte_array(thread, info->metadata->parameter_annotations));
    return filled ? deref(result) : NULL;
}

Field *field_of_reflected(const Object *field) {
    return &class_of_mirror(FIELD(Object *, field, clazz))->fields[FIELD(int32_t, field, slot)];
}

Method *method_of_reflected(const Object *executable) {
    const ExecutableLayout *at = layout_of(executable);
    return &class_of_mirror(get_ref(executable, at->clazz))->methods[FIELD_AT(int32_t, executable, at->slot)];
}

Object *reflected_parameter_types(const Object *executable) {
    return get_ref(executable, layout_of(executable)->parameter_types);
}

/* Asking for a class's members links it, as it does on HotSpot. */
static Handle array_for_members(Thread *thread, Class *klass, const char *member_class, size_t count) {
    if (klass->file && !link_class(thread, klass)) return NULL;
    return hold_new_array(thread, system_class(thread, member_class), count);
}

JVM_FUNCTION(jobjectArray, JVM_GetClassDeclaredFields, JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    Handle array = array_for_members(thread, klass, FIELD_CLASS, klass->field_count);
    if (!array) return NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < klass->field_count; i++) {
        if (public_only && !field_is(&klass->fields[i], ACC_PUBLIC)) continue;
        if (!put_element(thread, array, count++, reflect_field(thread, &klass->fields[i]))) return NULL;
    }
    return hold(thread, array_prefix(thread, array, count));
}

static Handle declared_executables(Thread *thread, Class *klass, bool constructors, bool public_only) {
    Handle array =
        array_for_members(thread, klass, constructors ? CONSTRUCTOR_CLASS : METHOD_CLASS, klass->method_count);
    if (!array) return NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < klass->method_count; i++) {
        Method *method = &klass->methods[i];
        if (constructors ? !method_is_constructor(method) : method->info->name[0] == '<') continue;
        if (public_only && !method_is(method, ACC_PUBLIC)) continue;
        if (!put_element(thread, array, count++, reflect_method(thread, method))) return NULL;
    }
    return hold(thread, array_prefix(thread, array, count));
}

JVM_FUNCTION(jobjectArray, JVM_GetClassDeclaredMethods, JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    return declared_executables(thread, class_of_handle(mirror), false, public_only);
}

JVM_FUNCTION(jobjectArray, JVM_GetClassDeclaredConstructors, JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER_VM(env);
    return declared_executables(thread, class_of_handle(mirror), true, public_only);
}

JVM_FUNCTION(jbyteArray, JVM_GetFieldTypeAnnotations, JNIEnv *env, jobject field) {
    ENTER_VM(env);
    return hold(thread, new_byte_array(thread, field_of_reflected(deref(field))->info->metadata->type_annotations));
}

JVM_FUNCTION(jbyteArray, JVM_GetMethodTypeAnnotations, JNIEnv *env, jobject method) {
    ENTER_VM(env);
    return hold(thread, new_byte_array(thread, method_of_reflected(deref(method))->info->metadata->type_annotations));
}

/* `entry` is a name index and flags. Nothing has checked the index yet (JVMS 4.7.24). */
static Object *reflect_parameter(Thread *thread, Handle executable, int index, const uint8_t *entry) {
    HANDLE_SCOPE(thread);
    const ClassFile *file = method_of_reflected(deref(executable))->owner->file;
    uint16_t name = read_u2(entry);
    if (name && pool_tag(file, name) != CONSTANT_Utf8) {
        throw_illegal_argument(thread, name < file->constant_count ? "Wrong type at constant pool index"
                                                                   : "Constant pool index out of bounds");
        return NULL;
    }
    Handle result = hold_new(thread, "java/lang/reflect/Parameter");
    if (!result) return NULL;
    FIELD(int32_t, deref(result), index) = index;
    FIELD(int32_t, deref(result), modifiers) = read_u2(entry + 2);
    bool filled = SET_FIELD(thread, result, executable, deref(executable)) &&
                  SET_FIELD(thread, result, name, new_string(thread, name ? pool_utf8(file, name) : NULL));
    return filled ? deref(result) : NULL;
}

JVM_FUNCTION(jobjectArray, JVM_GetMethodParameters, JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    const uint8_t *table = method_of_reflected(deref(executable))->info->metadata->method_parameters.data;
    if (!table) return NULL;
    Handle array = hold_new_array(thread, system_class(thread, "java/lang/reflect/Parameter"), table[0]);
    for (int i = 0; array && i < table[0]; i++)
        if (!put_element(thread, array, (size_t)i, reflect_parameter(thread, executable, i, table + 1 + 4 * i)))
            return NULL;
    return array;
}

static Object *reflect_component(Thread *thread, Class *record, const RecordComponent *component) {
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(scratch);
    const Metadata *metadata = component->metadata;
    Method *accessor = lookup_method(record, component->name, arena_format(&scratch, "()%s", component->descriptor));
    Handle result = hold_new(thread, COMPONENT_CLASS);
    bool filled = result && SET_FIELD(thread, result, clazz, record->mirror) &&
                  SET_FIELD(thread, result, name, new_interned_string(thread, component->name)) &&
                  SET_FIELD(thread, result, type, type_mirror(thread, record, component->descriptor)) &&
                  SET_FIELD(thread, result, accessor, accessor ? reflect_method(thread, accessor) : NULL) &&
                  SET_FIELD(thread, result, signature, new_string(thread, metadata->signature)) &&
                  SET_FIELD(thread, result, annotations, new_byte_array(thread, metadata->annotations)) &&
                  SET_FIELD(thread, result, typeAnnotations, new_byte_array(thread, metadata->type_annotations));
    return filled ? deref(result) : NULL;
}

JVM_FUNCTION(jobjectArray, JVM_GetRecordComponents, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *klass = class_of_handle(mirror);
    const ClassFile *file = klass->file;
    if (!file || !file->record_components) return NULL;
    Handle array = hold_new_array(thread, system_class(thread, COMPONENT_CLASS), file->record_component_count);
    for (size_t i = 0; array && i < file->record_component_count; i++)
        if (!put_element(thread, array, i, reflect_component(thread, klass, &file->record_components[i]))) return NULL;
    return array;
}
