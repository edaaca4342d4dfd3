/* Parses the command line. One table describes the flags, for the parser and for --help.
 *
 * getopt does not fit: it accepts abbreviations, which a later flag would turn into errors. */
#include "host-shim/cli/flags.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host-shim/runtime/config.h"

typedef enum flag_id {
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_EVAL,
    FLAG_INTERACTIVE,
    FLAG_SCRIPT,
    FLAG_MODULE,
    FLAG_INCLUDE,
    FLAG_STD,
    FLAG_MEMORY_LIMIT,
    FLAG_STACK_SIZE,
    FLAG_TRACE,
    FLAG_DUMP,
    FLAG_DUMP_FLAGS,
    FLAG_QUIT,
    FLAG_COMPILE,
    FLAG_OUT,
    FLAG_EXE,
    FLAG_TIERS, /* the JIT's flags start here */
    FLAG_JIT,
    FLAG_STRESS,
    FLAG_STATS,
    FLAG_STATS_JSON,
    FLAG_CPU_PROF,
    FLAG_EXPOSE_JIT,
    FLAG_COUNT,
} flag_id;

static const struct flag {
    char letter;
    const char *name;
    const char *value; /* NULL if the flag takes none */
    const char *help;
} flags[FLAG_COUNT] = {
    [FLAG_HELP] = {'h', "help", NULL, "print this text"},
    [FLAG_VERSION] = {'v', "version", NULL, "print the versions of Reheat and the engine"},
    [FLAG_EVAL] = {'e', "eval", "CODE", "run CODE instead of a file"},
    [FLAG_INTERACTIVE] = {'i', "interactive", NULL, "then read and run lines from standard input"},
    [FLAG_SCRIPT] = {'C', "script", NULL, "run as a classic script"},
    [FLAG_MODULE] = {'m', "module", NULL, "run as an ES module"},
    [FLAG_INCLUDE] = {'I', "include", "FILE", "run the script FILE first; repeatable"},
    [FLAG_STD] = {0, "std", NULL, "define the globals std, os and bjson"},
    [FLAG_MEMORY_LIMIT] = {0, "memory-limit", "SIZE", "limit the heap (KiB, or end in b, k, m, g)"},
    [FLAG_STACK_SIZE] = {0, "stack-size", "SIZE", "limit the stack, in the same units"},
    [FLAG_TRACE] = {'T', "trace", NULL, "print each allocation of the engine"},
    [FLAG_DUMP] = {'d', "dump", NULL, "print the engine's memory use at exit"},
    [FLAG_DUMP_FLAGS] = {'D', "dump-flags", "HEX", "set the engine's JS_DUMP_* flags"},
    [FLAG_QUIT] = {'q', "quit", NULL, "start the engine and run nothing"},
    [FLAG_COMPILE] = {'c', "compile", "FILE", "make a standalone executable of the module FILE"},
    [FLAG_OUT] = {'o', "out", "FILE", "where -c writes it"},
    [FLAG_EXE] = {0, "exe", "FILE", "a copy of reheat for -c to start from"},
    [FLAG_TIERS] = {0, "tiers", "LIST", "use these tiers (names or paths), or none"},
    [FLAG_JIT] = {0, "jit", "KEY=VALUE", "set an option; repeatable"},
    [FLAG_STRESS] = {0, "stress", "MODES",
                     "force rare paths: eager, deopt, osr, swap, collect, background"},
    [FLAG_STATS] = {0, "stats", NULL, "print statistics to standard error at exit"},
    [FLAG_STATS_JSON] = {0, "stats-json", "FILE", "write them to FILE as JSON"},
    [FLAG_CPU_PROF] = {0, "cpu-prof", "FILE", "sample where time goes, into a .cpuprofile"},
    [FLAG_EXPOSE_JIT] = {0, "expose-jit", NULL, "define the global jit"},
};

