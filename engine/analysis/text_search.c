#include "engine/analysis/text_search.h"

#include "engine/base/password.h"
#include "engine/base/utf8.h"
#include "engine/model/masking/masking.h"
#include "engine/model/plan/kind.h"
#include "engine/model/plan/outermost.h"

#include <ctype.h>
#include <utf8proc.h>

typedef struct collector {
    mw_arena *arena;
    mw_searched_texts texts;
    mw_name_index passwords; /* parameters that hold one */
    const mw_node *mapplet;  /* whose file is being read, or NULL */
} collector;

static const char *on_one_line(mw_arena *arena, const char *text)
{
    mw_buf line = {0};
    for (const char *at = text; *at; at++)
        if (!isspace((unsigned char)*at))
            mw_buf_add_byte(&line, *at);
        else if (at == text || !isspace((unsigned char)at[-1]))
            mw_buf_add_byte(&line, ' ');
    return mw_buf_finish(&line, arena);
}

/* A character for a character, so that a match can be found again in the text itself. */
static const char *fold(mw_arena *arena, const char *text)
{
    mw_buf folded = {0};
    for (mw_str rest = mw_str_of(text); rest.size;) {
        int32_t character = mw_utf8_take(&rest);
        mw_utf8_add(&folded, character == MW_BAD_CHARACTER ? '?' : utf8proc_tolower(utf8proc_toupper(character)));
    }
    return mw_buf_finish(&folded, arena);
}

static void add_text(collector *self, mw_searched_text entry)
{
    entry.text = on_one_line(self->arena, mw_str_copy(self->arena, mw_str_trim(mw_str_of(entry.text))));
    entry.folded = fold(self->arena, entry.text);
    if (self->mapplet) {
        entry.element = mw_outermost_node(self->mapplet)->element->id;
        entry.key = entry.port = NULL;
        entry.is_in_mapplet = true;
    }
    MW_PUSH(self->arena, &self->texts, entry);
}

static const char *place_of(const collector *self, const mw_element *element, const char *above)
{
    const char *name = mw_name(element);
    if (!element->parent || !*name)
        return above;
    if (element->parent->parent)
        return mw_printf(self->arena, "%s.%s", above, name);
    return mw_printf(self->arena, "%s%s%s%s", self->mapplet ? above : "", self->mapplet ? "/" : "",
                     element->schema == &mw_schema_parameter ? "$$" : "", name);
}

static const char *label_of(const mw_element *element, const mw_prop *prop)
{
    bool is_whole_element = prop->home == MW_IN_TEXT && prop->type != MW_PROP_EXPR && !*mw_name(element);
    bool names_link = prop->type == MW_PROP_NAME && element->schema == &mw_schema_input_port;
    return is_whole_element || names_link ? element->schema->label : prop->label;
}

static void add_element(collector *self, const mw_element *element, const char *above)
{
    const char *place = place_of(self, element, above);
    mw_searched_text entry = {.place = place, .element = element->id};
    if (element->schema)
        MW_EACH_PROP (prop, element) {
            entry.text = mw_masked_value(self->arena, &self->passwords, element, prop, mw_given(element, prop->key));
            entry.key = prop->key;
            entry.property = label_of(element, prop);
            entry.is_name = strcmp(prop->key, "name") == 0;
            if (entry.text && (element->parent || strcmp(prop->key, "format") != 0))
                add_text(self, entry);
        }
    entry.is_name = false;
    MW_EACH (attribute, &element->attributes) {
        entry.text = mw_masked_prose(self->arena, attribute->value);
        entry.key = entry.property = attribute->key;
        if (element->tag && !mw_schema_prop(element->schema, attribute->key) &&
            !mw_is_password_name(mw_str_of(attribute->key)))
            add_text(self, entry);
    }
    if (!element->schema && element->text && !(element->tag && mw_is_password_name(mw_str_of(element->tag))))
        add_text(self, (mw_searched_text){.place = place,
                                          .property = element->tag ?: "Comment",
                                          .text = mw_masked_prose(self->arena, element->text),
                                          .element = element->id});
    MW_EACH (child, &element->children)
        if (!(*child)->tag || (*child)->schema || !mw_schema_prop(element->schema, (*child)->tag))
            add_element(self, *child, place);
}

