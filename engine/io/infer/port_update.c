/* Infers the ports in a copy of the document, pairs them with the node's own, and takes over only what is a guess. */
#include "engine/io/infer/port_update.h"

#include "engine/io/endpoint/endpoint.h"
#include "engine/io/endpoint/guessed_settings.h"
#include "engine/io/guess/port_type.h"
#include "engine/io/infer/infer.h"
#include "engine/io/infer/port_pairing.h"

typedef struct merge {
    mw_port_update *update;
    mw_document *document, *inferred;
    mw_element *node;
    const mw_element *fresh_node; /* in `inferred` */
    mw_elements own, fresh;
    mw_pairing_way way;
    const int32_t *pairs; /* by own port */
    mw_element **takers;  /* by fresh port: the node's port for that column, or NULL */
} merge;

static bool is_same(const mw_element *port, const mw_element *other, const char *key)
{
    const char *first = mw_get(port, key), *second = mw_get(other, key);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

static bool was_inferred(const merge *m, const mw_element *port)
{
    MW_EACH (id, &m->update->inferred)
        if (*id == port->id)
            return true;
    return false;
}

static void pair(merge *m, mw_pairing_way way)
{
    m->way = way;
    m->pairs = mw_pair_ports(m->update->arena, &m->own, &m->fresh, way);
    m->takers = MW_NEW_ARRAY(m->update->arena, mw_element *, m->fresh.count);
    for (size_t i = m->own.count; i--;)
        if (m->pairs[i] >= 0)
            m->takers[m->pairs[i]] = m->own.items[i];
}

static const mw_element *partner(const merge *m, size_t own)
{
    return m->pairs[own] < 0 ? NULL : m->fresh.items[m->pairs[own]];
}

static mw_status infer_afresh(mw_port_update *update, mw_document *document, mw_element *node, uint64_t rows,
                              mw_error *error)
{
    mw_inference inference = {
        .bindings = update->bindings, .rows = rows, .cancel = update->cancel, .arena = update->arena};
    mw_status status = mw_infer_ports(document, node, &inference, error);
    update->notes = inference.notes;
    return status;
}

/* With `keeps_pairing`, the ports go on finding their columns as they do now. */
static mw_status infer(merge *m, const mw_document *from, uint64_t rows, bool keeps_pairing, mw_error *error)
{
    if (m->inferred)
        mw_document_release(m->inferred);
    m->inferred = mw_document_copy(from);
    mw_element *node = mw_document_find(m->inferred, m->node->id);
    mw_pairing_way way = mw_pairing_way_of(node);
    if (keeps_pairing)
        mw_keep_pairing(m->inferred, node);
    MW_TRY(infer_afresh(m->update, m->inferred, node, rows, error));
    m->fresh_node = node;
    m->own = mw_port_elements(m->update->arena, m->node);
    m->fresh = mw_port_elements(m->update->arena, node);
    pair(m, way);
    return MW_OK;
}

static void end(const merge *m)
{
    if (m->inferred)
        mw_document_release(m->inferred);
}

/* Where it names an inferred port, the copy names the node's own port for that column. */
static void add_child(merge *m, const mw_element *child)
{
    mw_element *added = mw_add_copy(m->document, m->node, child);
    MW_EACH_PROP (prop, child) {
        const char *name = prop->type == MW_PROP_PORT ? mw_given(child, prop->key) : NULL;
        for (size_t i = 0; name && i < m->fresh.count; i++)
            if (m->takers[i] && strcmp(mw_name(m->fresh.items[i]), name) == 0)
                mw_set(m->document, added, prop->key, mw_name(m->takers[i]));
    }
}

/* Such as the row path and its namespaces, which the new ports need. */
static void take_node_settings(merge *m, bool keeps_pairing)
{
    const char *kept = keeps_pairing ? mw_format_of(m->node)->pairing.setting : NULL;
    mw_take_guessed_settings(m->document, m->node, m->fresh_node);
    MW_EACH (attribute, &m->fresh_node->attributes)
        if (!is_same(m->node, m->fresh_node, attribute->key) && !(kept && strcmp(attribute->key, kept) == 0) &&
            (!mw_given(m->node, attribute->key) || mw_is_always_inferred(m->node, attribute->key)))
            mw_set(m->document, m->node, attribute->key, attribute->value);
    uint32_t last_old_id = m->document->next_id;
    for (size_t i = m->node->children.count; i--;)
        if (m->node->children.items[i]->tag && mw_is_always_inferred(m->node, m->node->children.items[i]->tag))
            mw_remove(m->node->children.items[i]);
    MW_EACH (child, &m->fresh_node->children)
        if ((*child)->id > last_old_id && !mw_element_is(*child, "port"))
            add_child(m, *child);
}

/* Adding and dropping */

static bool overlaps_a_port(const merge *m, const mw_port_span *own, mw_port_span span)
{
    for (size_t i = 0; i < m->own.count; i++)
        if (own[i].start < span.start + span.size && span.start < own[i].start + own[i].size)
            return true;
    return false;
}

static void move_after(mw_element *port, const mw_element *before)
{
    size_t position = mw_position(before);
    mw_move(port, position + (position < mw_position(port)));
}

/* A port with no offset or position starts where the one before it ends. Any other must be given one. */
static void pin(merge *m, mw_element *port, mw_port_span span, size_t *next)
{
    const char *key = m->way == MW_PAIR_BY_PLACE ? "offset" : "position";
    if (span.start != *next)
        mw_set(m->document, port, key, mw_printf(m->update->arena, "%zu", span.start));
    *next = span.start + span.size;
}

/* Ports that count columns or characters are added last. Others follow the port of the column before theirs. */
static void add_missing_ports(merge *m)
{
    mw_arena *arena = m->update->arena;
    bool is_counted = m->way == MW_PAIR_BY_PLACE || m->way == MW_PAIR_BY_POSITION;
    mw_elements left = mw_port_elements(arena, m->node);
    const mw_port_span *own = mw_port_spans(arena, &left, m->way), *fresh = mw_port_spans(arena, &m->fresh, m->way);
    size_t next = left.count ? own[left.count - 1].start + own[left.count - 1].size : m->way == MW_PAIR_BY_POSITION;
    mw_name_index names = {0};
    MW_EACH (port, &left)
        mw_name_index_add(arena, &names, mw_name(*port), 0);
    if (mw_kind_of(m->node)->role == MW_SOURCE && mw_given(m->node, "file-name-port"))
        mw_name_index_add(arena, &names, mw_given(m->node, "file-name-port"), 0);
    for (size_t i = 0; i < m->fresh.count; i++) {
        if (m->takers[i] || (m->way == MW_PAIR_BY_PLACE && overlaps_a_port(m, own, fresh[i])))
            continue;
        mw_element *port = m->takers[i] = mw_add_inferred_port(arena, m->document, m->node, m->fresh.items[i], &names);
        if (is_counted)
            pin(m, port, fresh[i], &next);
        else if (i)
            move_after(port, m->takers[i - 1]);
        else
            mw_move(port, mw_position(mw_child(m->node, "port")));
    }
}

static bool is_gone(const merge *m, size_t own)
{
    return m->pairs[own] == MW_UNPAIRED && mw_unpaired_column_is_gone(m->update->arena, m->own.items[own], m->way);
}

static void drop_gone_ports(merge *m)
{
    const mw_port_span *spans = mw_port_spans(m->update->arena, &m->own, m->way);
    size_t next = 1;
    for (size_t i = 0; i < m->own.count; i++) {
        if (is_gone(m, i))
            mw_remove(m->own.items[i]);
        else if (m->way == MW_PAIR_BY_POSITION)
            pin(m, m->own.items[i], spans[i], &next);
    }
}

/* For ports whose order is that of the record. */
static void take_order(merge *m)
{
    for (size_t i = 1; i < m->fresh.count; i++)
        move_after(m->takers[i], m->takers[i - 1]);
}

/* Types */

static bool have_same_type(const mw_element *port, const mw_element *other)
{
    MW_EACH_PROP (prop, port)
        if (mw_is_part_of_type(prop->key) && strcmp(prop->key, "guessed") != 0 && !is_same(port, other, prop->key))
            return false;
    return true;
}

static void note_kept(merge *m, const mw_element *port, const mw_element *fresh)
{
    mw_arena *arena = m->update->arena;
    if (!fresh)
        MW_PUSH(arena, &m->update->kept, mw_printf(arena, "%s reads what the data does not suggest", mw_name(port)));
    else if (mw_get(port, "type") && mw_get(fresh, "type") && !have_same_type(port, fresh))
        MW_PUSH(arena, &m->update->kept,
                mw_printf(arena, "%s stays %s, not %s", mw_name(port), mw_describe_port_type(arena, port),
                          mw_describe_port_type(arena, fresh)));
}

/* When the setting that a port's type comes from has changed, even a type that was set by hand is replaced. */
static void follow_type_setting(merge *m, mw_element *port, const mw_element *fresh)
{
    const char *key = mw_format_of(port)->type_setting;
    if (fresh && key && !is_same(port, fresh, key))
        mw_copy_port_type(m->document, port, fresh);
}

static void update_port(merge *m, mw_element *port, const mw_element *fresh)
{
    follow_type_setting(m, port, fresh);
    if (fresh && mw_given(fresh, "optional"))
        mw_set(m->document, port, "optional", "true");
    if (fresh)
        MW_EACH_PROP (prop, fresh)
            if (mw_is_always_inferred(fresh, prop->key))
                mw_set(m->document, port, prop->key, mw_given(fresh, prop->key));
    /* A guessed type may come from more rows than were read now, so only a value that does not fit it changes it. */
    if (fresh && mw_has_guessed_type(port))
        return;
    if (fresh && was_inferred(m, port))
        mw_copy_port_type(m->document, port, fresh);
    else
        note_kept(m, port, fresh);
}

static bool is_key(const mw_element *port)
{
    return port && mw_given(port, "key") && mw_get_bool(port, "key");
}

/* A key that was set by hand, such as a natural one, stays as it is. */
static void take_keys(merge *m, bool has_own_key)
{
    bool differs = false, table_has_key = false;
    for (size_t i = 0; i < m->fresh.count; i++) {
        bool is_in_key = is_key(m->fresh.items[i]), is_new = true;
        MW_EACH (own, &m->own)
            is_new = is_new && is_in_key && *own != m->takers[i];
        if (is_in_key && (!has_own_key || is_new))
            mw_set(m->document, m->takers[i], "key", has_own_key ? NULL : "true");
        table_has_key |= is_in_key;
        differs |= is_in_key != is_key(m->takers[i]);
    }
    if (table_has_key && differs)
        MW_PUSH(m->update->arena, &m->update->kept, "the key stays other than the table's primary key");
}

static bool lacks_a_partner(const merge *m)
{
    for (size_t i = 0; i < m->own.count; i++)
        if (!partner(m, i))
            return true;
    return false;
}

static mw_status update_ports(merge *m, mw_error *error)
{
    mw_port_update *update = m->update;
    MW_TRY(infer(m, m->document, update->rows, true, error));
    if (m->way == MW_PAIR_BY_PATH && update->rows && lacks_a_partner(m)) /* a member may stand in late rows only */
        MW_TRY(infer(m, m->document, 0, true, error));
    take_node_settings(m, true);
    for (size_t i = 0; i < m->own.count; i++)
        if (!is_gone(m, i))
            update_port(m, m->own.items[i], partner(m, i));
    drop_gone_ports(m);
    bool has_own_key = false;
    MW_EACH_CHILD (port, m->node, "port")
        has_own_key |= is_key(port);
    add_missing_ports(m);
    take_keys(m, has_own_key);
    if (m->way == MW_PAIR_BY_FIELD)
        take_order(m);
    /* Ports that cannot be read yet are left for the check to report. */
    size_t widened;
    mw_error ignored;
    mw_widen_ports(m->document, m->node, update->bindings, update->rows, update->cancel, &widened, &ignored);
    return MW_OK;
}

mw_status mw_update_ports(mw_port_update *update, mw_document *document, mw_element *node, mw_error *error)
{
    if (!mw_child(node, "port"))
        return infer_afresh(update, document, node, update->rows, error);
    merge m = {.update = update, .document = document, .node = node};
    mw_status status = update_ports(&m, error);
    end(&m);
    return status;
}

/* After a change to a setting */

static bool is_guess(const merge *m, const mw_element *port)
{
    return mw_has_guessed_type(port) || mw_is_in_doubt(port) || was_inferred(m, port);
}

static bool is_layout_key(const mw_element *port, const char *key)
{
    return !mw_is_part_of_type(key) && (strcmp(key, "description") != 0 || mw_given(port, key));
}

/* Whether the ports are just those that the settings before would give, and none has a type that was set by hand. */
static bool is_unedited(const merge *before)
{
    for (size_t i = 0; i < before->own.count && before->own.count == before->fresh.count; i++) {
        const mw_element *port = before->own.items[i], *old = before->fresh.items[i];
        if (!is_guess(before, port) && (mw_has_guessed_type(old) || !have_same_type(port, old)))
            return false;
        MW_EACH_SCHEMA_PROP (prop, port->schema)
            if (is_layout_key(port, prop->key) && !is_same(port, old, prop->key))
                return false;
    }
    return before->own.count == before->fresh.count;
}

/* A type on which the setting has no bearing stays, since it may come from more rows than were read now. */
static void refit_types(merge *m, const merge *before)
{
    for (size_t i = 0; i < m->own.count; i++) {
        mw_element *port = m->own.items[i];
        const mw_element *fresh = partner(m, i), *old = partner(before, i);
        if (fresh && is_guess(m, port) && (mw_is_in_doubt(port) || !old || !have_same_type(old, fresh)))
            mw_copy_port_type(m->document, port, fresh);
    }
}

static void take_layout(merge *m)
{
    take_node_settings(m, false);
    for (size_t i = 0; i < m->own.count; i++) {
        mw_element *port = m->own.items[i];
        follow_type_setting(m, port, partner(m, i));
        MW_EACH_SCHEMA_PROP (prop, port->schema)
            if (partner(m, i) && is_layout_key(port, prop->key))
                mw_set(m->document, port, prop->key, mw_given(partner(m, i), prop->key));
    }
    drop_gone_ports(m);
    add_missing_ports(m);
    take_order(m);
}

static mw_status refit_ports(merge *m, merge *before, const mw_document *old, mw_error *error)
{
    mw_error ignored;
    if (infer(before, old, m->update->rows, false, &ignored) != MW_OK)
        return MW_OK;
    if (!is_unedited(before)) {
        if (infer(before, old, m->update->rows, true, &ignored) == MW_OK &&
            infer(m, m->document, m->update->rows, true, &ignored) == MW_OK)
            refit_types(m, before);
        if (m->fresh_node)
            mw_take_guessed_settings(m->document, m->node, m->fresh_node);
        return MW_OK;
    }
    MW_TRY(infer(m, m->document, m->update->rows, false, error));
    pair(before, MW_PAIR_BY_NAME);
    pair(m, MW_PAIR_BY_NAME);
    refit_types(m, before);
    take_layout(m);
    return MW_OK;
}

mw_status mw_refit_ports(mw_port_update *update, const mw_document *before, mw_document *document, mw_element *source,
                         mw_error *error)
{
    if (mw_get_bool(source, "dynamic"))
        return MW_OK;
    if (!mw_child(source, "port"))
        return infer_afresh(update, document, source, update->rows, error);
    merge now = {.update = update, .document = document, .node = source}, then = now;
    mw_status status = refit_ports(&now, &then, before, error);
    end(&now);
    end(&then);
    return status;
}
