#include "engine/analysis/invent/invent.h"

#include "engine/analysis/invent/values/plausible.h"
#include "engine/analysis/test_table.h"
#include "engine/io/endpoint/source_file.h"
#include "engine/model/check/check.h"
#include "engine/model/plan/kind.h"

#include <stdlib.h>

static bool is_chosen(const mw_invent_options *options, const mw_node *node)
{
    if (!options->sources)
        return !options->bindings || !mw_binding_find(&options->bindings->sources, node->name);
    MW_EACH (name, options->sources)
        if (mw_name_equal(*name, node->name))
            return true;
    return false;
}

mw_invention *mw_invent(const mw_invent_options *options)
{
    mw_invention *self = mw_calloc(1, sizeof *self);
    mw_arena *arena = self->coverage.arena = &self->arena;
    self->plan = mw_check(options->document, options->bindings, MW_TO_VALIDATE);
    MW_EACH (node, &self->plan->nodes) {
        if ((*node)->kind->role != MW_SOURCE || !is_chosen(options, *node))
            continue;
        const mw_ports *ports = &mw_endpoint_of(*node)->ports;
        mw_invented_source source = {.node = *node};
        mw_test_table table = {0};
        MW_EACH (port, ports)
            MW_PUSH(arena, &table.header, (*port)->name);
        for (size_t row = 0; row < 3; row++) {
            mw_value *values = MW_NEW_ARRAY(arena, mw_value, ports->count);
            mw_str *cells = MW_NEW_ARRAY(arena, mw_str, ports->count);
            for (size_t i = 0; i < ports->count; i++) {
                values[i] = mw_plausible_value(arena, ports->items[i], row);
                if (!mw_value_as_read(arena, *node, i, &values[i]))
                    values[i] = mw_null();
                mw_display_value shown = mw_display(arena, NULL, &values[i]);
                cells[i] = mw_cell_of(&shown);
            }
            MW_PUSH(arena, &source.rows, values);
            MW_PUSH(arena, &table.rows, cells);
        }
        source.csv = mw_test_table_csv(arena, &table, MW_INVENTED_NULL);
        MW_PUSH(arena, &self->sources, source);
    }
    mw_bindings bindings = self->plan->bindings;
    mw_bind_invented(arena, self, &bindings);
    mw_plan *plan = mw_check(options->document, &bindings, MW_TO_DESIGN);
    mw_report_free(mw_execute_covered(plan, &(mw_run_options){.cancel = options->cancel}, &self->coverage));
    mw_plan_free(plan);
    return self;
}

void mw_invention_free(mw_invention *invention)
{
    if (!invention)
        return;
    mw_plan_free(invention->plan);
    mw_arena_free(&invention->arena);
    free(invention);
}

void mw_bind_invented(mw_arena *arena, const mw_invention *invention, mw_bindings *bindings)
{
    bindings->source_texts = (mw_binding_list){0};
    bindings->text_null = MW_INVENTED_NULL;
    MW_EACH (source, &invention->sources)
        MW_PUSH(arena, &bindings->source_texts, {mw_strdup(arena, source->node->name), mw_strdup(arena, source->csv)});
}
