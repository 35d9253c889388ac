#include "engine/analysis/trace/near_miss.h"

#include "engine/expr/functions/letters.h"
#include "engine/expr/tree.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"

enum { MOST_PORTS = 100, MOST_TRIED_FOR_NULL = 50 };

typedef MW_VEC(mw_value) values;

typedef struct finder {
    const mw_near_miss_request *request;
    mw_exprs ports;
    values known; /* the condition's constants, and the values of its ports */
    size_t string_ports;
} finder;

static bool is_listed(const mw_exprs *ports, const mw_ports *table, uint32_t slot)
{
    MW_EACH (port, ports)
        if ((*port)->slot == slot)
            return true;
    for (size_t i = 0; table && i < table->count; i++)
        if (table->items[i]->slot == slot)
            return true;
    return false;
}

static void add_ports(mw_arena *arena, const mw_expr *expr, const mw_ports *table, mw_exprs *ports)
{
    if (expr->kind == MW_EXPR_PORT && ports->count < MOST_PORTS && !is_listed(ports, table, expr->slot))
        MW_PUSH(arena, ports, expr);
    for (size_t i = 0; i < expr->child_count; i++)
        add_ports(arena, expr->children[i], table, ports);
}

mw_exprs mw_ports_read(mw_arena *arena, const mw_expr *condition, const mw_ports *table)
{
    mw_exprs ports = {0};
    add_ports(arena, condition, table, &ports);
    return ports;
}

static void add_constants(finder *self, const mw_expr *expr)
{
    if (expr->function && (expr->function->flags & MW_FN_SECRET))
        return;
    if (expr->constant)
        MW_PUSH(self->request->arena, &self->known, *expr->constant);
    for (size_t i = 0; !expr->constant && i < expr->child_count; i++)
        add_constants(self, expr->children[i]);
}

static bool holds_with(const mw_near_miss_request *request, const mw_expr *port, mw_value instead)
{
    mw_value own = request->slots[port->slot];
    request->slots[port->slot] = instead;
    bool holds = request->holds(request->context);
    request->slots[port->slot] = own;
    return holds;
}

static mw_near_miss *new_miss(const mw_near_miss_request *request, const char *kind, const mw_expr *port,
                              mw_value instead)
{
    mw_near_miss *miss = MW_NEW(request->arena, mw_near_miss);
    *miss = (mw_near_miss){.kind = kind,
                           .value = mw_display(request->arena, port->name, &request->slots[port->slot]),
                           .instead = mw_display(request->arena, port->name, &instead)};
    return miss;
}

/* Spreadsheets leave no-break spaces, which look the same. */
static mw_str without_edge_spaces(mw_str text)
{
    static const char no_break[] = "\u00a0";
    const size_t size = strlen(no_break);
    for (text = mw_str_trim(text); text.size >= size; text = mw_str_trim(text)) {
        if (memcmp(text.data, no_break, size) == 0)
            text = mw_str_after(text, size);
        else if (memcmp(text.data + text.size - size, no_break, size) == 0)
            text.size -= size;
        else
            break;
    }
    return text;
}

static const mw_near_miss *try_trimming(const finder *self, const mw_expr *port)
{
    const mw_near_miss_request *request = self->request;
    mw_str text = request->slots[port->slot].text, core = without_edge_spaces(text);
    if (core.size == text.size || !holds_with(request, port, mw_string(core)))
        return NULL;
    bool leads = core.size && core.data > text.data, trails = !leads || core.data + core.size < text.data + text.size;
    const char *edge = leads && trails ? "leading and trailing" : leads ? "leading" : "trailing";
    const char *spaces =
        mw_printf(request->arena, "%s space%s", edge, mw_utf8_length(text) - mw_utf8_length(core) > 1 ? "s" : "");
    mw_near_miss *miss = new_miss(request, "space", port, mw_string(core));
    miss->message = self->string_ports == 1 ? mw_printf(request->arena, "%s would %s without its %s.", request->subject,
                                                        request->goal, spaces)
                                            : mw_printf(request->arena, "%s would %s without the %s in %s.",
                                                        request->subject, request->goal, spaces, port->name);
    return miss;
}

static const mw_near_miss *try_spelling(const mw_near_miss_request *request, const mw_expr *port, mw_str other)
{
    mw_str text = request->slots[port->slot].text;
    mw_str core = without_edge_spaces(text), other_core = without_edge_spaces(other);
    if (mw_str_equal(text, other) || mw_compare_caseless(core, other_core) != 0 ||
        !holds_with(request, port, mw_string(other)))
        return NULL;
    bool is_case = !mw_str_equal(core, other_core);
    const char *change = !is_case                                                ? "with other spaces at its edges"
                         : text.size - core.size != other.size - other_core.size ? "in another letter case and spacing"
                                                                                 : "in another letter case";
    mw_near_miss *miss = new_miss(request, is_case ? "case" : "space", port, mw_string(other));
    miss->message = mw_printf(request->arena, "%s would %s %s: %s is %s, not %s.", request->subject, request->goal,
                              change, port->name, mw_display_text(request->arena, &miss->value, MW_BRIEF_LENGTH),
                              mw_display_text(request->arena, &miss->instead, MW_BRIEF_LENGTH));
    return miss;
}

