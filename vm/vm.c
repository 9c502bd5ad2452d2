#include "vm/vm.h"

Vm vm;
