/* Text that grows in an arena. */
#include <assert.h>

#include "support/tests/pool.h"
#include "support/text.h"

static void test_formatting(void)
{
    rh_text text = {.arena = fresh_arena()};
    rh_text_append(&text, "%s", "");
    assert(text.length == 0 && !strcmp(text.characters, ""));
    rh_text_append(&text, "v%d = %s", 12, "add");
    rh_text_append(&text, " %.1f", 0.5);
    assert(!strcmp(text.characters, "v12 = add 0.5"));
}

static void test_every_length_is_terminated(void)
{
    rh_text text = {.arena = fresh_arena()};
    for (uint32_t i = 0; i < 300; i++) {
        rh_text_append(&text, "%u", i % 10);
        assert(text.length == i + 1 && strlen(text.characters) == text.length);
    }
    rh_text_append(&text, "%5000s", "end");
    assert(text.length == 5300 && !strcmp(text.characters + 5297, "end"));
    for (uint32_t i = 0; i < 300; i++)
        assert(text.characters[i] == (char)('0' + i % 10));
}

int main(void)
{
    test_formatting();
    test_every_length_is_terminated();
    return 0;
}
