/* Turns the arguments of --config into JIT settings. */
#include "conformance/runner/matrix.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/runner/must.h"

/* Most of test262 runs once, and only the eager mode compiles such code. */
static const struct preset {
    const char *name;
    const char *flags;
} presets[] = {
    [RH_REFERENCE_ROW] = {"interpreter", "--tiers=none"},
    {"baseline", "--tiers=baseline --stress=eager"},
    {"optimizing", "--tiers=optimizing --stress=eager"},
    {"both", "--tiers=baseline,optimizing"},
    {"eager", "--stress=eager"},
    {"deopt", "--stress=eager,deopt"},
    {"osr", "--stress=eager,osr"},
};
static const size_t preset_count = sizeof presets / sizeof *presets;

/* Cuts the next word out of the text in place, with a shell's quotes. NULL at the end. */
static char *next_word(const rh_matrix_row *row, char **cursor)
{
    char *from = *cursor;
    while (isspace((unsigned char)*from))
        from++;
    if (!*from)
        return NULL;
    char *word = from;
    char *to = from;
    char open_quote = 0;
    for (; *from && (open_quote || !isspace((unsigned char)*from)); from++) {
        if (*from == open_quote)
            open_quote = 0;
        else if (!open_quote && (*from == '\'' || *from == '"'))
            open_quote = *from;
        else if (!open_quote && *from == '\\' && from[1])
            *to++ = *++from;
        else
            *to++ = *from;
    }
    if (open_quote)
        rh_give_up("configuration '%s': a quote is not closed", row->name);
    *cursor = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

static void apply_flag(rh_matrix_row *row, char *flag, char **cursor)
{
    char *value = flag;
    strsep(&value, "=");
    bool is_tiers = strcmp(flag, "--tiers") == 0;
    bool is_stress = strcmp(flag, "--stress") == 0;
    if (!is_tiers && !is_stress && strcmp(flag, "--jit") != 0)
        rh_give_up("configuration '%s': '%s' is not --tiers, --stress or --jit", row->name, flag);
    if (!value)
        value = next_word(row, cursor);
    if (!value)
        rh_give_up("configuration '%s': %s needs a value", row->name, flag);

    reheat_error error;
    char *setting = rh_must_format("%s%s", is_stress ? "stress=" : "", value);
    bool accepted = is_tiers ? reheat_config_set_tiers(row->config, setting, &error)
                             : reheat_config_set_option(row->config, setting, &error);
    free(setting);
    if (!accepted)
        rh_give_up("configuration '%s': %s", row->name, error.message);
}

static void configure(rh_matrix_row *row)
{
    row->config = reheat_config_new();
    row->idle_runtime = JS_NewRuntime();
    if (!row->config || !row->idle_runtime)
        rh_give_up("out of memory");

    char *words = rh_must_format("%s", row->flags);
    char *cursor = words;
    for (char *flag = next_word(row, &cursor); flag; flag = next_word(row, &cursor))
        apply_flag(row, flag, &cursor);
    free(words);

    if (reheat_config_stats_path(row->config))
        rh_give_up("configuration '%s': use --json instead of stats-json", row->name);
    reheat_error error;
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

static bool repeats_reference(const rh_matrix *matrix, const rh_matrix_row *row)
{
    const struct preset *reference = &presets[RH_REFERENCE_ROW];
    return matrix->count > 0 && strcmp(row->name, reference->name) == 0 &&
           strcmp(row->flags, reference->flags) == 0;
}

static void add_row(rh_matrix *matrix, const char *argument)
{
    int name_length = (int)strcspn(argument, "=");
    if (name_length == 0 || argument[0] == '-')
        rh_give_up("--config takes NAME=FLAGS, but '%s' has no name", argument);
    rh_matrix_row *row = &matrix->rows[matrix->count];
    row->name = rh_must_format("%.*s", name_length, argument);
    row->flags = argument[name_length] ? argument + name_length + 1 : find_preset_flags(argument);
    if (repeats_reference(matrix, row)) {
        free(row->name);
        return;
    }
    for (size_t i = 0; i < matrix->count; i++) {
        if (strcmp(matrix->rows[i].name, row->name) == 0)
            rh_give_up("there is already a configuration named '%s'", row->name);
    }
    configure(row);
    matrix->count++;
}

void rh_build_matrix(rh_matrix *matrix, const char *const *arguments, size_t count)
{
    *matrix = (rh_matrix){.rows = rh_must_allocate(count + preset_count, sizeof(rh_matrix_row))};
    add_row(matrix, presets[RH_REFERENCE_ROW].name);
    for (size_t i = 0; i < count; i++)
        add_row(matrix, arguments[i]);
    for (size_t i = 0; count == 0 && i < preset_count; i++)
        add_row(matrix, presets[i].name);
}

void rh_free_matrix(rh_matrix *matrix)
{
    for (size_t i = 0; i < matrix->count; i++) {
        JS_FreeRuntime(matrix->rows[i].idle_runtime);
        reheat_config_free(matrix->rows[i].config);
        free(matrix->rows[i].name);
    }
    free(matrix->rows);
}

void rh_list_default_matrix(FILE *stream)
{
    for (size_t i = 0; i < preset_count; i++)
        fprintf(stream, "  %-12s %s\n", presets[i].name, presets[i].flags);
}
