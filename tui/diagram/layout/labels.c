#include "tui/diagram/layout/labels.h"

#include "widgets/text.h"

#include <ctype.h>

enum { WIDE = 36, NARROW = 12, NARROW_UNDER = 10, PREFIX_MAX = 4 };

const char *name_of_node(const mw_node *node)
{
    return *node->name ? node->name : node->kind->schema.label;
}

/* The bytes of the longest start that is no wider. */
static size_t start_within(const char *text, int width)
{
    size_t at = 0, size = strlen(text);
    while (at < size) {
        wg_glyph glyph = wg_glyph_at(text + at, size - at, WG_PROSE);
        if ((width -= glyph.width) < 0)
            break;
        at += glyph.size;
    }
    return at;
}

/* The longest end that is no wider. */
static const char *end_within(const char *text, int width)
{
    const char *end = text + strlen(text);
    for (int excess = wg_width(text) - width; excess > 0 && text < end;) {
        wg_glyph glyph = wg_glyph_at(text, (size_t)(end - text), WG_PROSE);
        excess -= glyph.width;
        text += glyph.size;
    }
    return text;
}

const char *label_shorten(mw_arena *arena, const char *text, int width)
{
    if (wg_width(text) <= width)
        return text;
    return mw_printf(arena, "%.*s…%s", (int)start_within(text, width / 2), text, end_within(text, (width - 1) / 2));
}

/* Past a prefix such as exp_ or LKP_, which says no more than the kind's mark. */
static const char *past_kind_prefix(const mw_node *node, const char *name)
{
    size_t size = strcspn(name, "_");
    const char *kind = node->kind->schema.tag;
    if (size > PREFIX_MAX || !name[size] || !name[size + 1] || tolower((unsigned char)*name) != *kind)
        return name;
    for (size_t i = 0; i < size; i++, kind++)
        if (!(kind = strchr(kind, tolower((unsigned char)name[i]))))
            return name;
    return name + size + 1;
}

static bool starts_word(const char *text, const char *at)
{
    return at > text && *at &&
           (strchr("_/ -", at[-1]) || *at == '.' || (islower((unsigned char)at[-1]) && isupper((unsigned char)*at)));
}

/* As evenly as its words allow. A first word that is too wide is broken. */
static node_label break_in_two(mw_arena *arena, const char *text, int width)
{
    const char *limit = text + start_within(text, width), *best = NULL;
    int total = wg_width(text), narrowest = total;
    for (const char *at = text; at <= limit; at++) {
        int before = starts_word(text, at) ? wg_measure(text, (size_t)(at - text), WG_PROSE, width) : total;
        if (MW_MAX(before, total - before) < narrowest) {
            narrowest = MW_MAX(before, total - before);
            best = at;
        }
    }
    if (best)
        return (node_label){mw_str_copy(arena, (mw_str){text, (size_t)(best - text)}), best};
    size_t size = start_within(text, MW_MIN(width - 1, (total + 1) / 2));
    return (node_label){mw_printf(arena, "%.*s…", (int)size, text), text + size};
}

/* Its start over its last words, with the middle left out. */
static node_label ends_of(mw_arena *arena, const char *text, int width)
{
    const char *end = end_within(text, width), *word = end;
    while (*word && !starts_word(text, word))
        word++;
    end = 3 * strlen(word) >= strlen(end) ? word : end;
    size_t start = start_within(text, width - 1);
    return (node_label){mw_printf(arena, "%.*s…", (int)MW_MIN(start, (size_t)(end - text)), text), end};
}

static node_label narrow_label(mw_arena *arena, const mw_node *node, const char *text, int width)
{
    if (wg_width(text) <= width)
        return (node_label){text, NULL};
    node_label label = break_in_two(arena, text, width);
    if (wg_width(label.second) <= width)
        return label;
    const char *rest = past_kind_prefix(node, text);
    label = break_in_two(arena, rest, width);
    if (wg_width(label.second) > width)
        return ends_of(arena, rest, width);
    return (node_label){mw_printf(arena, "…%s", label.first), label.second};
}

/* A file says more than a target's name, unless it is too long to show whole. */
static const char *text_of_node(const mw_node *node, int width)
{
    const char *file = node->kind->role == MW_TARGET ? mw_given(node->element, "file") : NULL;
    return file && wg_width(file) <= width ? file : name_of_node(node);
}

const node_label *labels_of_graph(mw_arena *arena, const graph *nodes, bool is_narrow)
{
    node_label *labels = MW_NEW_ARRAY(arena, node_label, nodes->nodes.count);
    mw_name_index taken = {0};
    MW_EACH (each, &nodes->nodes) {
        const mw_node *node = (*each)->node;
        const char *text = text_of_node(node, is_narrow ? 2 * NARROW : WIDE);
        node_label *label = &labels[(*each)->index];
        *label =
            is_narrow ? narrow_label(arena, node, text, NARROW) : (node_label){label_shorten(arena, text, WIDE), NULL};
        const char *key = mw_printf(arena, "%s %s %s", node->kind->schema.tag, label->first, label->second ?: "");
        size_t twin = 0;
        if (mw_name_index_add(arena, &taken, key, (*each)->index) || !mw_name_index_find(&taken, mw_str_of(key), &twin))
            continue;
        const size_t both[] = {twin, (*each)->index};
        for (size_t i = 0; i < MW_COUNT(both); i++) {
            const mw_node *alike = nodes->nodes.items[both[i]]->node;
            labels[both[i]] = narrow_label(arena, alike, name_of_node(alike), WIDE);
        }
    }
    return labels;
}

/* Past the words that both start with. */
static const char *past_shared_words(const char *name, const char *other)
{
    size_t shared = 0;
    while (name[shared] && name[shared] == other[shared])
        shared++;
    if (!other[shared] && name[shared] == '_')
        shared++;
    while (shared && !starts_word(name, name + shared))
        shared--;
    return name + shared;
}

const char *label_under(mw_arena *arena, const mw_node *node, const mw_node *reader, bool is_narrow)
{
    const char *name = name_of_node(node);
    int width = is_narrow ? NARROW_UNDER : WIDE;
    if (wg_width(name) <= width)
        return name;
    const char *rest = past_shared_words(name, reader->name);
    if (rest == name || wg_width(rest) >= width)
        rest = past_kind_prefix(node, name);
    return rest == name             ? label_shorten(arena, name, width)
           : wg_width(rest) < width ? mw_printf(arena, "…%s", rest)
                                    : mw_printf(arena, "…%.*s…", (int)start_within(rest, width - 2), rest);
}