static void add_comment(collector *self, const mw_plan *plan, const mw_element *comment)
{
    if (comment->text)
        add_text(self, (mw_searched_text){.place = plan->name,
                                          .property = "Comment",
                                          .text = mw_masked_prose(self->arena, comment->text),
                                          .element = plan->document->root->id});
}

/* Those that a whole link brings, and those that the node's kind or its file gives it. */
static void add_undeclared_ports(collector *self, const mw_node *node, const mw_ports *ports, mw_name_index *seen,
                                 mw_arena *scratch)
{
    MW_EACH (each, ports) {
        const mw_port *port = *each;
        if (mw_name_index_add(scratch, seen, port->name, 0) && !port->element)
            add_text(self, (mw_searched_text){.place = mw_printf(self->arena, "%s.%s", node->name, port->name),
                                              .property = "Port",
                                              .text = port->name,
                                              .is_name = true,
                                              .element = node->element->id,
                                              .port = port->name});
    }
}

mw_searched_texts mw_texts_of_mapping(mw_arena *arena, const mw_plan *plan)
{
    collector self = {.arena = arena, .passwords = mw_password_parameters(arena, plan)};
    MW_EACH (comment, &plan->document->before)
        add_comment(&self, plan, *comment);
    add_element(&self, plan->document->root, plan->name);
    MW_EACH (comment, &plan->document->after)
        add_comment(&self, plan, *comment);
    MW_EACH (node, &plan->nodes) {
        const mw_node *inner = mw_last_inner_node(*node);
        self.mapplet = *node;
        if (inner)
            add_element(&self, inner->element->parent, (*node)->name);
    }
    MW_EACH (node, &plan->nodes) {
        mw_arena scratch = {0};
        mw_name_index seen = {0};
        self.mapplet = (*node)->owner;
        MW_EACH (input, &(*node)->inputs)
            add_undeclared_ports(&self, *node, &(*input)->ports, &seen, &scratch);
        MW_EACH (output, &(*node)->outputs)
            add_undeclared_ports(&self, *node, &(*output)->ports, &seen, &scratch);
        mw_arena_free(&scratch);
    }
    return self.texts;
}

/* The place in the text of what stands at `at` in its folded form. */
static size_t offset_in_text(const mw_searched_text *entry, const char *at)
{
    size_t characters = mw_utf8_length((mw_str){entry->folded, (size_t)(at - entry->folded)});
    mw_str rest = mw_str_of(entry->text);
    while (characters--)
        mw_utf8_take(&rest);
    return (size_t)(rest.data - entry->text);
}

/* Whether the text is the start of NODE.NAME, with the whole of NODE. */
static bool names_place(const mw_searched_text *entry, const char *sought)
{
    const char *dot = strrchr(sought, '.'), *own_dot = dot && entry->is_name ? strrchr(entry->place, '.') : NULL;
    return own_dot && mw_text_after(entry->folded, dot + 1) &&
           mw_name_equal_str((mw_str){sought, (size_t)(dot - sought)},
                             (mw_str){entry->place, (size_t)(own_dot - entry->place)});
}

mw_text_hits mw_find_text(mw_arena *arena, const mw_searched_texts *texts, const char *sought, size_t limit)
{
    mw_text_hits hits = {0};
    if (!mw_str_trim(mw_str_of(sought)).size)
        return hits;
    sought = fold(arena, on_one_line(arena, sought));
    MW_EACH (entry, texts) {
        const char *found = strstr(entry->folded, sought);
        if ((!found && !names_place(entry, sought)) || hits.total++ >= limit)
            continue;
        MW_PUSH(arena, &hits.list,
                {entry, found ? offset_in_text(entry, found) : 0,
                 found ? offset_in_text(entry, found + strlen(sought)) : strlen(entry->text)});
    }
    return hits;
}
