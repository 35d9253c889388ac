#include "engine/io/infer/column_changes.h"

#include "engine/io/guess/port_type.h"
#include "engine/io/infer/infer.h"
#include "engine/io/infer/port_pairing.h"
#include "engine/model/check/port_rules.h"
#include "engine/model/edit/ports/source_ports.h"

typedef struct comparison {
    mw_arena *arena;
    mw_pairing_way way;
    mw_elements own, fresh;
    const int32_t *pairs; /* by own port */
    bool *is_lost;        /* by own port */
    bool *is_taken;       /* by fresh port: it is read, or has been guessed to be a successor */
} comparison;

const char *mw_column_title(const mw_element *port)
{
    return mw_given(port, "path") ?: mw_given(port, "column") ?: mw_name(port);
}

/* Whether one path leads into the other, as when a port reads a whole object. */
static bool are_nested(const char *one, const char *other)
{
    size_t size = MW_MIN(strlen(one), strlen(other));
    return strncmp(one, other, size) == 0 && strchr("./[", one[size] ?: other[size]);
}

static bool is_nested_with_any(const comparison *self, const mw_element *port, const mw_elements *others)
{
    for (size_t i = 0; self->way == MW_PAIR_BY_PATH && i < others->count; i++)
        if (are_nested(mw_column_title(port), mw_column_title(others->items[i])))
            return true;
    return false;
}

static bool is_lost(const comparison *self, size_t own)
{
    const mw_element *port = self->own.items[own];
    if (self->pairs[own] != MW_UNPAIRED || mw_get_bool(port, "optional"))
        return false;
    bool is_plain_member = self->way == MW_PAIR_BY_PATH && mw_name_is_valid(mw_column_title(port));
    return (is_plain_member || mw_unpaired_column_is_gone(self->arena, port, self->way)) &&
           !is_nested_with_any(self, port, &self->fresh);
}

/* A string port may well read numbers, as codes. */
static bool could_read(const mw_element *port, const mw_element *column)
{
    mw_type common;
    return mw_type_common(mw_declared_type(port), mw_declared_type(column), &common) ||
           (mw_declared_type(port) == MW_STRING && mw_type_is_numeric(mw_declared_type(column)));
}

static const mw_element *take_namesake(const comparison *self, const mw_element *port)
{
    mw_nearest nearest = {.wanted = mw_column_title(port)};
    for (size_t i = 0; i < self->fresh.count; i++)
        if (!self->is_taken[i])
            mw_nearest_offer(&nearest, mw_column_title(self->fresh.items[i]));
    for (size_t i = 0; nearest.best && i < self->fresh.count; i++)
        if (mw_column_title(self->fresh.items[i]) == nearest.best) {
            self->is_taken[i] = true;
            return self->fresh.items[i];
        }
    return NULL;
}

/* Where as many columns came as went between the same two neighbours. */
static const mw_element *take_in_place(const comparison *self, size_t own)
{
    size_t first = own, end = own;
    while (first && self->is_lost[first - 1])
        first--;
    while (end < self->own.count && self->is_lost[end])
        end++;
    int32_t before = first ? self->pairs[first - 1] : -1;
    int32_t after = end < self->own.count ? self->pairs[end] : (int32_t)self->fresh.count;
    if ((first && before < 0) || after - before - 1 != (int32_t)(end - first))
        return NULL;
    size_t at = (size_t)(before + 1) + own - first;
    if (self->is_taken[at] || !could_read(self->own.items[own], self->fresh.items[at]))
        return NULL;
    self->is_taken[at] = true;
    return self->fresh.items[at];
}

static void compare(comparison *self, mw_column_changes *changes)
{
    self->is_lost = MW_NEW_ARRAY(self->arena, bool, self->own.count);
    self->is_taken = MW_NEW_ARRAY(self->arena, bool, self->fresh.count);
    for (size_t i = 0; i < self->own.count; i++) {
        self->is_lost[i] = is_lost(self, i);
        if (self->pairs[i] >= 0)
            self->is_taken[self->pairs[i]] = true;
    }
    for (size_t i = 0; i < self->fresh.count; i++) {
        mw_element *column = self->fresh.items[i];
        if (self->is_taken[i])
            MW_PUSH(self->arena, &changes->read, column);
        else if (mw_given(column, "position") || is_nested_with_any(self, column, &self->own))
            self->is_taken[i] = true; /* it has no name of its own to be read by */
        else
            MW_PUSH(self->arena, &changes->unread, column);
    }
    for (size_t i = 0; i < self->own.count; i++)
        if (self->is_lost[i]) {
            const mw_element *namesake = take_namesake(self, self->own.items[i]);
            MW_PUSH(self->arena, &changes->lost, {self->own.items[i]->id, namesake, namesake != NULL});
        }
    for (size_t i = 0, next = 0; i < self->own.count; i++) {
        mw_lost_column *lost = self->is_lost[i] ? &changes->lost.items[next++] : NULL;
        if (lost && !lost->successor)
            lost->successor = take_in_place(self, i);
    }
}

