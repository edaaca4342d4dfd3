#include "host-shim/runtime/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "host-shim/runtime/text.h"

enum {
    FIRST_MAPPED_SIZE = 64 * 1024,
    TIME_TABLE_ROWS = 20,
};

typedef struct sampled_function {
    uint64_t key;
    uint32_t next_in_bucket; /* an index plus one */
    uint32_t name;           /* offsets into the texts */
    uint32_t file;
    int line;
    int column;
    uint64_t own_microseconds;
    uint64_t total_microseconds; /* with what it called */
    size_t last_sample;          /* that counted toward the total, plus one */
} sampled_function;

/* The first is the root, so zero can stand for no child or sibling. */
typedef struct call_node {
    uint32_t function;
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t hit_count;
} call_node;

typedef struct time_sample {
    uint32_t node;
    uint32_t microseconds;
} time_sample;

/* Returns the first of the new items, which are zero, or NULL. The others may move. */
static void *extend_array(rh_mapped_array *array, size_t count, size_t item_size)
{
    size_t needed = (array->count + count) * item_size;
    if (needed > array->mapped_size) {
        size_t size = 2 * needed < FIRST_MAPPED_SIZE ? FIRST_MAPPED_SIZE : 2 * needed;
        void *items = array->items ? mremap(array->items, array->mapped_size, size, MREMAP_MAYMOVE)
                                   : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (items == MAP_FAILED)
            return NULL;
        array->items = items;
        array->mapped_size = size;
    }
    array->count += count;
    return (char *)array->items + needed - count * item_size;
}

static sampled_function *function_at(const rh_profile *profile, size_t index)
{
    return (sampled_function *)profile->functions.items + index;
}

static call_node *call_node_at(const rh_profile *profile, size_t index)
{
    return (call_node *)profile->nodes.items + index;
}

static const char *text_at(const rh_profile *profile, uint32_t offset)
{
    return (const char *)profile->texts.items + offset;
}

bool rh_sample_known_frame(rh_profile *profile, uint64_t key)
{
    if (profile->depth == RH_MOST_SAMPLED_FRAMES)
        return true;
    uint32_t link = profile->buckets[key % RH_PROFILE_BUCKET_COUNT];
    while (link && function_at(profile, link - 1)->key != key)
        link = function_at(profile, link - 1)->next_in_bucket;
    if (link)
        profile->stack[profile->depth++] = link - 1;
    return link != 0;
}

void rh_sample_new_frame(rh_profile *profile, uint64_t key, const rh_place_in_script *place)
{
    uint32_t name = (uint32_t)profile->texts.count;
    uint32_t file = name + (uint32_t)strlen(place->function) + 1;
    char *texts = extend_array(&profile->texts, file - name + strlen(place->file) + 1, 1);
    sampled_function *function =
        texts ? extend_array(&profile->functions, 1, sizeof(*function)) : NULL;
    if (!function)
        return;
    stpcpy(stpcpy(texts, place->function) + 1, place->file);
    uint32_t *bucket = &profile->buckets[key % RH_PROFILE_BUCKET_COUNT];
    *function = (sampled_function){.key = key,
                                   .next_in_bucket = *bucket,
                                   .name = name,
                                   .file = file,
                                   .line = place->line,
                                   .column = place->column};
    *bucket = (uint32_t)profile->functions.count;
    rh_sample_known_frame(profile, key);
}

void rh_sample_named_frame(rh_profile *profile, const char *name)
{
    uint64_t key = 0xcbf29ce484222325u; /* FNV-1a */
    for (const char *c = name; *c; c++)
        key = (key ^ (uint8_t)*c) * 0x100000001b3u;
    if (!rh_sample_known_frame(profile, key))
        rh_sample_new_frame(profile, key, &(rh_place_in_script){name, "", 0, 0});
}

/* Returns the parent itself if there is no memory. */
static uint32_t find_or_add_child(rh_profile *profile, uint32_t parent, uint32_t function)
{
    uint32_t child = call_node_at(profile, parent)->first_child;
    while (child && call_node_at(profile, child)->function != function)
        child = call_node_at(profile, child)->next_sibling;
    if (child)
        return child;
    call_node *added = extend_array(&profile->nodes, 1, sizeof(*added));
    if (!added)
        return parent;
    added->function = function;
    added->next_sibling = call_node_at(profile, parent)->first_child;
    return call_node_at(profile, parent)->first_child = (uint32_t)profile->nodes.count - 1;
}

