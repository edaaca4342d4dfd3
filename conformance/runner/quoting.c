/* Escapes the names and messages that come from tests and users. */
#include "conformance/runner/quoting.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Returns the length of the well-formed UTF-8 character that starts here, or 0. */
static size_t decode(const char *bytes, size_t available, uint32_t *character)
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

/* As decode, but also 0 for control characters and for the two others that XML forbids. */
static size_t printable_length(const char *bytes, size_t available)
{
    uint32_t character;
    size_t length = decode(bytes, available, &character);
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

void rh_write_json_text(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character;
        size_t length = decode(text, (size_t)(end - text), &character);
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

void rh_write_xml_text(FILE *stream, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        if (strchr("<>&\"\n\t", *text))
            fprintf(stream, "&#%d;", *text++);
        else
            text += write_visible_character(stream, text, (size_t)(end - text));
    }
}
