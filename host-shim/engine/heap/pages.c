/* Small blocks come from pages of one size class, which take the place of the engine's arenas.
 *
 * A page has a bit for each free block, so blocks are handed out in the order of their addresses,
 * whatever the order in which they were freed. Things that are made together then lie together,
 * however long the program has run.
 *
 * A size class starts with small pages, so that a small runtime stays small. */

enum {
    RH_SMALL_PAGE = 4 << 10,
    RH_LARGE_PAGE = 8 << 10,
    RH_PAGES_BEFORE_LARGE = 16,
    RH_BITS_IN_WORD = 64,
    RH_MOST_BLOCKS_IN_PAGE = 256,
    RH_LARGEST_SMALL_BLOCK = JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader),
};

typedef struct rh_page {
    struct list_head among_open; /* in free_arena_list, while it has a free block */
    struct list_head among_all;  /* in arena_list */
    uint16_t size_class;
    uint16_t block_count;
    uint16_t free_count;
    uint64_t free_bits[RH_MOST_BLOCKS_IN_PAGE / RH_BITS_IN_WORD];
    uint8_t blocks[];
} rh_page;

_Static_assert(RH_SIZE_CLASS_COUNT == JS_ARENA_BLOCK_SIZE_COUNT, "each size class has a list");
_Static_assert(RH_SMALL_PAGE / 16 <= RH_MOST_BLOCKS_IN_PAGE, "the smallest blocks have a bit each");
_Static_assert(sizeof(rh_page) % JS_ARENA_ALIGN == 0, "blocks are aligned");

static force_inline bool rh_is_small_size(size_t size)
{
    return !JS_ARENA_LARGE_BLOCKS_ONLY && size - 1 < RH_LARGEST_SMALL_BLOCK;
}

static force_inline unsigned rh_size_class_of(size_t size)
{
    return (unsigned)arena_get_size_index(size + sizeof(JSMallocBlockHeader));
}

static no_inline rh_page *rh_new_page(JSRuntime *rt, unsigned size_class)
{
    uint32_t *page_count = &rt->jit.page_counts[size_class];
    size_t stride = arena_block_sizes[size_class];
    bool is_large =
        *page_count >= RH_PAGES_BEFORE_LARGE && RH_MOST_BLOCKS_IN_PAGE * stride >= RH_LARGE_PAGE;
    size_t size = is_large ? RH_LARGE_PAGE : RH_SMALL_PAGE;
    rh_page *page = rt->mf.js_malloc(rt->malloc_state.opaque, size);
    if (!page)
        return NULL;
    uint16_t count = (uint16_t)((size - sizeof(rh_page)) / stride);
    *page =
        (rh_page){.size_class = (uint16_t)size_class, .block_count = count, .free_count = count};
    memset(page->free_bits, 0xff, count / RH_BITS_IN_WORD * sizeof(uint64_t));
    if (count % RH_BITS_IN_WORD)
        page->free_bits[count / RH_BITS_IN_WORD] = (UINT64_C(1) << count % RH_BITS_IN_WORD) - 1;
    list_add(&page->among_all, &rt->arena_state.arena_list[size_class]);
    list_add(&page->among_open, &rt->arena_state.free_arena_list[size_class]);
    ++*page_count;
    return page;
}

static no_inline void rh_release_page(JSRuntime *rt, rh_page *page)
{
    rt->jit.page_counts[page->size_class]--;
    list_del(&page->among_all);
    list_del(&page->among_open);
    rt->mf.js_free(rt->malloc_state.opaque, page);
}

/* Returns NULL if no page of the size class has a free block. */
static force_inline rh_page *rh_open_page(JSRuntime *rt, unsigned size_class)
{
    struct list_head *open = &rt->arena_state.free_arena_list[size_class];
    return list_empty(open) ? NULL : list_entry(open->next, rh_page, among_open);
}

/* Writes the part of the block's header that leads back to its page. */
static force_inline void *rh_start_block(rh_page *page, unsigned size_class, unsigned index)
{
    JSMallocBlockHeader *header =
        (JSMallocBlockHeader *)(page->blocks + (size_t)arena_block_sizes[size_class] * index);
    *header = (JSMallocBlockHeader){.u.block_idx = (uint16_t)index,
                                    .block_size_idx = (uint8_t)size_class};
    return header->user_data;
}

/* Takes all the free blocks of a page, and chains them from *link through their first words.
 * Returns the last of those words, which is left unset. */
static void **rh_drain_page(rh_page *page, void **link)
{
    unsigned size_class = page->size_class;
    for (unsigned word = 0; word < countof(page->free_bits); word++) {
        for (uint64_t bits = page->free_bits[word]; bits; bits &= bits - 1) {
            unsigned index = word * RH_BITS_IN_WORD + (unsigned)ctz64(bits);
            *link = rh_start_block(page, size_class, index);
            link = *link;
        }
        page->free_bits[word] = 0;
    }
    page->free_count = 0;
    list_del(&page->among_open);
    return link;
}

static force_inline void rh_return_to_page(JSRuntime *rt, void *block)
{
    JSMallocBlockHeader *header = js_rc(block);
    unsigned index = header->u.block_idx;
    unsigned size_class = header->block_size_idx;
    rh_page *page = (rh_page *)((uint8_t *)header - (size_t)arena_block_sizes[size_class] * index -
                                sizeof(rh_page));
    page->free_bits[index / RH_BITS_IN_WORD] |= UINT64_C(1) << index % RH_BITS_IN_WORD;
    if (unlikely(page->free_count++ == 0))
        list_add(&page->among_open, &rt->arena_state.free_arena_list[size_class]);
    else if (unlikely(page->free_count == page->block_count))
        rh_release_page(rt, page);
}

static void *js_arena_malloc(JSRuntime *rt, size_t size)
{
    if (!rh_is_small_size(size))
        return size ? arena_malloc_large(rt, size) : arena_zero_block(rt)->user_data;
    unsigned size_class = rh_size_class_of(size);
    rh_page *page = rh_open_page(rt, size_class);
    if (!page)
        page = rh_new_page(rt, size_class);
    if (!page)
        return NULL;
    unsigned word = 0;
    while (!page->free_bits[word])
        word++;
    unsigned index = word * RH_BITS_IN_WORD + (unsigned)ctz64(page->free_bits[word]);
    page->free_bits[word] &= page->free_bits[word] - 1;
    if (--page->free_count == 0)
        list_del(&page->among_open);
    return rh_start_block(page, size_class, index);
}

static void js_arena_free(JSRuntime *rt, void *block)
{
    if (!block)
        return;
    if (js_rc(block)->u.block_idx != JS_ARENA_FREE_NIL)
        rh_return_to_page(rt, block);
    else if (js_rc(block) != arena_zero_block(rt))
        rt->mf.js_free(rt->malloc_state.opaque, js_rc(block));
}

/* Only blocks that are still listed, or have leaked, keep their pages until now. */
static void js_arena_free_all(JSRuntime *rt)
{
    for (int i = 0; i < RH_SIZE_CLASS_COUNT; i++) {
        struct list_head *link;
        struct list_head *next;
        list_for_each_safe (link, next, &rt->arena_state.arena_list[i])
            rt->mf.js_free(rt->malloc_state.opaque, list_entry(link, rh_page, among_all));
    }
    js_arena_init(rt);
}
