/* What the command line asks for, and how to refuse it.
 *
 * This folder holds what the subcommands share. cli/ depends on the subcommands, they depend on
 * this folder, and nothing here knows of either. */
#ifndef REHEAT_PROGRAM_OPTIONS_H
#define REHEAT_PROGRAM_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "reheat/reheat.h"

/* The status for a JIT that cannot be set up as asked. Scripts that fail exit with 1. */
#define RH_EXIT_SETUP_FAILED 2

typedef enum rh_source_kind {
    RH_SOURCE_DETECT,
    RH_SOURCE_SCRIPT,
    RH_SOURCE_MODULE,
} rh_source_kind;

typedef struct rh_options {
    int argc; /* the whole command line */
    char **argv;
    int script_argc; /* the file to run and what follows it */
    char **script_argv;

    bool as_node;       /* the `run` subcommand */
    bool as_qjs;        /* started by the name qjs */
    bool is_standalone; /* runs what `reheat -c` put in it, and has no flags */
    const char *file_to_compile;
    const char *output_path;
    const char *base_executable;
    const char *expression;
    const char **includes;
    int include_count;
    rh_source_kind source_kind;
    bool interactive;
    bool std_globals;
    bool quit;

    int64_t memory_limit; /* bytes; negative for the engine's default */
    int64_t stack_size;
    uint64_t dump_flags;
    bool dump_memory;
    bool trace_allocations;

    reheat_config *jit_config;
    bool expose_jit;
    bool stats_table;
} rh_options;

/* Prints "reheat: " and the message, and exits with RH_EXIT_SETUP_FAILED. */
_Noreturn void rh_fail_setup(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
