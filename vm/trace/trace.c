#include "vm/trace/trace.h"

#include "vm/trace/dispatches.h"
#include "vm/trace/events.h"
#include "vm/trace/methods.h"
#include "vm/trace/records.h"
#include "vm/vm.h"

enum { TRACE_FORMAT = 1 };

bool trace_start(void) {
    const TraceOptions *options = &vm.options.trace;
    if (!records_open(options->file)) return false;
    record_begin("start");
    record_number("format", TRACE_FORMAT);
    record_end();
    /* In plain mode no call is optimised away, whoever makes it. */
    vm.options.plain = !options->registers;
    vm.observer = options->registers ? &dispatch_observer : &event_observer;
    atexit(options->registers ? record_register_code : record_summaries);
    return true;
}
