/* Facts about the process and the machine. */
#include <pwd.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "host-shim/node/native.h"
#include "reheat/reheat.h"

static void set_number(JSContext *ctx, JSValueConst object, const char *name, int64_t value)
{
    JS_SetPropertyStr(ctx, object, name, JS_NewInt64(ctx, value));
}

static void set_text(JSContext *ctx, JSValueConst object, const char *name, const char *value)
{
    JS_SetPropertyStr(ctx, object, name, JS_NewString(ctx, value));
}

RH_NATIVE(describe_system)
{
    struct utsname names = {0};
    uname(&names);
    cpu_set_t processors;
    bool has_affinity = sched_getaffinity(0, sizeof processors, &processors) == 0;
    JSValue system = JS_NewObject(ctx);
    set_text(ctx, system, "type", names.sysname);
    set_text(ctx, system, "hostname", names.nodename);
    set_text(ctx, system, "release", names.release);
    set_text(ctx, system, "version", names.version);
    set_text(ctx, system, "machine", names.machine);
    set_number(ctx, system, "processors", has_affinity ? CPU_COUNT(&processors) : 1);
    set_number(ctx, system, "ppid", getppid());
    set_number(ctx, system, "uid", getuid());
    set_number(ctx, system, "euid", geteuid());
    set_number(ctx, system, "gid", getgid());
    set_number(ctx, system, "egid", getegid());
    return system;
}

RH_NATIVE(describe_user)
{
    const struct passwd *entry = getpwuid(geteuid());
    if (!entry)
        return JS_NULL;
    JSValue user = JS_NewObject(ctx);
    set_number(ctx, user, "uid", entry->pw_uid);
    set_number(ctx, user, "gid", entry->pw_gid);
    set_text(ctx, user, "username", entry->pw_name);
    set_text(ctx, user, "homedir", entry->pw_dir);
    set_text(ctx, user, "shell", entry->pw_shell);
    return user;
}

RH_NATIVE(heap_usage)
{
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(JS_GetRuntime(ctx), &usage);
    JSValue sizes = JS_NewObject(ctx);
    set_number(ctx, sizes, "heapTotal", usage.malloc_size);
    set_number(ctx, sizes, "heapUsed", usage.memory_used_size);
    set_number(ctx, sizes, "external", usage.binary_object_size);
    set_number(ctx, sizes, "arrayBuffers", usage.binary_object_size);
    return sizes;
}

RH_NATIVE(nanoseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return JS_NewBigInt64(ctx, now.tv_sec * 1000000000 + now.tv_nsec);
}

RH_NATIVE(swap_umask)
{
    int32_t mask;
    return JS_ToInt32(ctx, &mask, argv[0]) < 0 ? JS_EXCEPTION : JS_NewInt32(ctx, umask(mask));
}

/* The C library reads TZ only when it is told to. */
RH_NATIVE(reload_time_zone)
{
    (void)ctx;
    tzset();
    return JS_UNDEFINED;
}

RH_NATIVE(end_process)
{
    int32_t status;
    if (JS_ToInt32(ctx, &status, argv[0]) < 0)
        return JS_EXCEPTION;
    exit(status);
}

bool rh_add_process_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("describeSystem", 0, describe_system),
        JS_CFUNC_DEF("describeUser", 0, describe_user),
        JS_CFUNC_DEF("reloadTimeZone", 0, reload_time_zone),
        JS_CFUNC_DEF("heapUsage", 0, heap_usage),
        JS_CFUNC_DEF("nanoseconds", 0, nanoseconds),
        JS_CFUNC_DEF("umask", 1, swap_umask),
        JS_CFUNC_DEF("exit", 1, end_process),
        JS_PROP_STRING_DEF("version", REHEAT_VERSION, 0),
    };
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
