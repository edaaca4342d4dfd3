/* Errors and new objects come from the realm that the interpreter takes them from. */
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

static char *describe_origins(const char *tiers, const char *option)
{
    embedding *engine = open_embedding(tiers, option);
    JSContext *here = engine->ctx;
    JSContext *there = new_realm(engine->rt);
    run_script(here, "realms.js");
    run_script(there, "realms.js");
    JSValue global = JS_GetGlobalObject(here);
    assert(JS_SetPropertyStr(here, global, "other", JS_GetGlobalObject(there)) > 0);
    JS_FreeValue(here, global);
    char *origins = evaluate_text(here, "describeOrigins(other)");
    JS_FreeContext(there);
    close_embedding(engine);
    return origins;
}

static void expect_origins(const char *tiers, const char *option, const char *expected)
{
    char *origins = describe_origins(tiers, option);
    printf("\nwith %s:\n%s\n", option ? option : "no stress", origins);
    assert(!strcmp(origins, expected));
    free(origins);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    char *expected = describe_origins("none", NULL);
    printf("in the interpreter:\n%s\n", expected);
    assert(strstr(expected, "Error from here") && strstr(expected, "Error from there"));
    expect_origins(tiers, NULL, expected);
    expect_origins(tiers, "stress=eager,deopt", expected);
    free(expected);
    return 0;
}
