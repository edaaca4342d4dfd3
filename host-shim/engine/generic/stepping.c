/* Steps of the built-in iterators that run no script and release nothing, so that optimized code
 * can take them without forgetting what it knows. The last step is always left to the generic form.
 */

/* NULL unless it is an iterator of a Map or a Set, and `next` is that iterator's own. */
static force_inline JSMapIteratorData *rh_map_iteration(const JSObject *iterator,
                                                        const JSObject *next)
{
    bool is_usual = (iterator->class_id == JS_CLASS_MAP_ITERATOR ||
                     iterator->class_id == JS_CLASS_SET_ITERATOR) &&
                    next && next->class_id == JS_CLASS_C_FUNCTION &&
                    next->u.cfunc.c_function.iterator_next == js_map_iterator_next &&
                    iterator->class_id == JS_CLASS_MAP_ITERATOR + next->u.cfunc.magic;
    return is_usual ? iterator->u.map_iterator_data : NULL;
}

static force_inline bool rh_is_string_iteration(const JSObject *iterator, const JSObject *next)
{
    return iterator->class_id == JS_CLASS_STRING_ITERATOR && next &&
           next->class_id == JS_CLASS_C_FUNCTION &&
           next->u.cfunc.c_function.iterator_next == js_string_iterator_next;
}

/* The feedback for a step of this iterator. */
static uint32_t rh_kind_of_step(const JSObject *iterator, const JSObject *next)
{
    const JSMapIteratorData *state = iterator ? rh_map_iteration(iterator, next) : NULL;
    if (state)
        return state->kind == JS_ITERATOR_KIND_KEY_AND_VALUE ? RH_SEEN_STEP_PAIR : RH_SEEN_STEP;
    return iterator && rh_is_string_iteration(iterator, next) ? RH_SEEN_STEP : 0;
}

static force_inline JSMapRecord *rh_step_to_record(JSRuntime *rt, JSMapIteratorData *state)
{
    if (JS_IsUndefined(state->obj))
        return NULL;
    const struct list_head *records = &JS_VALUE_GET_OBJ(state->obj)->u.map_state->records;
    JSMapRecord *last = state->cur_record;
    struct list_head *link = last ? last->link.next : records->next;
    while (link != records && list_entry(link, JSMapRecord, link)->empty)
        link = link->next;
    if (link == records)
        return NULL;
    if (last)
        map_decref_record(rt, last);
    state->cur_record = list_entry(link, JSMapRecord, link);
    state->cur_record->ref_count++;
    return state->cur_record;
}

static no_inline JSValue rh_step_string(JSContext *ctx, JSArrayIteratorData *state)
{
    JSString *text = JS_IsUndefined(state->obj) ? NULL : JS_VALUE_GET_STRING(state->obj);
    if (!text || state->idx >= text->len)
        return JS_EXCEPTION;
    uint32_t unit = (uint32_t)string_get(text, (int)state->idx);
    JSString *character = is_hi_surrogate(unit) ? NULL : rh_new_character(ctx, unit);
    state->idx += character != NULL;
    return character ? JS_MKPTR(JS_TAG_STRING, character) : JS_EXCEPTION;
}

static no_inline JSValue rh_step_collection(JSRuntime *rt, const JSObject *iterator,
                                            const JSObject *next)
{
    JSMapIteratorData *state = rh_map_iteration(iterator, next);
    const JSMapRecord *record = state && state->kind != JS_ITERATOR_KIND_KEY_AND_VALUE
                                    ? rh_step_to_record(rt, state)
                                    : NULL;
    if (!record)
        return JS_EXCEPTION;
    bool gives_key =
        state->kind == JS_ITERATOR_KIND_KEY || iterator->class_id == JS_CLASS_SET_ITERATOR;
    return js_dup(gives_key ? record->key : record->value);
}

static JSValue rh_helper_step(JSValue iterator_value, JSValue next_value, JSContext *ctx)
{
    const JSObject *iterator = rh_object_or_null(iterator_value);
    const JSObject *next = rh_object_or_null(next_value);
    if (!iterator)
        return JS_EXCEPTION;
    if (rh_is_string_iteration(iterator, next))
        return rh_step_string(ctx, iterator->u.array_iterator_data);
    return rh_step_collection(ctx->rt, iterator, next);
}

_Static_assert(offsetof(JSMapRecord, value) == offsetof(JSMapRecord, key) + sizeof(JSValue),
               "a record holds a pair");

static const JSValue *rh_helper_step_pair(JSValue iterator_value, JSValue next_value,
                                          JSContext *ctx)
{
    const JSObject *iterator = rh_object_or_null(iterator_value);
    JSMapIteratorData *state = iterator && iterator->class_id == JS_CLASS_MAP_ITERATOR
                                   ? rh_map_iteration(iterator, rh_object_or_null(next_value))
                                   : NULL;
    const JSMapRecord *record = state && state->kind == JS_ITERATOR_KIND_KEY_AND_VALUE
                                    ? rh_step_to_record(ctx->rt, state)
                                    : NULL;
    return record ? &record->key : NULL;
}
