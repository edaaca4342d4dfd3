/* Finds tests on disk, and narrows them by filter and sample. */
#include "conformance/runner/suite.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "conformance/runner/must.h"

typedef struct search {
    rh_suite *suite;
    const rh_conform_settings *settings;
    size_t found; /* before filtering */
} search;

/* A file or folder, and where it lies in test262. */
typedef struct location {
    const char *path;
    const char *checkout; /* NULL if it is in none */
    const char *inner_path;
} location;

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static char *join(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    return rh_must_format("%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
}

static bool is_checkout(const char *folder)
{
    char *landmark = join(folder, "harness/assert.js");
    bool found = is_file(landmark);
    free(landmark);
    return found;
}

static bool contains_any(const char *name, const rh_word_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strstr(name, list->words[i]))
            return true;
    }
    return false;
}

static bool passes_filters(const rh_conform_settings *settings, const char *name)
{
    return (settings->filters.count == 0 || contains_any(name, &settings->filters)) &&
           !contains_any(name, &settings->exclusions);
}

/* Returns the extension of a JavaScript file, or NULL for any other. */
static const char *find_script_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcmp(dot, ".js") == 0 || strcmp(dot, ".mjs") == 0) ? dot : NULL;
}

static char *find_expected_output(const char *path, const char *extension)
{
    char *expected_path = rh_must_format("%.*s.out", (int)(extension - path), path);
    if (is_file(expected_path))
        return expected_path;
    free(expected_path);
    return NULL;
}

static void free_test(rh_suite_test *test)
{
    free(test->path);
    free(test->name);
    free(test->checkout);
    free(test->expected_path);
}

/* A script without an x.out may be another's import, so it only counts when it is named, or
 * when a reference gives the right output. */
static void visit_file(search *s, location file, bool was_named)
{
    const char *extension = find_script_extension(file.path);
    if (!extension || (file.checkout && strstr(file.inner_path, "_FIXTURE")))
        return;
    rh_suite_test test = {.expected_path = find_expected_output(file.path, extension)};
    if (!test.expected_path && !file.checkout && !was_named && !s->settings->reference)
        return;
    if (!test.expected_path && file.checkout)
        test.checkout = rh_must_format("%s", file.checkout);
    test.path = rh_must_format("%s", file.path);
    test.name = rh_must_format("%s", test.checkout ? file.inner_path : file.path);
    s->found++;
    if (!passes_filters(s->settings, test.name)) {
        free_test(&test);
        return;
    }
    s->suite->tests = rh_must_grow(s->suite->tests, s->suite->count, sizeof test);
    s->suite->tests[s->suite->count++] = test;
}

static bool may_hold_tests(location folder, const char *entry)
{
    if (entry[0] == '.')
        return false;
    if (!folder.checkout)
        return true;
    if (folder.inner_path[0] == '\0')
        return strcmp(entry, "test") == 0;
    /* The engine has no Intl. */
    return strcmp(entry, "intl402") != 0;
}

static void visit_folder(search *s, location folder)
{
    if (!folder.checkout && is_checkout(folder.path))
        folder = (location){folder.path, folder.path, ""};
    DIR *listing = opendir(folder.path);
    if (!listing)
        rh_give_up("cannot read '%s': %s", folder.path, strerror(errno));
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (!may_hold_tests(folder, entry->d_name))
            continue;
        char *path = join(folder.path, entry->d_name);
        char *inner_path = join(folder.inner_path, entry->d_name);
        location child = {path, folder.checkout, inner_path};
        /* Links to folders are not followed, since they can form a cycle. */
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            visit_folder(s, child);
        else if (is_file(path))
            visit_file(s, child, false);
        free(path);
        free(inner_path);
    }
    closedir(listing);
}

static void visit_argument(search *s, const char *path)
{
    char *ancestor = realpath(path, NULL);
    if (!ancestor)
        rh_give_up("cannot read '%s': %s", path, strerror(errno));
    char *real_path = rh_must_format("%s", ancestor);
    location start = {path, NULL, ""};
    for (char *slash = strrchr(ancestor, '/'); slash; slash = strrchr(ancestor, '/')) {
        *slash = '\0';
        if (is_checkout(slash == ancestor ? "/" : ancestor)) {
            start.checkout = slash == ancestor ? "/" : ancestor;
            start.inner_path = real_path + (slash - ancestor) + 1;
            break;
        }
    }

    size_t found_before = s->found;
    if (is_file(path))
        visit_file(s, start, true);
    else
        visit_folder(s, start);
    if (s->found == found_before)
        rh_give_up("'%s' holds no test262 test, and no x.js with an x.out", path);
    free(real_path);
    free(ancestor);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const rh_suite_test *)left)->path, ((const rh_suite_test *)right)->path);
}

static void sort_and_drop_repeats(rh_suite *suite)
{
    qsort(suite->tests, suite->count, sizeof *suite->tests, compare_paths);
    size_t kept = 1;
    for (size_t i = 1; i < suite->count; i++) {
        if (compare_paths(&suite->tests[kept - 1], &suite->tests[i]) == 0)
            free_test(&suite->tests[i]);
        else
            suite->tests[kept++] = suite->tests[i];
    }
    suite->count = kept;
}

/* A hash of the name alone, so that a sample does not depend on where the checkout is. */
static uint64_t draw_lot(const rh_suite_test *test, uint64_t seed)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15u;
    uint64_t lot = seed * golden_ratio;
    for (const char *at = test->name; *at; at++) {
        lot = (lot ^ (uint8_t)*at) * golden_ratio;
        lot ^= lot >> 32;
    }
    return lot;
}

static int compare_lots(const void *left, const void *right, void *seed)
{
    uint64_t left_lot = draw_lot(left, *(uint64_t *)seed);
    uint64_t right_lot = draw_lot(right, *(uint64_t *)seed);
    return (left_lot > right_lot) - (left_lot < right_lot);
}

static void keep_sample(rh_suite *suite, size_t size, uint64_t seed)
{
    qsort_r(suite->tests, suite->count, sizeof *suite->tests, compare_lots, &seed);
    while (suite->count > size)
        free_test(&suite->tests[--suite->count]);
    qsort(suite->tests, suite->count, sizeof *suite->tests, compare_paths);
}

void rh_collect_suite(rh_suite *suite, const rh_conform_settings *settings)
{
    *suite = (rh_suite){0};
    search s = {suite, settings, 0};
    for (size_t i = 0; i < settings->paths.count; i++)
        visit_argument(&s, settings->paths.words[i]);
    if (suite->count == 0)
        rh_give_up("--filter and --exclude leave none of the %zu tests", s.found);
    sort_and_drop_repeats(suite);
    if (settings->sample_size > 0)
        keep_sample(suite, settings->sample_size, settings->seed);
}

void rh_free_suite(rh_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        free_test(&suite->tests[i]);
    free(suite->tests);
}
