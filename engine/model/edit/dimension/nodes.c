/* The nodes of a dimension's load:
 *
 *     source ─ latest ─ matched ─ with_top_key ─ compared ─ changes ─ the targets
 *              stored ──┴─ top_key ──┘
 */
#include "engine/expr/function.h"
#include "engine/expr/lexer.h"
#include "engine/model/edit/dimension/values.h"
#include "engine/model/edit/parts.h"

/* A column's ports. */
typedef struct column_ports {
    const mw_dimension_column *column;
    const char *name;              /* in the table's source and targets, and of its port's fitted value */
    const char *old;               /* of the stored value; NULL where that is not read */
    const char *opening, *closing; /* what is written to a new version, and to an old one; or NULL */
} column_ports;

typedef struct loader {
    mw_document *document;
    mw_arena *arena;
    const mw_dimension *dimension;
    mw_name_index taken; /* by any port of the load */
    MW_VEC(column_ports) columns;
    column_ports *as[MW_COLUMN_ROLES]; /* the first with each role, or NULL */
    column_ports *surrogate;           /* whoever numbers it; or NULL */
    const char *top_key, *is_new, *is_changed;
    const char *flow; /* the link that the rows have come to */
} loader;

static const char *new_port_name(loader *self, const char *prefix, const char *wanted)
{
    const char *stem = mw_name_from_text(self->arena, mw_str_of(mw_printf(self->arena, "%s%s", prefix, wanted)));
    mw_lexer lexer = {.text = mw_str_of(stem)};
    if (mw_lexer_next(&lexer).kind != MW_TOKEN_NAME || mw_constant_find(lexer.text))
        stem = mw_printf(self->arena, "%s_", stem);
    const char *name = stem;
    for (int number = 2; !mw_name_index_add(self->arena, &self->taken, name, 0); number++)
        name = mw_printf(self->arena, "%s%d", stem, number);
    return name;
}

/* Without a flag or an end, and wherever versions are numbered, the lookup takes a key's last version. */
static bool takes_last_version(const loader *self)
{
    return self->dimension->keeps_history &&
           (self->as[MW_COLUMN_VERSION] || (!self->as[MW_COLUMN_FLAG] && !self->as[MW_COLUMN_END]));
}

/* Whether an update finds its row by this column. */
static bool identifies_row(const loader *self, const column_ports *each)
{
    bool keeps_history = self->dimension->keeps_history;
    const column_ports *surrogate = keeps_history ? self->surrogate : self->as[MW_COLUMN_SURROGATE];
    if (each->column->role == MW_COLUMN_KEY)
        return !surrogate || !surrogate->column->is_unique;
    if (!keeps_history)
        return each == surrogate && surrogate->column->is_unique;
    return each == (surrogate ?: self->as[MW_COLUMN_VERSION] ?: self->as[MW_COLUMN_START]);
}

static bool is_read(const loader *self, mw_column_role role)
{
    return role != MW_COLUMN_COPIED && role != MW_COLUMN_LOAD_TIME &&
           !(role == MW_COLUMN_END && self->as[MW_COLUMN_FLAG]) &&
           !(role == MW_COLUMN_NUMBERED && !self->dimension->keeps_history);
}

static void name_ports(loader *self)
{
    new_port_name(self, "", "RANKINDEX");
    MW_EACH (column, &self->dimension->columns)
        if (column->role)
            MW_PUSH(self->arena, &self->columns, {.column = column, .name = new_port_name(self, "", column->name)});
    MW_EACH (each, &self->columns)
        self->as[each->column->role] = self->as[each->column->role] ?: each;
    self->surrogate = self->as[MW_COLUMN_SURROGATE] ?: self->as[MW_COLUMN_NUMBERED];
    MW_EACH (each, &self->columns) {
        each->old = is_read(self, each->column->role) ? new_port_name(self, "old_", each->name) : NULL;
        each->opening = each->column->port ? each->name : NULL;
    }
}

static mw_element *add_node(loader *self, const char *kind, const char *name, const char *from, const char *purpose)
{
    mw_element *node = mw_edit_add_node(self->document, mw_kind_named(kind), name, from);
    mw_set(self->document, node, "description", purpose);
    return node;
}

static mw_element *add_next(loader *self, const char *kind, const char *name, const char *purpose)
{
    mw_element *node = add_node(self, kind, name, self->flow, purpose);
    self->flow = mw_name(node);
    return node;
}

