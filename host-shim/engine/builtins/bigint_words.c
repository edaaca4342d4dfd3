/* Adds and multiplies BigInts in 64-bit words, where the engine has 32-bit limbs. Its numbers are
 * in two's complement, least significant limb first, so on these processors two limbs are one word.
 *
 * Whether a number of a whole count of words needs one more limb for its sign is a matter of
 * chance, so nothing here branches on that. */

enum {
    RH_WORD_BITS = 64,
    RH_MOST_WORDS_DIVIDED = 130,
    /* Longer factors are not worth copying. */
    RH_MOST_WORDS_MULTIPLIED = 16,
    RH_USUAL_WORD_COUNT = 4, /* of the moduli of hashes and elliptic curves */
};

static force_inline uint64_t rh_load_word(const js_limb_t *limbs)
{
    uint64_t word;
    memcpy(&word, limbs, sizeof(word));
    return word;
}

static force_inline void rh_store_word(js_limb_t *limbs, uint64_t word)
{
    memcpy(limbs, &word, sizeof(word));
}

static force_inline uint64_t rh_word_at(const JSBigInt *number, uint32_t index)
{
    return rh_load_word(number->tab + (size_t)2 * index);
}

/* All ones or all zeros. */
static force_inline uint64_t rh_sign_word(const JSBigInt *number)
{
    return (uint64_t)((int64_t)(js_slimb_t)number->tab[number->len - 1] >> (RH_WORD_BITS - 1));
}

/* The word after the whole ones: any odd limb, and the sign. */
static force_inline uint64_t rh_last_word(const JSBigInt *number)
{
    int64_t top = (js_slimb_t)number->tab[number->len - 1];
    return (uint64_t)(top >> ((number->len % 2 - 1) & (RH_WORD_BITS - 1)));
}

/* It has room for the words, and no length yet. Throws if it is NULL. */
static force_inline JSBigInt *rh_new_words(JSContext *ctx, uint32_t count)
{
    JSBigInt *number = rh_take_block(ctx->rt, sizeof(JSBigInt) + count * sizeof(uint64_t));
    if (unlikely(!number))
        JS_ThrowOutOfMemory(ctx);
    else
        JS_REF_COUNT(number) = 1;
    return number;
}

/* Gives the number the fewest limbs. Its word number `count` must hold only its sign. */
static force_inline JSBigInt *rh_trim_words(JSBigInt *number, uint32_t count, uint64_t sign)
{
    while (count && rh_word_at(number, count - 1) == sign)
        count--;
    uint32_t width = count ? count * RH_WORD_BITS - clz64(rh_word_at(number, count - 1) ^ sign) : 0;
    number->len = width / JS_LIMB_BITS + 1;
    return number;
}

static force_inline uint64_t rh_extended_word(const JSBigInt *number, uint32_t index)
{
    uint32_t whole = number->len / 2;
    return index < whole    ? rh_word_at(number, index)
           : index == whole ? rh_last_word(number)
                            : rh_sign_word(number);
}

static JSBigInt *js_bigint_add(JSContext *ctx, const JSBigInt *left, const JSBigInt *right,
                               int subtracts)
{
    /* The last words have at most 32 bits, so their sum has room for its sign. */
    uint32_t count = max_uint32(left->len, right->len) / 2 + 1;
    uint32_t common = min_uint32(left->len, right->len) / 2;
    if (2 * count > JS_BIGINT_MAX_SIZE)
        return stock_js_bigint_add(ctx, left, right, subtracts);
    JSBigInt *sum = rh_new_words(ctx, count + 1);
    if (!sum)
        return NULL;
    uint64_t flip = -(uint64_t)subtracts;
    rh_wide total = (rh_wide)subtracts << RH_WORD_BITS;
    uint32_t i = 0;
    for (; i < common; i++) {
        total = (total >> RH_WORD_BITS) + rh_word_at(left, i) + (rh_word_at(right, i) ^ flip);
        rh_store_word(sum->tab + (size_t)2 * i, (uint64_t)total);
    }
    for (; i < count; i++) {
        total = (total >> RH_WORD_BITS) + rh_extended_word(left, i) +
                (rh_extended_word(right, i) ^ flip);
        rh_store_word(sum->tab + (size_t)2 * i, (uint64_t)total);
    }
    uint64_t sign = (uint64_t)((int64_t)total >> (RH_WORD_BITS - 1));
    rh_store_word(sum->tab + (size_t)2 * count, sign);
    return rh_trim_words(sum, count, sign);
}

