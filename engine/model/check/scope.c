/* What a node's expressions may name, and compiling them. */
#include "engine/expr/tree.h"
#include "engine/model/check/graph.h"
#include "engine/model/check/port_rules.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static mw_symbol symbol_of(const mw_port *port, mw_symbol_role role)
{
    role = port->is_untyped && role == MW_SYMBOL_PORT ? MW_SYMBOL_UNTYPED : role;
    return (mw_symbol){
        .name = port->name, .role = port->is_broken ? MW_SYMBOL_BROKEN : role, .type = port->type, .slot = port->slot};
}

void mw_scope_add(mw_builder *builder, mw_scope *scope, const mw_port *port, mw_symbol_role role)
{
    mw_scope_define(builder->arena, scope, symbol_of(port, role));
}

/* NULL for a pattern that is left out, or does not compile. */
static pcre2_code *name_pattern(const char *text, int *code, PCRE2_SIZE *offset)
{
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_ANCHORED | PCRE2_ENDANCHORED;
    return text ? pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, code, offset, NULL) : NULL;
}

/* False after reporting a pattern that does not compile. */
static bool compile_pattern(mw_builder *builder, const mw_element *element, const char *key, pcre2_code **pattern)
{
    const char *text = mw_given(element, key);
    int code = 0;
    PCRE2_SIZE offset = 0;
    *pattern = name_pattern(text, &code, &offset);
    if (*pattern || !text)
        return true;
    PCRE2_UCHAR reason[256];
    pcre2_get_error_message(code, reason, sizeof reason);
    mw_diag *diag = mw_error_at(builder, element, key, "pattern", "%s is not a regular expression: %s", key, reason);
    mw_diag_underline(builder->diags, diag, text, (mw_span){(uint32_t)offset, (uint32_t)offset});
    return false;
}

/* Clears `is_decided` if the pattern runs away. */
static bool covers(const pcre2_code *pattern, const char *name, bool *is_decided)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!match)
        mw_out_of_memory();
    int result = pcre2_match(pattern, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL);
    pcre2_match_data_free(match);
    *is_decided &= result >= PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

static bool meets_patterns(const pcre2_code *match, const pcre2_code *except, const char *name, bool *is_decided)
{
    return (!match || covers(match, name, is_decided)) && !(except && covers(except, name, is_decided));
}

bool mw_dynamic_port_takes(const mw_element *dynamic, const char *name, mw_type type)
{
    if (mw_declared_type(dynamic) && mw_declared_type(dynamic) != type)
        return false;
    pcre2_code *match = name_pattern(mw_given(dynamic, "match"), &(int){0}, &(PCRE2_SIZE){0});
    pcre2_code *except = name_pattern(mw_given(dynamic, "except"), &(int){0}, &(PCRE2_SIZE){0});
    bool takes = meets_patterns(match, except, name, &(bool){true});
    pcre2_code_free(match);
    pcre2_code_free(except);
    return takes;
}

/* False after reporting a fault in the rules. */
static bool find_members(mw_builder *builder, const mw_element *element, mw_symbol *symbol)
{
    pcre2_code *match, *except;
    bool is_sound = compile_pattern(builder, element, "match", &match);
    is_sound &= compile_pattern(builder, element, "except", &except);
    mw_type type = mw_get_datatype(builder, element).type;
    MW_VEC(mw_symbol) members = {0};
    bool is_decided = true;
    MW_EACH (input, &builder->node->inputs)
        MW_EACH (port, &(*input)->ports)
            if (is_decided && (!type || (*port)->datatype.type == type) &&
                meets_patterns(match, except, (*port)->name, &is_decided)) {
                is_sound &= !(*port)->is_broken;
                MW_PUSH(builder->arena, &members, symbol_of(*port, MW_SYMBOL_PORT));
            }
    pcre2_code_free(match);
    pcre2_code_free(except);
    if (!is_decided)
        mw_error_at(builder, element, "match", "pattern", "the pattern takes too long to match");
    symbol->members = members.items;
    symbol->member_count = members.count;
    symbol->type = type;
    return is_sound && is_decided;
}

static void add_dynamic_port(mw_builder *builder, mw_scope *scope, const mw_element *element)
{
    mw_symbol symbol = {.name = mw_name(element), .role = MW_SYMBOL_DYNAMIC};
    bool is_sound = find_members(builder, element, &symbol);
    if (is_sound && !symbol.member_count && scope->is_open) {
        mw_diags_note(builder->diags, "dynamic-port", mw_at(builder, element, NULL),
                      "its ports depend on the file, and are checked before the first row");
        mw_mark_failed(builder);
    } else if (is_sound && !symbol.member_count) {
        if (!scope->is_incomplete)
            mw_error_at(builder, element, NULL, "dynamic-port", "no input port meets its rules");
        is_sound = false;
    }
    if (!is_sound)
        symbol.role = MW_SYMBOL_BROKEN;
    if (mw_claim_name(builder, scope, element))
        mw_scope_define(builder->arena, scope, symbol);
}

