/* The engine's allocation functions, with a free list for each size class in front of the pages.
 *
 * A listed block keeps its header and counts as free for the runtime, but as used for its page.
 * Builds without pages never list one.
 *
 * An object's block also holds its properties, and often its elements or its state. Each such part
 * has a stand-in for a header, so the engine may resize it, which moves it out, or free it, which
 * does nothing. */

enum {
    /* A list that has both overflowed and run dry is doubled, up to the second of these. */
    RH_FIRST_LIST_LENGTH = 256,
    RH_MOST_BYTES_IN_LIST = 512 << 10,
    RH_LEAST_REFILL = 24,
    RH_CLASS_OF_GAP = 0xfe, /* no block has this size class */
};

static force_inline unsigned rh_usable_size(unsigned size_class)
{
    return arena_block_sizes[size_class] - sizeof(JSMallocBlockHeader);
}

static force_inline void rh_list_block(rh_free_list *list, void *block)
{
    *(void **)block = list->first;
    list->first = block;
    list->length++;
}

static no_inline void *rh_refill_and_allocate(JSRuntime *rt, size_t size, unsigned size_class)
{
    rh_free_list *list = &rt->jit.free_lists[size_class];
    void *block = stock_js_malloc_rt(rt, size);
    if (!block || list->first)
        return block;
    list->charge = (uint16_t)(rh_usable_size(size_class) + MALLOC_OVERHEAD);
    /* Listed blocks do not count against a memory limit. */
    if (!list->longest || rt->malloc_state.malloc_limit)
        list->longest = RH_FIRST_LIST_LENGTH;
    else if (list->has_overflowed)
        list->longest = min_uint32(2 * list->longest, RH_MOST_BYTES_IN_LIST / list->charge);
    list->has_overflowed = false;
    void **link = &list->first;
    for (rh_page *page; list->length < RH_LEAST_REFILL && (page = rh_open_page(rt, size_class));) {
        list->length += page->free_count;
        link = rh_drain_page(page, link);
    }
    *link = NULL;
    return block;
}

static force_inline void *rh_take_block(JSRuntime *rt, size_t size)
{
    if (unlikely(!rh_is_small_size(size)))
        return stock_js_malloc_rt(rt, size);
    unsigned size_class = rh_size_class_of(size);
    rh_free_list *list = &rt->jit.free_lists[size_class];
    JSMallocState *state = &rt->malloc_state;
    void *block = list->first;
    /* No limit is zero, which wraps. */
    if (unlikely(!block || state->malloc_size + size > state->malloc_limit - 1))
        return rh_refill_and_allocate(rt, size, size_class);
    list->first = *(void **)block;
    __builtin_prefetch(list->first);
    state->malloc_count++;
    list->length--;
    state->malloc_size += rh_usable_size(size_class) + MALLOC_OVERHEAD;
    return block;
}

/* An array's elements may start after a gap in their block. A stand-in for a header then lies at
 * the end of the gap, and holds the gap's length in values. Such elements can be freed, but not
 * resized.
 */
static force_inline void rh_leave_gap(JSValue *elements, uint32_t gap)
{
    *js_rc(elements) = (JSMallocBlockHeader){
        .u.block_idx = JS_ARENA_FREE_NIL, .block_size_idx = RH_CLASS_OF_GAP, .ref_count = (int)gap};
}

static force_inline uint32_t rh_gap_before(void *block)
{
    const JSMallocBlockHeader *header = js_rc(block);
    return header->block_size_idx == RH_CLASS_OF_GAP ? (uint32_t)header->ref_count : 0;
}

/* The stand-in for a header. Its size class is only read of properties, as their capacity. */
static force_inline uint64_t rh_header_of_part(size_t size, unsigned size_class)
{
    return JS_ARENA_FREE_NIL | (uint64_t)size_class << 16 | (uint64_t)size << 32;
}

