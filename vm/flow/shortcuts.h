/* Steps through the commonest instructions with one dispatch each. Only the plain case of an instruction is taken, in
 * which it passes every check and loads no class; the rest, and every failure, is left to the engine's general path. */
#pragma once

#include "vm/flow/engine.h"

/* Applies instructions from `offset`, whose types are the current ones, and returns the offset of the first that it
 * leaves. It leaves any that has a frame or is a branch's target, and the last of the code. */
uint32_t flow_take_shortcuts(Flow *flow, uint32_t offset);
