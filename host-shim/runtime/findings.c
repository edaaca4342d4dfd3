#include "host-shim/runtime/findings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/process_lock.h"
#include "host-shim/runtime/text.h"

enum {
    TABLE_ROWS = 20,
};

rh_finding *rh_find_finding(const rh_findings *list, uint64_t key)
{
    for (unsigned i = 0; i < list->count; i++) {
        if (list->items[i].key == key)
            return &list->items[i];
    }
    return NULL;
}

static rh_finding *smallest(const rh_findings *list)
{
    rh_finding *found = list->items;
    for (unsigned i = 1; i < list->count; i++) {
        if (list->items[i].count < found->count)
            found = &list->items[i];
    }
    return found;
}

bool rh_deserves_room(const rh_findings *list, uint64_t count)
{
    return list->count < RH_MAX_FINDINGS || smallest(list)->count < count;
}

static void add_finding(rh_findings *list, const rh_finding *finding)
{
    if (!list->items)
        list->items = calloc(RH_MAX_FINDINGS, sizeof(*list->items));
    /* The file's name follows the function's in one allocation. */
    char *texts = malloc(strlen(finding->place.function) + strlen(finding->place.file) + 2);
    if (!list->items || !texts) {
        list->dropped += finding->count;
        free(texts);
        return;
    }
    rh_finding *slot = list->count < RH_MAX_FINDINGS ? &list->items[list->count++] : smallest(list);
    list->dropped += slot->count;
    free((char *)slot->place.function);
    char *file = stpcpy(texts, finding->place.function) + 1;
    stpcpy(file, finding->place.file);
    *slot = *finding;
    slot->place.function = texts;
    slot->place.file = file;
}

void rh_add_finding(rh_findings *list, const rh_finding *finding)
{
    RH_KEEP_ERRNO;
    rh_lock_process();
    add_finding(list, finding);
    rh_unlock_process();
}

void rh_free_findings(rh_findings *list)
{
    for (unsigned i = 0; i < list->count; i++)
        free((char *)list->items[i].place.function);
    free(list->items);
    *list = (rh_findings){0};
}

/* An insertion sort, which keeps equal counts in the order in which they were found. */
static void rank(const rh_findings *list, const rh_finding *ranked[RH_MAX_FINDINGS])
{
    for (unsigned i = 0; i < list->count; i++) {
        unsigned position = i;
        for (; position > 0 && ranked[position - 1]->count < list->items[i].count; position--)
            ranked[position] = ranked[position - 1];
        ranked[position] = &list->items[i];
    }
}

static void write_member(const char *key, const char *text, FILE *stream)
{
    fprintf(stream, "\"%s\": ", key);
    rh_write_json_string(text, stream);
    fputs(", ", stream);
}

void rh_write_findings_json(const rh_findings *list, FILE *stream)
{
    const rh_finding *ranked[RH_MAX_FINDINGS];
    rank(list, ranked);
    fputc('[', stream);
    for (unsigned i = 0; i < list->count; i++) {
        const rh_finding *finding = ranked[i];
        fputs(i ? ",\n      {" : "\n      {", stream);
        write_member("function", finding->place.function, stream);
        write_member("file", finding->place.file, stream);
        fprintf(stream, "\"line\": %d, \"column\": %d, ", finding->place.line,
                finding->place.column);
        write_member("tier", finding->tier, stream);
        if (finding->reason)
            write_member("reason", finding->reason, stream);
        fprintf(stream, "\"%s\": %" PRIu64 "}", finding->reason ? "count" : "work", finding->count);
    }
    fputc(']', stream);
}

void rh_write_findings_table(const rh_findings *list, const char *title, FILE *stream)
{
    const rh_finding *ranked[RH_MAX_FINDINGS];
    rank(list, ranked);
    if (list->count)
        fprintf(stream, "\n%s\n", title);
    for (unsigned i = 0; i < list->count && i < TABLE_ROWS; i++) {
        const rh_finding *finding = ranked[i];
        const rh_place_in_script *place = &finding->place;
        rh_write_line(stream, "  %10" PRIu64 "  %-12s %s %s:%d:%d%s%s", finding->count,
                      finding->tier, place->function, place->file, place->line, place->column,
                      finding->reason ? "  " : "", finding->reason ? finding->reason : "");
    }
    if (list->count > TABLE_ROWS)
        fprintf(stream, "  %10s  --stats-json has %u more\n", "...", list->count - TABLE_ROWS);
}
