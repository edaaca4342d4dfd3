/* Starts child processes, and tells when they have ended. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host-shim/node/native.h"

static void free_strings(JSContext *ctx, char **strings)
{
    for (char **each = strings; each && *each; each++)
        js_free(ctx, *each);
    js_free(ctx, strings);
}

/* Returns a list that ends with NULL, for free_strings. */
static char **to_strings(JSContext *ctx, JSValueConst array)
{
    int64_t count;
    if (JS_GetLength(ctx, array, &count) < 0)
        return NULL;
    char **strings = js_mallocz(ctx, (count + 1) * sizeof *strings);
    for (int64_t i = 0; strings && i < count; i++) {
        JSValue string = JS_GetPropertyInt64(ctx, array, i);
        strings[i] = JS_IsException(string) ? NULL : rh_to_path(ctx, string);
        JS_FreeValue(ctx, string);
        if (!strings[i]) {
            free_strings(ctx, strings);
            return NULL;
        }
    }
    return strings;
}

typedef struct request {
    char *file;
    char **arguments;
    char **environment;
    char *folder; /* empty for our own */
    const int32_t *descriptors;
    int descriptor_count;
    bool is_detached;
} request;

/* Returns an errno. posix_spawn, unlike execvp, never hands a file to a shell. */
static int start(const request *wanted, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = 0;
    for (int i = 0; i < wanted->descriptor_count && !error; i++) {
        if (wanted->descriptors[i] >= 0)
            error = posix_spawn_file_actions_adddup2(&actions, wanted->descriptors[i], i);
    }
    if (!error && *wanted->folder)
        error = posix_spawn_file_actions_addchdir_np(&actions, wanted->folder);

    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    short flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    if (wanted->is_detached)
        flags |= POSIX_SPAWN_SETSID;
    posix_spawnattr_setflags(&attributes, flags);
    if (!error)
        error = posix_spawn(child, wanted->file, &actions, &attributes, wanted->arguments,
                            wanted->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

RH_NATIVE(spawn)
{
    request wanted = {.is_detached = JS_ToBool(ctx, argv[5])};
    wanted.file = rh_to_path(ctx, argv[0]);
    wanted.arguments = wanted.file ? to_strings(ctx, argv[1]) : NULL;
    wanted.environment = wanted.arguments ? to_strings(ctx, argv[2]) : NULL;
    wanted.folder = wanted.environment ? rh_to_path(ctx, argv[3]) : NULL;
    size_t size = 0;
    wanted.descriptors = wanted.folder ? (void *)JS_GetArrayBuffer(ctx, &size, argv[4]) : NULL;
    wanted.descriptor_count = (int)(size / sizeof *wanted.descriptors);
    JSValue result = JS_EXCEPTION;
    if (wanted.descriptors) {
        pid_t child = 0;
        int error = start(&wanted, &child);
        result = JS_NewInt32(ctx, error ? -error : child);
    }
    js_free(ctx, wanted.file);
    free_strings(ctx, wanted.arguments);
    free_strings(ctx, wanted.environment);
    js_free(ctx, wanted.folder);
    return result;
}

typedef struct exit_watch {
    pid_t child;
    int ends[2];
} exit_watch;

/* Leaves the child unreaped, so that its id is not reused while script may still signal it. */
static void *close_at_exit(void *opaque)
{
    exit_watch *watch = opaque;
    siginfo_t details;
    waitid(P_PID, watch->child, &details, WEXITED | WNOWAIT);
    close(watch->ends[1]);
    free(watch);
    return NULL;
}

/* Returns an errno. Signals stay with script's thread, whose wait they have to interrupt. */
static int start_watching(exit_watch *watch)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, close_at_exit, watch);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error)
        pthread_detach(thread);
    return error;
}

/* A thread does the job of pidfd_open, which sandboxes often lack. */
RH_NATIVE(watch_exit)
{
    int32_t child;
    int ends[2];
    if (JS_ToInt32(ctx, &child, argv[0]) < 0)
        return JS_EXCEPTION;
    if (pipe2(ends, O_CLOEXEC) < 0)
        return rh_result_of(ctx, -1);
    exit_watch *watch = malloc(sizeof *watch);
    if (watch)
        *watch = (exit_watch){child, {ends[0], ends[1]}};
    int error = watch ? start_watching(watch) : ENOMEM;
    if (!error)
        return JS_NewInt32(ctx, ends[0]);
    close(ends[0]);
    close(ends[1]);
    free(watch);
    return JS_NewInt32(ctx, -error);
}

bool rh_add_child_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("spawn", 6, spawn),
        JS_CFUNC_DEF("watchExit", 1, watch_exit),
    };
    static const JSCFunctionListEntry groups[] = {RH_GROUP("children", functions)};
    return RH_ADD_FUNCTIONS(ctx, native, groups);
}
