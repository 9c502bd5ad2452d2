/* jdk.internal.reflect.ConstantPool, through which annotations are parsed. Its constantPoolOop is the class's mirror.
 */
#include "vm/classes/pool.h"
#include "vm/classes/resolve.h"
#include "vm/jdk/members.h"
#include "vm/jdk/objects.h"

enum {
    METHOD_TAGS = 1 << CONSTANT_Methodref | 1 << CONSTANT_InterfaceMethodref,
    MEMBER_TAGS = METHOD_TAGS | 1 << CONSTANT_Fieldref,
    ANY_TAG = -1,
};

JVM_FUNCTION(jobject, JVM_GetClassConstantPool, JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle pool = class_of_handle(mirror)->file ? hold_new(thread, "jdk/internal/reflect/ConstantPool") : NULL;
    if (pool) SET_FIELD(thread, pool, constantPoolOop, deref(mirror));
    return pool;
}

JVM_FUNCTION(jint, JVM_ConstantPoolGetSize, JNIEnv *env, jobject pool, jclass mirror) {
    ENTER_VM(env);
    return class_of_handle(mirror)->file->constant_count;
}

static bool check_entry(Thread *thread, const ClassFile *file, jint index, int tags) {
    if (index <= 0 || index >= file->constant_count)
        throw_illegal_argument(thread, "Constant pool index out of bounds");
    else if (!(tags >> pool_tag(file, (uint32_t)index) & 1))
        throw_illegal_argument(thread, "Wrong type at constant pool index");
    return !thread->exception;
}

/* Defines JVM_ConstantPoolGetNAME, which gives `value` for an entry with one of the tags. */
#define POOL_GETTER(Result, name, tags, value)                                                                         \
    JVM_FUNCTION(Result, JVM_ConstantPoolGet##name, JNIEnv *env, jobject pool, jclass mirror, jint given) {            \
        ENTER_VM(env);                                                                                                 \
        Class *klass = class_of_handle(mirror);                                                                        \
        const ClassFile *file = klass->file;                                                                           \
        uint16_t index = (uint16_t)given;                                                                              \
        return check_entry(thread, file, given, tags) ? (value) : (Result)0;                                           \
    }

static Class *class_at(Thread *thread, Class *klass, uint16_t index, bool load) {
    return load ? pool_class(thread, klass, index) : find_loaded_class(klass->loader, pool_text(klass->file, index));
}

static Handle member_at(Thread *thread, Class *klass, uint16_t index, bool load) {
    MemberRef ref = pool_member(klass->file, index);
    const Class *owner = class_at(thread, klass, ref.owner, load);
    if (!owner) return NULL;
    bool is_field = pool_tag(klass->file, index) == CONSTANT_Fieldref;
    Field *field = is_field ? lookup_field(owner, ref.name, ref.descriptor) : NULL;
    Method *method = is_field ? NULL : lookup_method(owner, ref.name, ref.descriptor);
    if (field || method) return hold(thread, field ? reflect_field(thread, field) : reflect_method(thread, method));
    throw_new(thread, "java/lang/RuntimeException", "Unable to look up %s in target class",
              is_field ? "field" : "method");
    return NULL;
}

static Handle member_texts(Thread *thread, const ClassFile *file, uint16_t index) {
    MemberRef ref = pool_member(file, index);
    return hold_strings(thread, (const char *[]){pool_text(file, ref.owner), ref.name, ref.descriptor}, 3);
}

static Handle name_and_type_texts(Thread *thread, const ClassFile *file, Constant entry) {
    return hold_strings(thread, (const char *[]){pool_utf8(file, entry.first), pool_utf8(file, entry.second)}, 2);
}

#define NUMBER ((Slot){.bits = file->constants[index].bits})

POOL_GETTER(jbyte, TagAt, ANY_TAG, (jbyte)pool_tag(file, index))
POOL_GETTER(jint, IntAt, 1 << CONSTANT_Integer, NUMBER.i)
POOL_GETTER(jlong, LongAt, 1 << CONSTANT_Long, NUMBER.j)
POOL_GETTER(jfloat, FloatAt, 1 << CONSTANT_Float, NUMBER.f)
POOL_GETTER(jdouble, DoubleAt, 1 << CONSTANT_Double, NUMBER.d)
POOL_GETTER(jstring, UTF8At, 1 << CONSTANT_Utf8, hold(thread, new_string(thread, pool_utf8(file, index))))
POOL_GETTER(jstring, StringAt, 1 << CONSTANT_String, hold(thread, new_interned_string(thread, pool_text(file, index))))
POOL_GETTER(jclass, ClassAt, 1 << CONSTANT_Class, hold(thread, mirror_of(class_at(thread, klass, index, true))))
POOL_GETTER(jclass, ClassAtIfLoaded, 1 << CONSTANT_Class,
            hold(thread, mirror_of(class_at(thread, klass, index, false))))
POOL_GETTER(jobject, FieldAt, 1 << CONSTANT_Fieldref, member_at(thread, klass, index, true))
POOL_GETTER(jobject, FieldAtIfLoaded, 1 << CONSTANT_Fieldref, member_at(thread, klass, index, false))
POOL_GETTER(jobject, MethodAt, METHOD_TAGS, member_at(thread, klass, index, true))
POOL_GETTER(jobject, MethodAtIfLoaded, METHOD_TAGS, member_at(thread, klass, index, false))
POOL_GETTER(jobjectArray, MemberRefInfoAt, MEMBER_TAGS, member_texts(thread, file, index))
POOL_GETTER(jint, ClassRefIndexAt, MEMBER_TAGS, file->constants[index].first)
POOL_GETTER(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | 1 << CONSTANT_InvokeDynamic, file->constants[index].second)
POOL_GETTER(jobjectArray, NameAndTypeRefInfoAt, 1 << CONSTANT_NameAndType,
            name_and_type_texts(thread, file, file->constants[index]))
