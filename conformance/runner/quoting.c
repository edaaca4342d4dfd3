/* Escapes the names and messages that come from tests and users. */
#include "conformance/runner/quoting.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "host-shim/runtime/text.h"

/* As rh_read_utf8, but also 0 for control characters and for the two others that XML forbids. */
static size_t printable_length(const char *bytes, size_t available)
{
    uint32_t character;
    size_t length = rh_read_utf8(bytes, available, &character);
    bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    return is_control || character == 0xFFFE || character == 0xFFFF ? 0 : length;
}

/* Writes one character, or one byte as an escape, and returns how many bytes that used. */
static size_t write_visible_character(FILE *stream, const char *bytes, size_t available)
{
    size_t length = printable_length(bytes, available);
    if (length > 0)
        return fwrite(bytes, 1, length, stream) == length ? length : available;
    fprintf(stream, "\\x%02x", (uint8_t)bytes[0]);
    return 1;
}

void rh_write_visible(FILE *stream, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;)
        at += write_visible_character(stream, bytes + at, length - at);
}

static bool is_printable(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t step = printable_length(text + at, length - at);
        if (step == 0)
            return false;
        at += step;
    }
    return true;
}

static void write_single_quoted(FILE *stream, const char *text)
{
    fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stream);
        else
            fputc(*text, stream);
    }
    fputc('\'', stream);
}

static void write_dollar_quoted(FILE *stream, const char *text, size_t length)
{
    fputs("$'", stream);
    for (size_t at = 0; at < length;) {
        if (text[at] == '\'' || text[at] == '\\')
            fputc('\\', stream);
        at += write_visible_character(stream, text + at, length - at);
    }
    fputc('\'', stream);
}

void rh_write_shell_word(FILE *stream, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    size_t length = strlen(text);
    if (length > 0 && strspn(text, plain) == length)
        fputs(text, stream);
    else if (is_printable(text, length))
        write_single_quoted(stream, text);
    else
        write_dollar_quoted(stream, text, length);
}

void rh_write_xml_text(FILE *stream, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        if (strchr("<>&\"\n\t", *text))
            fprintf(stream, "&#%d;", *text++);
        else
            text += write_visible_character(stream, text, (size_t)(end - text));
    }
}