void rh_end_sample(rh_profile *profile, uint32_t microseconds)
{
    if (!profile->depth)
        rh_sample_named_frame(profile, "(program)");
    uint32_t depth = profile->depth;
    profile->depth = 0;
    if (!depth || (!profile->nodes.count && !extend_array(&profile->nodes, 1, sizeof(call_node))))
        return;
    time_sample *sample = extend_array(&profile->samples, 1, sizeof(*sample));
    if (!sample)
        return;
    uint32_t node = 0;
    while (depth-- > 0) {
        node = find_or_add_child(profile, node, profile->stack[depth]);
        sampled_function *function = function_at(profile, profile->stack[depth]);
        if (function->last_sample != profile->samples.count)
            function->total_microseconds += microseconds;
        function->last_sample = profile->samples.count;
    }
    function_at(profile, profile->stack[0])->own_microseconds += microseconds;
    call_node_at(profile, node)->hit_count++;
    *sample = (time_sample){node, microseconds};
}

void rh_clear_profile(rh_profile *profile)
{
    const rh_mapped_array *arrays[] = {&profile->texts, &profile->functions, &profile->nodes,
                                       &profile->samples};
    for (size_t i = 0; i < sizeof(arrays) / sizeof(arrays[0]); i++) {
        if (arrays[i]->items)
            munmap(arrays[i]->items, arrays[i]->mapped_size);
    }
    memset(profile, 0, sizeof(*profile));
}

/* The format counts nodes from 1, and lines and columns from 0. */
static void write_call_node(const rh_profile *profile, size_t index, FILE *stream)
{
    const call_node *node = profile->nodes.count ? call_node_at(profile, index) : &(call_node){0};
    const sampled_function *function = index ? function_at(profile, node->function) : NULL;
    fprintf(stream, "{\"id\": %zu, \"callFrame\": {\"functionName\": ", index + 1);
    rh_write_json_string(function ? text_at(profile, function->name) : "(root)", stream);
    fputs(", \"scriptId\": \"0\", \"url\": ", stream);
    rh_write_json_string(function ? text_at(profile, function->file) : "", stream);
    fprintf(stream, ", \"lineNumber\": %d, \"columnNumber\": %d}, ",
            function ? function->line - 1 : -1, function ? function->column - 1 : -1);
    fprintf(stream, "\"hitCount\": %" PRIu32 ", \"children\": [", node->hit_count);
    for (uint32_t child = node->first_child; child;
         child = call_node_at(profile, child)->next_sibling)
        fprintf(stream, "%s%" PRIu32, child == node->first_child ? "" : ", ", child + 1);
    fputs("]}", stream);
}

void rh_write_profile_json(const rh_profile *profile, FILE *stream)
{
    const time_sample *samples = profile->samples.items;
    uint64_t duration = 0;
    fputs("{\"nodes\": [\n", stream);
    write_call_node(profile, 0, stream);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        fputs(",\n", stream);
        write_call_node(profile, i, stream);
    }
    fputs("],\n\"samples\": [", stream);
    for (size_t i = 0; i < profile->samples.count; i++)
        fprintf(stream, "%s%" PRIu32, i ? "," : "", samples[i].node + 1);
    fputs("],\n\"timeDeltas\": [", stream);
    for (size_t i = 0; i < profile->samples.count; i++) {
        fprintf(stream, "%s%" PRIu32, i ? "," : "", samples[i].microseconds);
        duration += samples[i].microseconds;
    }
    fprintf(stream, "],\n\"startTime\": 0, \"endTime\": %" PRIu64 "}\n", duration);
}

static int by_own_time(const void *left, const void *right)
{
    uint64_t first = ((const sampled_function *)left)->own_microseconds;
    uint64_t second = ((const sampled_function *)right)->own_microseconds;
    return (first < second) - (first > second);
}

void rh_write_profile_table(const rh_profile *profile, FILE *stream)
{
    size_t count = profile->functions.count;
    sampled_function *ranked = count ? malloc(count * sizeof(*ranked)) : NULL;
    if (!ranked)
        return;
    memcpy(ranked, profile->functions.items, count * sizeof(*ranked));
    qsort(ranked, count, sizeof(*ranked), by_own_time);
    fprintf(stream, "\nfunctions by processor time:\n  %10s  %10s\n", "own ms", "with calls");
    for (size_t i = 0; i < count && i < TIME_TABLE_ROWS && ranked[i].own_microseconds; i++) {
        const sampled_function *function = &ranked[i];
        const char *name = text_at(profile, function->name);
        const char *file = text_at(profile, function->file);
        char position[32] = "";
        if (function->line)
            snprintf(position, sizeof(position), ":%d:%d", function->line, function->column);
        rh_write_line(stream, "  %10" PRIu64 "  %10" PRIu64 "  %s%s%s%s",
                      function->own_microseconds / 1000, function->total_microseconds / 1000,
                      *name ? name : "<anonymous>", function->line ? " " : "", file, position);
    }
    free(ranked);
}
