/* Text that grows in an arena. */
#ifndef RH_SUPPORT_TEXT_H
#define RH_SUPPORT_TEXT_H

#include "support/arena.h"

typedef struct rh_text {
    rh_arena *arena;
    char *characters; /* terminated, once anything has been appended */
    uint32_t length;
    uint32_t capacity;
} rh_text;

__attribute__((format(printf, 2, 3))) void rh_text_append(rh_text *text, const char *format, ...);

#endif
