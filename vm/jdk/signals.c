/* jdk.internal.misc.Signal. A handler only counts its signal, and a thread that waits outside the VM passes it on. */
#include "vm/interp/invoke.h"
#include "vm/jdk/objects.h"
#include "vm/threads/lifecycle.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* What the class library passes and expects in place of a handler, beside SIG_DFL and SIG_IGN. */
#define JAVA_HANDLER ((sighandler_t)2)
#define REFUSED ((sighandler_t) - 1)

static atomic_uint pending[NSIG];
static sem_t arrivals;

static void count_signal(int number) {
    int saved = errno;
    pending[number]++;
    sem_post(&arrivals);
    errno = saved;
}

static void dispatch(int number) {
    Thread *thread = thread_attach(true);
    if (!thread) return;
    if (thread_create_peer(thread, "Signal Dispatcher", NULL))
        call_static(thread, system_class(thread, "jdk/internal/misc/Signal"), "dispatch", "(I)V", number);
    thread_detach(thread);
}

static void *run_dispatcher(void *unused) {
    for (;;) {
        sem_wait(&arrivals);
        for (int number = 1; number < NSIG; number++)
            for (; pending[number]; pending[number]--) dispatch(number);
    }
}

static sighandler_t install(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;
    return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : REFUSED;
}

static bool has_disposition(int number, sighandler_t handler) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == handler;
}

static void overlook_signal(int number) {}

static void refuse_thread_dump(int number) {
    static const char message[] = "SIGQUIT: thread dumps and attaching are not supported by jvmdiff's VM\n";
    int saved = errno;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    errno = saved;
}

static void start_dispatcher(void) {
    if (has_disposition(SIGQUIT, SIG_DFL)) install(SIGQUIT, refuse_thread_dump);
    /* A failed write has to end in an IOException. Unlike SIG_IGN, a handler is not passed on to child processes. */
    if (has_disposition(SIGPIPE, SIG_DFL)) install(SIGPIPE, overlook_signal);
    if (has_disposition(SIGXFSZ, SIG_DFL)) install(SIGXFSZ, overlook_signal);
    sem_init(&arrivals, 0, 0);
    pthread_t id;
    if (pthread_create(&id, NULL, run_dispatcher, NULL) == 0) pthread_detach(id);
}

/* A process that was started with one of these ignored, as by nohup, keeps ignoring it. */
static bool is_ignored_shutdown_signal(int number) {
    return (number == SIGHUP || number == SIGINT || number == SIGTERM) && has_disposition(number, SIG_IGN);
}

JVM_FUNCTION(sighandler_t, JVM_RegisterSignal, jint number, sighandler_t handler) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_dispatcher);
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT) return REFUSED;
    if (is_ignored_shutdown_signal(number)) return SIG_IGN;
    sighandler_t previous = install(number, handler == JAVA_HANDLER ? count_signal : handler);
    return previous == count_signal ? JAVA_HANDLER : previous;
}

JVM_FUNCTION(jboolean, JVM_RaiseSignal, jint number) { return !is_ignored_shutdown_signal(number) && !raise(number); }

JVM_FUNCTION(jint, JVM_FindSignal, const char *name) {
    if (strncmp(name, "SIG", 3) == 0) name += 3;
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) && strcmp(sigabbrev_np(number), name) == 0) return number;
    return strcmp(name, "IO") == 0 ? SIGIO : strcmp(name, "CLD") == 0 ? SIGCHLD : -1;
}
