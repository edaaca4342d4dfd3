/* What the front matter of a test262 test says about running it. */
#ifndef RH_CONFORM_METADATA_H
#define RH_CONFORM_METADATA_H

#include <stdbool.h>

#include "conformance/runner/must.h"

typedef struct rh_test_metadata {
    bool only_strict;
    bool no_strict;
    bool is_module;
    bool is_raw;
    bool is_async;
    bool cannot_block;
    char *negative_phase; /* NULL unless the test must throw */
    char *negative_type;
    char **includes;
    size_t include_count;
    const char *missing_feature; /* one that it needs and the engine lacks, or NULL; static */
} rh_test_metadata;

void rh_parse_test_metadata(rh_test_metadata *metadata, const rh_blob *source);
void rh_free_test_metadata(rh_test_metadata *metadata);

#endif
