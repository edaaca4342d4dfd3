/* Parses the JIT's settings. */
#include "host-shim/runtime/config.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_CODE_LIMIT ((size_t)120 << 20)
#define LARGEST_CODE_LIMIT ((size_t)1 << 30)

const char *const rh_general_keys[] = {
    "background", "code-limit", "control",    "cpu-prof", "dump",  "filter", "perf-map",
    "preload",    "seed",       "stats-json", "stress",   "trace", "verify", NULL};

bool rh_fail(reheat_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof(error->message), format, arguments);
    va_end(arguments);
    return false;
}

reheat_config *reheat_config_new(void)
{
    reheat_config *config = calloc(1, sizeof(*config));
    if (config)
        config->code_limit = DEFAULT_CODE_LIMIT;
    return config;
}

void reheat_config_free(reheat_config *config)
{
    if (!config)
        return;
    free(config->tiers);
    free(config->filter);
    free(config->stats_path);
    free(config->profile_path);
    free(config->control_path);
    free(config->tier_options);
    free(config);
}

reheat_config *rh_copy_config(const reheat_config *config)
{
    reheat_config *copy = malloc(sizeof(*copy));
    if (!copy)
        return NULL;
    *copy = *config;
    char **texts[] = {&copy->tiers,        &copy->filter,       &copy->stats_path,
                      &copy->profile_path, &copy->control_path, &copy->tier_options};
    bool is_whole = true;
    for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++) {
        if (*texts[i]) {
            *texts[i] = strdup(*texts[i]);
            is_whole = is_whole && *texts[i];
        }
    }
    if (is_whole)
        return copy;
    reheat_config_free(copy);
    return NULL;
}

const char *reheat_config_stats_path(const reheat_config *config)
{
    return config->stats_path;
}

static bool set_text(char **field, const char *text, reheat_error *error)
{
    char *copy = strdup(text);
    if (!copy)
        return rh_fail(error, "out of memory");
    free(*field);
    *field = copy;
    return true;
}

bool rh_list_has(const char *list, const char *item)
{
    for (;; list++) {
        size_t length = strcspn(list, ",");
        if (length == strlen(item) && !memcmp(list, item, length))
            return true;
        list += length;
        if (!*list)
            return false;
    }
}

bool reheat_config_set_tiers(reheat_config *config, const char *list, reheat_error *error)
{
    if (rh_list_has(list, ""))
        return rh_fail(error, "the tier list '%s' has an empty name; for no tier, say 'none'",
                       list);
    if (rh_list_has(list, "none") && strcmp(list, "none") != 0)
        return rh_fail(error, "the tier list '%s' has 'none' beside other tiers", list);
    return set_text(&config->tiers, list, error);
}

/* `names` lists the choices in the order of their bits. */
static bool parse_choices(const char *key, const char *text, const char *names, unsigned *bits,
                          reheat_error *error)
{
    unsigned chosen = 0;
    for (;; text++) {
        size_t length = strcspn(text, ",");
        unsigned bit = 1;
        const char *name = names;
        while (strcspn(name, ",") != length || memcmp(name, text, length) != 0) {
            name = strchr(name, ',');
            if (!name)
                return rh_fail(error, "option '%s' has no mode '%.*s'; its modes are %s", key,
                               (int)length, text, names);
            name++;
            bit <<= 1;
        }
        chosen |= bit;
        text += length;
        if (!*text)
            break;
    }
    *bits = chosen;
    return true;
}

/* Settings of one key add up, except that "none" clears it, and that the first one after the
 * environment's replaces those. */
static bool set_modes(const char *key, const char *text, const char *names, unsigned *modes,
                      bool *are_inherited, reheat_error *error)
{
    unsigned chosen = 0;
    if (strcmp(text, "none") != 0 && !parse_choices(key, text, names, &chosen, error))
        return false;
    *modes = chosen && !*are_inherited ? *modes | chosen : chosen;
    *are_inherited = false;
    return true;
}

bool rh_parse_count(const char *key, const char *text, uint32_t *count, reheat_error *error)
{
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || number > UINT32_MAX)
        return rh_fail(error, "option '%s' takes a whole number from 0 to %u, not '%s'", key,
                       UINT32_MAX, text);
    *count = (uint32_t)number;
    return true;
}

