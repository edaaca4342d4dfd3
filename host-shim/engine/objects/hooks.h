/* What the patched engine calls as it changes objects. */
#ifndef RH_ENGINE_OBJECTS_HOOKS_H
#define RH_ENGINE_OBJECTS_HOOKS_H

/* Keys of facts that are about no one property. No atom has these numbers. */
enum {
    RH_KEY_STORAGE = JS_ATOM_NULL, /* where the shape and the properties are */
    RH_KEY_NAMES = 0x7ffffffd,     /* the prototype, and the names and flags of all properties */
    RH_KEY_ELEMENTS = 0x7ffffffe,  /* the prototype, and that there is no indexed property */
    RH_KEY_ALL = 0x7fffffff,
};

static void rh_layout_will_change(JSRuntime *rt, JSObject *object, JSAtom key);
static void rh_value_will_change(JSRuntime *rt, JSObject *object, JSAtom key);
static void rh_object_will_die(JSRuntime *rt, JSObject *object);

#define RH_IF_WATCHED(object, action) (unlikely((object)->is_watched) ? (action) : (void)0)
#define RH_LAYOUT_WILL_CHANGE(rt, object, key) \
    RH_IF_WATCHED(object, rh_layout_will_change(rt, object, key))
#define RH_VALUE_WILL_CHANGE(rt, object, key) \
    RH_IF_WATCHED(object, rh_value_will_change(rt, object, key))
#define RH_OBJECT_WILL_DIE(rt, object) RH_IF_WATCHED(object, rh_object_will_die(rt, object))

/* An object that intercepts names never shares its shape, so a shared shape is the whole guard for
 * a lookup that goes on to the prototypes. */
#define RH_NEEDS_PRIVATE_SHAPE(rt, class_id) \
    unlikely((class_id) >= JS_CLASS_MODULE_NS && (rt)->class_array[class_id].exotic)

/* Borrowed, or NULL if the engine is to make it. */
static inline struct JSShape *rh_find_empty_shape(JSContext *ctx, JSObject *prototype,
                                                  JSClassID class_id);
static void rh_mark_realm(JSContext *ctx, JS_MarkFunc *mark);
static void rh_realm_will_die(JSContext *ctx);

static inline struct JSShape *rh_find_next_shape(JSContext *ctx, struct JSShape *shape, JSAtom name,
                                                 int flags);
static int64_t rh_shorten_flat(JSContext *ctx, JSValueConst receiver, int64_t length,
                               int64_t wanted);
static void rh_lengthen_flat(JSContext *ctx, JSValueConst receiver, int64_t length, int64_t wanted);

struct JSMemoryUsage_helper;

static inline bool rh_is_holey(const JSObject *object);
static const JSClassExoticMethods *rh_array_exotic_methods(void);
static bool rh_delete_flat_element(JSContext *ctx, JSObject *object, uint32_t index);
static int rh_create_among_holes(JSContext *ctx, JSObject *array, JSAtom name, JSValueConst value,
                                 int flags);
static inline int rh_redefine_among_holes(JSContext *ctx, JSObject *object, JSAtom name,
                                          JSValueConst value, int flags);
static int rh_set_holey_length(JSContext *ctx, JSObject *array, uint32_t length);
static uint32_t rh_list_holey_keys(const JSObject *array, JSPropertyEnum *keys);
static void rh_measure_holey(const JSObject *array, JSMemoryUsage *usage,
                             struct JSMemoryUsage_helper *helper);

#endif
