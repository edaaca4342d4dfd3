/* What the command line of `reheat conform` asks for. Strings point into argv. */
#ifndef RH_CONFORM_SETTINGS_H
#define RH_CONFORM_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RH_DEFAULT_TIMEOUT_SECONDS 120

typedef struct rh_word_list {
    const char **words;
    size_t count;
} rh_word_list;

typedef struct rh_conform_settings {
    rh_word_list paths;
    rh_word_list configurations;
    rh_word_list filters;
    rh_word_list exclusions;
    size_t sample_size; /* 0 for every test */
    uint64_t seed;

    unsigned rounds; /* how often a test's body runs; above 1 in the warm mode */
    bool through_bytecode;
    const char *host;      /* a command that runs the tests, or NULL */
    const char *reference; /* a command that gives the right results, or NULL */
    size_t jobs;
    double timeout_seconds;

    const char *json_path;
    const char *junit_path;
    bool verbose;
} rh_conform_settings;

/* Exits after --help or a mistake. */
void rh_parse_conform_settings(rh_conform_settings *settings, int argc, char **argv);
void rh_free_conform_settings(rh_conform_settings *settings);

#endif
