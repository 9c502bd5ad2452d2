/* How classes relate through InnerClasses, EnclosingMethod, nests and sealing. */
#pragma once

#include "vm/classes/class.h"

/* The entry of the class's InnerClasses attribute that describes the class itself, or NULL. */
const InnerClass *own_inner_class_entry(const Class *klass);

/* Class.getModifiers, which for a nested class are those of that entry. */
int class_modifiers(const Class *klass);