typedef struct parser {
    rh_options *options;
    int next; /* index of the first argument not yet read */
} parser;

static _Noreturn void reject_unknown_flag(const char *dashes, const char *name, size_t length)
{
    fprintf(stderr, "reheat: unknown option '%s%.*s' (reheat --help lists the options)\n", dashes,
            (int)length, name);
    exit(EXIT_FAILURE);
}

/* A mistake in one of qjs's flags keeps qjs's exit status. */
static _Noreturn void reject_flag(flag_id id, const char *problem)
{
    fprintf(stderr, "reheat: option '--%s' %s\n", flags[id].name, problem);
    exit(id >= FLAG_TIERS ? RH_EXIT_SETUP_FAILED : EXIT_FAILURE);
}

static void print_flag_help(const struct flag *flag)
{
    char spelling[32];
    snprintf(spelling, sizeof spelling, "--%s%s%s", flag->name, flag->value ? "=" : "",
             flag->value ? flag->value : "");
    if (flag->letter)
        printf("  -%c, %-20s %s\n", flag->letter, spelling, flag->help);
    else
        printf("      %-20s %s\n", spelling, flag->help);
}

static bool applies_to_run(flag_id id)
{
    return id == FLAG_HELP || id == FLAG_VERSION || id == FLAG_MEMORY_LIMIT ||
           id == FLAG_STACK_SIZE || id >= FLAG_TIERS;
}

static const char run_usage[] =
    "usage: reheat run [options] FILE [args]\n\n"
    "Runs a CommonJS or ES module as Node.js would. docs/node.md lists what is supported.\n";

static const char general_usage[] =
    "usage: reheat [options] [file [args]]\n"
    "       reheat run [options] FILE [args]    run a program as Node.js would\n"
    "       reheat bench [options] FILE...      time scripts under several configurations\n"
    "       reheat conform [options] PATH...    run test262 or programs with known output\n"
    "       reheat control DIR stats|use LIST   read from or steer hosts that have control=DIR\n"
    "       reheat tiers                        list the tier modules and their options\n\n"
    "Runs JavaScript on QuickJS-ng, compiling hot code to machine code.\n";

static void print_help(const rh_options *options)
{
    /* Programs that look for qjs read its version from the first line. */
    if (options->as_qjs)
        printf("QuickJS-ng version %s\nusage: qjs [options] [file [args]]\n\n"
               "This is Reheat " REHEAT_VERSION ", which compiles hot code to machine code.\n\n",
               JS_GetVersion());
    else
        puts(options->as_node ? run_usage : general_usage);
    puts("Engine options:");
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (id == FLAG_TIERS)
            puts("\nJIT options:");
        if (!options->as_node || applies_to_run(id))
            print_flag_help(&flags[id]);
    }
    puts("\nREHEAT_TIERS acts as --tiers, and REHEAT_OPTIONS as space-separated --jit settings.\n"
         "Flags win over both. Each subcommand has its own --help.");
}

/* Like qjs, this reports a malformed size and carries on with the default. */
static int64_t parse_size(const char *text)
{
    static const char units[] = "bkmg";
    char *suffix;
    double size = strtod(text, &suffix);
    const char *unit = strchr(units, *suffix ? tolower(*suffix) : 'k');
    const char *problem = NULL;
    if (suffix == text)
        problem = "";
    else if (!unit)
        problem = ", unrecognized suffix, only k,m,g are allowed";
    else if (*suffix && suffix[1])
        problem = ", only one suffix allowed";
    if (problem) {
        fprintf(stderr, "Invalid limit: %s%s\n", text, problem);
        return -1;
    }
    size *= (double)(1 << 10 * (unit - units));
    return size >= 0 && size < 0x1p63 ? (int64_t)size : -1;
}

static uint64_t parse_dump_flags(const char *text)
{
    return text ? strtoull(text, NULL, 16) : 0;
}

