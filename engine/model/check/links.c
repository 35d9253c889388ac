/* Resolves a node's <input> elements into input groups: their ports, and the stream that their rows are on. */
#include "engine/expr/tree.h"
#include "engine/model/check/graph.h"

struct link {
    const mw_element *element;
    const mw_output *output; /* NULL when it is not linked, or wrongly */
    bool is_broken;
    mw_input *input;
};

typedef MW_VEC(struct link) link_list;

struct linker {
    mw_builder *builder;
    mw_arena scratch;
    MW_VEC(link_list) links; /* by input */
    bool has_stray_link;     /* to a group that the kind does not have */
    mw_name_index names;     /* of the ports so far */
};

mw_input *mw_add_input(mw_builder *builder, mw_input like)
{
    mw_node *node = builder->node;
    mw_input *input = MW_NEW(builder->arena, mw_input);
    *input = like;
    input->node = node;
    input->index = node->inputs.count;
    input->id = builder->plan->input_count++;
    mw_name_index_add(builder->arena, &node->input_names, mw_key_of_group_name(input->name), input->index);
    MW_PUSH(builder->arena, &node->inputs, input);
    return input;
}

static mw_input *new_input(mw_builder *builder, const char *name)
{
    return mw_add_input(builder, (mw_input){.name = name});
}

static const char *describe_groups(mw_arena *arena, const mw_kind *kind)
{
    mw_buf text = {0};
    for (size_t i = 0; i < kind->input_group_count; i++) {
        const char *name = kind->input_groups[i].name;
        mw_buf_printf(&text, name ? "%sgroup=\"%s\"" : "%sno group", i ? " or " : "", name);
    }
    return mw_buf_finish(&text, arena);
}

/* NULL after reporting a group that the kind does not have. */
static mw_input *input_for(mw_builder *builder, const mw_element *element)
{
    const mw_kind *kind = builder->node->kind;
    const char *name = mw_given(element, "group");
    mw_input *input = (mw_input *)mw_node_input(builder->node, name);
    if (input || kind->takes_any_groups)
        return input ? input : new_input(builder, name);
    for (size_t i = 0; i < kind->input_group_count; i++) {
        const char *known = kind->input_groups[i].name;
        if (known && name ? mw_name_equal(known, name) : known == name)
            return new_input(builder, known);
    }
    mw_error_at(builder, element, "group", "unknown-group", "each input of a %s has %s", kind->schema.label,
                describe_groups(builder->arena, kind));
    return NULL;
}

static const mw_output *resolve(mw_builder *builder, const mw_element *element, const char *from)
{
    const char *dot = strchr(from, '.');
    const char *name = dot ? mw_str_copy(builder->arena, (mw_str){from, (size_t)(dot - from)}) : from;
    const mw_node *node = mw_need_node(builder, name, element, "from");
    if (!node)
        return NULL;
    if (node->kind->role == MW_TARGET) {
        mw_error_at(builder, element, "from", "bad-link", "\"%s\" is a %s, and nothing can read from it", name,
                    node->kind->schema.label);
        return NULL;
    }
    if (dot && !mw_can_afford_suggestion(builder->diags->errors, node->outputs.count) &&
        !mw_node_output(node, dot + 1)) {
        mw_error_at(builder, element, "from", "unknown-group", "\"%s\" has no group named \"%s\"", node->name, dot + 1);
        return NULL;
    }
    mw_error error;
    const mw_output *output = mw_node_need_output(node, dot ? dot + 1 : NULL, &error);
    if (!output && (node->is_valid || node->outputs.count))
        mw_error_at(builder, element, "from", "unknown-group", "%s", error.text);
    return output;
}

static void report_mixed_rows(mw_builder *builder, const struct link *link)
{
    mw_diag *diag = mw_error_at(builder, link->element, "from", "mixed-rows",
                                "rows of %s and rows of %s cannot be put side by side",
                                mw_output_link(builder->arena, link->input->stream->origin),
                                mw_output_link(builder->arena, link->output->stream->origin));
    mw_diag_hint(builder->diags, diag,
                 "Branches rejoin only through passive transformations. Use a Joiner to match rows by key, or a Union "
                 "to put one set after the other.");
}

/* The group's rows are on the latest stage of their one origin. */
static void join_stream(mw_builder *builder, const struct link *link)
{
    mw_input *input = link->input;
    mw_stream *stream = link->output->stream;
    MW_PUSH(builder->arena, &input->links, link->output);
    MW_PUSH(builder->arena, &((mw_output *)link->output)->readers, builder->node);
    if (stream && input->stream && stream->origin != input->stream->origin)
        report_mixed_rows(builder, link);
    else if (stream && (!input->stream || stream->stage > input->stream->stage))
        input->stream = stream;
}

static link_list *links_of(struct linker *linker, const mw_input *input)
{
    while (linker->links.count <= input->index)
        MW_PUSH(&linker->scratch, &linker->links, {0});
    return &linker->links.items[input->index];
}