/* Only the source is kept, as a mapping may have many. */
static mw_status infer_alone(const mw_document *document, const mw_element *source, mw_inference *inference,
                             mw_column_changes *changes, mw_error *error)
{
    mw_document *copy = mw_document_copy(document);
    mw_element *fresh = mw_document_find(copy, source->id);
    mw_keep_pairing(copy, fresh);
    mw_status status = mw_infer_ports(copy, fresh, inference, error);
    if (status == MW_OK) {
        if (changes->inferred)
            mw_document_release(changes->inferred);
        *changes = (mw_column_changes){.inferred = mw_document_new("inferred")};
        mw_add_copy(changes->inferred, changes->inferred->root, fresh);
    }
    mw_document_release(copy);
    return status;
}

static mw_status find_changes(const mw_document *document, const mw_element *source, mw_inference *inference,
                              mw_column_changes *changes, mw_error *error)
{
    MW_TRY(infer_alone(document, source, inference, changes, error));
    comparison self = {.arena = inference->arena,
                       .way = mw_pairing_way_of(source),
                       .own = mw_port_elements(inference->arena, source),
                       .fresh = mw_port_elements(inference->arena, mw_child(changes->inferred->root, source->tag))};
    self.pairs = mw_pair_ports(self.arena, &self.own, &self.fresh, self.way);
    compare(&self, changes);
    changes->loses_silently = self.way == MW_PAIR_BY_PATH;
    bool are_all_alike = changes->lost.count;
    MW_EACH (lost, &changes->lost)
        are_all_alike &= lost->is_alike;
    if (!changes->read.count && !are_all_alike && !mw_given(source, "connection"))
        changes->lost.count = changes->unread.count = 0;
    return MW_OK;
}

mw_status mw_find_column_changes(const mw_document *document, const mw_element *source, mw_inference *inference,
                                 mw_column_changes *changes, mw_error *error)
{
    mw_pairing_way way = mw_pairing_way_of(source);
    if (!mw_child(source, "port") || (way != MW_PAIR_BY_HEADING && way != MW_PAIR_BY_PATH))
        return MW_OK;
    MW_TRY(find_changes(document, source, inference, changes, error));
    if (!changes->loses_silently || !changes->lost.count || !inference->rows)
        return MW_OK;
    mw_inference whole = *inference; /* a member may stand in late rows only */
    whole.rows = 0;
    mw_status status = find_changes(document, source, &whole, changes, error);
    changes->lost.count = status == MW_OK ? changes->lost.count : 0;
    return status;
}

/* Mending */

/* A path, where the format has one, leaves the port's heading as it is. */
static bool changes_heading(const mw_element *port, const mw_element *column)
{
    return !mw_prop_applies(port, "path") || (!mw_given(column, "path") && mw_given(column, "column"));
}

static void read_other_column(mw_document *document, mw_element *port, const mw_element *column)
{
    const char *title = mw_column_title(column);
    if (!changes_heading(port, column)) {
        mw_set(document, port, "path", title);
        return;
    }
    mw_set(document, port, "path", NULL);
    mw_set(document, port, "column", strcmp(title, mw_name(port)) != 0 ? title : NULL);
}

mw_elements mw_mend_columns(mw_document *document, const mw_node *source, const mw_lost_columns *lost,
                            const mw_elements *added)
{
    mw_arena *arena = &document->arena;
    mw_element *element = mw_document_find(document, source->element->id);
    mw_ports retitled = {0}, dropped = {0};
    MW_EACH (each, lost) {
        mw_element *port = mw_document_find(document, each->port);
        const mw_port *checked = mw_ports_find(&source->own_ports, mw_name(port));
        if (!each->successor)
            MW_PUSH(arena, &dropped, checked);
        else if (changes_heading(port, each->successor))
            MW_PUSH(arena, &retitled, checked);
        if (each->successor)
            read_other_column(document, port, each->successor);
    }
    mw_edit_keep_headings(document, source->plan, &retitled);
    mw_edit_drop_ports(document, source->plan, &dropped);

    mw_name_index names = {0};
    MW_EACH (port, &source->own_ports)
        mw_name_index_add(arena, &names, (*port)->name, 0);
    mw_elements ports = {0};
    MW_EACH (column, added)
        MW_PUSH(arena, &ports, mw_add_inferred_port(arena, document, element, *column, &names));
    mw_edit_hold_back_ports(document, source->plan, &ports);
    return ports;
}
