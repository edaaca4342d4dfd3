/* The file operations that take more than one plain system call. They return minus errno on
 * failure. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "host-shim/node/native.h"

typedef enum path_operation {
    MKDTEMP,
    READLINK,
    REALPATH,
} path_operation;

JSValue rh_result_of(JSContext *ctx, int64_t status)
{
    return JS_NewInt64(ctx, status < 0 ? -errno : status);
}

char *rh_to_path(JSContext *ctx, JSValueConst path)
{
    size_t size;
    if (JS_IsString(path))
        return (char *)rh_encode_utf8(ctx, path, &size);
    const uint8_t *bytes = JS_GetUint8Array(ctx, &size, path);
    return bytes ? js_strndup(ctx, (const char *)bytes, size) : NULL;
}

/* Another process may have made a shared descriptor non-blocking. */
static bool should_retry(int descriptor, short event)
{
    if (errno == EAGAIN)
        poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1);
    return errno == EAGAIN || errno == EINTR;
}

/* A negative position means the descriptor's own. */
static ssize_t read_some(int descriptor, uint8_t *bytes, size_t size, int64_t position)
{
    ssize_t count;
    do
        count =
            position < 0 ? read(descriptor, bytes, size) : pread(descriptor, bytes, size, position);
    while (count < 0 && should_retry(descriptor, POLLIN));
    return count;
}

static ssize_t write_all(int descriptor, const uint8_t *bytes, size_t size, int64_t position)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = position < 0
                            ? write(descriptor, bytes + done, size - done)
                            : pwrite(descriptor, bytes + done, size - done, position + done);
        if (count >= 0)
            done += count;
        else if (!should_retry(descriptor, POLLOUT))
            return -1;
    }
    return done;
}

RH_NATIVE(read_bytes)
{
    int32_t descriptor;
    int64_t position;
    if (JS_ToInt32(ctx, &descriptor, argv[0]) < 0 || JS_ToInt64(ctx, &position, argv[2]) < 0)
        return JS_EXCEPTION;
    size_t size;
    uint8_t *bytes = JS_GetUint8Array(ctx, &size, argv[1]);
    return bytes ? rh_result_of(ctx, read_some(descriptor, bytes, size, position)) : JS_EXCEPTION;
}

RH_NATIVE(write_data)
{
    int32_t descriptor;
    int64_t position;
    if (JS_ToInt32(ctx, &descriptor, argv[0]) < 0 || JS_ToInt64(ctx, &position, argv[2]) < 0)
        return JS_EXCEPTION;
    size_t size;
    bool is_text = JS_IsString(argv[1]);
    uint8_t *bytes =
        is_text ? rh_encode_utf8(ctx, argv[1], &size) : JS_GetUint8Array(ctx, &size, argv[1]);
    if (!bytes)
        return JS_EXCEPTION;
    JSValue result = rh_result_of(ctx, write_all(descriptor, bytes, size, position));
    if (is_text)
        js_free(ctx, bytes);
    return result;
}

/* Pipes and the files of /proc have no size, so the size is only a first guess. */
static JSValue read_all(JSContext *ctx, int descriptor, bool as_text)
{
    struct stat status;
    size_t capacity = 4096 + (fstat(descriptor, &status) == 0 ? status.st_size : 0);
    uint8_t *bytes = js_malloc(ctx, capacity);
    size_t size = 0;
    ssize_t count = 0;
    while (bytes && (count = read_some(descriptor, bytes + size, capacity - size, -1)) > 0) {
        size += count;
        if (size < capacity)
            continue;
        capacity *= 2;
        uint8_t *larger = js_realloc(ctx, bytes, capacity);
        if (!larger)
            js_free(ctx, bytes);
        bytes = larger;
    }
    if (!bytes)
        return JS_EXCEPTION;
    JSValue result = rh_result_of(ctx, count);
    if (count == 0)
        result =
            as_text ? rh_decode_utf8(ctx, bytes, size) : JS_NewArrayBufferCopy(ctx, bytes, size);
    js_free(ctx, bytes);
    return result;
}

RH_NATIVE(read_to_end)
{
    int32_t descriptor;
    if (JS_ToInt32(ctx, &descriptor, argv[0]) < 0)
        return JS_EXCEPTION;
    return read_all(ctx, descriptor, JS_ToBool(ctx, argv[1]));
}