static void add_link(struct linker *linker, const mw_element *element)
{
    mw_builder *builder = linker->builder;
    struct link link = {.element = element, .input = input_for(builder, element)};
    const char *from = mw_given(element, "from");
    if (from && link.input)
        link.output = resolve(builder, element, from);
    link.is_broken = !link.input || (from && !link.output);
    if (link.is_broken) {
        builder->graph->has_bad_link = true;
        mw_mark_failed(builder);
    }
    if (link.output)
        join_stream(builder, &link);
    linker->has_stray_link |= !link.input;
    if (!link.input)
        return;
    link_list *links = links_of(linker, link.input);
    MW_PUSH(&linker->scratch, links, link);
}

static void add_input_port(struct linker *linker, const struct link *link, mw_port *port)
{
    mw_builder *builder = linker->builder;
    port->input = link->element;
    if (!port->name[0] || mw_name_index_add(&linker->scratch, &linker->names, port->name, 0)) {
        MW_PUSH(builder->arena, &link->input->ports, port);
        return;
    }
    mw_diag *diag = mw_error_at(builder, port->element ? port->element : link->element, NULL, "duplicate-port",
                                "two ports are named \"%s\"", port->name);
    mw_diag_hint(builder->diags, diag, "Rename one of them, leave it out, or give its input a prefix.");
}

static mw_port *linked_port(mw_builder *builder, const mw_port *upstream, const char *name)
{
    mw_port *port = mw_pass_port(builder, upstream);
    if (!mw_name_equal(name, upstream->name))
        port->column = NULL;
    port->name = name;
    return port;
}

/* Whether the port's inherited date format, if it has one, gives back its default. */
static bool writes_default_whole(mw_builder *builder, const mw_port *port, const mw_expr *fallback)
{
    if (!port->format || mw_date_format_holds(port->format, NULL, port->type))
        return true;
    mw_value value = fallback->constant && !fallback->varies_by_run ? *fallback->constant : mw_null();
    mw_loss loss;
    mw_error ignored;
    mw_date read;
    return !mw_is_null(&value) &&
           mw_convert(&value, &port->datatype, builder->settings, builder->arena, &loss, &ignored) == MW_OK &&
           mw_date_read(mw_date_text(builder->arena, value.date, port->format), port->format, builder->settings->year,
                        &read, NULL) == MW_OK &&
           read.day == value.date.day && read.nanos == value.date.nanos;
}

/* Gives the port a slot and a step of its own if it converts or has a default. */
static void adapt(mw_builder *builder, mw_input *input, mw_port *port, mw_datatype declared)
{
    mw_datatype brought = port->datatype;
    if (declared.type || declared.precision || declared.has_scale) {
        port->is_untyped &= !declared.type;
        declared.type = declared.type ? declared.type : brought.type;
        port->datatype = declared;
        mw_feed_from(builder, port, mw_runtime_type(&brought));
    }
    mw_get_leniency(port->element, &port->datatype);
    if (!mw_can_convert(brought.type, port->datatype.type)) {
        mw_error_at(builder, port->element, "type", "port-type", "a %s port cannot be linked to a %s port",
                    mw_type_name(brought.type), mw_type_name(port->datatype.type));
        return;
    }
    mw_step step = {.name = port->name, .from = port->slot, .convert_to = port};
    step.if_null = mw_compile_default(builder, port);
    if (port->type != brought.type || (step.if_null && !writes_default_whole(builder, port, step.if_null)))
        port->format = NULL;
    if (!step.if_null && !mw_needs_conversion(builder, brought, port->datatype))
        return;
    step.slot = port->slot = mw_new_slot(builder);
    mw_add_step(builder, &input->stream, step);
}

static void report_unknown_port(mw_builder *builder, const struct link *link, const mw_ports *offered,
                                const mw_element *element, const char *name)
{
    const char *from = mw_output_link(builder->arena, link->output);
    mw_nearest nearest =
        link->output->is_open || link->output->is_broken ? (mw_nearest){0} : mw_nearest_port(builder, offered, name);
    if (link->output->is_open)
        mw_diags_note(builder->diags, "dynamic-port", mw_at(builder, element, NULL),
                      "whether %s has a port named \"%s\" depends on its file", from, name);
    else if (!link->output->is_broken)
        mw_error_at(builder, element, "from", "unknown-port", "%s has no port named \"%s\"%s", from, name,
                    mw_nearest_phrase(builder->arena, &nearest));
}

