/* The settings that formats share. */
#include "engine/io/endpoint/endpoint.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/io/bytes/encoding.h"
#include "engine/io/bytes/paths.h"
#include "engine/io/guess/port_type.h"
#include "engine/value/fields/amount.h"

/* Sets `mark` if the element gives one. */
static void read_mark(mw_builder *builder, const mw_element *element, const char *key, const char *allowed, char *mark)
{
    const char *given = mw_given(element, key);
    if (!given)
        return;
    bool may_be_absent = strchr(allowed, ' ');
    if (may_be_absent && (!given[0] || mw_name_equal(given, "none")))
        *mark = '\0';
    else if (may_be_absent && mw_name_equal(given, "space"))
        *mark = ' ';
    else if (given[0] && !given[1] && strchr(allowed, given[0]))
        *mark = given[0];
    else
        mw_error_at(builder, element, key, "bad-value", "%s is \"%.20s\", but must be %s", key, given,
                    may_be_absent ? "a comma, a point, an apostrophe, space or none" : "a point or a comma");
}

static void read_currency(mw_builder *builder, const mw_element *element, mw_field *field)
{
    const char *given = mw_given(element, "currency");
    if (!given)
        return;
    if (!given[0] || mw_name_equal(given, "none"))
        field->currency = NULL;
    else if (mw_currency_is_valid(mw_str_of(given)))
        field->currency = given;
    else
        mw_error_at(builder, element, "currency", "bad-value",
                    "currency is \"%.20s\", but must be one short sign such as $ or EUR, with no digit, comma, "
                    "bracket, plus, minus or padding",
                    given);
}

static void read_number_settings(mw_builder *builder, const mw_element *element, mw_field *field)
{
    if (!element || !mw_prop_applies(element, "decimal-mark")) /* they may be left from another format */
        return;
    read_currency(builder, element, field);
    read_mark(builder, element, "decimal-mark", ".,", &field->decimal_mark);
    read_mark(builder, element, "thousands", ",.' ", &field->thousands);
    if (field->decimal_mark == '.')
        field->decimal_mark = '\0';
    bool sets_one = mw_given(element, "thousands") || mw_given(element, "decimal-mark");
    if (sets_one && field->thousands == (field->decimal_mark ? field->decimal_mark : '.'))
        mw_error_at(builder, element, "thousands", "bad-value",
                    "thousands and decimal-mark are both \"%c\"; set one of them to another mark", field->thousands);
}

void mw_blame_port(mw_op *op, const mw_port *port)
{
    mw_fault *fault = &op->error->fault;
    const mw_element *own = mw_own_element(op->node, port);
    mw_error_prefix(op->error, "%s", port->name);
    if (own && (!fault->property || mw_schema_prop(own->schema, fault->property)))
        fault->element = own->id;
}

mw_status mw_widen_guessed_ports(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                                 size_t *widened, mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    if (!endpoint->ports.count || mw_path_is_stream(endpoint->path))
        return MW_OK;
    mw_arena arena = {0};
    mw_port_guesses found = {0};
    mw_status status = endpoint->format->guess_types(
        node, &(mw_inference){.rows = rows, .cancel = cancel, .arena = &arena}, &found, error);
    for (size_t i = 0; found.types && i < endpoint->ports.count; i++) {
        const mw_element *port = endpoint->ports.items[i]->element;
        if (!found.has_misfit[i] || !mw_has_guessed_type(port))
            continue;
        mw_set_guessed_type(document, mw_document_find(document, port->id), &found.types[i]);
        ++*widened;
    }
    mw_arena_free(&arena);
    return status;
}

bool mw_port_is_guessed(const mw_node *node, const mw_port *port)
{
    return node->kind->role == MW_SOURCE && port->datatype.type != MW_STRING && port->element &&
           mw_get_bool(port->element, "guessed");
}

mw_field *mw_endpoint_fields(mw_builder *builder, const mw_node *node, const mw_endpoint *endpoint)
{
    mw_field shared = {0}, *fields = MW_NEW_ARRAY(builder->arena, mw_field, endpoint->ports.count);
    if (!endpoint->is_plain_csv)
        read_number_settings(builder, node->element, &shared);
    for (size_t i = 0; i < endpoint->ports.count; i++) {
        const mw_port *port = endpoint->ports.items[i];
        if (mw_type_is_numeric(port->datatype.type)) {
            fields[i] = shared;
            if (!endpoint->is_plain_csv && mw_own_element(node, port))
                read_number_settings(builder, port->element, &fields[i]);
        }
        fields[i].datatype = port->datatype;
        fields[i].is_guessed = mw_port_is_guessed(node, port);
        fields[i].format = mw_type_is_date(port->datatype.type) && !endpoint->text ? port->format : NULL;
    }
    return fields;
}

const char *mw_endpoint_encoding(mw_builder *builder, const mw_node *node, const mw_endpoint *endpoint)
{
    const char *encoding = endpoint->is_plain_csv ? NULL : mw_given(node->element, "encoding");
    if (mw_encoding_is_utf8(encoding))
        return NULL;
    if (mw_encoding_is_known(encoding))
        return encoding;
    mw_error_at(builder, node->element, "encoding", "bad-value",
                "encoding \"%.40s\" is unknown; try windows-1252, ISO-8859-1, UTF-16 or a name from iconv -l",
                encoding);
    return NULL;
}

mw_str mw_endpoint_line_end(const mw_node *node)
{
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    return mw_str_of(ends[mw_endpoint_of(node)->is_plain_csv ? 0 : mw_get_choice(node->element, "line-end")]);
}

void mw_read_port_settings(mw_builder *builder, mw_port *port)
{
    const char *format = mw_given(port->element, "format");
    port->column = mw_given(port->element, "column");
    if (!format || port->is_broken)
        return;
    mw_error error;
    if (!mw_type_is_date(port->datatype.type))
        mw_error_at(builder, port->element, "format", "bad-value",
                    "format is for dates, and this port is %s; change its type or remove the format",
                    mw_type_name(port->datatype.type));
    else if (!(port->format = mw_date_format_compile(builder->arena, mw_str_of(format), &error)))
        mw_error_at(builder, port->element, "format", "bad-value", "%s", error.text);
}

mw_value mw_value_as_written(mw_arena *arena, const mw_node *target, size_t column, mw_value value)
{
    const mw_endpoint *endpoint = mw_endpoint_of(target);
    const mw_port *port = endpoint->ports.items[column];
    if (mw_type_is_date(value.type) && port->format && mw_own_element(target, port))
        value.date = mw_date_as_formatted(value.date, port->format, target->plan->environment.settings.year);
    return endpoint->format->as_written && !mw_is_null(&value)
               ? endpoint->format->as_written(arena, endpoint, column, value)
               : value;
}
