/* Turns the arguments of --config into JIT settings. */
#include "conformance/runner/matrix.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/runner/must.h"
#include "conformance/runner/words.h"

#define INTERPRETER_PRESET 0

/* Most of test262 runs once, and only the eager mode compiles such code. */
static const struct preset {
    const char *name;
    const char *flags;
} presets[] = {
    [INTERPRETER_PRESET] = {"interpreter", "--tiers=none"},
    {"baseline", "--tiers=baseline --stress=eager"},
    {"optimizing", "--tiers=optimizing --stress=eager"},
    {"both", "--tiers=baseline,optimizing"},
    {"eager", "--stress=eager"},
    {"deopt", "--stress=eager,deopt"},
    {"osr", "--stress=eager,osr"},
};
static const size_t preset_count = sizeof presets / sizeof *presets;

static void record_setting(rh_matrix_row *row, bool is_tiers, const char *setting, bool is_for_host)
{
    if (!is_tiers && is_for_host && strpbrk(setting, " \t\n"))
        rh_give_up("configuration '%s': REHEAT_OPTIONS cannot hold the space in '%s'", row->name,
                   setting);
    char **text = is_tiers ? &row->tiers : &row->options;
    char *earlier = *text;
    *text = is_tiers ? rh_must_format("%s", setting) : rh_must_format("%s%s ", earlier, setting);
    free(earlier);
}

/* Returns the word after the flag and its value. */
static char **apply_flag(rh_matrix_row *row, char **word, bool is_for_host)
{
    char *flag = *word++;
    char *value = flag;
    strsep(&value, "=");
    bool is_tiers = strcmp(flag, "--tiers") == 0;
    bool is_stress = strcmp(flag, "--stress") == 0;
    if (!is_tiers && !is_stress && strcmp(flag, "--jit") != 0)
        rh_give_up("configuration '%s': '%s' is not --tiers, --stress or --jit", row->name, flag);
    if (!value)
        value = *word++;
    if (!value)
        rh_give_up("configuration '%s': %s needs a value", row->name, flag);

    reheat_error error;
    char *setting = rh_must_format("%s%s", is_stress ? "stress=" : "", value);
    bool accepted = is_tiers ? reheat_config_set_tiers(row->config, setting, &error)
                             : reheat_config_set_option(row->config, setting, &error);
    if (!accepted)
        rh_give_up("configuration '%s': %s", row->name, error.message);
    record_setting(row, is_tiers, setting, is_for_host);
    free(setting);
    return word;
}

static void configure(rh_matrix_row *row, bool is_for_host)
{
    row->config = reheat_config_new();
    row->idle_runtime = JS_NewRuntime();
    row->options = rh_must_format("%s", "");
    reheat_error error;
    if (!row->config || !row->idle_runtime ||
        !reheat_config_set_option(row->config, "verify=on", &error))
        rh_give_up("out of memory");

    char **words = rh_split_words(row->flags);
    if (!words)
        rh_give_up("configuration '%s': a quote is not closed", row->name);
    for (char **word = words; *word;)
        word = apply_flag(row, word, is_for_host);
    free((void *)words);

    if (reheat_config_stats_path(row->config))
        rh_give_up("configuration '%s': use --json instead of stats-json", row->name);
    if (!reheat_attach(row->idle_runtime, row->config, &error))
        rh_give_up("configuration '%s': %s", row->name, error.message);
}

static const char *find_preset_flags(const char *name)
{
    for (size_t i = 0; i < preset_count; i++) {
        if (strcmp(presets[i].name, name) == 0)
            return presets[i].flags;
    }
    rh_give_up("--config takes NAME=FLAGS or a name that --help lists, not '%s'", name);
}

static bool is_interpreter(const rh_matrix_row *row)
{
    const struct preset *interpreter = &presets[INTERPRETER_PRESET];
    return strcmp(row->name, interpreter->name) == 0 && strcmp(row->flags, interpreter->flags) == 0;
}

static void add_row(rh_matrix *matrix, const char *argument, bool is_for_host)
{
    int name_length = (int)strcspn(argument, "=");
    if (name_length == 0 || argument[0] == '-')
        rh_give_up("--config takes NAME=FLAGS, but '%s' has no name", argument);
    rh_matrix_row *row = &matrix->rows[matrix->count];
    row->name = rh_must_format("%.*s", name_length, argument);
    row->flags = argument[name_length] ? argument + name_length + 1 : find_preset_flags(argument);
    for (size_t i = 0; i < matrix->count; i++) {
        if (strcmp(matrix->rows[i].name, row->name) != 0)
            continue;
        if (!is_interpreter(row))
            rh_give_up("there is already a configuration named '%s'", row->name);
        free(row->name);
        return;
    }
    configure(row, is_for_host);
    matrix->count++;
}

void rh_build_matrix(rh_matrix *matrix, const rh_conform_settings *settings)
{
    const rh_word_list *chosen = &settings->configurations;
    bool is_for_host = settings->host || settings->reference;
    size_t most_rows = 1 + chosen->count + preset_count;
    *matrix = (rh_matrix){.rows = rh_must_allocate(most_rows, sizeof(rh_matrix_row))};
    if (settings->reference) {
        matrix->rows[matrix->count++] =
            (rh_matrix_row){.name = rh_must_format("reference"), .flags = "", .is_foreign = true};
    }
    add_row(matrix, presets[INTERPRETER_PRESET].name, is_for_host);
    for (size_t i = 0; i < chosen->count; i++)
        add_row(matrix, chosen->words[i], is_for_host);
    for (size_t i = 0; chosen->count == 0 && i < preset_count; i++)
        add_row(matrix, presets[i].name, is_for_host);
}

void rh_free_matrix(rh_matrix *matrix)
{
    for (size_t i = 0; i < matrix->count; i++) {
        rh_matrix_row *row = &matrix->rows[i];
        if (!row->is_foreign) {
            JS_FreeRuntime(row->idle_runtime);
            reheat_config_free(row->config);
        }
        free(row->name);
        free(row->tiers);
        free(row->options);
    }
    free(matrix->rows);
}

void rh_list_default_matrix(FILE *stream)
{
    for (size_t i = 0; i < preset_count; i++)
        fprintf(stream, "  %-12s %s\n", presets[i].name, presets[i].flags);
}
