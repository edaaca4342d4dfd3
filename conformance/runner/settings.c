/* Reads the command line of `reheat conform`. */
#include "conformance/runner/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/runner/matrix.h"
#include "conformance/runner/must.h"

enum {
    MAX_JOBS = 256,
    MAX_ROUNDS = 1000000,
    MAX_TIMEOUT_SECONDS = 1000000,
};

typedef enum flag_id {
    FLAG_CONFIG,
    FLAG_HOST,
    FLAG_REFERENCE,
    FLAG_WARM,
    FLAG_BYTECODE,
    FLAG_FILTER,
    FLAG_EXCLUDE,
    FLAG_SAMPLE,
    FLAG_SEED,
    FLAG_JOBS,
    FLAG_TIMEOUT,
    FLAG_JSON,
    FLAG_JUNIT,
    FLAG_VERBOSE,
    FLAG_HELP,
    FLAG_COUNT
} flag_id;

static const struct flag {
    const char *name;
    const char *value;
    const char *help;
} flags[FLAG_COUNT] = {
    [FLAG_CONFIG] = {"--config", "NAME=FLAGS", "run with these --tiers, --stress and --jit flags"},
    [FLAG_HOST] = {"--host", "COMMAND", "run each test as COMMAND FILE, a host on Reheat"},
    [FLAG_REFERENCE] = {"--reference", "COMMAND", "take the right results from COMMAND FILE"},
    [FLAG_WARM] = {"--warm", "N", "call each test262 test N times, so that tiers speculate"},
    [FLAG_BYTECODE] = {"--bytecode", NULL, "save each test as bytecode, load that and run it"},
    [FLAG_FILTER] = {"--filter", "TEXT", "keep the tests whose name contains TEXT"},
    [FLAG_EXCLUDE] = {"--exclude", "TEXT", "drop the tests whose name contains TEXT"},
    [FLAG_SAMPLE] = {"--sample", "N", "keep N tests, chosen by the seed"},
    [FLAG_SEED] = {"--seed", "N", "the seed of --sample (default 1)"},
    [FLAG_JOBS] = {"--jobs", "N", "tests to run at once (default: one for each processor)"},
    [FLAG_TIMEOUT] = {"--timeout", "SECONDS", "the limit for one run of one test (default 120)"},
    [FLAG_JSON] = {"--json", "FILE", "write the results as JSON"},
    [FLAG_JUNIT] = {"--junit", "FILE", "write the results as JUnit XML"},
    [FLAG_VERBOSE] = {"--verbose", NULL, "list every problem, and the engine's own failures"},
    [FLAG_HELP] = {"--help", NULL, "print this text"},
};

static _Noreturn void print_help(void)
{
    puts(
        "usage: reheat conform [options] PATH...\n\n"
        "Runs tests in the interpreter and under each configuration, and compares the results.\n"
        "A PATH is a test262 checkout, a folder or file in one, or a folder of x.js with x.out.\n");
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        const struct flag *flag = &flags[id];
        printf("  %s %-*s %s\n", flag->name, 20 - (int)strlen(flag->name),
               flag->value ? flag->value : "", flag->help);
    }
    puts("\n--config, --filter and --exclude may be repeated. The interpreter always runs.\n"
         "Without --config all of these do, and --config NAME picks one:\n");
    rh_list_default_matrix(stdout);
    puts("\nExit status: 0 if all agree, 1 after a difference or a crash or if nothing passed,\n"
         "2 for bad usage.");
    exit(EXIT_SUCCESS);
}

static uint64_t parse_number(flag_id id, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || number < least || number > most)
        rh_give_up("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                   flags[id].name, least, most, text);
    return number;
}

static double parse_seconds(const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS))
        rh_give_up("--timeout takes seconds, above 0 and up to %d, not '%s'", MAX_TIMEOUT_SECONDS,
                   text);
    return seconds;
}

