/* Allocation and file reading that end the process on failure. */
#include "conformance/runner/must.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void rh_give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("reheat conform: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(RH_CONFORM_EXIT_CANNOT_RUN);
}

static void *require_memory(void *memory)
{
    if (!memory)
        rh_give_up("out of memory");
    return memory;
}

void *rh_must_allocate(size_t count, size_t item_size)
{
    return require_memory(calloc(count ? count : 1, item_size));
}

void *rh_must_grow(void *items, size_t count, size_t item_size)
{
    /* The capacity is implied: it doubles whenever the count reaches a power of two. */
    if (count & (count - 1))
        return items;
    return require_memory(reallocarray(items, count ? 2 * count : 1, item_size));
}

char *rh_must_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return require_memory(length < 0 ? NULL : text);
}

rh_blob rh_must_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        rh_give_up("cannot read '%s': %s", path, strerror(errno));
    rh_blob blob;
    FILE *copy = rh_must_open_blob(&blob);
    while (!feof(file)) {
        char chunk[8192];
        size_t length = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file))
            rh_give_up("cannot read '%s': %s", path, strerror(errno));
        fwrite(chunk, 1, length, copy);
    }
    fclose(file);
    rh_must_close_blob(copy);
    return blob;
}

FILE *rh_must_open_blob(rh_blob *blob)
{
    return require_memory(open_memstream(&blob->bytes, &blob->length));
}

void rh_must_close_blob(FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        rh_give_up("out of memory");
}