static mw_element *add_named(loader *self, mw_element *parent, const char *tag, const char *name)
{
    mw_element *child = mw_add_child(self->document, parent, tag);
    mw_set(self->document, child, "name", name);
    return child;
}

static mw_element *link_port(loader *self, mw_element *input, const char *name, const char *from)
{
    mw_element *port = mw_add_child(self->document, input, mw_schema_input_port.tag);
    mw_name_listed_port(self->document, port, name, from);
    return port;
}

static void set_datatype(loader *self, mw_element *port, mw_datatype datatype)
{
    mw_set(self->document, port, "type", mw_type_name(datatype.type));
    if (datatype.precision)
        mw_set(self->document, port, "precision", mw_printf(self->arena, "%u", datatype.precision));
    if (datatype.has_scale)
        mw_set(self->document, port, "scale", mw_printf(self->arena, "%u", datatype.scale));
}

/* Adds a variable or an output, and returns its name. */
static const char *compute(loader *self, mw_element *node, const char *tag, const char *wanted, mw_type type,
                           const char *expression)
{
    mw_element *port = add_named(self, node, tag, new_port_name(self, "", wanted));
    set_datatype(self, port, (mw_datatype){.type = type});
    mw_set(self->document, port, "expression", expression);
    return mw_name(port);
}

static void set_table(loader *self, mw_element *endpoint)
{
    mw_set(self->document, endpoint, "file", NULL);
    mw_set(self->document, endpoint, "connection", self->dimension->connection);
    mw_set(self->document, endpoint, "table", self->dimension->table);
}

/* A port that comes from a file would otherwise bring its heading there. */
static mw_element *add_column(loader *self, mw_element *endpoint, const column_ports *each)
{
    mw_element *port = add_named(self, endpoint, "port", each->name);
    if (strcmp(each->name, each->column->name) != 0 || (each->column->port && each->column->port->column))
        mw_set(self->document, port, "column", each->column->name);
    return port;
}

static bool flag_is_number(const loader *self)
{
    int64_t number;
    return self->as[MW_COLUMN_FLAG]->column->datatype.type != MW_STRING &&
           mw_parse_int(self->dimension->current, &number) && mw_parse_int(self->dimension->closed, &number);
}

static const char *flag_literal(const loader *self, const char *value)
{
    return flag_is_number(self) ? value : mw_string_literal(self->arena, value);
}

static const char *add_stored_rows(loader *self)
{
    mw_element *source = add_node(self, "source", "stored", NULL, "The dimension as it was before the run.");
    set_table(self, source);
    MW_EACH (each, &self->columns) {
        const mw_dimension_column *column = each->column;
        mw_element *port = each->old ? add_column(self, source, each) : NULL;
        bool is_text = column->role == MW_COLUMN_END || (column->role == MW_COLUMN_FLAG && !flag_is_number(self));
        if (port)
            mw_set(self->document, port, "type", mw_type_name(is_text ? MW_STRING : mw_stored_datatype(column).type));
        if (port && column->spelling == MW_SPELT_MONEY) {
            mw_set(self->document, port, "currency", "$");
            mw_set(self->document, port, "thousands", ",");
        }
    }
    return mw_name(source);
}

static bool is_same_datatype(mw_datatype a, mw_datatype b)
{
    return a.type == b.type && a.precision == b.precision && a.has_scale == b.has_scale && a.scale == b.scale;
}

/* Values are converted in the Rank's outputs rather than on its link, where a misfit would be lost to the source's
 * other branches too. Returns the input port's name. */
static const char *add_fitted_port(loader *self, mw_element *rank, const column_ports *each)
{
    const mw_dimension_column *column = each->column;
    mw_datatype stored = mw_stored_datatype(column);
    if (is_same_datatype(stored, column->port->datatype) &&
        mw_fitted_value(self->arena, column, each->name) == each->name) {
        /* With its type, since a guessed one may be widened later. */
        set_datatype(self, link_port(self, mw_child(rank, "input"), each->name, column->port->name), stored);
        return each->name;
    }
    const char *given = new_port_name(self, "given_", each->name);
    mw_set(self->document, link_port(self, mw_child(rank, "input"), given, column->port->name), "pass", "false");
    mw_element *output = add_named(self, rank, "output", each->name);
    set_datatype(self, output, stored);
    mw_set(self->document, output, "expression", mw_fitted_value(self->arena, column, given));
    return given;
}