static void set_jit_option(reheat_config *config, const char *prefix, const char *value)
{
    char *setting;
    if (asprintf(&setting, "%s%s", prefix, value) < 0)
        rh_fail_setup("out of memory");
    reheat_error error;
    bool accepted = reheat_config_set_option(config, setting, &error);
    free(setting);
    if (!accepted)
        rh_fail_setup("%s", error.message);
}

static void set_tiers(reheat_config *config, const char *list)
{
    reheat_error error;
    if (!reheat_config_set_tiers(config, list, &error))
        rh_fail_setup("%s", error.message);
}

static void apply_flag(rh_options *options, flag_id id, const char *value)
{
    if (options->as_node && !applies_to_run(id))
        reject_flag(id, "does not apply to 'reheat run'");
    switch (id) {
    case FLAG_HELP:
        print_help(options);
        exit(EXIT_SUCCESS);
    case FLAG_VERSION:
        if (options->as_qjs)
            puts(JS_GetVersion());
        else
            printf("reheat %s (QuickJS-ng %s)\n", REHEAT_VERSION, JS_GetVersion());
        exit(EXIT_SUCCESS);
    case FLAG_EVAL:
        options->expression = value;
        break;
    case FLAG_INTERACTIVE:
        options->interactive = true;
        break;
    case FLAG_SCRIPT:
        options->source_kind = RH_SOURCE_SCRIPT;
        break;
    case FLAG_MODULE:
        options->source_kind = RH_SOURCE_MODULE;
        break;
    case FLAG_INCLUDE:
        options->includes[options->include_count++] = value;
        break;
    case FLAG_STD:
        options->std_globals = true;
        break;
    case FLAG_MEMORY_LIMIT:
        options->memory_limit = parse_size(value);
        break;
    case FLAG_STACK_SIZE:
        options->stack_size = parse_size(value);
        break;
    case FLAG_TRACE:
        options->trace_allocations = true;
        break;
    case FLAG_DUMP:
        options->dump_memory = true;
        break;
    case FLAG_DUMP_FLAGS:
        options->dump_flags = parse_dump_flags(value);
        break;
    case FLAG_QUIT:
        options->quit = true;
        break;
    case FLAG_COMPILE:
        options->file_to_compile = value;
        break;
    case FLAG_OUT:
        options->output_path = value;
        break;
    case FLAG_EXE:
        options->base_executable = value;
        break;
    case FLAG_TIERS:
        set_tiers(options->jit_config, value);
        break;
    case FLAG_JIT:
        set_jit_option(options->jit_config, "", value);
        break;
    case FLAG_STRESS:
        set_jit_option(options->jit_config, "stress=", value);
        break;
    case FLAG_STATS:
        options->stats_table = true;
        break;
    case FLAG_STATS_JSON:
        set_jit_option(options->jit_config, "stats-json=", value);
        break;
    case FLAG_CPU_PROF:
        set_jit_option(options->jit_config, "cpu-prof=", *value ? value : "reheat.cpuprofile");
        break;
    case FLAG_EXPOSE_JIT:
        options->expose_jit = true;
        break;
    case FLAG_COUNT:
        break;
    }
}

/* `attached` is the value that shared an argument with the flag, or NULL. */
static const char *take_value(parser *p, flag_id id, const char *attached)
{
    /* In qjs, -D never takes the next argument, and neither does --cpu-prof in Node.js. */
    if (attached || id == FLAG_DUMP_FLAGS || id == FLAG_CPU_PROF)
        return attached ? attached : "";
    if (p->next == p->options->argc)
        reject_flag(id, "needs a value");
    return p->options->argv[p->next++];
}

static flag_id find_by_name(const char *name, size_t length)
{
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (strlen(flags[id].name) == length && memcmp(flags[id].name, name, length) == 0)
            return id;
    }
    reject_unknown_flag("--", name, length);
}

