#include "host-shim/runtime/text.h"

#include "host-shim/runtime/keep_errno.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

size_t rh_read_utf8(const char *bytes, size_t available, uint32_t *character)
{
    static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)bytes[0];
    *character = lead;
    if (lead < 0x80)
        return 1;
    size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead >= 0xF8 || length > available)
        return 0;
    *character = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = *character >= 0xD800 && *character <= 0xDFFF;
    if (is_surrogate || *character < smallest_of_length[length] || *character > 0x10FFFF)
        return 0;
    return length;
}

void rh_write_json_string(const char *text, FILE *stream)
{
    fputc('"', stream);
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character;
        size_t length = rh_read_utf8(text, (size_t)(end - text), &character);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (character == '"' || character == '\\')
            fprintf(stream, "\\%c", *text);
        else if (character < 0x20)
            fprintf(stream, "\\u%04x", character);
        else
            fwrite(text, 1, length, stream);
        text += length ? length : 1;
    }
    fputc('"', stream);
}

void rh_write_line(FILE *stream, const char *format, ...)
{
    RH_KEEP_ERRNO;
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof(line), format, arguments);
    va_end(arguments);
    for (uint8_t *c = (uint8_t *)line; *c; c++) {
        /* Terminals also obey U+0080 to U+009F. */
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
            c[0] = c[1] = '?';
        if (*c < ' ' || *c == 0x7f)
            *c = '?';
    }
    fprintf(stream, "%s\n", line);
}