static mw_str in_case(mw_arena *arena, mw_str text, int32_t (*first)(int32_t), int32_t (*rest)(int32_t))
{
    mw_buf changed = {0};
    for (bool starts_word = true; text.size;) {
        int32_t character = mw_utf8_take(&text);
        mw_utf8_add(&changed, (starts_word ? first : rest)(character));
        starts_word = character == ' ';
    }
    size_t size = changed.size;
    return (mw_str){mw_buf_finish(&changed, arena), size};
}

/* The table's values cannot be listed here, so it is searched for the usual variants of the spelling. */
static void add_usual_cases(mw_arena *arena, mw_str text, values *spellings)
{
    MW_PUSH(arena, spellings, mw_string(in_case(arena, text, mw_upper, mw_upper)));
    MW_PUSH(arena, spellings, mw_string(in_case(arena, text, mw_lower, mw_lower)));
    MW_PUSH(arena, spellings, mw_string(in_case(arena, text, mw_upper, mw_lower)));
}

static const mw_near_miss *try_string(finder *self, const mw_expr *port)
{
    const mw_near_miss_request *request = self->request;
    const mw_near_miss *miss = try_trimming(self, port);
    if (request->table)
        add_usual_cases(request->arena, without_edge_spaces(request->slots[port->slot].text), &self->known);
    MW_EACH (other, &self->known)
        if (!miss && other->type == MW_STRING)
            miss = try_spelling(request, port, other->text);
    return miss;
}

/* The value `step` units from a known one, in the port's type. */
static bool value_near(const mw_near_miss_request *request, mw_value known, int step, mw_type type, mw_value *near)
{
    mw_type common;
    mw_error ignored;
    mw_loss loss;
    mw_value offset = mw_integer(step);
    *near = known;
    if (mw_is_null(&known) || !mw_type_common(known.type, type, &common) || (step && mw_type_has_bytes(type)))
        return false;
    if (mw_type_is_numeric(type) && mw_add(&known, &offset, near, &ignored) != MW_OK)
        return false;
    if (mw_type_is_date(type) && !mw_date_add(known.date, MW_DAY, step, &near->date))
        return false;
    return mw_convert(near, &(mw_datatype){.type = type, .strictness = MW_COMPUTED}, request->settings, request->arena,
                      &loss, &ignored) == MW_OK;
}

static const mw_near_miss *try_null(const finder *self, const mw_expr *port)
{
    static const int steps[] = {0, 1, -1};
    const mw_near_miss_request *request = self->request;
    size_t count = MW_MIN(self->known.count, (size_t)MOST_TRIED_FOR_NULL);
    for (size_t i = 0; i < (count + 1) * MW_COUNT(steps); i++) {
        size_t index = i / MW_COUNT(steps);
        mw_value known = index < count ? self->known.items[index] : mw_value_initial(port->type), instead;
        if (!value_near(request, known, steps[i % MW_COUNT(steps)], port->type, &instead) ||
            !holds_with(request, port, instead))
            continue;
        mw_near_miss *miss = new_miss(request, "null", port, instead);
        miss->message =
            mw_printf(request->arena, "%s would %s if %s were not NULL but, say, %s.", request->subject, request->goal,
                      port->name, mw_display_text(request->arena, &miss->instead, MW_BRIEF_LENGTH));
        return miss;
    }
    return NULL;
}

const mw_near_miss *mw_find_near_miss(const mw_near_miss_request *request)
{
    if (request->condition->needs_order)
        return NULL;
    finder self = {.request = request, .ports = mw_ports_read(request->arena, request->condition, request->table)};
    add_constants(&self, request->condition);
    MW_EACH (port, &self.ports) {
        MW_PUSH(request->arena, &self.known, request->slots[(*port)->slot]);
        self.string_ports += (*port)->type == MW_STRING;
    }
    const mw_near_miss *miss = NULL;
    MW_EACH (port, &self.ports) {
        mw_type type = request->slots[(*port)->slot].type;
        if (!miss && type == MW_STRING)
            miss = try_string(&self, *port);
        else if (!miss && type == MW_NULL && request->is_null && (*port)->type != MW_NULL)
            miss = try_null(&self, *port);
    }
    return miss;
}
