/* JavaScript values as compiled code sees them. */
#ifndef REHEAT_VALUE_H
#define REHEAT_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The tag says what the payload is. Only its low 32 bits are compared, but it is stored
 * sign-extended. A negative tag marks a pointer to something with a reference count. The payload
 * of an int, a bool, null or undefined is the low 32 bits, and is zero for the last two. */
typedef struct rh_value {
    union {
        uint64_t bits;
        int32_t int32;
        double float64;
        void *pointer;
    } payload;
    int64_t tag;
} rh_value;

enum {
    RH_VALUE_SIZE = 16,
    RH_PAYLOAD_OFFSET = 0,
    RH_TAG_OFFSET = 8,
};

/* The host's tag for each of these is in rh_layout.tags. The tags of the first four are 0 to 3,
 * in some order, so that one unsigned comparison finds the values whose payload is their truth. */
typedef enum rh_type {
    RH_TYPE_INT,
    RH_TYPE_BOOL,
    RH_TYPE_NULL,
    RH_TYPE_UNDEFINED,
    RH_TYPE_FLOAT,         /* may hold a whole number: script cannot tell it from an int */
    RH_TYPE_UNINITIALIZED, /* a binding in its temporal dead zone */
    RH_TYPE_OBJECT,
    RH_TYPE_STRING, /* flat */
    RH_TYPE_ROPE,   /* a string too, but only the host can read it */
    RH_TYPE_SYMBOL,
    RH_TYPE_OTHER,     /* BigInts and the host's own markers; has no single tag */
    RH_TYPE_EXCEPTION, /* what a call returns when it throws; never stored */
    RH_TYPE_COUNT
} rh_type;

#define RH_TYPE_BIT(name) (1u << RH_TYPE_##name)

/* Things of the host's that a tier only passes around or embeds in code. */
typedef struct rh_object rh_object;
typedef struct rh_shape rh_shape;

#endif