static void add_latest_rows(loader *self)
{
    mw_element *rank =
        add_next(self, "rank", "latest", "Fits each row to the table, and keeps the last of several with one key.");
    mw_buf keys = {0}, reasons = {0};
    MW_EACH (each, &self->columns) {
        if (each->column->port)
            mw_buf_add_text(&reasons,
                            mw_reasons_to_reject(self->arena, each->column, add_fitted_port(self, rank, each)));
        if (each->column->role == MW_COLUMN_KEY)
            mw_buf_printf(&keys, "%s%s", keys.size ? " " : "", each->name);
    }
    compute(self, rank, "variable", "is_usable", MW_INTEGER,
            mw_printf(self->arena, "DECODE(TRUE,\n%s  TRUE)", mw_buf_finish(&reasons, self->arena)));
    mw_set(self->document, rank, "port", compute(self, rank, "output", "row_number", MW_INTEGER, "CUME(1)"));
    mw_set(self->document, rank, "top", "1");
    mw_set(self->document, rank, "group-by", mw_buf_finish(&keys, self->arena));
}

/* NULL where the table does not mark its current versions. */
static const char *stored_row_is_current(loader *self)
{
    const column_ports *flag = self->as[MW_COLUMN_FLAG], *end = self->as[MW_COLUMN_END];
    if (!flag)
        return end ? mw_end_is_open(self->arena, end->column, end->old) : NULL;
    return mw_printf(self->arena, "%s = %s", mw_stored_value(self->arena, flag->column, flag->old),
                     flag_literal(self, self->dimension->current));
}

static const char *add_version_order(loader *self, const char *stored)
{
    mw_element *sorter = add_node(self, "sorter", "by_version", stored, "Puts the newest version of each key last.");
    const column_ports *keys[] = {self->as[MW_COLUMN_VERSION], self->as[MW_COLUMN_START], self->surrogate};
    mw_set(self->document, sorter, "nulls", "low");
    for (size_t i = 0; i < MW_COUNT(keys); i++)
        if (keys[i])
            mw_set(self->document, mw_add_child(self->document, sorter, "key"), "port", keys[i]->name);
    return mw_name(sorter);
}

static mw_element *link_table(loader *self, mw_element *lookup, const char *table)
{
    mw_element *input = NULL;
    MW_EACH_CHILD (each, lookup, "input")
        input = each;
    mw_set(self->document, input, "from", table);
    return input;
}

static void add_match(loader *self, const char *stored)
{
    bool takes_last = takes_last_version(self);
    const char *table = takes_last ? add_version_order(self, stored) : stored;
    mw_element *lookup = add_next(self, "lookup", "matched", "Finds the row that the table has for the key.");
    mw_element *input = link_table(self, lookup, table);
    mw_buf terms = {0};
    MW_EACH (each, &self->columns) {
        if (each->old)
            link_port(self, input, each->old, each->name);
        if (each->column->role == MW_COLUMN_KEY)
            mw_buf_printf(&terms, "%s%s = %s", terms.size ? " AND " : "",
                          mw_stored_value(self->arena, each->column, each->old), each->name);
    }
    if (!takes_last && stored_row_is_current(self))
        mw_buf_printf(&terms, " AND %s", stored_row_is_current(self));
    mw_set(self->document, lookup, "on-multiple", takes_last ? "last" : "error");
    mw_set(self->document, lookup, "condition", mw_buf_finish(&terms, self->arena));
}

/* From the table rather than a Sequence, whose saved state may be missing or behind. */
static void add_top_key(loader *self, const char *stored)
{
    const column_ports *surrogate = self->as[MW_COLUMN_SURROGATE];
    mw_element *greatest = add_node(self, "aggregator", "top_key", stored, "The greatest surrogate key so far.");
    link_port(self, mw_child(greatest, "input"), surrogate->name, NULL);
    self->top_key =
        compute(self, greatest, "output", "top_key", MW_INTEGER, mw_printf(self->arena, "MAX(%s)", surrogate->name));
    mw_element *lookup = add_next(self, "lookup", "with_top_key", "Gives every row the greatest surrogate key.");
    link_table(self, lookup, mw_name(greatest));
    mw_set(self->document, lookup, "condition", "TRUE");
}