static flag_id find_by_letter(const char *letter)
{
    if (*letter == '?')
        return FLAG_HELP;
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (flags[id].letter == *letter)
            return id;
    }
    /* Name a non-ASCII letter whole, with its UTF-8 continuation bytes. */
    size_t length = 1;
    while ((letter[length] & 0xc0) == 0x80)
        length++;
    reject_unknown_flag("-", letter, length);
}

static void parse_long_flag(parser *p, const char *text)
{
    size_t length = strcspn(text, "=");
    const char *attached = text[length] ? text + length + 1 : NULL;
    flag_id id = find_by_name(text, length);
    if (!flags[id].value && attached)
        reject_flag(id, "takes no value");
    apply_flag(p->options, id, flags[id].value ? take_value(p, id, attached) : "");
}

static void parse_short_flags(parser *p, const char *letters)
{
    for (; *letters; letters++) {
        flag_id id = find_by_letter(letters);
        if (flags[id].value) {
            apply_flag(p->options, id, take_value(p, id, letters[1] ? letters + 1 : NULL));
            return;
        }
        apply_flag(p->options, id, "");
    }
}

static void check_compile_flags(const rh_options *options)
{
    if (options->file_to_compile && !options->output_path)
        reject_flag(FLAG_COMPILE, "needs -o PROGRAM");
    if (!options->file_to_compile && (options->output_path || options->base_executable))
        reject_flag(options->output_path ? FLAG_OUT : FLAG_EXE, "needs -c FILE");
}

bool rh_is_named_qjs(const char *argv0)
{
    const char *slash = strrchr(argv0, '/');
    return strcmp(slash ? slash + 1 : argv0, "qjs") == 0;
}

/* With another thread at work, when code arrives differs from run to run. So it is left out when
 * the user is looking at such events. */
static void choose_background(const rh_options *options)
{
    reheat_config *config = options->jit_config;
    cpu_set_t processors;
    if (!config->has_chosen_background)
        config->uses_background = !config->stress && !config->trace && !config->dump &&
                                  !config->stats_path && !options->stats_table &&
                                  !options->expose_jit &&
                                  sched_getaffinity(0, sizeof(processors), &processors) == 0 &&
                                  CPU_COUNT(&processors) > 1;
}

void rh_parse_options(rh_options *options, int argc, char **argv, bool is_standalone)
{
    bool as_qjs = rh_is_named_qjs(argv[0]);
    *options = (rh_options){
        .argc = argc,
        .argv = argv,
        .as_node = !is_standalone && !as_qjs && argc > 1 && strcmp(argv[1], "run") == 0,
        .as_qjs = as_qjs,
        .is_standalone = is_standalone,
        .includes = calloc(argc, sizeof *options->includes),
        .memory_limit = -1,
        .stack_size = -1,
        .dump_flags = parse_dump_flags(getenv("QJS_DUMP_FLAGS")),
        .jit_config = reheat_config_new(),
    };
    if (!options->includes || !options->jit_config)
        rh_fail_setup("out of memory");
    reheat_error error;
    if (!reheat_config_read_environment(options->jit_config, &error))
        rh_fail_setup("%s", error.message);

    if (is_standalone) {
        options->script_argc = argc;
        options->script_argv = argv;
        choose_background(options);
        return;
    }
    parser p = {options, options->as_node ? 2 : 1};
    while (p.next < argc && argv[p.next][0] == '-' && argv[p.next][1]) {
        const char *argument = argv[p.next++];
        if (strcmp(argument, "--") == 0)
            break;
        if (argument[1] == '-')
            parse_long_flag(&p, argument + 2);
        else
            parse_short_flags(&p, argument + 1);
    }
    check_compile_flags(options);
    choose_background(options);
    options->script_argc = argc - p.next;
    options->script_argv = argv + p.next;
    if (options->as_node && options->script_argc == 0)
        rh_fail_setup("'run' needs a file: reheat run [options] FILE [args]");
}