_Static_assert(offsetof(JSMallocBlockHeader, block_size_idx) == 2 &&
                   offsetof(JSMallocBlockHeader, ref_count) == 4 &&
                   sizeof(JSMallocBlockHeader) == sizeof(uint64_t) &&
                   __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a header is one word, with the size of a part in place of a count");

static force_inline void rh_start_part(void *part, size_t size, unsigned size_class)
{
    uint64_t header = rh_header_of_part(size, size_class);
    memcpy((char *)part - sizeof(header), &header, sizeof(header));
}

static force_inline bool rh_is_part(const void *block)
{
    const JSMallocBlockHeader *header = (const JSMallocBlockHeader *)block - 1;
    return header->u.block_idx == JS_ARENA_FREE_NIL && header->block_size_idx < RH_SIZE_CLASS_COUNT;
}

static no_inline __attribute__((cold)) void rh_free_unlisted_block(JSRuntime *rt, void *block)
{
    block = (JSValue *)block - rh_gap_before(block);
    if (!rh_is_part(block))
        stock_js_free_rt(rt, block);
}

static void rh_note_trough(JSRuntime *rt);

static no_inline void rh_overflow(JSRuntime *rt, rh_free_list *list, void *block)
{
    list->has_overflowed = true;
    /* A size class whose blocks have all come through calloc has no list yet. */
    rt->malloc_state.malloc_size -= rh_usable_size(js_rc(block)->block_size_idx) + MALLOC_OVERHEAD;
    rt->malloc_state.malloc_count--;
    rh_return_to_page(rt, block);
    if (unlikely(rt->malloc_state.malloc_size < rt->jit.generations.trough_below))
        rh_note_trough(rt);
}

static force_inline void rh_give_back_block(JSRuntime *rt, void *block)
{
    const JSMallocBlockHeader *header = js_rc(block);
    unsigned size_class = header->block_size_idx;
    if (header->u.block_idx == JS_ARENA_FREE_NIL) {
        if (unlikely(size_class >= RH_SIZE_CLASS_COUNT))
            rh_free_unlisted_block(rt, block);
        return;
    }
    rh_free_list *list = &rt->jit.free_lists[size_class];
    if (unlikely(list->length >= list->longest)) {
        rh_overflow(rt, list, block);
        return;
    }
    rt->malloc_state.malloc_count--;
    rh_list_block(list, block);
    rt->malloc_state.malloc_size -= list->charge;
}

/* One listed block can keep a whole page from being released. */
static void rh_empty_free_lists(JSRuntime *rt)
{
    for (int i = 0; i < RH_SIZE_CLASS_COUNT; i++) {
        void *block = rt->jit.free_lists[i].first;
        rt->jit.free_lists[i].first = NULL;
        rt->jit.free_lists[i].length = 0;
        while (block) {
            void *next = *(void **)block;
            rh_return_to_page(rt, block);
            block = next;
        }
    }
}

void *js_malloc_rt(JSRuntime *rt, size_t size)
{
    return rh_take_block(rt, size);
}

void js_free_rt(JSRuntime *rt, void *block)
{
    if (block)
        rh_give_back_block(rt, block);
}

void *js_calloc_rt(JSRuntime *rt, size_t count, size_t size)
{
    if (count != 1 || !rh_is_small_size(size))
        return stock_js_calloc_rt(rt, count, size);
    void *block = rh_take_block(rt, size);
    /* Knowing a bound, the compiler would choose a string instruction that is slow to start. */
    __asm__("" : "+r"(size));
    return block ? memset(block, 0, size) : NULL;
}

size_t js_malloc_usable_size_rt(JSRuntime *rt, const void *block)
{
    if (block && rh_is_part(block))
        return (size_t)((const JSMallocBlockHeader *)block - 1)->ref_count;
    return stock_js_malloc_usable_size_rt(rt, block);
}

static void *rh_resize_part(JSRuntime *rt, void *part, size_t size)
{
    size_t old_size = (size_t)js_rc(part)->ref_count;
    if (size <= old_size)
        return size ? part : NULL;
    void *moved = js_malloc_rt(rt, size);
    return moved ? memcpy(moved, part, old_size) : NULL;
}

void *js_realloc_rt(JSRuntime *rt, void *block, size_t size)
{
    if (!block)
        return js_malloc_rt(rt, size);
    if (rh_is_part(block))
        return rh_resize_part(rt, block, size);
    /* Against a limit, the engine counts only the difference in size. */
    if (!size || js_rc(block)->u.block_idx == JS_ARENA_FREE_NIL || rt->malloc_state.malloc_limit)
        return stock_js_realloc_rt(rt, block, size);
    size_t old_size = rh_usable_size(js_rc(block)->block_size_idx);
    if (size <= old_size)
        return block;
    void *moved = js_malloc_rt(rt, size);
    if (!moved)
        return NULL;
    JS_GC_TYPE(moved) = JS_GC_TYPE(block);
    JS_GC_MARK(moved) = JS_GC_MARK(block);
    JS_REF_COUNT(moved) = JS_REF_COUNT(block);
    memcpy(moved, block, old_size);
    rh_give_back_block(rt, block);
    return moved;
}
