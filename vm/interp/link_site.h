/* Links an instruction when it first runs, so that its errors come at that point (JVMS 5.4). All may collect. */
#pragma once

#include "vm/interp/steps.h"

/* Resolves what the instruction names, and turns it into the step that uses that. A call comes here again when it meets
 * a new class of receiver. Returns the step to run now, or NO_STEP with an exception pending. */
Step link_site(Thread *thread, Frame *frame, Insn *insn);

/* Becomes `step` for good, unless `klass` is still being initialised: other threads must then wait for it. */
Step settle_site(Frame *frame, const Insn *insn, Step step, const Class *klass);
