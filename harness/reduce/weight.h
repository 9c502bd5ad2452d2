/* How far a case is from the plainest one. Only a lighter candidate is tested, so a reduction ends, and ends in much
 * the same form wherever it began. */
#pragma once

#include "fuzz/model/model.h"

enum {
    PLAIN_VERSION = 49, /* the last that needs no stack maps, and so the one that most JVMs take */
    PLAIN_CLASS_FLAGS = ACC_PUBLIC | ACC_SUPER,
    PLAIN_MEMBER_FLAGS = ACC_PUBLIC | ACC_STATIC,
};

/* Plain names are one of these and a number. HotSpot's presets know a case's classes by the T. */
enum { CLASS_LETTER = 'T', METHOD_LETTER = 'm', FIELD_LETTER = 'f' };

uint64_t model_weight(const CaseModel *model);
/* Of a number: 0 is the lightest, then 1 and -1. */
unsigned constant_weight(char type, uint64_t bits);
unsigned name_weight(const char *name, char letter);
/* Whether the driver calls it by itself, and with no arguments. */
bool method_is_direct(const MemberModel *method);
/* The bits of a small whole number as a value of the type. */
uint64_t bits_of_whole(char type, int value);
