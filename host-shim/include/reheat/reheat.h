/* Control of the JIT for programs that embed the engine.
 *
 * A runtime runs in the interpreter until reheat_attach gives it tiers. Everything the JIT holds
 * is released by JS_FreeRuntime. Like the engine's own functions, these may only be called from
 * the thread that is using the runtime. A call that fails fills in its `error`, which must not be
 * NULL. */
#ifndef REHEAT_REHEAT_H
#define REHEAT_REHEAT_H

#include <stdbool.h>
#include <stdio.h>

#include "quickjs.h"

#ifdef __cplusplus
extern "C" {
#endif

#define REHEAT_VERSION "0.1.0"

/* Why a call failed, as one line of text without a newline. */
typedef struct reheat_error {
    char message[512];
} reheat_error;

/* Settings for any number of runtimes. Threads may share one that no longer changes. */
typedef struct reheat_config reheat_config;

/* Returns the default settings, or NULL if memory runs out. */
reheat_config *reheat_config_new(void);
void reheat_config_free(reheat_config *config);

/* Takes what --tiers takes: comma-separated names or paths, or "none". */
bool reheat_config_set_tiers(reheat_config *config, const char *list, reheat_error *error);

/* Takes what --jit takes: one KEY=VALUE. "stress=MODE,..." and "stats-json=FILE" are options. */
bool reheat_config_set_option(reheat_config *config, const char *setting, reheat_error *error);

/* Applies REHEAT_TIERS and REHEAT_OPTIONS. Call it first, so that later settings win. */
bool reheat_config_read_environment(reheat_config *config, reheat_error *error);

/* The file that "stats-json=" named, or NULL. The caller writes it, with reheat_write_stats. */
const char *reheat_config_stats_path(const reheat_config *config);

/* Turns the JIT on for a runtime that is running no script, and copies the settings. Fails if a
 * tier that was asked for by name cannot load, or if an option names nothing that the tiers have;
 * the runtime then stays usable, in the interpreter. */
bool reheat_attach(JSRuntime *rt, const reheat_config *config, reheat_error *error);

/* Defines the global `jit` in a context of an attached runtime. On failure an exception is
 * pending. */
bool reheat_expose(JSContext *ctx);

/* The calls from here to reheat_ir are those of the `jit` object. They may be made between scripts,
 * from a C function that script has called, or from the interrupt handler, but fail in a finalizer
 * and when script has left too little of the stack.
 * The names that they return are valid until the runtime is freed. */

/* Makes exactly these tiers, given by name or path, the ones in use. A module whose file has
 * changed is loaded anew. On failure nothing changes. */
bool reheat_use_tiers(JSRuntime *rt, const char *const *names, size_t count, reheat_error *error);

/* The name of the index-th tier in use, or NULL when there are no more. */
const char *reheat_tier_in_use(JSRuntime *rt, unsigned index);

/* Compiles now, with the feedback so far. Fails with the reason if the tier declines. */
bool reheat_compile(JSRuntime *rt, JSValueConst function, const char *tier_name,
                    reheat_error *error);

/* The tier that the next call would enter, or "interpreter". */
const char *reheat_tier_of(JSRuntime *rt, JSValueConst function);

/* The tier that is running the innermost script function, or "interpreter". */
const char *reheat_current_tier(JSRuntime *rt);

/* Discards the function's optimized code, and code that it is inlined in. */
bool reheat_deoptimize(JSRuntime *rt, JSValueConst function, reheat_error *error);

/* The final optimized IR, which the caller passes to free(), or NULL. */
char *reheat_ir(JSRuntime *rt, JSValueConst function, reheat_error *error);

typedef enum reheat_stats_format {
    REHEAT_STATS_TABLE,
    REHEAT_STATS_JSON,
} reheat_stats_format;

/* Writes the statistics so far. Returns false if the stream reports an error, or if script has
 * left less than 16 KiB of the stack. */
bool reheat_write_stats(JSRuntime *rt, reheat_stats_format format, FILE *stream);

/* What one tier has done in a runtime. */
typedef struct reheat_tier_stats {
    const char *name;     /* valid until the runtime is freed */
    uint64_t compiled;    /* compilations that produced code */
    uint64_t speculative; /* those of them that had feedback and can deoptimize */
    uint64_t declined;
    uint64_t entered; /* pieces of code that have started to run */
    uint64_t speculative_entered;
    uint64_t osr_entries;
    uint64_t code_bytes;  /* emitted in all, whether or not it is still alive */
    uint64_t reserved[8]; /* zero; later counts take their room from here */
} reheat_tier_stats;

/* Describes the index-th tier that was ever loaded. Returns false when there are no more. */
bool reheat_get_tier_stats(JSRuntime *rt, unsigned index, reheat_tier_stats *stats);

/* Set as TIER.KEY=VALUE. */
typedef struct reheat_tier_option {
    const char *key; /* without the tier's name */
    const char *default_value;
} reheat_tier_option;

/* Only the library makes one, so later versions may add members at the end. */
typedef struct reheat_tier_info {
    const char *path;    /* or "built in" */
    const char *failure; /* why the module cannot load, and then the rest is zero; or NULL */
    const char *name;
    const char *version;
    const char *role; /* "baseline", "optimizing" or "regexp" */
    unsigned abi_version;
    unsigned option_count;
    const reheat_tier_option *options;
} reheat_tier_info;

/* `info` and all that it points to are only valid during the call. */
typedef void reheat_tier_visitor(const reheat_tier_info *info, void *opaque);

/* Visits each module that can be asked for by name, in the order of their file names. It needs no
 * runtime. Fails if their folder cannot be read. */
bool reheat_list_tiers(reheat_tier_visitor *visit, void *opaque, reheat_error *error);

#ifdef __cplusplus
}
#endif

#endif
