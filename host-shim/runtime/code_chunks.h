/* The process's supply of addresses for code.
 *
 * A chunk is readable and executable all over, and lies next to the one before it where it can. The
 * kernel then counts many chunks as one mapping. */
#ifndef RH_RUNTIME_CODE_CHUNKS_H
#define RH_RUNTIME_CODE_CHUNKS_H

#include "host-shim/runtime/unwinding.h"

enum {
    /* Every chunk's size is a multiple of this, and so is a whole number of pages everywhere. */
    RH_CHUNK_UNIT = 64 * 1024,
};

typedef struct rh_code_gap {
    size_t start;
    size_t end;
} rh_code_gap;

typedef struct rh_code_chunk {
    struct rh_code_chunk *next;
    uint8_t *base;
    size_t size;
    rh_frame_kind frames; /* of all the code in it */
    rh_unwind_table *unwind_table;

    /* For its owner. They start as zero. */
    size_t top; /* all from here on is free */
    size_t live_bytes;
    size_t freed_bytes; /* since its free pages were last given back */
    rh_code_gap *gaps;  /* below the top, in order */
    size_t gap_count;
    size_t gap_capacity;
} rh_code_chunk;

/* Returns NULL if the system refuses. */
rh_code_chunk *rh_take_chunk(size_t size, rh_frame_kind frames);
/* A few small chunks that `may_be_reused` wait for the next runtime. */
void rh_give_chunk_back(rh_code_chunk *chunk, bool may_be_reused);

#endif