RH_NATIVE(read_text)
{
    char *path = rh_to_path(ctx, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    JSValue text = descriptor < 0 ? rh_result_of(ctx, descriptor) : read_all(ctx, descriptor, true);
    if (descriptor >= 0)
        close(descriptor);
    js_free(ctx, path);
    return text;
}

/* In milliseconds, or as a BigInt of nanoseconds. */
static JSValue new_time(JSContext *ctx, struct statx_timestamp time, bool as_big_int)
{
    if (as_big_int)
        return JS_NewBigInt64(ctx, (int64_t)(time.tv_sec * 1000000000ULL + time.tv_nsec));
    return JS_NewNumber(ctx, (double)time.tv_sec * 1e3 + time.tv_nsec / 1e6);
}

static JSValue list_status(JSContext *ctx, const struct statx *s, bool as_big_ints)
{
    const uint64_t counts[] = {
        makedev(s->stx_dev_major, s->stx_dev_minor),
        s->stx_mode,
        s->stx_nlink,
        s->stx_uid,
        s->stx_gid,
        makedev(s->stx_rdev_major, s->stx_rdev_minor),
        s->stx_blksize,
        s->stx_ino,
        s->stx_size,
        s->stx_blocks,
    };
    const struct statx_timestamp times[] = {s->stx_atime, s->stx_mtime, s->stx_ctime, s->stx_btime};
    enum {
        COUNTS = sizeof counts / sizeof *counts,
        TIMES = sizeof times / sizeof *times
    };
    JSValue values[COUNTS + TIMES];
    for (int i = 0; i < COUNTS; i++)
        values[i] =
            as_big_ints ? JS_NewBigUint64(ctx, counts[i]) : JS_NewNumber(ctx, (double)counts[i]);
    for (int i = 0; i < TIMES; i++)
        values[COUNTS + i] = new_time(ctx, times[i], as_big_ints);
    return JS_NewArrayFrom(ctx, COUNTS + TIMES, values);
}

RH_NATIVE(get_status)
{
    int32_t descriptor = AT_FDCWD;
    char *path = NULL;
    int flags = JS_ToBool(ctx, argv[1]) ? 0 : AT_SYMLINK_NOFOLLOW;
    if (JS_IsNumber(argv[0])) {
        JS_ToInt32(ctx, &descriptor, argv[0]);
        flags = AT_EMPTY_PATH;
    } else if (!(path = rh_to_path(ctx, argv[0]))) {
        return JS_EXCEPTION;
    }
    struct statx status;
    int failed =
        statx(descriptor, path ? path : "", flags, STATX_BASIC_STATS | STATX_BTIME, &status);
    JSValue result =
        failed ? rh_result_of(ctx, failed) : list_status(ctx, &status, JS_ToBool(ctx, argv[2]));
    js_free(ctx, path);
    return result;
}

/* The operations that answer with a path. */
static JSValue find_path(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                         int operation)
{
    (void)receiver;
    (void)argc;
    char *path = rh_to_path(ctx, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    char room[PATH_MAX + 1] = "";
    const char *found;
    if (operation == MKDTEMP)
        found = mkdtemp(path);
    else if (operation == REALPATH)
        found = realpath(path, room);
    else
        found = readlink(path, room, PATH_MAX) < 0 ? NULL : room;
    JSValue result = found ? rh_new_name(ctx, found) : rh_result_of(ctx, -1);
    js_free(ctx, path);
    return result;
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_entry(JSContext *ctx, JSValueConst list, int index, const struct dirent *entry)
{
    JSValue name = rh_new_name(ctx, entry->d_name);
    JSValue kind = JS_NewInt32(ctx, DTTOIF(entry->d_type));
    return !JS_IsException(name) &&
           JS_DefinePropertyValueUint32(ctx, list, 2 * index, name, JS_PROP_C_W_E) >= 0 &&
           JS_DefinePropertyValueUint32(ctx, list, 2 * index + 1, kind, JS_PROP_C_W_E) >= 0;
}

RH_NATIVE(list_folder)
{
    char *path = rh_to_path(ctx, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_child, compare_names);
    JSValue list = count < 0 ? rh_result_of(ctx, count) : JS_NewArray(ctx);
    for (int i = 0; i < count; i++) {
        if (!JS_IsException(list) && !add_entry(ctx, list, i, entries[i])) {
            JS_FreeValue(ctx, list);
            list = JS_EXCEPTION;
        }
        free(entries[i]);
    }
    free(entries);
    js_free(ctx, path);
    return list;
}

RH_NATIVE(poll_descriptors)
{
    int32_t timeout;
    if (JS_ToInt32(ctx, &timeout, argv[1]) < 0)
        return JS_EXCEPTION;
    size_t size;
    void *requests = JS_GetArrayBuffer(ctx, &size, argv[0]);
    if (!requests)
        return JS_EXCEPTION;
    return rh_result_of(ctx, poll(requests, size / sizeof(struct pollfd), timeout));
}

bool rh_add_file_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("read", 3, read_bytes),
        JS_CFUNC_DEF("readToEnd", 2, read_to_end),
        JS_CFUNC_DEF("readText", 1, read_text),
        JS_CFUNC_DEF("write", 3, write_data),
        JS_CFUNC_DEF("stat", 3, get_status),
        JS_CFUNC_DEF("readdir", 1, list_folder),
        JS_CFUNC_DEF("poll", 2, poll_descriptors),
        JS_CFUNC_MAGIC_DEF("mkdtemp", 1, find_path, MKDTEMP),
        JS_CFUNC_MAGIC_DEF("readlink", 1, find_path, READLINK),
        JS_CFUNC_MAGIC_DEF("realpath", 1, find_path, REALPATH),
    };
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