bool mw_claim_name(mw_builder *builder, const mw_scope *scope, const mw_element *element)
{
    const char *name = mw_name(element);
    if (!name[0] || !mw_scope_find(scope, mw_str_of(name)))
        return true;
    mw_error_at(builder, element, "name", "duplicate-port", "two ports are named \"%s\"", name);
    return false;
}

mw_scope *mw_input_scope(mw_builder *builder)
{
    mw_scope *scope = MW_NEW(builder->arena, mw_scope);
    scope->environment = &builder->plan->environment;
    MW_EACH (input, &builder->node->inputs) {
        scope->is_open |= (*input)->is_open;
        scope->is_incomplete |= (*input)->is_broken;
        MW_EACH (port, &(*input)->ports)
            mw_scope_add(builder, scope, *port, MW_SYMBOL_PORT);
    }
    MW_EACH_CHILD (element, builder->node->element, "dynamic")
        add_dynamic_port(builder, scope, element);
    builder->node->scope = scope;
    return scope;
}

/* When an earlier fault has left the scope incomplete, its unknown names are not reported as well. */
static void drop_unknown_ports(mw_diags *diags, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < diags->list.count; i++) {
        mw_diag *diag = diags->list.items[i];
        if (diag->level == MW_ERROR && strcmp(diag->code, "unknown-port") == 0)
            diags->errors--;
        else
            diags->list.items[kept++] = diag;
    }
    diags->list.count = kept;
}

/* An expression of several lines reports each fault on its own line of the file. */
static void place_on_lines(mw_diags *diags, size_t first, uint32_t element)
{
    for (size_t i = first; i < diags->list.count; i++) {
        mw_diag *diag = diags->list.items[i];
        if (diag->place.element != element || !diag->place.line || !diag->expression)
            continue;
        for (size_t at = 0; at < diag->span.start && diag->expression[at]; at++)
            diag->place.line += diag->expression[at] == '\n';
    }
}

const mw_expr *mw_compile(mw_builder *builder, const mw_scope *scope, const mw_element *element, const char *key)
{
    const char *text = mw_get(element, key);
    const mw_expr *expr = NULL;
    size_t first = builder->diags->list.count;
    if (!text || mw_expr_is_blank(text))
        mw_error_at(builder, element, key, "empty-expression", "its %s is empty", key);
    else
        expr = mw_expr_compile(builder->arena, text, scope, mw_at(builder, element, key), builder->diags);
    if (scope->is_incomplete)
        drop_unknown_ports(builder->diags, first);
    place_on_lines(builder->diags, first, element->id);
    if (!expr)
        mw_mark_failed(builder);
    return expr;
}

const mw_expr *mw_compile_condition(mw_builder *builder, const mw_scope *scope, const mw_element *element,
                                    const char *key)
{
    const mw_expr *expr = mw_compile(builder, scope, element, key);
    if (!expr || mw_expr_type(expr) == MW_NULL || mw_type_is_numeric(mw_expr_type(expr)))
        return expr;
    const char *text = mw_get(element, key);
    mw_str trimmed = mw_str_trim(mw_str_of(text));
    uint32_t start = (uint32_t)(trimmed.data - text);
    mw_diag *diag = mw_error_at(builder, element, key, "condition-type", "the %s is a %s, not a test or a number", key,
                                mw_type_name(mw_expr_type(expr)));
    mw_diag_underline(builder->diags, diag, text, (mw_span){start, start + (uint32_t)trimmed.size});
    mw_diag_hint(builder->diags, diag, "Compare it with a value, or test it with ISNULL.");
    diag->remedy = mw_expr_type(expr) == MW_STRING ? "TO_DECIMAL" : NULL;
    diag->remedy_span = expr->span;
    return NULL;
}

const mw_expr *mw_compile_default(mw_builder *builder, const mw_port *port)
{
    const char *text = mw_given(port->element, "default");
    if (!text || mw_expr_is_blank(text))
        return NULL;
    size_t first = builder->diags->list.count;
    const mw_expr *expr =
        mw_compile(builder, &(mw_scope){.environment = &builder->plan->environment}, port->element, "default");
    for (size_t i = first; i < builder->diags->list.count; i++)
        if (strcmp(builder->diags->list.items[i]->code, "unknown-port") == 0)
            mw_diag_hint(builder->diags, builder->diags->list.items[i],
                         "A default is a constant expression. Put text in single quotes.");
    if (!expr || mw_expr_type(expr) == MW_NULL || mw_can_convert(mw_expr_type(expr), port->datatype.type))
        return expr;
    mw_error_at(builder, port->element, "default", "port-type", "the default is a %s, which a %s port cannot hold",
                mw_type_name(mw_expr_type(expr)), mw_type_name(port->datatype.type));
    return NULL;
}
