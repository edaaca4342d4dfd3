/* A small heap that keeps rising and falling, after a large one has died, is not searched at each
 * fall. */
#include "conformance/limits/support/embedding.h"

enum {
    MOST_VISITS = 20,
};

static unsigned visits;

static void count_visit(JSRuntime *rt, JSValueConst witness, JS_MarkFunc *mark)
{
    (void)rt;
    (void)witness;
    (void)mark;
    visits++;
}

static void add_witness(const embedding *engine)
{
    JSClassID class_id = 0;
    JS_NewClassID(engine->rt, &class_id);
    JS_NewClass(engine->rt, class_id,
                &(JSClassDef){.class_name = "Witness", .gc_mark = count_visit});
    JSValue global = JS_GetGlobalObject(engine->ctx);
    JS_SetPropertyStr(engine->ctx, global, "witness", JS_NewObjectClass(engine->ctx, class_id));
    JS_FreeValue(engine->ctx, global);
}

int main(int argc, char **argv)
{
    embedding *engine = open_embedding(tiers_to_test(argc, argv), NULL);
    expect_text(engine->ctx,
                "let large = new ArrayBuffer(20 << 20);"
                "var latest = {};"
                "latest.self = latest;"
                "latest.buffer = new ArrayBuffer(60 << 20);"
                "latest = null;"
                "latest = {};"
                "large = null;"
                "const lasting = Array.from({ length: 6000 }, (_, id) => ({ id }));"
                "lasting.length",
                "6000");
    add_witness(engine);
    expect_text(engine->ctx,
                "let round = 0;"
                "for (; round < 100; round++) {"
                "    for (let i = 0; i < 8000; i++) latest = { latest };"
                "    latest = null;"
                "}"
                "round",
                "100");
    assert(visits <= MOST_VISITS);

    unsigned visits_before = visits;
    JS_RunGC(engine->rt);
    assert(visits > visits_before);
    close_embedding(engine);
    return 0;
}
