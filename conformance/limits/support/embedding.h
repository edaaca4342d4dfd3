/* Embeds the engine for a test, which is run as: PROGRAM TIER_MODULE[,TIER_MODULE]
 *
 * The last module is the top tier. Scripts get `jit`, and `topTier`, which is that tier's name. */
#ifndef RH_LIMITS_EMBEDDING_H
#define RH_LIMITS_EMBEDDING_H

#include <assert.h>

#include "conformance/limits/support/heap.h"
#include "reheat/reheat.h"

enum {
    EXIT_SKIPPED = 77,
};

typedef struct embedding {
    test_heap heap;
    JSRuntime *rt;
    JSContext *ctx;
} embedding;

/* Returns the list of tiers that the command line gives. */
const char *tiers_to_test(int argc, char **argv);

/* `tiers` may be "none", for the interpreter's answer. `option` is a KEY=VALUE, or NULL. */
embedding *open_embedding(const char *tiers, const char *option);
/* Fails if the runtime leaves any memory behind. */
void close_embedding(embedding *engine);

/* For a runtime that the test has made itself. */
void attach_with_regexp_tier(JSRuntime *rt, const char *tiers);
JSContext *new_realm(JSRuntime *rt);
reheat_tier_stats top_tier_stats(JSRuntime *rt);

/* The text of a file in scripts/, to be freed. */
char *read_script(const char *name);
void run_script(JSContext *ctx, const char *name);

/* These fail if the source throws. */
JSValue evaluate(JSContext *ctx, const char *source);
double evaluate_number(JSContext *ctx, const char *source);
char *evaluate_text(JSContext *ctx, const char *source); /* to be freed */
void expect_text(JSContext *ctx, const char *source, const char *expected);

/* What an expression gives after a script, in the interpreter. To be freed. */
char *interpreted_text(const char *script, const char *source);

#endif
