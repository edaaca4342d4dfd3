/* The engine's values: converting them to the ABI's, copying them and releasing them. */
#ifndef RH_ENGINE_BASE_VALUES_H
#define RH_ENGINE_BASE_VALUES_H

#include "reheat/tier.h"

_Static_assert(sizeof(JSValue) == sizeof(rh_value) && offsetof(JSValue, tag) == RH_TAG_OFFSET,
               "the engine's values are the ABI's");
_Static_assert(sizeof(JSProperty) == sizeof(rh_value), "a property is as large as a value");

/* Without optimization nothing is folded away, and each opcode would get the whole interpreter. */
#ifdef __OPTIMIZE__
#define force_inline inline __attribute__((always_inline))
#else
#define force_inline inline
#endif

enum {
    RH_TAG_CELL = JS_TAG_MODULE - 1,
    RH_TAG_ASYNC_FUNCTION = JS_TAG_MODULE - 2, /* one that is suspended */
};

_Static_assert(RH_TAG_ASYNC_FUNCTION > (int)JS_TAG_STRING_ROPE,
               "these tags are counted, and unused by the engine");

/* A counted reference from a cache or from code. Shapes have a tag of their own. */
#define RH_TAG_SHAPE JS_TAG_MODULE

/* While in_out_of_memory is set, a failed allocation neither throws nor collects. */
#define RH_QUIETLY(rt, expression)             \
    __extension__({                            \
        bool was_set = (rt)->in_out_of_memory; \
        (rt)->in_out_of_memory = true;         \
        __auto_type outcome = (expression);    \
        (rt)->in_out_of_memory = was_set;      \
        outcome;                               \
    })

static inline JSValue rh_to_engine(rh_value value)
{
    return (JSValue){{.ptr = value.payload.pointer}, value.tag};
}

static inline rh_value rh_from_engine(JSValueConst value)
{
    return (rh_value){{.pointer = value.u.ptr}, value.tag};
}

static inline JSValue rh_object_value(JSObject *object)
{
    return JS_MKPTR(JS_TAG_OBJECT, object);
}

static inline JSObject *rh_object_or_null(JSValueConst value)
{
    return JS_VALUE_GET_TAG(value) == JS_TAG_OBJECT ? JS_VALUE_GET_OBJ(value) : NULL;
}

/* Compiled code stores the halves separately, and one wide load of both would have to wait for
 * the stores to reach the cache. */
static inline void rh_copy_value(JSValue *to, const JSValue *from)
{
    void *payload = from->u.ptr;
    int64_t tag = from->tag;
    __asm__("" : "+r"(payload), "+r"(tag));
    to->u.ptr = payload;
    to->tag = tag;
}

static inline void rh_release(JSRuntime *rt, JSValue value)
{
    if (JS_VALUE_HAS_REF_COUNT(value) && --JS_REF_COUNT(JS_VALUE_GET_PTR(value)) <= 0)
        js_free_value_rt(rt, value);
}

static inline void rh_release_reference(JSRuntime *rt, JSValue reference)
{
    if (JS_VALUE_GET_TAG(reference) == RH_TAG_SHAPE)
        js_free_shape(rt, JS_VALUE_GET_PTR(reference));
    else
        rh_release(rt, reference);
}

static inline uint32_t rh_type_bit(JSValueConst value)
{
    static const uint16_t bits[JS_TAG_FLOAT64 - JS_TAG_FIRST + 1] = {
        [JS_TAG_BIG_INT - JS_TAG_FIRST] = RH_TYPE_BIT(OTHER),
        [JS_TAG_SYMBOL - JS_TAG_FIRST] = RH_TYPE_BIT(SYMBOL),
        [JS_TAG_STRING - JS_TAG_FIRST] = RH_TYPE_BIT(STRING),
        [JS_TAG_STRING_ROPE - JS_TAG_FIRST] = RH_TYPE_BIT(ROPE),
        [JS_TAG_OBJECT - JS_TAG_FIRST] = RH_TYPE_BIT(OBJECT),
        [JS_TAG_INT - JS_TAG_FIRST] = RH_TYPE_BIT(INT),
        [JS_TAG_BOOL - JS_TAG_FIRST] = RH_TYPE_BIT(BOOL),
        [JS_TAG_NULL - JS_TAG_FIRST] = RH_TYPE_BIT(NULL),
        [JS_TAG_UNDEFINED - JS_TAG_FIRST] = RH_TYPE_BIT(UNDEFINED),
        [JS_TAG_UNINITIALIZED - JS_TAG_FIRST] = RH_TYPE_BIT(UNINITIALIZED),
        [JS_TAG_SHORT_BIG_INT - JS_TAG_FIRST] = RH_TYPE_BIT(OTHER),
        [JS_TAG_FLOAT64 - JS_TAG_FIRST] = RH_TYPE_BIT(FLOAT),
    };
    return bits[JS_VALUE_GET_TAG(value) - JS_TAG_FIRST];
}

#endif
