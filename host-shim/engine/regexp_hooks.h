/* What the patched engine calls and embeds for regular expressions. */
#ifndef RH_ENGINE_REGEXP_HOOKS_H
#define RH_ENGINE_REGEXP_HOOKS_H

#include "quickjs.h"

enum {
    RH_REGEXP_FLAG_COUNT = 8,
};

typedef struct rh_regexp_fields {
    JSAtom flag_names[RH_REGEXP_FLAG_COUNT]; /* guesses, which hold no reference */
} rh_regexp_fields;

static bool rh_regexp_flags(JSValue *result, JSContext *ctx, JSValueConst receiver);
static bool rh_regexp_test(JSValue *result, JSContext *ctx, JSValueConst receiver,
                           JSValueConst subject);

#endif
