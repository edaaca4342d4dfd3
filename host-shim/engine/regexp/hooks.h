/* What the patched engine calls and embeds for regular expressions. */
#ifndef RH_ENGINE_REGEXP_HOOKS_H
#define RH_ENGINE_REGEXP_HOOKS_H

/* In libunicode.c. */
bool rh_get_cased_range(unsigned index, uint32_t *first, uint32_t *end);

/* Stands in for lre_exec. The source only names the pattern in traces. */
static inline int rh_execute_regexp(JSContext *ctx, struct JSString *program,
                                    struct JSString *source, uint8_t **slots,
                                    struct JSString *subject, uint32_t from);

static bool rh_recall_program(JSValue *result, JSContext *ctx, JSValueConst source, int flags);
static void rh_remember_program(JSContext *ctx, JSValueConst source, int flags,
                                struct JSString *program);

/* Each answers the usual case of a builtin, or returns false with nothing changed. */
static inline bool rh_new_regexp(JSValue *result, JSContext *ctx, JSValueConst new_target,
                                 JSValue source, JSValue program);
static bool rh_regexp_source(JSValue *result, JSContext *ctx, struct JSString *source);
static bool rh_regexp_flags(JSValue *result, JSContext *ctx, JSValueConst receiver);
static inline bool rh_regexp_exec(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                  JSValueConst subject);
static inline bool rh_regexp_test(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                  JSValueConst subject);
static bool rh_regexp_match(JSValue *result, JSContext *ctx, JSValueConst receiver,
                            JSValueConst subject);
static bool rh_regexp_search(JSValue *result, JSContext *ctx, JSValueConst receiver,
                             JSValueConst subject);
static bool rh_regexp_split(JSValue *result, JSContext *ctx, JSValueConst receiver,
                            JSValueConst subject, JSValueConst limit);
static bool rh_regexp_replace(JSValue *result, JSContext *ctx, JSValueConst receiver,
                              JSValueConst subject, JSValueConst replacement);

#endif
