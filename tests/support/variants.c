#include "tests/support/variants.h"

const char *variant_of(const char *text, bool takes_second)
{
    for (const char *start; (start = strstr(text, "{{"));) {
        const char *arrow = strstr(start, "=>"), *end = strstr(start, "}}");
        assert_true(arrow && end && arrow < end);
        const char *side = (takes_second ? arrow : start) + 2, *side_end = takes_second ? end : arrow;
        text = text_of("%.*s%.*s%s", (int)(start - text), text, (int)(side_end - side), side, end + 2);
    }
    return text;
}
