/* The file system calls that qjs:os lacks. Like its own, they return minus errno on failure. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "host-shim/node/native.h"

typedef enum operation {
    ACCESS,
    CHMOD,
    FSYNC,
    FTRUNCATE,
    RMDIR,
    UNLINK,
} operation;

static JSValue result_of(JSContext *ctx, int64_t status)
{
    return JS_NewInt64(ctx, status < 0 ? -errno : status);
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
    return bytes ? result_of(ctx, read_some(descriptor, bytes, size, position)) : JS_EXCEPTION;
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
    JSValue result = result_of(ctx, write_all(descriptor, bytes, size, position));
    if (is_text)
        js_free(ctx, bytes);
    return result;
}

/* Pipes and the files of /proc have no size, so the size is only a first guess. */
RH_NATIVE(read_to_end)
{
    int32_t descriptor;
    struct stat status;
    if (JS_ToInt32(ctx, &descriptor, argv[0]) < 0)
        return JS_EXCEPTION;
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
    JSValue result = result_of(ctx, count);
    if (count == 0)
        result = JS_ToBool(ctx, argv[1]) ? rh_decode_utf8(ctx, bytes, size)
                                         : JS_NewArrayBufferCopy(ctx, bytes, size);
    js_free(ctx, bytes);
    return result;
}

static double milliseconds(struct statx_timestamp time)
{
    return (double)time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static JSValue list_status(JSContext *ctx, const struct statx *s)
{
    const double fields[] = {
        (double)makedev(s->stx_dev_major, s->stx_dev_minor),
        s->stx_mode,
        s->stx_nlink,
        s->stx_uid,
        s->stx_gid,
        (double)makedev(s->stx_rdev_major, s->stx_rdev_minor),
        s->stx_blksize,
        (double)s->stx_ino,
        (double)s->stx_size,
        (double)s->stx_blocks,
        milliseconds(s->stx_atime),
        milliseconds(s->stx_mtime),
        milliseconds(s->stx_ctime),
        milliseconds(s->stx_btime),
    };
    JSValue values[sizeof fields / sizeof *fields];
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        values[i] = JS_NewNumber(ctx, fields[i]);
    return JS_NewArrayFrom(ctx, sizeof values / sizeof *values, values);
}

RH_NATIVE(get_status)
{
    int32_t descriptor = AT_FDCWD;
    const char *path = NULL;
    int flags = JS_ToBool(ctx, argv[1]) ? 0 : AT_SYMLINK_NOFOLLOW;
    if (JS_IsNumber(argv[0])) {
        JS_ToInt32(ctx, &descriptor, argv[0]);
        flags = AT_EMPTY_PATH;
    } else if (!(path = JS_ToCString(ctx, argv[0]))) {
        return JS_EXCEPTION;
    }
    struct statx status;
    int failed =
        statx(descriptor, path ? path : "", flags, STATX_BASIC_STATS | STATX_BTIME, &status);
    JSValue result = failed ? result_of(ctx, failed) : list_status(ctx, &status);
    JS_FreeCString(ctx, path);
    return result;
}

static JSValue on_path(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                       int which)
{
    (void)receiver;
    (void)argc;
    int32_t mode;
    const char *path = JS_ToInt32(ctx, &mode, argv[1]) < 0 ? NULL : JS_ToCString(ctx, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    int status;
    if (which == ACCESS)
        status = access(path, mode);
    else if (which == CHMOD)
        status = chmod(path, mode);
    else
        status = which == RMDIR ? rmdir(path) : unlink(path);
    JSValue result = result_of(ctx, status);
    JS_FreeCString(ctx, path);
    return result;
}

static JSValue on_descriptor(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                             int which)
{
    (void)receiver;
    (void)argc;
    int32_t descriptor;
    int64_t size;
    if (JS_ToInt32(ctx, &descriptor, argv[0]) < 0 || JS_ToInt64(ctx, &size, argv[1]) < 0)
        return JS_EXCEPTION;
    return result_of(ctx, which == FSYNC ? fsync(descriptor) : ftruncate(descriptor, size));
}

RH_NATIVE(make_link)
{
    const char *existing = JS_ToCString(ctx, argv[0]);
    const char *path = existing ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue result = path ? result_of(ctx, link(existing, path)) : JS_EXCEPTION;
    JS_FreeCString(ctx, path);
    JS_FreeCString(ctx, existing);
    return result;
}

bool rh_add_file_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("read", 3, read_bytes),
        JS_CFUNC_DEF("readToEnd", 2, read_to_end),
        JS_CFUNC_DEF("write", 3, write_data),
        JS_CFUNC_DEF("stat", 2, get_status),
        JS_CFUNC_DEF("link", 2, make_link),
        JS_CFUNC_MAGIC_DEF("access", 2, on_path, ACCESS),
        JS_CFUNC_MAGIC_DEF("chmod", 2, on_path, CHMOD),
        JS_CFUNC_MAGIC_DEF("rmdir", 2, on_path, RMDIR),
        JS_CFUNC_MAGIC_DEF("unlink", 2, on_path, UNLINK),
        JS_CFUNC_MAGIC_DEF("fsync", 2, on_descriptor, FSYNC),
        JS_CFUNC_MAGIC_DEF("ftruncate", 2, on_descriptor, FTRUNCATE),
    };
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