static void add_listed_port(struct linker *linker, const struct link *link, const mw_ports *offered,
                            const mw_element *element, const mw_port *upstream)
{
    mw_builder *builder = linker->builder;
    const char *name = mw_name(element), *from = mw_given(element, "from");
    mw_datatype declared = mw_get_datatype(builder, element);
    mw_port *port;
    if (upstream) {
        port = linked_port(builder, upstream, name);
    } else {
        bool is_lost = link->output || link->is_broken;
        if (link->output && name[0])
            report_unknown_port(builder, link, offered, element, from ? from : name);
        if (is_lost)
            mw_mark_failed(builder);
        mw_datatype datatype = declared;
        datatype.type = declared.type ? declared.type : MW_STRING;
        port = mw_new_port(builder, name, datatype, element);
        port->is_broken = is_lost && !declared.type;
    }
    port->element = element;
    port->passes = mw_get_bool(element, "pass");
    if (!port->is_broken)
        adapt(builder, link->input, port, declared);
    add_input_port(linker, link, port);
}

static mw_ports offered_by(mw_builder *builder, const struct link *link)
{
    if (!link->output)
        return (mw_ports){0};
    const mw_node *node = link->output->node;
    return node->kind->attach ? node->kind->attach(builder, node, link->input->stream) : link->output->ports;
}

static void add_ports(struct linker *linker, const struct link *link)
{
    mw_builder *builder = linker->builder;
    mw_ports offered = offered_by(builder, link);
    bool *is_listed = MW_NEW_ARRAY(&linker->scratch, bool, offered.count);
    mw_name_index index = {0};
    bool lists_ports = mw_child(link->element, "port") != NULL;
    for (size_t i = 0; lists_ports && i < offered.count; i++)
        mw_name_index_add(&linker->scratch, &index, offered.items[i]->name, i);
    MW_EACH_CHILD (element, link->element, "port") {
        const char *from = mw_given(element, "from");
        size_t at;
        bool is_found = offered.count && mw_name_index_find(&index, mw_str_of(from ? from : mw_name(element)), &at);
        if (is_found)
            is_listed[at] = true;
        add_listed_port(linker, link, &offered, element, is_found ? offered.items[at] : NULL);
    }
    if (lists_ports && !mw_get_bool(link->element, "rest"))
        return;

    link->input->is_broken |= link->is_broken || (link->output && link->output->is_broken);
    link->input->is_open |= link->output && link->output->is_open;
    const char *prefix = mw_given(link->element, "prefix");
    if (prefix && prefix[0] && !mw_name_is_valid(prefix))
        mw_error_at(builder, link->element, "prefix", "bad-value", "the prefix \"%s\" cannot start a name", prefix);
    for (size_t i = 0; i < offered.count; i++) {
        const char *name = offered.items[i]->name;
        if (prefix)
            name = mw_printf(builder->arena, "%s%s", prefix, name);
        if (!is_listed[i])
            add_input_port(linker, link, linked_port(builder, offered.items[i], name));
    }
}

static bool has_sound_links(const struct linker *linker, const mw_input *input)
{
    MW_EACH (link, &linker->links.items[input->index])
        if (link->is_broken || (link->output && !mw_output_is_sound(link->output)))
            return false;
    return !linker->has_stray_link;
}

static void check_is_fed(const struct linker *linker, mw_input *input)
{
    mw_builder *builder = linker->builder;
    if (input->ports.count > MW_MAX_PORTS) {
        mw_error_at(builder, builder->node->element, NULL, "limit", "it has more ports than the limit of %d",
                    MW_MAX_PORTS);
        input->ports.count = 0;
        input->is_broken = true;
    }
    if (input->stream)
        return;
    input->is_broken |= !input->ports.count;
    mw_mark_failed(builder);
    if (!has_sound_links(linker, input))
        return;
    const char *which = input->name ? mw_printf(builder->arena, "its %s input", input->name) : "it";
    if (input->links.count)
        mw_error_at(builder, builder->node->element, NULL, "no-input",
                    "only \"%s\" feeds %s, and that has no rows of its own", input->links.items[0]->node->name, which);
    else
        mw_error_at(builder, builder->node->element, NULL, "no-input", "nothing feeds %s", which);
}

void mw_link_inputs(mw_builder *builder)
{
    mw_node *node = builder->node;
    const mw_kind *kind = node->kind;
    struct linker linker = {.builder = builder};
    if (!kind->input_group_count && !kind->takes_any_groups)
        return;
    MW_EACH_CHILD (element, node->element, "input")
        add_link(&linker, element);
    for (size_t i = 0; i < kind->input_group_count; i++)
        if (!kind->input_groups[i].is_optional && !mw_node_input(node, kind->input_groups[i].name))
            new_input(builder, kind->input_groups[i].name);
    MW_EACH (input, &node->inputs) {
        if (kind->takes_any_groups)
            linker.names = (mw_name_index){0};
        const link_list *links = links_of(&linker, *input);
        MW_EACH (link, links)
            add_ports(&linker, link);
        check_is_fed(&linker, *input);
        mw_ports_index(builder->arena, &(*input)->ports);
    }
    mw_arena_free(&linker.scratch);
}
