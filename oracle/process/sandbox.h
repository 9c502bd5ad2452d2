/* What keeps an untrusted case from the rest of the machine. */
#pragma once

/* Returns a Landlock ruleset, for the caller to close, that allows writing under `folder` alone, and no TCP or signals
 * to the outside as far as the kernel can forbid them. Returns -1 where the kernel has no Landlock. */
int sandbox_prepare(const char *folder);

/* Puts the calling process and its descendants under the ruleset, unless that is -1, and keeps them in their process
 * group, where the harness can find them. Safe between fork and exec. */
void sandbox_enter(int ruleset);
