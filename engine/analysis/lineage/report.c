#include "engine/analysis/lineage/report.h"

#include "engine/analysis/display.h"

enum { DEEPEST_INDENT = 16 };

static const char *const headings[MW_DIRECTION_COUNT][MW_INFLUENCE_COUNT] = {
    [MW_UPSTREAM] = {"Its value comes from", "Conditions choose its value by", "Conditions choose its rows by"},
    [MW_DOWNSTREAM] = {"Its value goes to", "As a condition it chooses the value of",
                       "As a condition it chooses the rows of"},
};

static const char *detail_of(mw_arena *arena, const mw_vertex *vertex)
{
    if (vertex->rule)
        return vertex->rule;
    const mw_node *node = vertex->node;
    bool is_stored = node && node->location && (node->kind->role == MW_SOURCE || vertex->is_column);
    return is_stored ? mw_printf(arena, "in %s", node->location) : "";
}

static const char *names_of(mw_arena *arena, const mw_vertices *vertices)
{
    mw_strings names = {0};
    MW_EACH (vertex, vertices)
        MW_PUSH(arena, &names, mw_vertex_name(arena, *vertex));
    return mw_strings_list(arena, &names);
}

/* A condition that reaches a column directly chooses the rows of the whole target, which is then named once. */
static bool stands_for_target(const mw_lineage_step *step, mw_direction direction)
{
    return direction == MW_DOWNSTREAM && step->vertex->is_column && step->via->element;
}

static bool is_in_tree(const mw_lineage_step *step, mw_direction direction)
{
    return !stands_for_target(step, direction) ||
           step->vertex->port == step->vertex->node->outputs.items[0]->ports.items[0];
}

static const char *detail_of_step(mw_arena *arena, const mw_lineage *lineage, const mw_lineage_step *step,
                                  mw_direction direction)
{
    const mw_vertex *vertex = step->vertex;
    const char *detail = stands_for_target(step, direction) ? "(every column)"
                         : step->is_repeat                  ? "(as above)"
                                                            : detail_of(arena, vertex);
    if (step->parent || !vertex->port || !step->via->port || step->via->node == lineage->subject->node)
        return detail;
    return mw_printf(arena, "%s%s(%s %s)", detail, *detail ? " " : "", direction == MW_UPSTREAM ? "for" : "by",
                     mw_vertex_name(arena, step->via));
}

/* A branch starts with a dash, and a step that has no other beside it stands straight under the one before. */
static void add_tree(mw_arena *arena, const mw_lineage *lineage, const mw_lineage_part *part, mw_direction direction,
                     mw_lineage_lines *lines)
{
    struct place {
        size_t shown; /* itself, or else the nearest step before it that is in the tree */
        size_t children;
        int depth;
    } *places = MW_NEW_ARRAY(arena, struct place, part->steps.count + 1);
    for (size_t i = 1; i <= part->steps.count; i++) {
        const mw_lineage_step *step = &part->steps.items[i - 1];
        size_t parent = places[step->parent].shown;
        places[i].shown = is_in_tree(step, direction) ? i : parent;
        places[parent].children += places[i].shown == i;
    }
    for (size_t i = 1; i <= part->steps.count; i++) {
        const mw_lineage_step *step = &part->steps.items[i - 1];
        if (places[i].shown != i)
            continue;
        const struct place *parent = &places[places[step->parent].shown];
        bool is_branch = parent == places || parent->children > 1;
        places[i].depth = MW_MIN(parent->depth + is_branch, DEEPEST_INDENT);
        const char *name =
            stands_for_target(step, direction) ? step->vertex->node->name : mw_vertex_name(arena, step->vertex);
        MW_PUSH(arena, lines,
                {.label = mw_printf(arena, "%*s%s %s", 2 * places[i].depth - 2, "", is_branch ? "-" : " ", name),
                 .detail = detail_of_step(arena, lineage, step, direction),
                 .vertex = step->vertex});
    }
}

mw_lineage_lines mw_lineage_describe(mw_arena *arena, const mw_lineage *lineage)
{
    static const char *const no_ends[] = {[MW_UPSTREAM] = "no source's column", [MW_DOWNSTREAM] = "no target's column"};
    mw_lineage_lines lines = {0};
    MW_PUSH(arena, &lines,
            {.label = mw_vertex_name(arena, lineage->subject),
             .detail = detail_of(arena, lineage->subject),
             .vertex = lineage->subject});
    for (mw_direction direction = 0; direction < MW_DIRECTION_COUNT; direction++)
        for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++) {
            const mw_lineage_part *part = &lineage->parts[direction][influence];
            if (!part->steps.count && (influence != MW_GIVES_VALUE || part->ends.count))
                continue;
            MW_PUSH(arena, &lines,
                    {.label = headings[direction][influence],
                     .ends = &part->ends,
                     .detail = part->ends.count ? names_of(arena, &part->ends) : no_ends[direction]});
            add_tree(arena, lineage, part, direction, &lines);
        }
    mw_strings gaps = {0};
    MW_EACH (gap, &lineage->gaps)
        MW_PUSH(arena, &gaps, (*gap)->name);
    if (gaps.count)
        MW_PUSH(arena, &lines,
                {.label = "This may be incomplete, as there are errors in", .detail = mw_strings_list(arena, &gaps)});
    return lines;
}

static void add_step_json(mw_arena *arena, const mw_lineage_step *step, mw_json *json)
{
    const mw_vertex *vertex = step->vertex;
    mw_json_open(json, NULL, '{');
    mw_json_text(json, "name", mw_vertex_name(arena, vertex));
    mw_json_text(json, "is", vertex->port ? "port" : vertex->parameter ? "parameter" : "condition");
    mw_json_text(json, "kind", vertex->node ? vertex->node->kind->schema.tag : NULL);
    mw_json_text(json, "rule", vertex->rule);
    mw_json_text(json, "via", mw_vertex_name(arena, step->via));
    mw_json_close(json, '}');
}

static void add_part_json(mw_arena *arena, const mw_lineage_part *part, const char *key, mw_json *json)
{
    mw_json_open(json, key, '{');
    mw_json_open(json, "ends", '[');
    MW_EACH (end, &part->ends)
        mw_json_text(json, NULL, mw_vertex_name(arena, *end));
    mw_json_close(json, ']');
    mw_json_open(json, "steps", '[');
    MW_EACH (step, &part->steps)
        add_step_json(arena, step, json);
    mw_json_close(json, ']');
    mw_json_close(json, '}');
}

void mw_lineage_json(mw_arena *arena, const mw_lineage *lineage, mw_json *json)
{
    static const char *const directions[] = {[MW_UPSTREAM] = "upstream", [MW_DOWNSTREAM] = "downstream"};
    static const char *const influences[] = {"value", "value_condition", "row_condition"};
    mw_json_text(json, "port", mw_vertex_name(arena, lineage->subject));
    mw_json_text(json, "rule", lineage->subject->rule);
    for (mw_direction direction = 0; direction < MW_DIRECTION_COUNT; direction++) {
        mw_json_open(json, directions[direction], '{');
        for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++)
            add_part_json(arena, &lineage->parts[direction][influence], influences[influence], json);
        mw_json_close(json, '}');
    }
    mw_json_open(json, "gaps", '[');
    MW_EACH (gap, &lineage->gaps)
        mw_json_text(json, NULL, (*gap)->name);
    mw_json_close(json, ']');
}
