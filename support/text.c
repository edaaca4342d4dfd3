#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>

void rh_text_append(rh_text *text, const char *format, ...)
{
    for (;;) {
        uint32_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        int length =
            vsnprintf(room ? text->characters + text->length : NULL, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            rh_arena_fail(text->arena, "text cannot be formatted");
        if ((uint32_t)length < room) {
            text->length += (uint32_t)length;
            return;
        }
        text->characters = rh_arena_grow(text->arena, text->characters, &text->capacity, 1);
    }
}
