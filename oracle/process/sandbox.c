#include "oracle/process/sandbox.h"

#include "vm/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Debian 12's headers end at version 2 of Landlock, while its users may run any kernel. */
typedef struct {
    uint64_t files, network, scopes;
} Ruleset;

enum {
    TRUNCATE_FILE = 1 << 14,
    BIND_AND_CONNECT_TCP = 3,
    SCOPE_SOCKETS_AND_SIGNALS = 3,
    CHANGE_FILES = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                   LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                   LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                   LANDLOCK_ACCESS_FS_MAKE_SYM,
};

static Ruleset rights_to_withhold(long version) {
    return (Ruleset){
        .files = CHANGE_FILES | (version >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0) | (version >= 3 ? TRUNCATE_FILE : 0),
        .network = version >= 4 ? BIND_AND_CONNECT_TCP : 0,
        .scopes = version >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0,
    };
}

static void allow(int ruleset, const char *path, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) return;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

int sandbox_prepare(const char *folder) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1) return -1;
    Ruleset rights = rights_to_withhold(version);
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0);
    if (ruleset < 0) return -1;
    allow(ruleset, folder, rights.files & ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK));
    allow(ruleset, "/dev/null", rights.files & (LANDLOCK_ACCESS_FS_WRITE_FILE | TRUNCATE_FILE));
    return ruleset;
}

static void forbid_leaving_the_group(void) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setsid, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setpgid, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog program = {COUNT_OF(filter), filter};
    /* Without the flag, older kernels turn off speculation past stores, which slows an interpreter badly. */
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
}

void sandbox_enter(int ruleset) {
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    forbid_leaving_the_group();
    if (ruleset >= 0 && syscall(SYS_landlock_restrict_self, ruleset, 0) != 0) _exit(126);
}
