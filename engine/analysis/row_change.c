#include "engine/analysis/row_change.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"

#include <inttypes.h>

enum { CONTEXT = 15 }; /* characters before the first that differs, in a long value */

static mw_display_value value_in(const mw_display_row *row, const char *column)
{
    MW_EACH (value, row)
        if (mw_name_equal(value->name, column))
            return *value;
    return (mw_display_value){.name = column};
}

/* Two long texts would otherwise be cut before they part. Returns whether it dropped their start. */
static bool skip_to_difference(mw_display_value *a, mw_display_value *b)
{
    size_t shared = 0;
    while (shared < MW_MIN(a->text.size, b->text.size) && a->text.data[shared] == b->text.data[shared])
        shared++;
    size_t length = mw_utf8_length((mw_str){a->text.data, mw_utf8_valid_size((mw_str){a->text.data, shared})});
    if (length + CONTEXT < MW_BRIEF_LENGTH)
        return false;
    size_t skipped = mw_utf8_prefix(a->text, length - CONTEXT).size;
    a->text = (mw_str){a->text.data + skipped, a->text.size - skipped};
    b->text = (mw_str){b->text.data + skipped, b->text.size - skipped};
    return true;
}

void mw_row_change_outline(const mw_row_change *change, mw_outline *outline)
{
    mw_arena *arena = outline->arena;
    char mark = !change->before ? '+' : !change->after ? '-' : '~';
    const char *label = change->source ? mw_printf(arena, "  %c %s:%" PRIu64 "  ", mark, change->source, change->number)
                                       : mw_printf(arena, "  %c row %" PRIu64 "  ", mark, change->number);
    mw_tone tone = !change->before ? MW_TONE_GOOD : !change->after ? MW_TONE_BAD : MW_TONE_NOTABLE;
    const mw_display_row *row = change->after ? change->after : change->before;
    mw_outline_add(outline, tone, label, "%s", mw_display_list(arena, row, MW_BRIEF_LENGTH));
    for (size_t i = 0; change->before && change->after && i < change->columns.count; i++) {
        const char *column = change->columns.items[i];
        mw_display_value before = value_in(change->before, column), after = value_in(change->after, column);
        const char *lead = skip_to_difference(&before, &after) ? "..." : "";
        mw_outline_add(outline, MW_TONE_NOTABLE, mw_printf(arena, "      %s: ", column), "%s%s  ->  %s%s", lead,
                       mw_display_text(arena, &before, MW_BRIEF_LENGTH), lead,
                       mw_display_text(arena, &after, MW_BRIEF_LENGTH));
    }
}

static void side_json(mw_json *json, const char *key, const mw_display_row *row)
{
    if (row)
        mw_display_row_json(json, key, row);
    else
        mw_json_text(json, key, NULL);
}

void mw_row_changes_json(mw_json *json, const char *key, const mw_row_changes *changes, const char *before_key,
                         const char *after_key)
{
    mw_json_open(json, key, '[');
    MW_EACH (change, changes) {
        mw_json_open(json, NULL, '{');
        mw_json_text(json, "source", change->source);
        mw_json_count(json, "row", change->number);
        side_json(json, before_key, change->before);
        side_json(json, after_key, change->after);
        mw_strings_json(json, "columns", &change->columns);
        mw_json_close(json, '}');
    }
    mw_json_close(json, ']');
}
