#include "engine/model/document/schema.h"

#include "engine/base/buffer.h"
#include "engine/base/name.h"
#include "engine/model/document/node_schemas.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* The schema itself, and then each of its variants. NULL past the last. */
static const mw_schema *part_of(const mw_schema *schema, size_t index)
{
    return !index ? schema : schema->variants ? schema->variants->at(index - 1) : NULL;
}

const mw_prop *mw_listed_prop(const mw_schema *schema, const char *key)
{
    for (size_t i = 0; schema && i < schema->listed_count; i++)
        if (schema->listed_props[i].key[0] == key[0] && strcmp(schema->listed_props[i].key, key) == 0)
            return &schema->listed_props[i];
    return NULL;
}

const mw_prop *mw_schema_prop(const mw_schema *schema, const char *key)
{
    const mw_prop *prop = NULL;
    const mw_schema *part;
    for (size_t i = 0; !prop && (part = part_of(schema, i)); i++)
        prop = mw_listed_prop(part, key);
    return prop;
}

const mw_prop *mw_next_schema_prop(const mw_schema *schema, mw_prop_cursor *cursor)
{
    for (const mw_schema *part; (part = part_of(schema, cursor->part)); cursor->part++, cursor->index = 0)
        while (cursor->index < part->listed_count) {
            const mw_prop *prop = &part->listed_props[cursor->index++];
            if (part == schema || mw_schema_prop(schema, prop->key) == prop)
                return prop;
        }
    return NULL;
}

const char *mw_prop_choice(const mw_prop *prop, size_t index)
{
    return prop->choice_at ? prop->choice_at(index) : prop->choices ? prop->choices[index] : NULL;
}

static bool is_child_of_earlier_part(const mw_schema *schema, size_t part, const mw_schema *child)
{
    while (part--)
        for (const mw_schema *const *listed = part_of(schema, part)->listed_children; listed && *listed; listed++)
            if (*listed == child)
                return true;
    return false;
}

const mw_schema *mw_schema_child_at(const mw_schema *schema, size_t index)
{
    const mw_schema *part;
    for (size_t i = 0; (part = part_of(schema, i)); i++)
        for (const mw_schema *const *child = part->listed_children; child && *child; child++)
            if (!is_child_of_earlier_part(schema, i, *child) && !index--)
                return *child;
    return schema == &mw_schema_mapping ? mw_node_schema_at(index) : NULL;
}

const mw_schema *mw_schema_child(const mw_schema *schema, const char *tag)
{
    const mw_schema *child;
    for (size_t i = 0; (child = mw_schema_child_at(schema, i)); i++)
        if (strcmp(child->tag, tag) == 0)
            return child;
    return NULL;
}

bool mw_parse_int(const char *text, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && !errno && !mw_str_trim(mw_str_of(end)).size;
}

bool mw_parse_size(const char *text, size_t *bytes)
{
    static const char units[] = "kmgt";
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (end == text || errno || number <= 0)
        return false;
    mw_str suffix = mw_str_trim(mw_str_of(end));
    if (suffix.size && (suffix.data[suffix.size - 1] | 0x20) == 'b')
        suffix.size--;
    const char *unit = suffix.size == 1 ? strchr(units, suffix.data[0] | 0x20) : NULL;
    if (suffix.size && !unit)
        return false;
    return !__builtin_mul_overflow(number, 1ULL << (unit ? 10 * (unit - units + 1) : 0), bytes);
}

static bool accepts_choice(const char *key, const mw_prop *prop, const char *value, mw_error *error)
{
    const char *choice;
    for (size_t i = 0; (choice = mw_prop_choice(prop, i)); i++)
        if (mw_name_equal(choice, value))
            return true;
    mw_buf listed = {0};
    for (size_t i = 0; (choice = mw_prop_choice(prop, i)); i++)
        mw_buf_printf(&listed, "%s%s", !i ? "" : mw_prop_choice(prop, i + 1) ? ", " : " or ", choice);
    mw_fail(error, "%s is \"%.80s\", but must be %s", key, value, mw_buf_text(&listed));
    mw_buf_free(&listed);
    return false;
}

static bool accepts_int(const mw_prop *prop, const char *value, mw_error *error)
{
    int64_t number;
    bool is_bounded = prop->least || prop->most;
    if (!mw_parse_int(value, &number))
        mw_fail(error, "%s is \"%.80s\", but must be a whole number", prop->key, value);
    else if (is_bounded && number < prop->least)
        mw_fail(error, "%s is %s, but must be at least %" PRId64, prop->key, value, prop->least);
    else if (is_bounded && number > prop->most)
        mw_fail(error, "%s is %s, but must be at most %" PRId64, prop->key, value, prop->most);
    else
        return true;
    return false;
}

bool mw_prop_accepts(const mw_prop *prop, const char *value, mw_error *error)
{
    static const char *const truths[] = {"true", "false", NULL};
    static const mw_prop truth = {.choices = truths};
    size_t size;
    switch (prop->type) {
    case MW_PROP_NAME:
        if (mw_name_is_valid(value))
            return true;
        mw_fail(error, "\"%.80s\" is not a name: start with a letter or _, then use letters, digits and _ $ # @",
                value);
        return false;
    case MW_PROP_BOOL:
        return accepts_choice(prop->key, &truth, value, error);
    case MW_PROP_CHOICE:
        return accepts_choice(prop->key, prop, value, error);
    case MW_PROP_INT:
        return accepts_int(prop, value, error);
    case MW_PROP_SIZE:
        if (mw_parse_size(value, &size))
            return true;
        mw_fail(error, "%s is \"%.80s\", but must be a size such as 500K, 64M or 2G", prop->key, value);
        return false;
    default:
        return true;
    }
}
