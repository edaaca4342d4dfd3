/* Picks out of --stats-json what the reports show. */
#include "conformance/runner/statistics.h"

#include <string.h>

#define VERIFIER_PREFIX "verifier:"

typedef void member_visitor(JSContext *ctx, const char *key, JSValueConst value, rh_jit_work *work);

static uint64_t read_count(JSContext *ctx, JSValueConst object, const char *key)
{
    JSValue value = JS_GetPropertyStr(ctx, object, key);
    uint64_t count = 0;
    if (JS_IsNumber(value))
        JS_ToIndex(ctx, &count, value);
    JS_FreeValue(ctx, value);
    return count;
}

static void add_tier(JSContext *ctx, const char *name, JSValueConst tier, rh_jit_work *work)
{
    reheat_tier_stats stats = {
        .compiled = read_count(ctx, tier, "compiled"),
        .declined = read_count(ctx, tier, "declined"),
        .entered = read_count(ctx, tier, "entered"),
        .osr_entries = read_count(ctx, tier, "osr_entries"),
    };
    rh_add_tier_work(work, name, &stats);
}

static void note_fault(JSContext *ctx, const char *reason, JSValueConst count, rh_jit_work *work)
{
    (void)ctx;
    (void)count;
    if (strncmp(reason, VERIFIER_PREFIX, strlen(VERIFIER_PREFIX)) == 0)
        rh_note_verifier_fault(work, reason);
}

static void visit_section(JSContext *ctx, JSValueConst statistics, const char *name,
                          member_visitor *visit, rh_jit_work *work)
{
    JSValue section = JS_GetPropertyStr(ctx, statistics, name);
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    if (JS_GetOwnPropertyNames(ctx, &keys, &count, section, JS_GPN_STRING_MASK) == 0) {
        for (uint32_t i = 0; i < count; i++) {
            const char *key = JS_AtomToCString(ctx, keys[i].atom);
            if (!key)
                rh_give_up("out of memory");
            JSValue value = JS_GetProperty(ctx, section, keys[i].atom);
            visit(ctx, key, value, work);
            JS_FreeValue(ctx, value);
            JS_FreeCString(ctx, key);
        }
        JS_FreePropertyEnum(ctx, keys, count);
    }
    JS_FreeValue(ctx, section);
}

void rh_read_statistics(const rh_blob *json, rh_jit_work *work)
{
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = rt ? JS_NewContext(rt) : NULL;
    if (!ctx)
        rh_give_up("out of memory");
    JSValue statistics = JS_ParseJSON(ctx, json->bytes, json->length, "statistics");
    if (JS_IsObject(statistics)) {
        visit_section(ctx, statistics, "tiers", add_tier, work);
        visit_section(ctx, statistics, "decline_reasons", note_fault, work);
    }
    JS_FreeValue(ctx, statistics);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
}
