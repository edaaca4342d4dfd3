/* Division of BigInts of up to a few thousand bits, in 64-bit words on the stack. It is Knuth's
 * algorithm D (The Art of Computer Programming, 4.3.1), with each word of the quotient estimated as
 * in Moller and Granlund, "Improved division by invariant integers". */

/* The top two words of a divisor whose top bit is set. */
typedef struct rh_divisor_top {
    rh_wide words;
    uint64_t reciprocal; /* (2^192 - 1) / words - 2^64 */
} rh_divisor_top;

static force_inline rh_wide rh_join_words(uint64_t high, uint64_t low)
{
    return (rh_wide)high << RH_WORD_BITS | low;
}

static force_inline rh_divisor_top rh_invert_divisor(uint64_t high, uint64_t low)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): its top bit is set */
    uint64_t reciprocal = (uint64_t)(rh_join_words(~high, UINT64_MAX) / high);
    uint64_t rest = high * reciprocal + low;
    if (rest < low) {
        bool is_far = rest >= high;
        reciprocal -= 1 + is_far;
        rest -= is_far ? 2 * high : high;
    }
    rh_wide product = (rh_wide)reciprocal * low;
    if (__builtin_add_overflow(rest, (uint64_t)(product >> RH_WORD_BITS), &rest))
        reciprocal -= 1 + (rh_join_words(rest, (uint64_t)product) >= rh_join_words(high, low));
    return (rh_divisor_top){rh_join_words(high, low), reciprocal};
}

/* Divides three words by two. For the whole numbers that is right, or rarely one too large. */
static force_inline uint64_t rh_estimate_quotient(rh_divisor_top top, uint64_t high,
                                                  uint64_t middle, uint64_t low)
{
    if (unlikely(rh_join_words(high, middle) >= top.words))
        return UINT64_MAX;
    rh_wide guess = (rh_wide)top.reciprocal * high + rh_join_words(high, middle);
    uint64_t times = (uint64_t)(guess >> RH_WORD_BITS) + 1;
    rh_wide rest =
        rh_join_words(middle - (times - 1) * (uint64_t)(top.words >> RH_WORD_BITS), low) -
        (rh_wide)(uint64_t)top.words * (times - 1) - top.words;
    uint64_t excess = -(uint64_t)((uint64_t)(rest >> RH_WORD_BITS) >= (uint64_t)guess);
    rest += top.words & rh_join_words(excess, excess);
    return times + excess + (rest >= top.words);
}

/* Writes one more word than there are. */
static force_inline void rh_shift_words_up(uint64_t *words, uint32_t count, int shift)
{
    uint64_t carried = 0;
    for (uint32_t i = 0; shift && i < count; i++) {
        uint64_t word = words[i];
        words[i] = word << shift | carried;
        carried = word >> (RH_WORD_BITS - shift);
    }
    words[count] = carried;
}

/* Takes as many times the divisor from its `count` + 1 words as will go, and says how many. */
static force_inline uint64_t rh_divide_once(uint64_t *rest, const uint64_t *divisor, uint32_t count,
                                            rh_divisor_top top)
{
    uint64_t times =
        rh_estimate_quotient(top, rest[count], rest[count - 1], count > 1 ? rest[count - 2] : 0);
    uint64_t borrow = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        rh_wide taken = (rh_wide)divisor[i] * times;
        uint64_t high = (uint64_t)(taken >> RH_WORD_BITS);
        uint64_t word;
        high += __builtin_sub_overflow(rest[i], (uint64_t)taken, &word);
        borrow = high + __builtin_sub_overflow(word, borrow, &word);
        rest[i] = word;
    }
    for (rest[count] -= borrow; unlikely(rest[count]); times--) {
        rh_wide sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            sum = (sum >> RH_WORD_BITS) + rest[i] + divisor[i];
            rest[i] = (uint64_t)sum;
        }
        rest[count] += (uint64_t)(sum >> RH_WORD_BITS);
    }
    return times;
}

/* The words are first shifted down, with a zero above them. Inlined with no shift, the loop would
 * become a string instruction that is slow to start. */
static no_inline JSBigInt *rh_bigint_of_words(JSContext *ctx, const uint64_t *words, uint32_t count,
                                              int shift, bool is_negative)
{
    JSBigInt *number = rh_new_words(ctx, count + 1);
    if (!number)
        return NULL;
    uint64_t carried = 0;
    for (uint32_t i = count; i-- > 0;) {
        rh_store_word(number->tab + (size_t)2 * i, words[i] >> shift | carried);
        carried = words[i] << 1 << (RH_WORD_BITS - 1 - shift);
    }
    return rh_give_sign(number, count, is_negative);
}

static JSBigInt *js_bigint_divrem(JSContext *ctx, const JSBigInt *left, const JSBigInt *right,
                                  bool wants_rest)
{
    if (left->len > 2 * RH_MOST_WORDS_DIVIDED || right->len > 2 * RH_MOST_WORDS_DIVIDED ||
        (right->len == 1 && !right->tab[0]))
        return stock_js_bigint_divrem(ctx, left, right, wants_rest);
    uint64_t rest[RH_MOST_WORDS_DIVIDED + 1];
    uint64_t divisor[RH_MOST_WORDS_DIVIDED + 1];
    uint32_t rest_count = rh_read_magnitude(left, rest);
    uint32_t count = rh_read_magnitude(right, divisor);
    if (rest_count < count || (rest_count == count && rest[count - 1] < divisor[count - 1]))
        return rh_bigint_of_words(ctx, rest, wants_rest ? rest_count : 0, 0, js_bigint_sign(left));
    int shift = clz64(divisor[count - 1]);
    rh_shift_words_up(divisor, count, shift);
    rh_shift_words_up(rest, rest_count, shift);
    rh_divisor_top top = rh_invert_divisor(divisor[count - 1], count > 1 ? divisor[count - 2] : 0);
    uint64_t quotient[RH_MOST_WORDS_DIVIDED + 1];
    uint32_t quotient_count = rest_count - count + 1;
    /* The first word is often zero, as it is for the product of two remainders. */
    quotient_count -= !rest[rest_count] && rest[rest_count - 1] < divisor[count - 1];
    /* With a constant count, the inner loop is unrolled. */
    for (uint32_t i = quotient_count; i-- > 0;)
        quotient[i] = count == RH_USUAL_WORD_COUNT
                          ? rh_divide_once(rest + i, divisor, RH_USUAL_WORD_COUNT, top)
                          : rh_divide_once(rest + i, divisor, count, top);
    return wants_rest ? rh_bigint_of_words(ctx, rest, count, shift, js_bigint_sign(left))
                      : rh_bigint_of_words(ctx, quotient, quotient_count, 0,
                                           js_bigint_sign(left) != js_bigint_sign(right));
}