static void add_word(rh_word_list *list, const char *word)
{
    list->words = (const char **)rh_must_grow((void *)list->words, list->count, sizeof word);
    list->words[list->count++] = word;
}

static void apply_flag(rh_conform_settings *settings, flag_id id, const char *value)
{
    switch (id) {
    case FLAG_CONFIG:
        add_word(&settings->configurations, value);
        break;
    case FLAG_HOST:
        settings->host = value;
        break;
    case FLAG_REFERENCE:
        settings->reference = value;
        break;
    case FLAG_WARM:
        settings->rounds = (unsigned)parse_number(id, value, 1, MAX_ROUNDS);
        break;
    case FLAG_BYTECODE:
        settings->through_bytecode = true;
        break;
    case FLAG_FILTER:
        add_word(&settings->filters, value);
        break;
    case FLAG_EXCLUDE:
        add_word(&settings->exclusions, value);
        break;
    case FLAG_SAMPLE:
        settings->sample_size = parse_number(id, value, 1, UINT32_MAX);
        break;
    case FLAG_SEED:
        settings->seed = parse_number(id, value, 0, UINT64_MAX);
        break;
    case FLAG_JOBS:
        settings->jobs = parse_number(id, value, 1, MAX_JOBS);
        break;
    case FLAG_TIMEOUT:
        settings->timeout_seconds = parse_seconds(value);
        break;
    case FLAG_JSON:
        settings->json_path = value;
        break;
    case FLAG_JUNIT:
        settings->junit_path = value;
        break;
    case FLAG_VERBOSE:
        settings->verbose = true;
        break;
    case FLAG_HELP:
    case FLAG_COUNT:
        print_help();
    }
}

static flag_id find_flag(const char *argument, size_t length)
{
    if (strcmp(argument, "-h") == 0)
        return FLAG_HELP;
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (strlen(flags[id].name) == length && memcmp(flags[id].name, argument, length) == 0)
            return id;
    }
    rh_give_up("unknown option '%.*s' (reheat conform --help lists the options)", (int)length,
               argument);
}

/* Returns whether the flag took the following argument, which is NULL at the end. */
static bool read_flag(rh_conform_settings *settings, const char *argument, const char *following)
{
    size_t length = strcspn(argument, "=");
    flag_id id = find_flag(argument, length);
    bool has_value = argument[length] == '=';
    if (has_value && !flags[id].value)
        rh_give_up("%s takes no value", flags[id].name);
    bool takes_following = flags[id].value && !has_value;
    if (takes_following && !following)
        rh_give_up("%s needs a value", flags[id].name);
    apply_flag(settings, id, takes_following ? following : argument + length + has_value);
    return takes_following;
}

static size_t count_processors(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    size_t count = (size_t)CPU_COUNT(&allowed);
    return count < MAX_JOBS ? count : MAX_JOBS;
}

void rh_parse_conform_settings(rh_conform_settings *settings, int argc, char **argv)
{
    *settings = (rh_conform_settings){
        .seed = 1,
        .rounds = 1,
        .jobs = count_processors(),
        .timeout_seconds = RH_DEFAULT_TIMEOUT_SECONDS,
    };
    bool only_paths_follow = false;
    for (int i = 1; i < argc; i++) {
        if (only_paths_follow || argv[i][0] != '-')
            add_word(&settings->paths, argv[i]);
        else if (strcmp(argv[i], "--") == 0)
            only_paths_follow = true;
        else if (read_flag(settings, argv[i], i + 1 < argc ? argv[i + 1] : NULL))
            i++;
    }
    if (settings->paths.count == 0)
        rh_give_up("name a test, or a folder of tests (reheat conform --help says more)");
    if (settings->through_bytecode && (settings->host || settings->reference))
        rh_give_up("--bytecode does not work with --host or --reference, which are given source");
}

void rh_free_conform_settings(rh_conform_settings *settings)
{
    free((void *)settings->paths.words);
    free((void *)settings->configurations.words);
    free((void *)settings->filters.words);
    free((void *)settings->exclusions.words);
}
