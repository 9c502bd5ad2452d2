/* What the system lets this process use. */
#pragma once

#include <stddef.h>

/* In bytes: the least of the machine's memory, the container's limit and the limit on address space. */
size_t available_memory(void);