static const char *row_has_changed(loader *self, const char *known)
{
    mw_buf tests = {0};
    MW_EACH (each, &self->columns)
        if (each->column->role == MW_COLUMN_TRACKED)
            mw_buf_printf(&tests, "%s\n  %s", tests.size ? " OR" : "",
                          mw_values_differ(self->arena, each->column, each->name, each->old));
    const char *any = mw_buf_finish(&tests, self->arena);
    return *any ? mw_printf(self->arena, "%s AND (%s)", known, any) : "FALSE";
}

static void compute_times(loader *self, mw_element *node, const char *changed)
{
    column_ports *start = self->as[MW_COLUMN_START], *end = self->as[MW_COLUMN_END];
    mw_type type;
    const char *moment = mw_load_time(self->arena, start ? start->column : NULL, end ? end->column : NULL, &type);
    moment = compute(self, node, "variable", "load_time", type, moment);
    if (start && (start->column->is_in_unique_key || identifies_row(self, start)))
        moment = mw_printf(self->arena,
                           "IIF(%s AND %s >= %s, ERROR('the current version of this key starts no earlier, and the "
                           "table could not tell the two apart'), %s)",
                           changed, start->old, moment, moment);
    else if (start) /* so that no version ends before it starts, even if the clock goes back */
        moment = mw_printf(self->arena, "IIF(%s > %s, %s, %s)", start->old, moment, start->old, moment);
    moment = compute(self, node, "output", "changed_at", type, moment);
    if (start)
        start->opening = moment;
    if (!end)
        return;
    end->closing = moment;
    const char *open_end = mw_open_end(self->arena, end->column, &type);
    end->opening = open_end ? compute(self, node, "output", "open_end", type, open_end) : NULL;
}

static void compute_marks(loader *self, mw_element *node)
{
    column_ports *flag = self->as[MW_COLUMN_FLAG], *version = self->as[MW_COLUMN_VERSION];
    if (flag) {
        mw_type type = flag_is_number(self) ? MW_INTEGER : MW_STRING;
        flag->opening =
            compute(self, node, "output", "current_mark", type, flag_literal(self, self->dimension->current));
        flag->closing = compute(self, node, "output", "closed_mark", type, flag_literal(self, self->dimension->closed));
    }
    if (version)
        version->opening = compute(self, node, "output", "next_version", MW_INTEGER,
                                   mw_printf(self->arena, "IIF(ISNULL(%s), 1, %s + 1)", version->old, version->old));
    MW_EACH (each, &self->columns) {
        mw_type type;
        if (each->column->role != MW_COLUMN_LOAD_TIME)
            continue;
        const char *now = mw_load_time(self->arena, each->column, NULL, &type);
        each->opening = compute(self, node, "output", "loaded_at", type, now);
    }
}

static void compute_surrogate(loader *self, mw_element *node, const char *known, const char *changed)
{
    column_ports *surrogate = self->as[MW_COLUMN_SURROGATE];
    const char *top = mw_printf(self->arena, "IIF(%s > 0, %s, 0)", self->top_key, self->top_key);
    const char *key =
        self->dimension->keeps_history
            ? mw_printf(self->arena, "%s + CUME(1, NOT %s OR %s)", top, known, changed)
            : mw_printf(self->arena, "IIF(%s, %s, %s + CUME(1, NOT %s))", known, surrogate->old, top, known);
    surrogate->opening = compute(self, node, "output", "surrogate_key", MW_INTEGER, key);
}

static mw_element *add_comparison(loader *self)
{
    mw_element *node =
        add_next(self, "expression", "compared", "Tells new and changed rows. In DECODE, NULL equals only NULL.");
    const char *known = mw_printf(self->arena, "NOT ISNULL(%s)", self->as[MW_COLUMN_KEY]->old);
    if (takes_last_version(self) && stored_row_is_current(self))
        known = mw_printf(self->arena, "IIF(%s AND %s, TRUE, FALSE)", known, stored_row_is_current(self));
    known = compute(self, node, "variable", "known", MW_INTEGER, known);
    const char *changed = compute(self, node, "variable", "changed", MW_INTEGER, row_has_changed(self, known));
    self->is_new = compute(self, node, "output", "is_new", MW_INTEGER, mw_printf(self->arena, "NOT %s", known));
    self->is_changed = compute(self, node, "output", "is_changed", MW_INTEGER, changed);
    if (self->as[MW_COLUMN_START] || self->as[MW_COLUMN_END])
        compute_times(self, node, changed);
    compute_marks(self, node);
    if (self->as[MW_COLUMN_SURROGATE])
        compute_surrogate(self, node, known, changed);
    return node;
}

