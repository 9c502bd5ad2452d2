#include "vm/heap/handles.h"

#include "vm/vm.h"

Handle hold_globally(Object *object, GlobalKind kind) {
    if (!object) return NULL;
    GlobalHandles *globals = &vm.globals;
    GlobalHandle *handle;
    if (globals->free.count) {
        handle = VEC_POP(globals->free);
    } else {
        handle = ARENA_NEW(&globals->arena, GlobalHandle, 1);
        VEC_PUSH(globals->all, handle);
    }
    *handle = (GlobalHandle){object, kind};
    return (Handle)handle;
}

void release_global(Handle handle) {
    GlobalHandle *global = (GlobalHandle *)handle;
    if (!global || global->kind == GLOBAL_FREE) return;
    *global = (GlobalHandle){NULL, GLOBAL_FREE};
    VEC_PUSH(vm.globals.free, global);
}
