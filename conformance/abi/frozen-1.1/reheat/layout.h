/* Where the host keeps things. These are data, so that one tier binary runs on hosts that were
 * built differently. Members are byte offsets unless they say otherwise.
 *
 * A frame is, from high addresses to low: the return address and the caller's frame register;
 * rh_function.frame_bytes of slots and cell pointers, to whose start the frame register points;
 * the record; and as much private space as the code declares. A frame never moves and has the
 * same form in every tier, so going from one tier to another is a jump. */
#ifndef REHEAT_LAYOUT_H
#define REHEAT_LAYOUT_H

#include "reheat/feedback.h"

typedef struct rh_layout {
    uint32_t size;
    int32_t tags[RH_TYPE_COUNT];
    int32_t reference_count; /* 32 bits, from a counted payload or a shape */

    /* From the runtime register. */
    int32_t runtime_top_frame;
    int32_t runtime_stack_limit;
    int32_t runtime_interrupt_handler;   /* while it is null, nothing needs polling */
    int32_t runtime_interrupt_countdown; /* 32 bits: code that runs it below zero leaves */
    int32_t runtime_stress_countdown;    /* 32 bits: under RH_REQUEST_STRESS_EXITS, a check that
                                          * runs it below zero leaves */

    /* The record, from the frame register. */
    int32_t record_size;
    int32_t frame_link; /* what runtime_top_frame points to while the frame is on top */
    int32_t frame_previous;
    int32_t frame_callee;   /* a value */
    int32_t frame_position; /* 64 bits; see rh_request.first_position */
    /* Three consecutive bytes, which a call clears with one 32-bit store at frame_strict. The
     * last is set when the frame's code has become invalid. */
    int32_t frame_strict;
    int32_t frame_constructing;
    int32_t frame_must_leave;
    int32_t frame_this;           /* a value */
    int32_t frame_new_target;     /* an object or null */
    int32_t frame_argument_count; /* 32 bits */
    int32_t frame_arguments;

    int32_t object_shape;
    int32_t object_properties;
    int32_t object_class; /* 16 bits */
    int32_t object_extensible;
    int32_t object_extensible_mask; /* a bit of the byte above */
    int32_t object_falsy;           /* as document.all is */
    int32_t object_falsy_mask;
    int32_t properties_capacity; /* a byte, from the properties */
    int32_t shape_prototype;

    int32_t array_elements;
    int32_t array_count; /* 32 bits; zero when the elements are not stored flat */
    int32_t array_capacity;
    int32_t array_length; /* a value, from the properties */
    /* Follow three pointers from a typed array to the byte that forbids stores. */
    int32_t typed_array_immutable[4];
    int32_t element_classes[RH_ELEMENTS_COUNT]; /* class numbers */

    int32_t function_class; /* the class number of ordinary script functions */
    int32_t function_code;  /* the same for all closures of one function */
    int32_t function_cells;
    int32_t function_home_object;
    int32_t cell_location; /* points to the value; changes when a frame moves or closes it */

    int32_t string_length; /* 32 bits, of which the top one is set for 16-bit characters */
    int32_t string_kind;   /* a byte; with none of the mask's bits, the characters are inline */
    int32_t string_kind_mask;
    /* Any other string is a slice. It has here a pointer to a parent whose characters are inline,
     * and then 32 bits that say how many bytes into those it starts. */
    int32_t string_characters;

    /* From the runtime register, for rh_recipe. The first three have 64 bits. The collectable
     * things and the list's head start with pointers to the previous one and the next. */
    int32_t runtime_block_count;
    int32_t runtime_heap_size;
    int32_t runtime_heap_threshold;
    int32_t runtime_collectables;

    /* While this byte, the last that frame_strict's store clears, is set, the frame's calls and
     * generic forms run in the realm of the closure that frame_context points to. */
    int32_t frame_has_context;
    int32_t frame_context;

    int32_t cell_tag;      /* makes a cell a counted value, for helpers and exit records */
    int32_t cell_value;    /* of a closed one */
    int32_t function_name; /* a value, from the properties of a new closure */

    int32_t plain_class; /* of object literals */
    int32_t map_class;
    int32_t iterator_class;      /* of arrays' iterators */
    int32_t iterator_state;      /* points to the following three */
    int32_t iterator_source;     /* a value, which is undefined once it is done */
    int32_t iterator_index;      /* 32 bits */
    int32_t iterator_kind;       /* 32 bits */
    int32_t iterator_value_kind; /* the kind that gives the elements */

    /* Since ABI 1.1. */

    /* These stand for names, as an instruction's `a` does. */
    int32_t name_of_done;
    int32_t name_of_value;

    int32_t frame_home; /* for rh_suspension; it points to the following four pointers */
    int32_t home_arguments;
    int32_t home_locals; /* which the operands follow */
    int32_t home_top;
    int32_t home_position;

    int32_t runtime_scratch; /* eight bytes that code may use between calls */
    /* A DataView's state is at the first offset of typed_array_immutable, and the next two lead to
     * its buffer. The offset and the lengths have 32 bits, and count bytes. */
    int32_t view_class;
    int32_t view_offset;
    int32_t view_length;
    int32_t buffer_length;
    int32_t buffer_bytes;

    /* Any shape has this many entries, of 8 bytes each, in the order of the object's properties.
     * They start at shape_entries plus four times the number at shape_skipped. An entry has 32 bits
     * of flags and then the name. With none of the mask's flags, the property is a value that only
     * a store to its name changes. The mask is zero on a host whose shapes are not like that. */
    int32_t shape_entry_count;
    int32_t shape_skipped;
    int32_t shape_entries;
    int32_t shape_unusual_mask;

    /* An array without this bit has a count of zero, but as many values at array_elements as its
     * extent says. Each is an element, or a hole with the uninitialized tag. If it has any values
     * it is holey, and its length is an int. Code may fill a hole, but not the last below the
     * length. */
    int32_t array_flat;
    int32_t array_flat_mask;
    int32_t array_extent;        /* 32 bits */
    int32_t array_element_count; /* 32 bits: how many values of a holey array are no holes */

    int32_t function_length; /* as function_name; a bound function has both */
    int32_t bound_class;
    int32_t bound_state;  /* points to the following four, which never change */
    int32_t bound_target; /* a value, as is the next */
    int32_t bound_this;
    int32_t bound_count; /* 32 bits */
    int32_t bound_arguments;

    /* In rh_function.realm, a pointer for each of the first few code units: to a string of just
     * that one, or null until RH_HELPER_NEW_CHARACTER has made it. */
    int32_t realm_characters;
    int32_t realm_character_count;

    int32_t cell_frame;     /* of an open cell: points to its frame's frame_link */
    int32_t free_list_size; /* in bytes */
} rh_layout;

#endif
