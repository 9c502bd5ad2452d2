/* Finds what works on a JVM that may not be finished. */
#pragma once

#include "harness/compare/panel.h"

/* Prints a line for each thing tried, and then the `fuzz` command that keeps to what works. The status is
 * STATUS_DIFFERENCE if something does not work, and STATUS_TROUBLE if the JVM cannot be tested at all. */
Status doctor_examine(const Panel *panel, Jvm *subject);
