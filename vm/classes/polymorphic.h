/* The signature polymorphic methods that the VM runs itself (JVMS 2.9.3): MethodHandle.invokeBasic and linkTo*. */
#pragma once

#include "vm/classes/class.h"

typedef enum {
    POLYMORPHIC_NONE,
    POLYMORPHIC_INVOKE_BASIC,
    POLYMORPHIC_LINK_TO_STATIC,
    POLYMORPHIC_LINK_TO_SPECIAL,
    POLYMORPHIC_LINK_TO_VIRTUAL,
    POLYMORPHIC_LINK_TO_INTERFACE,
} PolymorphicKind;

PolymorphicKind polymorphic_kind(const Method *method);

/* The native method of MethodHandle that stands for such a name with this very descriptor. Returns NULL for any other
 * name. Never collects. */
Method *polymorphic_intrinsic(const char *name, const char *descriptor);
