/* The things that code may allocate, or leave for an exit to allocate. Each is made blank from a
 * descriptor, and is then given its parts. */
#ifndef REHEAT_ALLOCATION_H
#define REHEAT_ALLOCATION_H

#include "reheat/value.h"

/* clang-format off */
typedef enum rh_virtual_kind {        /* descriptor       parts */
    RH_VIRTUAL_OBJECT,                /* shape            properties */
    RH_VIRTUAL_ARRAY,                 /* shape            elements */
    RH_VIRTUAL_CLOSURE,               /* rh_closure_plan  name, cells */
    RH_VIRTUAL_CONTEXT,               /* -                the value of a closed cell */
    RH_VIRTUAL_CONTEXT_EXTENSION,     /* as an object, for that of a `with` */
    RH_VIRTUAL_CATCH_CONTEXT,         /* as a context, for the binding of a `catch` */
    RH_VIRTUAL_FRAME_CELL,            /* slot             none: the open cell of a real frame */
    RH_VIRTUAL_REFERENCE,             /* instruction      cell */
    RH_VIRTUAL_ITERATOR,              /* rh_function      array, index */
    RH_VIRTUAL_ARGUMENTS,             /* rh_function      elements */
    RH_VIRTUAL_MAPPED_ARGUMENTS,      /* rh_function      elements or their cells, callee */
    /* Since ABI 1.1. Its target is one that rh_host.assume_bind has vouched for. */
    RH_VIRTUAL_BOUND_FUNCTION,        /* its target       as listed below */
    RH_VIRTUAL_KIND_COUNT
} rh_virtual_kind;
/* clang-format on */

/* The parts of a bound function. */
enum {
    RH_BOUND_LENGTH,
    RH_BOUND_NAME,
    RH_BOUND_TARGET,
    RH_BOUND_THIS,
    RH_BOUND_FIRST_ARGUMENT,
};

enum {
    RH_MOST_BLOCKS = 3,
    RH_MOST_INITIAL_FIELDS = 20,
    RH_MOST_HOLDS = 3,
    /* Since ABI 1.1, as the room of an array: it is empty, with room for a few elements. */
    RH_ROOM_TO_APPEND = 0x7fffffff,
};

typedef struct rh_initial_field {
    uint8_t block;
    uint8_t width;
    uint8_t base; /* unless zero, one more than the block whose address is added to `value` */
    int32_t offset;
    int64_t value;
} rh_initial_field;

/* How code makes a blank thing without a call. If the heap's size stays within its threshold and no
 * list is empty, it takes one block from each list, adds them to the heap's count and size, fills
 * in the fields, raises the counts, and puts the first block, which is the thing, last among the
 * collectable ones. Otherwise it calls RH_HELPER_CREATE.
 *
 * A free list is a pointer to its first block, then its length in 64 bits. The first word of a
 * listed block points to the next. The parts hold garbage, and must be stored before anything else
 * is allocated. */
typedef struct rh_recipe {
    uint32_t size; /* set by the tier */
    uint32_t block_count;
    int32_t free_lists[RH_MOST_BLOCKS]; /* from the runtime register; need not differ */
    int32_t bytes;
    uint32_t field_count;
    uint32_t hold_count;
    rh_initial_field fields[RH_MOST_INITIAL_FIELDS];
    const void *holds[RH_MOST_HOLDS];
} rh_recipe;

/* Since ABI 1.1: what rh_host.plan_blank has recipes for. They name nothing that could change or
 * die before the function, so code needs no assumption for them. */
typedef enum rh_blank_kind {
    /* What the RH_OP_NEW_OBJECT, RH_OP_NEW_ARRAY or RH_OP_NEW_CLOSURE at an index makes, with a
     * closure's name. That of an object or a closure holds only while the instruction has
     * RH_SEEN_PLANNED, and leaves out the shape: code stores and counts the one to which the first
     * word of the instruction's data points. */
    RH_BLANK_LITERAL,
    /* The open cell of a slot. Code sets its cell_frame and cell_location, and the frame's pointer
     * to it. Neither this nor the next is collectable, or has to stay within the heap's threshold.
     */
    RH_BLANK_OPEN_CELL,
    /* A string with room for 8 narrow characters, the zero at their end among them. Each 8 more, up
     * to 32, mean the list that is free_list_size further on, and 8 more bytes. The fields cover
     * all before the characters, which is at least 16 bytes. Code sets the length after them. */
    RH_BLANK_TEXT,
} rh_blank_kind;

#endif