static void rh_negate_words(void *words, uint32_t count)
{
    uint64_t carry = 1;
    for (js_limb_t *next = words; count > 0; count--, next += 2) {
        uint64_t word = ~rh_load_word(next) + carry;
        rh_store_word(next, word);
        carry &= !word;
    }
}

/* Writes the absolute value, and returns how many words that has: the top one is not zero, unless
 * it is the only one. */
static force_inline uint32_t rh_read_magnitude(const JSBigInt *number, uint64_t *words)
{
    uint32_t count = number->len / 2;
    for (uint32_t i = 0; i < count; i++)
        ((volatile uint64_t *)words)[i] = rh_word_at(number, i); /* not a call of memcpy */
    words[count++] = rh_last_word(number);
    if (js_bigint_sign(number))
        rh_negate_words(words, count);
    while (count > 1 && !words[count - 1])
        count--;
    return count;
}

/* For a number that holds `count` words of its absolute value, and has room for one more. */
static force_inline JSBigInt *rh_give_sign(JSBigInt *number, uint32_t count, bool is_negative)
{
    rh_store_word(number->tab + (size_t)2 * count, 0);
    if (!is_negative)
        return rh_trim_words(number, count, 0);
    rh_negate_words(number->tab, count + 1);
    return rh_trim_words(number, count, rh_word_at(number, count));
}

/* Adds `count` words times one word to as many of the sum's, and returns the carry. */
static force_inline uint64_t rh_add_row(js_limb_t *sum, const uint64_t *words, uint32_t count,
                                        uint64_t factor)
{
    uint64_t carry = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++, sum += 2) {
        rh_wide product = (rh_wide)words[i] * factor;
        uint64_t high = (uint64_t)(product >> RH_WORD_BITS);
        uint64_t low;
        high += __builtin_add_overflow((uint64_t)product, rh_load_word(sum), &low);
        carry = high + __builtin_add_overflow(low, carry, &low);
        rh_store_word(sum, low);
    }
    return carry;
}

static JSBigInt *js_bigint_mul(JSContext *ctx, const JSBigInt *left, const JSBigInt *right)
{
    if (max_uint32(left->len, right->len) > 2 * RH_MOST_WORDS_MULTIPLIED + 1)
        return stock_js_bigint_mul(ctx, left, right);
    uint64_t factor[RH_MOST_WORDS_MULTIPLIED + 1];
    uint64_t other[RH_MOST_WORDS_MULTIPLIED + 1];
    uint32_t count = rh_read_magnitude(left, factor);
    uint32_t other_count = rh_read_magnitude(right, other);
    JSBigInt *product = rh_new_words(ctx, count + other_count + 1);
    if (!product)
        return NULL;
    js_limb_t *row = product->tab;
    rh_wide total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total = (rh_wide)factor[i] * other[0] + (uint64_t)(total >> RH_WORD_BITS);
        rh_store_word(row + (size_t)2 * i, (uint64_t)total);
    }
    rh_store_word(row + (size_t)2 * count, (uint64_t)(total >> RH_WORD_BITS));
    for (uint32_t j = 1; j < other_count; j++) {
        row += 2;
        uint64_t carry = count == RH_USUAL_WORD_COUNT
                             ? rh_add_row(row, factor, RH_USUAL_WORD_COUNT, other[j])
                             : rh_add_row(row, factor, count, other[j]);
        rh_store_word(row + (size_t)2 * count, carry);
    }
    return rh_give_sign(product, count + other_count,
                        js_bigint_sign(left) != js_bigint_sign(right));
}
