/* The engine's allocation functions, with a free list for each size class in front of its arenas.
 *
 * A listed block keeps its header and counts as free for the runtime, but as used for its arena.
 * Builds without arenas never list one. */

enum {
    RH_LONGEST_FREE_LIST = 512,
    RH_CLASS_OF_GAP = 0xfe, /* no block has this size class */
    RH_LARGEST_SMALL_BLOCK = JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader),
};

_Static_assert(RH_SIZE_CLASS_COUNT == JS_ARENA_BLOCK_SIZE_COUNT, "each size class has a list");

static force_inline bool rh_is_small_size(size_t size)
{
    return !JS_ARENA_LARGE_BLOCKS_ONLY && size - 1 < RH_LARGEST_SMALL_BLOCK;
}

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

/* Lists what is left of one arena, in that arena's order, and allocates from it. */
static no_inline void *rh_refill_and_allocate(JSRuntime *rt, size_t size, unsigned size_class)
{
    rh_free_list *list = &rt->jit.free_lists[size_class];
    void *block = stock_js_malloc_rt(rt, size);
    if (!block || list->first)
        return block;
    size_t stride = arena_block_sizes[size_class];
    uint8_t *blocks = (uint8_t *)js_rc(block) - stride * js_rc(block)->u.block_idx;
    JSArena *arena = (JSArena *)(blocks - offsetof(JSArena, blocks));
    if (arena->n_used_blocks == arena->n_blocks)
        return block;
    void **link = &list->first;
    for (uint16_t index = arena->first_free_block; index != JS_ARENA_FREE_NIL;) {
        JSMallocBlockHeader *header = (JSMallocBlockHeader *)(blocks + stride * index);
        uint16_t next = header->u.free_next;
        header->u.block_idx = index;
        *link = header->user_data;
        link = (void **)header->user_data;
        index = next;
    }
    *link = NULL;
    list->length = arena->n_blocks - arena->n_used_blocks;
    arena->n_used_blocks = arena->n_blocks;
    arena->first_free_block = JS_ARENA_FREE_NIL;
    list_del(&arena->free_link);
    return block;
}

static force_inline void *rh_take_block(JSRuntime *rt, size_t size)
{
    if (unlikely(!rh_is_small_size(size)))
        return stock_js_malloc_rt(rt, size);
    unsigned size_class = (unsigned)arena_get_size_index(size + sizeof(JSMallocBlockHeader));
    rh_free_list *list = &rt->jit.free_lists[size_class];
    JSMallocState *state = &rt->malloc_state;
    void *block = list->first;
    /* No limit is zero, which wraps. */
    if (unlikely(!block || state->malloc_size + size > state->malloc_limit - 1))
        return rh_refill_and_allocate(rt, size, size_class);
    list->first = *(void **)block;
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

static no_inline void rh_free_unlisted_block(JSRuntime *rt, void *block)
{
    stock_js_free_rt(rt, (JSValue *)block - rh_gap_before(block));
}

static force_inline void rh_give_back_block(JSRuntime *rt, void *block)
{
    const JSMallocBlockHeader *header = js_rc(block);
    unsigned size_class = header->block_size_idx;
    if (unlikely(header->u.block_idx == JS_ARENA_FREE_NIL ||
                 rt->jit.free_lists[size_class].length >= RH_LONGEST_FREE_LIST)) {
        rh_free_unlisted_block(rt, block);
        return;
    }
    rt->malloc_state.malloc_count--;
    rh_list_block(&rt->jit.free_lists[size_class], block);
    rt->malloc_state.malloc_size -= rh_usable_size(size_class) + MALLOC_OVERHEAD;
}

/* One listed block can keep a whole arena from being released. */
static void rh_empty_free_lists(JSRuntime *rt)
{
    for (int i = 0; i < RH_SIZE_CLASS_COUNT; i++) {
        void *block = rt->jit.free_lists[i].first;
        rt->jit.free_lists[i] = (rh_free_list){0};
        while (block) {
            void *next = *(void **)block;
            js_arena_free(rt, block);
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

void *js_realloc_rt(JSRuntime *rt, void *block, size_t size)
{
    if (!block)
        return js_malloc_rt(rt, size);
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
