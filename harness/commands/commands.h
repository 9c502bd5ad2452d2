#pragma once

#include "harness/cli/command.h"

#define COMMAND(name) extern const Command name##_command;
#include "harness/commands/commands.def"
#undef COMMAND