bool rh_parse_switch(const char *key, const char *text, bool *is_on, reheat_error *error)
{
    if (strcmp(text, "on") != 0 && strcmp(text, "off") != 0)
        return rh_fail(error, "option '%s' takes 'on' or 'off', not '%s'", key, text);
    *is_on = !strcmp(text, "on");
    return true;
}

static bool parse_size(const char *key, const char *text, size_t *size, reheat_error *error)
{
    static const char units[] = "kKmMgG";
    char *end;
    double bytes = strtod(text, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit) {
        bytes *= 1 << 10 * (1 + (unit - units) / 2);
        end += end[1] == 'i' ? 2 : 1;
    }
    if (*end == 'b' || *end == 'B')
        end++;
    if (*text < '0' || *text > '9' || *end || !(bytes <= LARGEST_CODE_LIMIT))
        return rh_fail(error,
                       "option '%s' takes a size of at most 1g, such as 512k or 64m, not '%s'", key,
                       text);
    *size = (size_t)bytes;
    return true;
}

static bool add_tier_option(reheat_config *config, const char *setting, reheat_error *error)
{
    char *options;
    if (strchr(setting, '\n'))
        return rh_fail(error, "an option has a line break in it");
    if (asprintf(&options, "%s%s\n", config->tier_options ? config->tier_options : "", setting) < 0)
        return rh_fail(error, "out of memory");
    free(config->tier_options);
    config->tier_options = options;
    return true;
}

bool reheat_config_set_option(reheat_config *config, const char *setting, reheat_error *error)
{
    const char *value = strchr(setting, '=');
    if (!value || value == setting)
        return rh_fail(error, "option '%s' is not of the form KEY=VALUE", setting);
    char key[128];
    snprintf(key, sizeof(key), "%.*s", (int)(value - setting), setting);
    value++;
    if (!*value)
        return rh_fail(error, "option '%s' needs a value", key);
    if (!strcmp(key, "stress"))
        return set_modes(key, value, "eager,deopt,osr,swap,collect,background", &config->stress,
                         &config->inherited.stress, error);
    if (!strcmp(key, "trace"))
        return set_modes(key, value, "tiering,deopt", &config->trace, &config->inherited.trace,
                         error);
    if (!strcmp(key, "dump"))
        return set_modes(key, value, "ir,asm,passes", &config->dump, &config->inherited.dump,
                         error);
    if (!strcmp(key, "seed"))
        return rh_parse_count(key, value, &config->seed, error);
    if (!strcmp(key, "code-limit"))
        return parse_size(key, value, &config->code_limit, error);
    if (!strcmp(key, "perf-map"))
        return rh_parse_switch(key, value, &config->perf_map, error);
    if (!strcmp(key, "background")) {
        config->has_chosen_background = true;
        return rh_parse_switch(key, value, &config->uses_background, error);
    }
    if (!strcmp(key, "preload"))
        return rh_parse_switch(key, value, &config->preloads, error);
    if (!strcmp(key, "verify"))
        return rh_parse_switch(key, value, &config->verifies, error);
    if (!strcmp(key, "filter"))
        return set_text(&config->filter, value, error);
    if (!strcmp(key, "cpu-prof"))
        return set_text(&config->profile_path, value, error);
    if (!strcmp(key, "control"))
        return set_text(&config->control_path, value, error);
    if (!strcmp(key, "stats-json"))
        return set_text(&config->stats_path, value, error);
    return add_tier_option(config, setting, error);
}

static bool blame(const char *variable, reheat_error *error)
{
    reheat_error cause = *error;
    return rh_fail(error, "%s: %s", variable, cause.message);
}

bool reheat_config_read_environment(reheat_config *config, reheat_error *error)
{
    const char *tiers = secure_getenv("REHEAT_TIERS");
    if (tiers && *tiers && !reheat_config_set_tiers(config, tiers, error))
        return blame("REHEAT_TIERS", error);
    const char *options = secure_getenv("REHEAT_OPTIONS");
    if (!options)
        return true;
    char *words = strdup(options);
    if (!words)
        return rh_fail(error, "out of memory");
    char *rest = words;
    bool is_valid = true;
    for (char *word; is_valid && (word = strtok_r(rest, " \t\r\n", &rest));)
        is_valid = reheat_config_set_option(config, word, error);
    free(words);
    config->inherited = (rh_inherited_modes){.stress = true, .trace = true, .dump = true};
    return is_valid || blame("REHEAT_OPTIONS", error);
}
