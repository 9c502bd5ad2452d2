/* Changes the names of classes and members wherever a class declares or mentions them. */
#pragma once

#include "fuzz/model/model.h"

/* Each callback gets the old names, and returns the new one or NULL to leave it. Either may be NULL. */
typedef struct {
    void *user;
    /* Never asked about an array class, but about the class of its elements. */
    const char *(*class_name)(void *user, const char *name);
    const char *(*member_name)(void *user, const char *owner, const char *name, const char *descriptor);
} Renamer;

/* Strings and generic signatures stay as they are. Nothing is changed or allocated where the renamer leaves every name,
 * so this also serves to visit them. */
void class_rename(Arena *arena, ClassModel *klass, const Renamer *renamer);
/* The same for one member of a class called `owner`. */
void member_rename(Arena *arena, const char *owner, MemberModel *member, const Renamer *renamer);
