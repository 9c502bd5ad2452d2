#include "vm/classes/package_access.h"

#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/stack.h"

#define CHECK "checkPackageAccess"

/* A security manager has classes of its own to resolve. */
static bool is_checking(const Thread *thread) {
    for (Activation at = innermost_activation(thread); at.method; at = caller_of(at))
        if (at.method->owner == vm.known.ClassLoader && strcmp(at.method->info->name, CHECK) == 0) return true;
    return false;
}

Class *check_package_access(Thread *thread, const Loader *loader, Object *domain, Class *klass) {
    if (!klass || !domain || !loader->object || !get_ref(vm.known.System->mirror, vm.known.security_manager) ||
        !class_element(klass)->file || is_checking(thread))
        return klass;
    HANDLE_SCOPE(thread);
    Handle object = hold(thread, loader->object), mirror = hold(thread, class_element(klass)->mirror);
    call_special(thread, object, vm.known.ClassLoader, CHECK, "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
                 mirror, hold(thread, domain));
    return thread->exception ? NULL : klass;
}
