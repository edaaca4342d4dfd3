/* The system calls that lib/ makes directly, as `native.system`. Each returns the kernel's result,
 * or minus errno. Only calls that x86-64 and arm64 both have are used. */
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host-shim/node/native.h"

#define MOST_ARGUMENTS 6

/* One letter stands for each argument that the kernel takes.
 *
 *   n  a number from script             .  AT_FDCWD
 *   p  a path from script               0  zero
 *   b  a Uint8Array from script         l  the length of that array
 */
/* clang-format off */
#define SYSTEM_CALLS(X)                                 \
    X(access,       faccessat,         ".pn")           \
    X(chmod,        fchmodat,          ".pn")           \
    X(chown,        fchownat,          ".pnnn")         \
    X(close,        close,             "n")             \
    X(fchmod,       fchmod,            "nn")            \
    X(fchown,       fchown,            "nnn")           \
    X(fcntl,        fcntl,             "nnn")           \
    X(fdatasync,    fdatasync,         "n")             \
    X(fsync,        fsync,             "n")             \
    X(ftruncate,    ftruncate,         "nn")            \
    X(futimes,      utimensat,         "n0b0")          \
    X(getpriority,  getpriority,       "0n")            \
    X(getrandom,    getrandom,         "bl0")           \
    X(getrusage,    getrusage,         "0b")            \
    X(inotifyAdd,   inotify_add_watch, "npn")           \
    X(inotifyInit,  inotify_init1,     "n")             \
    X(ioctl,        ioctl,             "nnb")           \
    X(link,         linkat,            ".p.p0")         \
    X(mkdir,        mkdirat,           ".pn")           \
    X(open,         openat,            ".pnn")          \
    X(receive,      recvfrom,          "nbln00")        \
    X(rename,       renameat,          ".p.p")          \
    X(send,         sendto,            "nbln00")        \
    X(setpriority,  setpriority,       "0nn")           \
    X(shutdown,     shutdown,          "nn")            \
    X(socketpair,   socketpair,        "nn0b")          \
    X(statfs,       statfs,            "pb")            \
    X(symlink,      symlinkat,         "p.p")           \
    X(unlink,       unlinkat,          ".pn")           \
    X(utimes,       utimensat,         ".pbn")          \
    X(wait,         wait4,             "nb00")
/* clang-format on */

#define AS_INDEX(name, call, letters) CALL_##name,
enum {
    SYSTEM_CALLS(AS_INDEX)
};

#define AS_ROW(name, call, letters) {SYS_##call, letters},
static const struct system_call {
    int number;
    char letters[MOST_ARGUMENTS + 1];
} system_calls[] = {SYSTEM_CALLS(AS_ROW)};

typedef struct arguments {
    int64_t words[MOST_ARGUMENTS];
    char *paths[MOST_ARGUMENTS]; /* for js_free */
} arguments;

/* Runs no script, so nothing can detach an array whose address it has taken. */
static bool read_arguments(JSContext *ctx, const char *letters, JSValueConst *argv, arguments *out)
{
    size_t length = 0;
    for (int i = 0; letters[i]; i++) {
        int64_t *word = &out->words[i];
        switch (letters[i]) {
        case 'n':
            if (!JS_IsNumber(*argv)) {
                JS_ThrowTypeError(ctx, "a system call needs a number");
                return false;
            }
            JS_ToInt64(ctx, word, *argv++);
            break;
        case 'p':
            out->paths[i] = rh_to_path(ctx, *argv++);
            *word = (intptr_t)out->paths[i];
            if (!*word)
                return false;
            break;
        case 'b':
            *word = (intptr_t)JS_GetUint8Array(ctx, &length, *argv++);
            if (!*word)
                return false;
            break;
        case 'l':
            *word = (int64_t)length;
            break;
        default:
            *word = letters[i] == '.' ? AT_FDCWD : 0;
        }
    }
    return true;
}

static JSValue make_call(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                         int index)
{
    (void)receiver;
    (void)argc;
    const struct system_call *call = &system_calls[index];
    arguments given = {0};
    JSValue result = JS_EXCEPTION;
    if (read_arguments(ctx, call->letters, argv, &given)) {
        const int64_t *w = given.words;
        long status;
        do
            status = syscall(call->number, w[0], w[1], w[2], w[3], w[4], w[5]);
        while (status < 0 && errno == EINTR && index != CALL_close);
        result = rh_result_of(ctx, status);
    }
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        js_free(ctx, given.paths[i]);
    return result;
}

#define AS_FUNCTION(name, call, letters) \
    JS_CFUNC_MAGIC_DEF(#name, MOST_ARGUMENTS, make_call, CALL_##name),
#define CONSTANT(name) JS_PROP_INT32_DEF(#name, name, JS_PROP_C_W_E)

bool rh_add_system_calls(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {SYSTEM_CALLS(AS_FUNCTION)};
    /* These differ between processors. */
    static const JSCFunctionListEntry open_flags[] = {
        CONSTANT(O_DIRECTORY),
        CONSTANT(O_NOFOLLOW),
        CONSTANT(O_DIRECT),
    };
    static const JSCFunctionListEntry groups[] = {
        RH_GROUP("system", functions),
        RH_GROUP("openFlags", open_flags),
    };
    return RH_ADD_FUNCTIONS(ctx, native, groups);
}
