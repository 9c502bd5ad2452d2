#include "vm/jni/native.h"

#include "vm/heap/handles.h"
#include "vm/jni/binding.h"
#include "vm/jni/enter.h"
#include "vm/threads/waiting.h"

/* A callee ignores the registers that it has no parameter for, and a float travels in the low half of a double's
 * register. So these two types stand for every function whose arguments fit in registers. */
#define REGISTER_TYPES                                                                                                 \
    uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double, double, double, double, double,        \
        double, double
#define REGISTERS(i, f)                                                                                                \
    i[0].bits, i[1].bits, i[2].bits, i[3].bits, i[4].bits, i[5].bits, f[0].d, f[1].d, f[2].d, f[3].d, f[4].d, f[5].d,  \
        f[6].d, f[7].d
typedef uint64_t IntegerFunction(REGISTER_TYPES);
typedef double FloatFunction(REGISTER_TYPES);

static inline bool is_floating(char letter) { return letter == 'F' || letter == 'D'; }

static inline Slot native_argument(Thread *thread, char letter, Slot value) {
    return letter == 'L' ? (Slot){.bits = (uintptr_t)hold(thread, value.ref)} : value;
}

static inline void enter_native(Thread *thread, const NativeBinding *binding) {
    if (!binding->keeps_turn) leave_vm(&(VmEntry){thread, .from_native = true});
}

__attribute__((no_sanitize("function"))) static inline Slot call_directly(Thread *thread, const NativeBinding *binding,
                                                                          Handle self, const Slot *argument) {
    Slot integers[INTEGER_REGISTERS] = {{(uintptr_t)&thread->jni}, {(uintptr_t)self}}, *integer = integers + 2;
    Slot floats[FLOAT_REGISTERS] = {0}, *floating = floats;
    for (const char *letter = binding->parameters; *letter; argument += type_slots(*letter++))
        *(is_floating(*letter) ? floating++ : integer++) = native_argument(thread, *letter, *argument);
    void *function = binding->function;
    enter_native(thread, binding);
    if (is_floating(binding->result)) return (Slot){.d = ((FloatFunction *)function)(REGISTERS(integers, floats))};
    return (Slot){.bits = ((IntegerFunction *)function)(REGISTERS(integers, floats))};
}

__attribute__((noinline)) static Slot call_through_ffi(Thread *thread, const NativeBinding *binding, Handle self,
                                                       const Slot *argument) {
    unsigned count = binding->cif->nargs;
    Slot values[count], *value = values, result = {0};
    void *addresses[count];
    (value++)->bits = (uintptr_t)&thread->jni;
    (value++)->bits = (uintptr_t)self;
    for (const char *letter = binding->parameters; *letter; argument += type_slots(*letter++))
        *value++ = native_argument(thread, *letter, *argument);
    for (unsigned i = 0; i < count; i++) addresses[i] = &values[i];
    void *function = binding->function;
    enter_native(thread, binding);
    ffi_call(binding->cif, FFI_FN(function), &result, addresses);
    return result;
}

/* C leaves the rest of the register undefined, and any byte but zero is true to it. */
static inline Slot java_result(char letter, Slot result) {
    switch (letter) {
    case 'Z': return (Slot){.j = (uint8_t)result.i != 0};
    case 'B': return (Slot){.j = (int8_t)result.i};
    case 'C': return (Slot){.j = (uint16_t)result.i};
    case 'S': return (Slot){.j = (int16_t)result.i};
    case 'L': return (Slot){.ref = deref((Handle)(uintptr_t)result.bits)};
    default: return result;
    }
}

Slot call_native(Thread *thread, Method *method, Slot *arguments) {
    if (UNLIKELY(!method->native || !method->native->function) && !bind_native(thread, method)) return (Slot){0};
    const NativeBinding *binding = method->native;
    HANDLE_SCOPE(thread);
    Object **outer_floor = thread->native_floor;
    size_t outer_frames = thread->local_frames.count;
    thread->native_floor = thread->handle_top;
    Handle self = hold(thread, method_is(method, ACC_STATIC) ? method->owner->mirror : (arguments++)->ref);
    Slot result = LIKELY(!binding->cif) ? call_directly(thread, binding, self, arguments)
                                        : call_through_ffi(thread, binding, self, arguments);
    enter_vm(thread);
    if (UNLIKELY(has_request(thread))) honour_requests(thread);
    thread->native_floor = outer_floor;
    thread->local_frames.count = outer_frames;
    return UNLIKELY(thread->exception) ? (Slot){0} : java_result(binding->result, result);
}
