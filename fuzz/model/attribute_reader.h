/* Reads an attribute into the model's one form: its bytes, and the places in them that name constants. */
#pragma once

#include "fuzz/model/attribute.h"
#include "fuzz/model/pool_reader.h"

/* Appends the attribute. Of a malformed body, the constants are found as far as it can be followed. Returns NULL if the
 * attribute has no name. */
AttributeModel *read_attribute(PoolReader *reader, const Part *part, AttributeList *list);
