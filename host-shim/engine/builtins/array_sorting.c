/* Sorts without calling the comparator, where script could not tell. The engine's sort is stable,
 * so for an order that is consistent any stable sort gives its result. */

typedef struct rh_sort_order {
    bool is_textual;
    double sign;
    JSAtom field; /* JS_ATOM_NULL if the elements are their own keys */
} rh_sort_order;

typedef struct rh_sort_item {
    union {
        double number;
        JSString *text;
    };
    JSValue element;
} rh_sort_item;

/* Recognizes a function that only returns a - b or a.key - b.key, or their opposites. */
static bool rh_read_comparator(JSValueConst comparator, rh_sort_order *order)
{
    const JSObject *function = rh_object_or_null(comparator);
    if (!function || function->class_id != JS_CLASS_BYTECODE_FUNCTION)
        return false;
    const JSFunctionBytecode *b = function->u.func.function_bytecode;
    const uint8_t *code = b->byte_code_buf;
    bool has_field = b->byte_code_len > 1 && code[1] == OP_get_field;
    size_t operand_size = 1 + (has_field ? 1 + sizeof(JSAtom) : 0);
    if ((size_t)b->byte_code_len < 2 * operand_size + 2)
        return false;
    const uint8_t *second = code + operand_size;
    bool is_rising = code[0] == OP_get_arg0 && second[0] == OP_get_arg1;
    bool is_falling = code[0] == OP_get_arg1 && second[0] == OP_get_arg0;
    *order = (rh_sort_order){.sign = is_rising ? 1 : -1,
                             .field = has_field ? get_u32(code + 2) : JS_ATOM_NULL};
    return (is_rising || is_falling) && memcmp(code + 1, second + 1, operand_size - 1) == 0 &&
           second[operand_size] == OP_sub && second[operand_size + 1] == OP_return;
}

/* Returns false if comparing the element could run script, or be inconsistent. */
static force_inline bool rh_read_sort_key(const rh_sort_order *order, rh_sort_item *item)
{
    JSValueConst key = item->element;
    if (order->is_textual) {
        item->text = rh_flat_or_null(key);
        return item->text;
    }
    if (order->field != JS_ATOM_NULL) {
        JSProperty *property;
        const JSShapeProperty *entry =
            JS_IsObject(key) ? find_own_property(&property, JS_VALUE_GET_OBJ(key), order->field)
                             : NULL;
        if (!entry || !rh_is_plain_data(entry))
            return false;
        key = property->u.value;
    }
    if (!JS_IsNumber(key))
        return false;
    item->number = order->sign * (JS_VALUE_GET_TAG(key) == JS_TAG_INT ? JS_VALUE_GET_INT(key)
                                                                      : JS_VALUE_GET_FLOAT64(key));
    return !isnan(item->number);
}

static force_inline bool rh_sorts_before(const rh_sort_item *a, const rh_sort_item *b,
                                         bool is_textual)
{
    return is_textual ? js_string_compare(a->text, b->text) < 0 : a->number < b->number;
}

/* Merges ever longer runs from one list to the other. Returns the list that has the result. */
static force_inline rh_sort_item *rh_merge_sort(rh_sort_item *from, rh_sort_item *to, size_t count,
                                                bool is_textual)
{
    for (size_t run = 1; run < count; run *= 2) {
        rh_sort_item *next = to;
        for (size_t start = 0; start < count; start += 2 * run) {
            const rh_sort_item *left = from + start;
            const rh_sort_item *middle = from + (start + run < count ? start + run : count);
            const rh_sort_item *end = from + (start + 2 * run < count ? start + 2 * run : count);
            const rh_sort_item *right = middle;
            while (left < middle && right < end) {
                bool takes_right = rh_sorts_before(right, left, is_textual);
                *next++ = *(takes_right ? right : left);
                right += takes_right;
                left += !takes_right;
            }
            while (left < middle)
                *next++ = *left++;
            while (right < end)
                *next++ = *right++;
        }
        rh_sort_item *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

static bool rh_try_sort(JSRuntime *rt, JSObject *array, const rh_sort_order *order)
{
    JSValue *elements = array->u.array.u.values;
    size_t count = array->u.array.count;
    rh_sort_item *items = js_malloc_rt(rt, 2 * count * sizeof(*items));
    bool can_sort = items;
    for (size_t i = 0; can_sort && i < count; i++) {
        items[i].element = elements[i];
        can_sort = rh_read_sort_key(order, &items[i]);
    }
    if (can_sort) {
        const rh_sort_item *sorted = order->is_textual
                                         ? rh_merge_sort(items, items + count, count, true)
                                         : rh_merge_sort(items, items + count, count, false);
        for (size_t i = 0; i < count; i++)
            elements[i] = sorted[i].element;
    }
    js_free_rt(rt, items);
    return can_sort;
}

static JSValue js_array_sort(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSObject *array = rh_whole_array(receiver);
    rh_sort_order order = {.is_textual = true};
    if (!array || array->u.array.count <= 1 ||
        !(JS_IsUndefined(argv[0]) || rh_read_comparator(argv[0], &order)) ||
        !rh_try_sort(ctx->rt, array, &order))
        return stock_js_array_sort(ctx, receiver, argc, argv);
    /* Each call of the comparator would have polled. Without this, a loop of long sorts would run
     * thousands of them between two polls. */
    ctx->interrupt_counter -= min_int((int)array->u.array.count, JS_INTERRUPT_COUNTER_INIT);
    return js_poll_interrupts(ctx) ? JS_EXCEPTION : js_dup(receiver);
}
