/* for-in over objects whose keys have a list; see objects/key_lists.c.
 *
 * Its iterator is then a cursor: a plain object, which optimized code need not allocate. Any other
 * for-in has the engine's iterator, which is of a class of its own. */

/* NULL unless it is an object, null or undefined that has a list. */
static force_inline JSObject *rh_list_keys_of(JSContext *ctx, JSValueConst source, bool is_warm)
{
    JSObject *object = rh_object_or_null(source);
    if (!object && !JS_IsUndefined(source) && !JS_IsNull(source))
        return NULL;
    return is_warm ? rh_get_key_list(ctx, object) : rh_new_key_list(ctx, object);
}

/* Puts a cursor in place of the source. Returns false, and throws nothing, if it cannot. */
static force_inline bool rh_start_cursor(JSContext *ctx, JSValue *source, bool is_warm)
{
    JSShape *shape = rh_cursor_shape(ctx);
    JSObject *list = shape ? rh_list_keys_of(ctx, *source, is_warm) : NULL;
    if (!list)
        return false;
    JSObject *cursor = rh_allocate_object(ctx->rt, shape, JS_CLASS_OBJECT, 0);
    if (unlikely(!cursor)) {
        rh_release(ctx->rt, rh_object_value(list));
        return false;
    }
    rh_copy_value(&cursor->prop[RH_CURSOR_SOURCE].u.value, source);
    cursor->prop[RH_CURSOR_KEYS].u.value = rh_object_value(list);
    cursor->prop[RH_CURSOR_INDEX].u.value = js_int32(0);
    *source = rh_object_value(cursor);
    return true;
}

/* A cursor may have the shape of another realm, so its class tells it. */
static inline JSObject *rh_cursor_or_null(JSValueConst iterator)
{
    JSObject *cursor = rh_object_or_null(iterator);
    return cursor && cursor->class_id == JS_CLASS_OBJECT &&
                   cursor->shape->prop_count == RH_CURSOR_PART_COUNT
               ? cursor
               : NULL;
}

/* Gives the next key that the source still has, and whether there is none. Notes in *seen if the
 * source's shape could not tell. Returns -1 if a proxy among the prototypes has thrown. */
static force_inline int rh_step_cursor(JSContext *ctx, JSObject *cursor, JSValue *results,
                                       uint32_t *seen)
{
    JSValueConst source = cursor->prop[RH_CURSOR_SOURCE].u.value;
    const JSObject *list = JS_VALUE_GET_OBJ(cursor->prop[RH_CURSOR_KEYS].u.value);
    JSValue *place = &cursor->prop[RH_CURSOR_INDEX].u.value;
    for (int32_t index = JS_VALUE_GET_INT(*place); index < (int32_t)list->u.array.count; index++) {
        JSValueConst key = list->u.array.u.values[index];
        int is_present = true;
        *place = js_int32(index + 1);
        if (JS_VALUE_GET_OBJ(source)->shape != list->shape) {
            *seen |= RH_SEEN_OTHER_SHAPE;
            is_present =
                JS_HasProperty(ctx, source, js_get_atom_index(ctx->rt, JS_VALUE_GET_STRING(key)));
        }
        if (is_present < 0)
            return -1;
        if (is_present) {
            results[0] = js_dup(key);
            results[1] = JS_FALSE;
            return 0;
        }
    }
    results[0] = JS_UNDEFINED;
    results[1] = JS_TRUE;
    return 0;
}

static int js_for_in_start(JSContext *ctx, JSValue *sp)
{
    return rh_start_cursor(ctx, &sp[-1], false) ? 0 : stock_js_for_in_start(ctx, sp);
}

static int js_for_in_next(JSContext *ctx, JSValue *sp)
{
    JSObject *cursor = rh_cursor_or_null(sp[-1]);
    uint32_t seen = 0;
    return cursor ? rh_step_cursor(ctx, cursor, sp, &seen) : stock_js_for_in_next(ctx, sp);
}

static rh_step rh_generic_for_in_start(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    if (rh_start_cursor(ctx, &sp[-1], true))
        return RH_STEP_NEXT;
    instruction->seen |= RH_SEEN_SLOW;
    return stock_js_for_in_start(ctx, sp) ? rh_fail_at(slots, sp) : RH_STEP_NEXT;
}

static rh_step rh_generic_for_in_next(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSObject *cursor = rh_cursor_or_null(sp[-1]);
    if (!cursor) {
        instruction->seen |= RH_SEEN_SLOW;
        return rh_opcode_for_in_next(slots, sp, instruction);
    }
    return rh_step_cursor(rh_realm_of(slots), cursor, sp, &instruction->seen)
               ? rh_fail_at(slots, sp)
               : RH_STEP_NEXT;
}

static JSValue rh_helper_list_keys(JSValue source, JSContext *ctx)
{
    JSObject *list = rh_list_keys_of(ctx, source, true);
    return list ? rh_object_value(list) : JS_EXCEPTION;
}

static int32_t rh_helper_find_key(JSObject *source, const JSObject *list, uint32_t index,
                                  JSRuntime *rt)
{
    for (; index < list->u.array.count; index++) {
        JSAtom name = rh_name_of_key(rt, list->u.array.u.values[index]);
        for (JSObject *holder = source; holder; holder = holder->shape->proto) {
            if (holder->is_exotic)
                return -1;
            if (find_own_property1(holder, name))
                return (int32_t)index;
        }
    }
    return (int32_t)index;
}
