/* Parses test262's front matter. That is YAML, of which the keys that matter here use only lists
 * of words, in brackets or with dashes, and one mapping. */
#include "conformance/runner/metadata.h"

#include <stdlib.h>
#include <string.h>

/* The names in test262's features.txt that QuickJS-ng 0.17.0 does not implement. */
static const char *const missing_features[] = {
    "Atomics.waitAsync", "ShadowRealm",          "Temporal",
    "await-dictionary",  "decorators",           "import-defer",
    "legacy-regexp",     "source-phase-imports", "tail-call-optimization",
};

static void add_flag(rh_test_metadata *metadata, const char *flag)
{
    metadata->only_strict |= strcmp(flag, "onlyStrict") == 0;
    metadata->no_strict |= strcmp(flag, "noStrict") == 0;
    metadata->is_module |= strcmp(flag, "module") == 0;
    metadata->is_raw |= strcmp(flag, "raw") == 0;
    metadata->is_async |= strcmp(flag, "async") == 0;
    metadata->cannot_block |= strcmp(flag, "CanBlockIsFalse") == 0;
}

static void add_feature(rh_test_metadata *metadata, const char *feature)
{
    for (size_t i = 0; i < sizeof missing_features / sizeof *missing_features; i++) {
        if (strcmp(feature, missing_features[i]) == 0)
            metadata->missing_feature = missing_features[i];
    }
}

static void add_include(rh_test_metadata *metadata, const char *name)
{
    metadata->includes =
        (char **)rh_must_grow((void *)metadata->includes, metadata->include_count, sizeof name);
    metadata->includes[metadata->include_count++] = rh_must_format("%s", name);
}

/* Returns the next word of a line, or NULL at its end or at a comment. */
static const char *next_word(char **rest)
{
    const char *word;
    do
        word = strsep(rest, " \t[],'\"");
    while (word && (word[0] == '\0' || strcmp(word, "-") == 0));
    return word && word[0] != '#' ? word : NULL;
}

static void read_negative_field(rh_test_metadata *metadata, const char *name, const char *value)
{
    if (value && !metadata->negative_phase && strcmp(name, "phase:") == 0)
        metadata->negative_phase = rh_must_format("%s", value);
    if (value && !metadata->negative_type && strcmp(name, "type:") == 0)
        metadata->negative_type = rh_must_format("%s", value);
}

static void read_values(rh_test_metadata *metadata, const char *key, char *rest)
{
    for (const char *word = next_word(&rest); word; word = next_word(&rest)) {
        if (strcmp(key, "flags") == 0)
            add_flag(metadata, word);
        else if (strcmp(key, "features") == 0)
            add_feature(metadata, word);
        else if (strcmp(key, "includes") == 0)
            add_include(metadata, word);
        else if (strcmp(key, "negative") == 0)
            read_negative_field(metadata, word, next_word(&rest));
    }
}

static void read_lines(rh_test_metadata *metadata, char *text)
{
    const char *key = "";
    /* Some tests indent all of their front matter, so the first key sets the margin. */
    size_t margin = (size_t)-1;
    for (char *line = strsep(&text, "\r\n"); line; line = strsep(&text, "\r\n")) {
        size_t indent = strspn(line, " \t");
        line += indent;
        if (indent <= margin && line[0] != '-' && line[0] != '#' && strchr(line, ':')) {
            margin = indent;
            key = strsep(&line, ":");
        }
        read_values(metadata, key, line);
    }
}

void rh_parse_test_metadata(rh_test_metadata *metadata, const rh_blob *source)
{
    static const char opening[] = "/*---";
    static const char closing[] = "---*/";
    *metadata = (rh_test_metadata){0};
    const char *start = memmem(source->bytes, source->length, opening, strlen(opening));
    if (!start)
        return;
    start += strlen(opening);
    size_t available = source->length - (size_t)(start - source->bytes);
    const char *end = memmem(start, available, closing, strlen(closing));
    if (!end)
        return;

    /* Descriptions may hold zero bytes, which would end the text early. */
    size_t length = (size_t)(end - start);
    char *text = rh_must_allocate(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(start[i] ? start[i] : ' ');
    read_lines(metadata, text);
    free(text);
}

void rh_free_test_metadata(rh_test_metadata *metadata)
{
    for (size_t i = 0; i < metadata->include_count; i++)
        free(metadata->includes[i]);
    free((void *)metadata->includes);
    free(metadata->negative_phase);
    free(metadata->negative_type);
}
