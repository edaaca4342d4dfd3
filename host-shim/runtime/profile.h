/* Samples of where a runtime's time goes: a tree of calls, and the path that each sample took.
 *
 * A signal handler adds the samples, so those functions take memory only from the kernel. A profile
 * holds copies of all names, and outlasts the functions that it describes. */
#ifndef RH_RUNTIME_PROFILE_H
#define RH_RUNTIME_PROFILE_H

#include "host-shim/runtime/findings.h"

enum {
    /* A deeper stack loses its outermost frames. */
    RH_MOST_SAMPLED_FRAMES = 256,
    RH_PROFILE_BUCKET_COUNT = 1024,
};

typedef struct rh_mapped_array {
    void *items;
    size_t count;
    size_t mapped_size;
} rh_mapped_array;

/* All zero to start with. */
typedef struct rh_profile {
    rh_mapped_array texts;
    rh_mapped_array functions;
    rh_mapped_array nodes;
    rh_mapped_array samples;
    uint32_t buckets[RH_PROFILE_BUCKET_COUNT]; /* of functions, by key; each an index plus one */
    uint32_t stack[RH_MOST_SAMPLED_FRAMES];    /* the functions of the sample that is being taken */
    uint32_t depth;
} rh_profile;

/* A sample is its frames, innermost first, and then its end. A key stands for a function: if the
 * first call says that it is new, the second describes it. Lines and columns count from 1. */
bool rh_sample_known_frame(rh_profile *profile, uint64_t key);
void rh_sample_new_frame(rh_profile *profile, uint64_t key, const rh_place_in_script *place);
/* For a builtin, or an activity such as "(garbage collector)". */
void rh_sample_named_frame(rh_profile *profile, const char *name);
void rh_end_sample(rh_profile *profile, uint32_t microseconds);

void rh_clear_profile(rh_profile *profile);

/* In the .cpuprofile format of Chrome's developer tools. */
void rh_write_profile_json(const rh_profile *profile, FILE *stream);
/* The functions that took most time themselves. */
void rh_write_profile_table(const rh_profile *profile, FILE *stream);

#endif
