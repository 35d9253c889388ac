/* Finding the parameters and ports that expressions may name. */
#include "engine/expr/expr.h"

void mw_environment_add(mw_arena *arena, mw_environment *environment, mw_parameter *parameter)
{
    parameter->index = (uint32_t)environment->parameters.count;
    mw_name_index_add(arena, &environment->parameter_names, parameter->name, parameter->index);
    MW_PUSH(arena, &environment->parameters, parameter);
}

const mw_parameter *mw_environment_parameter(const mw_environment *environment, mw_str name)
{
    size_t at;
    return mw_name_index_find(&environment->parameter_names, name, &at) ? environment->parameters.items[at] : NULL;
}

void mw_scope_define(mw_arena *arena, mw_scope *scope, mw_symbol symbol)
{
    scope->has_dynamic_ports |= symbol.role == MW_SYMBOL_DYNAMIC;
    mw_name_index_add(arena, &scope->names, symbol.name, scope->symbols.count);
    MW_PUSH(arena, &scope->symbols, symbol);
}

const mw_symbol *mw_scope_find(const mw_scope *scope, mw_str name)
{
    const mw_symbol *outer = scope->outer ? mw_scope_find(scope->outer, name) : NULL;
    size_t at;
    return outer ? outer : mw_name_index_find(&scope->names, name, &at) ? &scope->symbols.items[at] : NULL;
}

mw_scope mw_scope_within(const mw_scope *outer)
{
    return (mw_scope){.environment = outer->environment,
                      .outer = outer,
                      .has_dynamic_ports = outer->has_dynamic_ports,
                      .aggregates = outer->aggregates,
                      .is_open = outer->is_open,
                      .is_incomplete = outer->is_incomplete};
}