static mw_element *add_target(loader *self, const char *prefix, const char *from, bool closes, const char *purpose)
{
    const char *name = mw_printf(self->arena, "%s%s", prefix, self->dimension->table);
    mw_element *target = add_node(self, "target", name, from, purpose);
    bool creates = self->dimension->is_new && !closes;
    bool updates = closes || (!self->dimension->keeps_history && self->as[MW_COLUMN_TRACKED]);
    set_table(self, target);
    mw_set(self->document, target, "create", creates ? "true" : NULL);
    MW_EACH (each, &self->columns) {
        bool is_key = identifies_row(self, each);
        const char *value = !closes ? each->opening : is_key ? each->old : each->closing;
        if (!value)
            continue;
        link_port(self, mw_child(target, "input"), each->name, value);
        mw_element *port = add_column(self, target, each);
        mw_set(self->document, port, "key", is_key ? "true" : NULL);
        /* The lookup tells "ab" from "AB", but the table's collation may not. */
        if (is_key && updates && mw_stored_datatype(each->column).type == MW_STRING)
            mw_set(self->document, target, "one-row", "true");
        /* A date would otherwise be written in the format of its file. */
        if (creates || (each->column->port && mw_type_is_date(mw_stored_datatype(each->column).type)))
            set_datatype(self, port, mw_stored_datatype(each->column));
    }
    return target;
}

static const char *add_group(loader *self, mw_element *router, const char *name, const char *condition)
{
    mw_set(self->document, add_named(self, router, "group", name), "condition", condition);
    return mw_printf(self->arena, "%s.%s", mw_name(router), name);
}

static void add_version_targets(loader *self, const char *is_written)
{
    mw_element *router = add_next(self, "router", "changes", "A changed row goes both ways.");
    bool closes = self->as[MW_COLUMN_END] || self->as[MW_COLUMN_FLAG];
    const char *ends = closes ? add_group(self, router, "ends", self->is_changed) : NULL;
    const char *starts = add_group(self, router, "starts", is_written);
    mw_element *closing = closes ? add_target(self, "close_", ends, true, "Closes the old versions.") : NULL;
    mw_element *opening = add_target(self, "add_", starts, false, "Adds the new versions.");
    mw_set(self->document, opening, "treat-rows-as", "insert");
    if (!closing)
        return;
    mw_set(self->document, closing, "treat-rows-as", "update");
    /* An index may allow one current row for each key, so closing comes first. */
    mw_set(self->document, opening, "load-order", "2");
}

static void add_overwriting_target(loader *self, const char *is_written)
{
    mw_set(self->document, add_next(self, "filter", "changes", "Drops the rows that the table has already."),
           "condition", is_written);
    if (self->as[MW_COLUMN_TRACKED])
        mw_set(self->document, add_next(self, "update-strategy", "flagged", NULL), "condition",
               mw_printf(self->arena, "IIF(%s, DD_INSERT, DD_UPDATE)", self->is_new));
    mw_element *target = add_target(self, "", self->flow, false, "Adds new rows, and overwrites changed ones.");
    if (!self->as[MW_COLUMN_TRACKED])
        mw_set(self->document, target, "treat-rows-as", "insert");
}

mw_element *mw_edit_add_dimension(mw_document *document, const mw_dimension *dimension)
{
    mw_arena arena = {0};
    loader self = {.document = document, .arena = &arena, .dimension = dimension};
    self.flow = mw_output_link(&arena, dimension->source);
    name_ports(&self);
    const char *stored = add_stored_rows(&self);
    add_latest_rows(&self);
    add_match(&self, stored);
    if (self.as[MW_COLUMN_SURROGATE])
        add_top_key(&self, stored);
    mw_element *comparison = add_comparison(&self);
    const char *is_written = mw_printf(&arena, "%s OR %s", self.is_new, self.is_changed);
    (dimension->keeps_history ? add_version_targets : add_overwriting_target)(&self, is_written);
    mw_arena_free(&arena);
    return comparison;
}
