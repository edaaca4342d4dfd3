/* The shortcuts that the patched engine tries in its built-in functions and its API. A shortcut
 * returns true with the result, or false having done nothing that script could notice. */
#ifndef RH_ENGINE_BUILTINS_HOOKS_H
#define RH_ENGINE_BUILTINS_HOOKS_H

static int rh_find_narrow_text(struct JSString *text, struct JSString *wanted, int from);
static inline bool rh_char_code_at(JSValue *result, JSValueConst string, JSValueConst index);
static inline bool rh_parse_number(JSValue *result, JSValueConst value, JSValueConst radix);
static inline bool rh_array_pop(JSValue *result, JSValueConst receiver);
static bool rh_apply(JSValue *result, JSContext *ctx, JSValueConst function, JSValueConst receiver,
                     JSValueConst list);
static inline bool rh_has_own_property(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                       JSValueConst key);
static bool rh_object_keys(JSValue *result, JSContext *ctx, JSValueConst source, int flags);
static bool rh_format_fraction(JSValue *result, JSContext *ctx, double number);
static bool rh_describe_class(JSValue *result, JSContext *ctx, JSValueConst value);
static JSValue rh_create_array(JSContext *ctx, JSValueConst new_target);
static inline bool rh_call_directly(JSValue *result, JSContext *ctx, JSValueConst function,
                                    JSValueConst receiver, int argc, JSValueConst *argv);
static inline bool rh_assign_own(JSContext *ctx, JSValueConst receiver, JSAtom name, JSValue value);
static inline bool rh_is_append(JSValueConst receiver, JSAtom name, int flags);

/* Advances a Map's or a Set's iterator, and lends the entry. Returns false at the end. */
static bool rh_step_map_iterator(JSContext *ctx, JSObject *iterator, JSValue *key, JSValue *value);

#endif
