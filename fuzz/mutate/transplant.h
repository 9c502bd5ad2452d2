/* Moves real code into a case, cut loose from the program that it came from.
 *
 * The method becomes public and static, with `this` as its first parameter. Its instructions and control flow stay.
 * Classes other than String and StringBuilder become Object, and the fields that it uses become static ones of the host
 * that start with some value. A few methods that it calls in its own class come along. Any other call that is not of a
 * listed member of the JDK drops its arguments and gives a constant. */
#pragma once

#include "fuzz/model/model.h"
#include "fuzz/random.h"

/* Picks a method of the donor, preferring long ones, and returns its copy in the host, which is no interface. Returns
 * NULL if none suits, and the host is then to be thrown away. */
MemberModel *transplant_method(Arena *arena, Random *random, const ClassModel *donor, ClassModel *host);
