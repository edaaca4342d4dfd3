#include "host-shim/runtime/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* The length of the UTF-8 sequence for a character beyond ASCII, or zero if there is none. */
static unsigned sequence_length(const uint8_t *bytes)
{
    static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    unsigned length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x7fu >> length);
    for (unsigned i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        character = character << 6 | (bytes[i] & 0x3fu);
    }
    bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
    return character >= lowest[length] && character <= 0x10ffff && !is_surrogate ? length : 0;
}

void rh_write_json_string(const char *text, FILE *stream)
{
    fputc('"', stream);
    for (const uint8_t *c = (const uint8_t *)text; *c;) {
        unsigned length = *c < 0x80 ? 1 : sequence_length(c);
        if (!length)
            fputs("\\ufffd", stream);
        else if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(stream, "\\u%04x", *c);
        else
            fwrite(c, 1, length, stream);
        c += length ? length : 1;
    }
    fputc('"', stream);
}

void rh_write_line(FILE *stream, const char *format, ...)
{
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
