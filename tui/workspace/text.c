#include "tui/workspace/text.h"

#include <ctype.h>
#include <inttypes.h>

const char *scratch_text(designer *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_vprintf(&app->scratch, format, arguments);
    va_end(arguments);
    return text;
}

const char *count_text(designer *app, uint64_t count)
{
    enum { THOUSAND = 1000 };
    return count < THOUSAND ? scratch_text(app, "%" PRIu64, count)
                            : scratch_text(app, "%s,%03" PRIu64, count_text(app, count / THOUSAND), count % THOUSAND);
}

const char *plural_text(designer *app, uint64_t count, const char *noun)
{
    return scratch_text(app, "%s %s%s", count_text(app, count), noun, count == 1 ? "" : "s");
}

const char *lower_text(designer *app, const char *label)
{
    char *text = mw_strdup(&app->scratch, label);
    if (text[0] && !isupper((unsigned char)text[1])) /* "XML" and "NULL" stay */
        text[0] = (char)tolower((unsigned char)text[0]);
    return text;
}
