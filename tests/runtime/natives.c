/* The native half of Natives.java. */
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(Result, name, ...)                                                                                      \
    JNIEXPORT Result Java_Natives_##name(JNIEnv *env, jobject self, ##__VA_ARGS__);                                    \
    JNIEXPORT Result Java_Natives_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

/* Each prints an expression with its value, and then the exception that it left, which it clears. */
#define NUMBER(...) show_number(env, #__VA_ARGS__, (double)(__VA_ARGS__))
#define OBJECT(...) show_object(env, #__VA_ARGS__, __VA_ARGS__)
#define EFFECT(...) (__VA_ARGS__, show_number(env, #__VA_ARGS__, 0))
/* For an exception whose message HotSpot words by what it happens to have seen before. */
#define FAILURE(...) (__VA_ARGS__, show_object(env, #__VA_ARGS__, JNI(GetObjectClass, take_exception(env))))

static jthrowable take_exception(JNIEnv *env) {
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    return exception;
}

static void print_object(JNIEnv *env, jobject object) {
    jclass string = JNI(FindClass, "java/lang/String");
    jmethodID value_of = JNI(GetStaticMethodID, string, "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
    jstring text = JNI(CallStaticObjectMethod, string, value_of, object);
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    printf(" %s", bytes);
    JNI(ReleaseStringUTFChars, text, bytes);
}

static void end_line(JNIEnv *env, jthrowable exception) {
    if (exception) print_object(env, exception);
    puts("");
    fflush(stdout);
}

static void show_number(JNIEnv *env, const char *expression, double value) {
    printf("%s: %.17g", expression, value);
    end_line(env, take_exception(env));
}

static void show_object(JNIEnv *env, const char *expression, jobject value) {
    jthrowable exception = take_exception(env);
    printf("%s:", expression);
    print_object(env, value);
    end_line(env, exception);
}

static void call_void(JNIEnv *env, const char *class_name, const char *name) {
    jclass type = JNI(FindClass, class_name);
    JNI(CallStaticVoidMethod, type, JNI(GetStaticMethodID, type, name, "()V"));
}

JNIEXPORT jint JNI_OnLoad(JavaVM *jvm, void *reserved) {
    JNIEnv *env;
    (*jvm)->GetEnv(jvm, (void **)&env, JNI_VERSION_10);
    NUMBER(JNI(GetVersion));
    OBJECT(JNI(FindClass, "Natives$Base"));
    return JNI_VERSION_1_8;
}

/* Calls a method in all nine ways. */
#define CALLS(Name, SHOW, descriptor, member)                                                                          \
    static void calls_##Name(JNIEnv *env, jclass base, jobject target, jvalue value, ...) {                            \
        jmethodID method = JNI(GetMethodID, base, "m", descriptor);                                                    \
        jmethodID function = JNI(GetStaticMethodID, base, "sm", descriptor);                                           \
        va_list lists[3];                                                                                              \
        for (int i = 0; i < 3; i++) va_start(lists[i], value);                                                         \
        SHOW(JNI(Call##Name##Method, target, method, value.member));                                                   \
        SHOW(JNI(Call##Name##MethodA, target, method, &value));                                                        \
        SHOW(JNI(Call##Name##MethodV, target, method, lists[0]));                                                      \
        SHOW(JNI(CallNonvirtual##Name##Method, target, base, method, value.member));                                   \
        SHOW(JNI(CallNonvirtual##Name##MethodA, target, base, method, &value));                                        \
        SHOW(JNI(CallNonvirtual##Name##MethodV, target, base, method, lists[1]));                                      \
        SHOW(JNI(CallStatic##Name##Method, base, function, value.member));                                             \
        SHOW(JNI(CallStatic##Name##MethodA, base, function, &value));                                                  \
        SHOW(JNI(CallStatic##Name##MethodV, base, function, lists[2]));                                                \
        for (int i = 0; i < 3; i++) va_end(lists[i]);                                                                  \
    }

#define FIELDS(Name, SHOW, descriptor, member)                                                                         \
    CALLS(Name, SHOW, "(" descriptor ")" descriptor, member)                                                           \
    static void members_##Name(JNIEnv *env, jclass base, jobject target, jvalue value) {                               \
        calls_##Name(env, base, target, value, value.member);                                                          \
        jfieldID field = JNI(GetFieldID, JNI(GetObjectClass, target), #member, descriptor);                            \
        jfieldID shared = JNI(GetStaticFieldID, base, "s" #member, descriptor);                                        \
        JNI(Set##Name##Field, target, field, value.member);                                                            \
        JNI(SetStatic##Name##Field, base, shared, value.member);                                                       \
        SHOW(JNI(Get##Name##Field, target, field));                                                                    \
        SHOW(JNI(GetStatic##Name##Field, base, shared));                                                               \
    }

#define PRIMITIVE(Name, Type, descriptor, member)                                                                      \
    FIELDS(Name, NUMBER, descriptor, member)                                                                           \
    static void test_##Name(JNIEnv *env, jclass base, jobject target, Type value) {                                    \
        members_##Name(env, base, target, (jvalue){.member = value});                                                  \
        jarray array = JNI(New##Name##Array, 4);                                                                       \
        JNI(Set##Name##ArrayRegion, array, 1, 1, &value);                                                              \
        Type *elements = JNI(Get##Name##ArrayElements, array, NULL), seen[4];                                          \
        elements[2] = elements[1];                                                                                     \
        JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT);                                                \
        elements[3] = elements[1];                                                                                     \
        JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT);                                                 \
        JNI(Get##Name##ArrayRegion, array, 0, 4, seen);                                                                \
        for (int i = 0; i < 4; i++) NUMBER(seen[i]);                                                                   \
    }

PRIMITIVE(Boolean, jboolean, "Z", z)
PRIMITIVE(Byte, jbyte, "B", b)
PRIMITIVE(Char, jchar, "C", c)
PRIMITIVE(Short, jshort, "S", s)
PRIMITIVE(Int, jint, "I", i)
PRIMITIVE(Long, jlong, "J", j)
PRIMITIVE(Float, jfloat, "F", f)
PRIMITIVE(Double, jdouble, "D", d)
FIELDS(Object, OBJECT, "Ljava/lang/Object;", l)
CALLS(Void, EFFECT, "()V", i)

static jobject construct_from_list(JNIEnv *env, jclass type, jmethodID constructor, ...) {
    va_list list;
    va_start(list, constructor);
    jobject object = JNI(NewObjectV, type, constructor, list);
    va_end(list);
    return object;
}

NATIVE(void, typed, jobject target) {
    jclass base = JNI(GetSuperclass, JNI(GetObjectClass, target));
    test_Boolean(env, base, target, JNI_TRUE);
    test_Byte(env, base, target, -128);
    test_Char(env, base, target, 0xffff);
    test_Short(env, base, target, -2);
    test_Int(env, base, target, 0x7fffffff);
    test_Long(env, base, target, -0x100000001);
    test_Float(env, base, target, 1.5F);
    test_Double(env, base, target, 1e100);
    members_Object(env, base, target, (jvalue){.l = base});
    calls_Void(env, base, target, (jvalue){0});
    jmethodID constructor = JNI(GetMethodID, base, "<init>", "(ID)V");
    OBJECT(JNI(NewObject, base, constructor, 1, 2.5));
    OBJECT(JNI(NewObjectA, base, constructor, (jvalue[]){{.i = 3}, {.d = 4.5}}));
    OBJECT(construct_from_list(env, base, constructor, 5, 6.5));
    OBJECT(JNI(AllocObject, base));
    jclass comparable = JNI(FindClass, "java/lang/Comparable");
    jmethodID compare = JNI(GetMethodID, comparable, "compareTo", "(Ljava/lang/Object;)I");
    NUMBER(JNI(CallIntMethod, target, compare, NULL));
    FAILURE(JNI(CallNonvirtualIntMethod, target, comparable, compare, NULL));
    FAILURE(JNI(CallIntMethod, NULL, compare, NULL));
    OBJECT(JNI(AllocObject, comparable));
    OBJECT(JNI(GetSuperclass, comparable));
    FAILURE(JNI(GetMethodID, JNI(GetObjectClass, target), "<init>", "(ID)V"));
    FAILURE(JNI(GetMethodID, base, "sm", "()V"));
    FAILURE(JNI(GetStaticMethodID, base, "m", "()V"));
    FAILURE(JNI(GetFieldID, base, "si", "I"));
    FAILURE(JNI(GetStaticFieldID, base, "i", "I"));
}

NATIVE(void, classes, jobject loader, jbyteArray defined, jobject method, jobject field) {
    jbyte *bytes = JNI(GetByteArrayElements, defined, NULL);
    jsize size = JNI(GetArrayLength, defined);
    OBJECT(JNI(DefineClass, "Other", loader, bytes, size));
    OBJECT(JNI(DefineClass, NULL, loader, bytes, size));
    FAILURE(JNI(DefineClass, "Natives$Defined", loader, bytes, size));
    FAILURE(JNI(DefineClass, NULL, loader, bytes, 20));
    JNI(ReleaseByteArrayElements, defined, bytes, 0);
    const char *names[] = {"[[I", "[LNatives;", "LNatives;", "java.lang.String", "Absent", "[LAbsent;", "[V", "I", ""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) OBJECT(JNI(FindClass, names[i]));
    jclass integer = JNI(FindClass, "java/lang/Integer"), number = JNI(GetSuperclass, integer);
    NUMBER(JNI(IsAssignableFrom, integer, number) + 2 * JNI(IsAssignableFrom, number, integer));
    NUMBER(JNI(IsInstanceOf, NULL, number) + 2 * JNI(IsInstanceOf, loader, number));
    OBJECT(JNI(GetSuperclass, JNI(GetObjectClass, defined)));
    OBJECT(JNI(GetModule, number));
    OBJECT(JNI(GetModule, NULL));
    OBJECT(JNI(CallObjectMethod, number, JNI(FromReflectedMethod, method)));
    NUMBER(JNI(GetStaticIntField, integer, JNI(FromReflectedField, field)));
    OBJECT(JNI(ToReflectedField, integer, JNI(FromReflectedField, field), JNI_TRUE));
    OBJECT(JNI(ToReflectedMethod, integer, JNI(FromReflectedMethod, method), JNI_FALSE));
    OBJECT(JNI(ToReflectedMethod, integer, JNI(GetMethodID, integer, "<init>", "(I)V"), JNI_FALSE));
}

NATIVE(void, strings, jstring text) {
    NUMBER(JNI(GetStringLength, text));
    NUMBER(JNI(GetStringUTFLength, text));
    const jchar *units = JNI(GetStringChars, text, NULL);
    OBJECT(JNI(NewString, units + 1, 5));
    JNI(ReleaseStringChars, text, units);
    units = JNI(GetStringCritical, text, NULL);
    jchar unit = units[3];
    JNI(ReleaseStringCritical, text, units);
    NUMBER(unit);
    NUMBER((JNI(GetStringRegion, text, 5, 1, &unit), unit));
    EFFECT(JNI(GetStringRegion, text, 6, 0, &unit));
    EFFECT(JNI(GetStringRegion, text, 6, 1, &unit));
    char bytes[16];
    memset(bytes, 'x', sizeof bytes);
    EFFECT(JNI(GetStringUTFRegion, text, -1, 1, bytes));
    EFFECT(JNI(GetStringUTFRegion, text, 1, 4, bytes));
    OBJECT(JNI(NewStringUTF, bytes));
    OBJECT(JNI(NewStringUTF, NULL));
    OBJECT(JNI(NewString, NULL, 0));
}

NATIVE(void, arrays, jobject direct, jobject heap) {
    jobjectArray classes = JNI(NewObjectArray, 2, JNI(GetObjectClass, self), self);
    EFFECT(JNI(SetObjectArrayElement, classes, 0, NULL));
    for (jsize i = -1; i <= 2; i++) OBJECT(JNI(GetObjectArrayElement, classes, i));
    EFFECT(JNI(SetObjectArrayElement, classes, 2, self));
    EFFECT(JNI(SetObjectArrayElement, classes, 1, classes));
    OBJECT(JNI(NewIntArray, -1));
    jintArray numbers = JNI(NewIntArray, 3);
    EFFECT(JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, JNI(GetObjectClass, numbers), NULL), 0, self));
    jint *outer = JNI(GetPrimitiveArrayCritical, numbers, NULL), *inner = JNI(GetPrimitiveArrayCritical, numbers, NULL);
    inner[2] = 7;
    JNI(ReleasePrimitiveArrayCritical, numbers, inner, 0);
    JNI(ReleasePrimitiveArrayCritical, numbers, outer, 0);
    jint number = 0;
    NUMBER((JNI(GetIntArrayRegion, numbers, 2, 1, &number), number));
    EFFECT(JNI(GetIntArrayRegion, numbers, 2, 0x7fffffff, &number));
    EFFECT(JNI(SetIntArrayRegion, numbers, 0, -1, &number));
    NUMBER(*(char *)JNI(GetDirectBufferAddress, direct) + JNI(GetDirectBufferCapacity, direct));
    NUMBER(JNI(GetDirectBufferAddress, heap) == NULL);
    NUMBER(JNI(GetDirectBufferCapacity, heap));
    OBJECT(JNI(NewDirectByteBuffer, &number, sizeof number));
}

NATIVE(void, references) {
    jobject local = JNI(NewStringUTF, "referent"), global = JNI(NewGlobalRef, local),
            weak = JNI(NewWeakGlobalRef, local);
    jobject all[] = {NULL, self, local, global, weak};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) NUMBER(JNI(GetObjectRefType, all[i]));
    JNI(DeleteLocalRef, local);
    call_void(env, "java/lang/System", "gc");
    JNI(PushLocalFrame, 16);
    OBJECT(JNI(NewLocalRef, weak));
    JNI(PopLocalFrame, NULL);
    JNI(DeleteGlobalRef, global);
    call_void(env, "java/lang/System", "gc");
    NUMBER(JNI(IsSameObject, weak, NULL));
    JNI(DeleteWeakGlobalRef, weak);
    NUMBER(JNI(EnsureLocalCapacity, 1000) + 2 * JNI(EnsureLocalCapacity, -1) + 4 * JNI(PushLocalFrame, -1));
    JNI(PushLocalFrame, 1);
    local = JNI(PopLocalFrame, JNI(NewStringUTF, "survivor"));
    /* More than a thread has room for, unless the deleted ones are reused. */
    for (int i = 0; i < 1100000; i++) {
        jobject next = JNI(NewLocalRef, local);
        JNI(DeleteLocalRef, local);
        local = next;
    }
    OBJECT(local);
}

NATIVE(void, exceptions) {
    jclass error = JNI(FindClass, "java/lang/Error");
    EFFECT(JNI(ThrowNew, error, NULL));
    EFFECT(JNI(ThrowNew, JNI(FindClass, "java/util/EmptyStackException"), "no such constructor"));
    JNI(ThrowNew, error, "described");
    jboolean before = JNI(ExceptionCheck);
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionDescribe);
    NUMBER(before + 2 * JNI(ExceptionCheck));
    JNI(Throw, exception);
    JNI(DeleteLocalRef, JNI(FindClass, "java/util/BitSet"));
}

static void *visit(void *jvm_pointer) {
    JavaVM *jvm = jvm_pointer;
    for (int daemon = 0; daemon < 2; daemon++) {
        JNIEnv *env;
        jint before = (*jvm)->GetEnv(jvm, (void **)&env, JNI_VERSION_1_2);
        JavaVMAttachArgs arguments = {JNI_VERSION_1_2, "visitor", NULL};
        (daemon ? (*jvm)->AttachCurrentThreadAsDaemon : (*jvm)->AttachCurrentThread)(jvm, (void **)&env, &arguments);
        NUMBER(before);
        call_void(env, "Natives", "describeThread");
        JNI(MonitorEnter, JNI(FindClass, "Natives"));
        (*jvm)->DetachCurrentThread(jvm);
    }
    return NULL;
}

NATIVE(void, threads, jobject lock) {
    JavaVM *jvm;
    JNI(GetJavaVM, &jvm);
    pthread_t visitor;
    pthread_create(&visitor, NULL, visit, (void *)jvm);
    pthread_join(visitor, NULL);
    NUMBER((*jvm)->DetachCurrentThread(jvm));
    NUMBER((*jvm)->GetEnv(jvm, &(void *){0}, 0x7f0000));
    NUMBER(JNI(MonitorEnter, lock));
    NUMBER(JNI(MonitorExit, lock));
    FAILURE(JNI(MonitorExit, lock));
    FAILURE(JNI(MonitorEnter, NULL));
}

static jint first(JNIEnv *env, jclass self) { return 1; }
static jint second(JNIEnv *env, jclass self) { return 2; }

NATIVE(void, registration) {
    jmethodID registered = JNI(GetStaticMethodID, self, "registered", "()I");
    JNINativeMethod methods[] = {{"registered", "()I", first},
                                 {"registered", "()I", second},
                                 {"describeThread", "()V", first},
                                 {"registered", "()J", first}};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        NUMBER(JNI(RegisterNatives, self, &methods[i], 1));
        NUMBER(JNI(CallStaticIntMethod, self, registered));
    }
    NUMBER(JNI(UnregisterNatives, self));
    NUMBER(JNI(CallStaticIntMethod, self, registered));
}

NATIVE(jint, overloaded___3I, jintArray values) { return JNI(GetArrayLength, values); }
NATIVE(jint, overloaded__Ljava_lang_String_2, jstring text) { return JNI(GetStringLength, text); }
NATIVE(jint, under_1score_00024_000e9) { return 5; }
NATIVE(jint, truthy, jint bits) { return bits; }
NATIVE(jint, lowByte, jint bits) { return bits; }

NATIVE(jfloat, inRegisters, jfloat a, jlong b, jdouble c, jbyte d, jobject e, jfloat f) {
    return (jfloat)(a + (double)(b >> 36) * 10 + c * 1000 + d * 10000 + (e != NULL) + f / 8);
}

NATIVE(jdouble, onTheStack, jint a, jlong b, jshort c, jchar d, jobject e, jboolean f, jbyte g, jfloat h, jdouble i,
       jfloat j, jdouble k, jfloat l, jdouble m, jfloat n, jdouble o, jfloat p) {
    double values[] = {a, (double)b, c, d, e == NULL, f, g, h, i, j, k, l, m, n, o, p}, sum = 0;
    for (size_t index = 0; index < sizeof values / sizeof *values; index++) sum = 3 * sum + values[index];
    return sum;
}

NATIVE(void, spinUntilSet) {
    jfieldID set = JNI(GetStaticFieldID, self, "set", "Z");
    while (!JNI(GetStaticBooleanField, self, set)) continue;
}

/* The caller's system thread, or 0 if a call into Java changes it. */
NATIVE(jlong, systemThread, jobject meanwhile) {
    pid_t before = gettid();
    JNI(CallVoidMethod, meanwhile, JNI(GetMethodID, JNI(GetObjectClass, meanwhile), "run", "()V"));
    return gettid() == before ? before : 0;
}

NATIVE(void, recurse) {
    jmethodID recurse = JNI(GetStaticMethodID, self, "recurse", "()V");
    if (recurse) JNI(CallStaticVoidMethod, self, recurse);
}

NATIVE(jboolean, holdsOwnLock) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"),
               self);
}
