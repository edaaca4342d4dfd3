/* Runs the JavaScript of this folder, and measures processes for it. native.d.ts has the types. */
#include "host-shim/bench/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "host-shim/embed/embedded.h"
#include "host-shim/program/globals.h"
#include "quickjs-libc.h"

/* As in a shell. */
#define EXIT_CANNOT_START 127

static volatile sig_atomic_t running_child;
static volatile sig_atomic_t interruption;

/* Ends the child only, so that the driver can remove its scratch folder before it exits. */
static void interrupt(int signal_number)
{
    interruption = signal_number;
    if (running_child)
        kill(running_child, SIGKILL); /* NOLINT(bugprone-signal-handler): POSIX allows it */
}

static bool redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

static _Noreturn void become(const char **command, const char *output, const char *errors)
{
    int writing = O_WRONLY | O_CREAT | O_TRUNC;
    if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) && redirect(STDOUT_FILENO, output, writing) &&
        redirect(STDERR_FILENO, errors, writing))
        execvp(command[0], (char **)command);
    dprintf(STDERR_FILENO, "cannot start '%s': %s\n", command[0], strerror(errno));
    _exit(EXIT_CANNOT_START);
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double to_ms(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

/* A child's peak memory starts from what it had before exec. After fork that is only our private
 * pages, while posix_spawn would count all of ours. */
static JSValue run_and_measure(JSContext *ctx, const char **command, const char *output,
                               const char *errors)
{
    double start = now_ms();
    pid_t child = fork();
    if (child < 0)
        return JS_ThrowPlainError(ctx, "cannot start '%s': %s", command[0], strerror(errno));
    if (child == 0)
        become(command, output, errors);
    running_child = child;
    if (interruption)
        kill(child, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    running_child = 0;

    JSValue result = JS_NewObject(ctx);
    int ending = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    JS_SetPropertyStr(ctx, result, "ms", JS_NewFloat64(ctx, now_ms() - start));
    double processor_ms = to_ms(usage.ru_utime) + to_ms(usage.ru_stime);
    JS_SetPropertyStr(ctx, result, "processorMs", JS_NewFloat64(ctx, processor_ms));
    JS_SetPropertyStr(ctx, result, "status", JS_NewInt32(ctx, ending));
    JS_SetPropertyStr(ctx, result, "peakBytes", JS_NewInt64(ctx, usage.ru_maxrss * 1024));
    JS_SetPropertyStr(ctx, result, "interruption", JS_NewInt32(ctx, interruption));
    return result;
}

/* measure(outputPath, errorPath, program, ...arguments) */
static JSValue measure(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    if (argc < 3)
        return JS_ThrowTypeError(ctx, "there is no command to measure");
    const char **words = js_mallocz(ctx, (argc + 1) * sizeof *words);
    if (!words)
        return JS_EXCEPTION;
    int count = 0;
    while (count < argc && (words[count] = JS_ToCString(ctx, argv[count])))
        count++;
    JSValue result =
        count < argc ? JS_EXCEPTION : run_and_measure(ctx, words + 2, words[0], words[1]);
    while (count > 0)
        JS_FreeCString(ctx, words[--count]);
    js_free(ctx, words);
    return result;
}

static JSValue new_native(JSContext *ctx, int argc, char **argv)
{
    struct utsname system = {0};
    uname(&system);
    JSValue native = JS_NewObject(ctx);
    JS_SetPropertyStr(ctx, native, "args", rh_new_string_array(ctx, argc - 1, argv + 1));
    JS_SetPropertyStr(ctx, native, "version", JS_NewString(ctx, REHEAT_VERSION));
    JS_SetPropertyStr(ctx, native, "architecture", JS_NewString(ctx, system.machine));
    JS_SetPropertyStr(ctx, native, "measure", JS_NewCFunction(ctx, measure, "measure", 3));
    return native;
}

int rh_bench_main(int argc, char **argv)
{
    JSRuntime *rt = JS_NewRuntime();
    if (!rt)
        rh_fail_setup("cannot allocate JS runtime");
    js_std_init_handlers(rt);
    JSContext *ctx = rh_new_program_context(rt, &(rh_options){.argc = argc, .argv = argv});
    if (!ctx)
        rh_fail_setup("cannot allocate JS context");
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);

    int32_t status = EXIT_FAILURE;
    JSValue exported = rh_run_embedded(ctx, "bench", new_native(ctx, argc, argv));
    if (JS_IsException(exported) || JS_ToInt32(ctx, &status, exported) < 0)
        js_std_dump_error(ctx);
    JS_FreeValue(ctx, exported);
    js_std_free_handlers(rt);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return status;
}
