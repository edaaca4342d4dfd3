/* What matchers call to look for units, sixteen bytes at a time. The compiler turns the vectors
 * into SSE2 or NEON. */

typedef uint8_t rh_narrow_vector __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint16_t rh_wide_vector __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t rh_lane_mask __attribute__((vector_size(16)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's first byte is its lowest");

/* This and the next compare with both halves of `units`. */
static force_inline rh_lane_mask rh_compare_lanes(const uint8_t *place, uint32_t units,
                                                  bool is_wide)
{
    if (is_wide) {
        rh_wide_vector text = *(const rh_wide_vector *)place;
        return (rh_lane_mask)((text == (uint16_t)units) | (text == (uint16_t)(units >> 16)));
    }
    rh_narrow_vector text = *(const rh_narrow_vector *)place;
    return (rh_lane_mask)((text == (uint8_t)units) | (text == (uint8_t)(units >> 16)));
}

static force_inline bool rh_compare_unit(const uint8_t *place, uint32_t units, bool is_wide)
{
    uint32_t unit = is_wide ? get_u16(place) : *place;
    return unit == (uint16_t)units || unit == units >> 16;
}

/* With `needs_both` this is rh_pattern_request.find_pair, and without it `find`. */
static force_inline const uint8_t *rh_find_units(const uint8_t *position, const uint8_t *end,
                                                 uint64_t units, size_t gap, bool needs_both,
                                                 bool is_wide)
{
    uint32_t first = (uint32_t)units;
    uint32_t second = (uint32_t)(units >> 32);
    if ((size_t)(end - position) >= gap + sizeof(rh_lane_mask)) {
        /* The last block overlaps the one before, where nothing was found. */
        const uint8_t *last = end - gap - sizeof(rh_lane_mask);
        for (;; position += sizeof(rh_lane_mask)) {
            position = position < last ? position : last;
            rh_lane_mask here = rh_compare_lanes(position, first, is_wide);
            rh_lane_mask there = rh_compare_lanes(position + gap, second, is_wide);
            rh_lane_mask found = needs_both ? here & there : here | there;
            if (found[0] | found[1])
                return position +
                       (found[0] ? __builtin_ctzll(found[0]) : 64 + __builtin_ctzll(found[1])) / 8;
            if (position == last)
                return end;
        }
    }
    for (; (size_t)(end - position) > gap; position += 1 + is_wide) {
        bool here = rh_compare_unit(position, first, is_wide);
        bool there = rh_compare_unit(position + gap, second, is_wide);
        if (needs_both ? here && there : here || there)
            return position;
    }
    return end;
}

static const uint8_t *rh_find_narrow_units(const uint8_t *position, const uint8_t *end,
                                           uint64_t units)
{
    bool is_one_unit = units >> 16 == (units << 16) >> 16;
    if (!is_one_unit)
        return rh_find_units(position, end, units, 0, false, false);
    const uint8_t *found = memchr(position, (uint8_t)units, (size_t)(end - position));
    return found ? found : end;
}

static const uint8_t *rh_find_wide_units(const uint8_t *position, const uint8_t *end,
                                         uint64_t units)
{
    return rh_find_units(position, end, units, 0, false, true);
}

static const uint8_t *rh_find_narrow_pair(const uint8_t *position, const uint8_t *end,
                                          uint64_t units, size_t gap)
{
    return rh_find_units(position, end, units, gap, true, false);
}

static const uint8_t *rh_find_wide_pair(const uint8_t *position, const uint8_t *end, uint64_t units,
                                        size_t gap)
{
    return rh_find_units(position, end, units, gap, true, true);
}
