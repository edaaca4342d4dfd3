#include "host-shim/runtime/suggestion.h"

#include <limits.h>
#include <string.h>

static unsigned edit_distance(const char *known, const char *unknown)
{
    unsigned row[sizeof(((rh_suggestion *)NULL)->nearest)];
    size_t length = strlen(known);
    for (unsigned i = 0; i <= length; i++)
        row[i] = i;
    for (; *unknown; unknown++) {
        unsigned diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            unsigned replaced = diagonal + (known[i - 1] != *unknown);
            unsigned inserted = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);
            diagonal = row[i];
            row[i] = replaced < inserted ? replaced : inserted;
        }
    }
    return row[length];
}

void rh_consider(rh_suggestion *suggestion, const char *tier, const char *key)
{
    char known[sizeof(suggestion->nearest)];
    snprintf(known, sizeof(known), "%s%s%s", tier ? tier : "", tier ? "." : "", key);
    /* Someone who leaves out the tier still means that key. */
    unsigned distance =
        edit_distance(strchr(suggestion->unknown, '.') ? known : key, suggestion->unknown);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        memcpy(suggestion->nearest, known, sizeof(known));
    }
}

rh_suggestion rh_start_suggestion(const char *unknown)
{
    rh_suggestion suggestion = {.unknown = unknown, .distance = UINT_MAX};
    for (const char *const *key = rh_general_keys; *key; key++)
        rh_consider(&suggestion, NULL, *key);
    return suggestion;
}

bool rh_fail_unknown_option(const rh_suggestion *suggestion, reheat_error *error)
{
    /* A slip changes at most a third of the key, which is what follows a tier's name. */
    const char *dot = strrchr(suggestion->unknown, '.');
    if (suggestion->distance > (strlen(dot ? dot + 1 : suggestion->unknown) + 2) / 3)
        return rh_fail(error, "unknown option '%s'", suggestion->unknown);
    return rh_fail(error, "unknown option '%s'; did you mean '%s'?", suggestion->unknown,
                   suggestion->nearest);
}
