/* Turns what happens in traced methods into records. */
#pragma once

#include "vm/interp/observer.h"
#include "vm/vm.h"

extern const Observer event_observer;
