/* Division of BigInts of up to a few thousand bits, in 64-bit words on the stack. It is Knuth's
 * algorithm D (The Art of Computer Programming, 4.3.1). */

enum {
    RH_MOST_WORDS_DIVIDED = 130,
};

typedef struct rh_magnitude {
    uint32_t count; /* the top word is not zero, unless it is the only one */
    uint64_t words[RH_MOST_WORDS_DIVIDED + 1];
} rh_magnitude;

static void rh_negate_words(uint64_t *words, uint32_t count)
{
    uint64_t carry = 1;
    for (uint32_t i = 0; i < count; i++) {
        words[i] = ~words[i] + carry;
        carry &= !words[i];
    }
}

static force_inline void rh_read_magnitude(const JSBigInt *number, rh_magnitude *size)
{
    uint32_t count = number->len / 2;
    for (uint32_t i = 0; i < count; i++)
        ((volatile uint64_t *)size->words)[i] =
            rh_load_word(number->tab + (size_t)2 * i); /* not a call of memcpy */
    if (number->len % 2)
        size->words[count++] = (uint64_t)(int64_t)(js_slimb_t)number->tab[number->len - 1];
    if (js_bigint_sign(number))
        rh_negate_words(size->words, count);
    while (count > 1 && !size->words[count - 1])
        count--;
    size->count = count;
}

/* There must be room for one more word. */
static JSBigInt *rh_bigint_of_words(JSContext *ctx, uint64_t *words, uint32_t count,
                                    bool is_negative)
{
    words[count++] = 0;
    if (is_negative)
        rh_negate_words(words, count);
    JSBigInt *number = js_bigint_new(ctx, (int)(2 * count));
    if (!number)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        rh_store_word(number->tab + (size_t)2 * i, ((volatile uint64_t *)words)[i]);
    while (number->len > 1 && (js_slimb_t)number->tab[number->len - 1] ==
                                  (js_slimb_t)number->tab[number->len - 2] >> (JS_LIMB_BITS - 1))
        number->len--;
    return number;
}

/* Writes one more word than there are. */
static force_inline void rh_shift_words_up(uint64_t *words, uint32_t count, int shift)
{
    uint64_t carried = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t word = words[i];
        words[i] = word << shift | carried;
        carried = word >> 1 >> (RH_WORD_BITS - 1 - shift);
    }
    words[count] = carried;
}

/* Takes as many times the divisor from its `count` + 1 words as will go, and says how many. */
static force_inline uint64_t rh_divide_once(uint64_t *rest, const uint64_t *divisor, uint32_t count)
{
    uint64_t top = divisor[count - 1];
    /* With the divisor's top bit set, this is at most two too large. */
    uint64_t times =
        rest[count] >= top
            ? UINT64_MAX
            : (uint64_t)(((rh_wide)rest[count] << RH_WORD_BITS | rest[count - 1]) / top);
    uint64_t borrow = 0;
    for (uint32_t i = 0; i < count; i++) {
        rh_wide taken = (rh_wide)divisor[i] * times + borrow;
        borrow = (uint64_t)(taken >> RH_WORD_BITS) + (rest[i] < (uint64_t)taken);
        rest[i] -= (uint64_t)taken;
    }
    for (rest[count] -= borrow; rest[count]; times--) {
        rh_wide sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            sum = (sum >> RH_WORD_BITS) + rest[i] + divisor[i];
            rest[i] = (uint64_t)sum;
        }
        rest[count] += (uint64_t)(sum >> RH_WORD_BITS);
    }
    return times;
}

static JSBigInt *js_bigint_divrem(JSContext *ctx, const JSBigInt *left, const JSBigInt *right,
                                  bool wants_rest)
{
    if (left->len > 2 * RH_MOST_WORDS_DIVIDED || right->len > 2 * RH_MOST_WORDS_DIVIDED ||
        (right->len == 1 && !right->tab[0]))
        return stock_js_bigint_divrem(ctx, left, right, wants_rest);
    rh_magnitude rest;
    rh_magnitude divisor;
    rh_read_magnitude(left, &rest);
    rh_read_magnitude(right, &divisor);
    uint32_t count = divisor.count;
    if (rest.count < count)
        return rh_bigint_of_words(ctx, rest.words, wants_rest ? rest.count : 0,
                                  js_bigint_sign(left));
    int shift = clz64(divisor.words[count - 1]);
    rh_shift_words_up(divisor.words, count, shift);
    rh_shift_words_up(rest.words, rest.count, shift);
    uint64_t quotient[RH_MOST_WORDS_DIVIDED + 1];
    uint32_t quotient_count = rest.count - count + 1;
    for (uint32_t i = quotient_count; i-- > 0;)
        quotient[i] = rh_divide_once(rest.words + i, divisor.words, count);
    if (!wants_rest)
        return rh_bigint_of_words(ctx, quotient, quotient_count,
                                  js_bigint_sign(left) != js_bigint_sign(right));
    for (uint32_t i = 0; i < count; i++)
        rest.words[i] = rest.words[i] >> shift | rest.words[i + 1] << 1
                                                                   << (RH_WORD_BITS - 1 - shift);
    return rh_bigint_of_words(ctx, rest.words, count, js_bigint_sign(left));
}
