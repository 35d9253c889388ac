/* Holds the SQL export's declarations to the schemas, so that a new property needs a decision. */
#include "engine/convert/sql/nodes/nodes.h"
#include "engine/io/formats/database/database.h"
#include "engine/io/formats/delimited/delimited.h"
#include "engine/model/plan/kind.h"
#include "tests/support/documents.h"

/* Only delimited files are translated, and those that stand in for a database. Other formats are refused whole. */
static bool needs_declaring(const mw_schema *schema, const char *key)
{
    const mw_format *const formats[] = {&mw_format_delimited, &mw_format_database};
    bool does = mw_listed_prop(schema, key) != NULL;
    const mw_schema *variant;
    for (size_t i = 0; schema->variants && (variant = schema->variants->at(i)); i++)
        for (size_t k = 0; k < MW_COUNT(formats); k++) {
            const mw_format *format = formats[k];
            bool is_own = variant == &format->source || variant == &format->source_port || variant == &format->target ||
                          variant == &format->target_port;
            does |= is_own && mw_listed_prop(variant, key);
        }
    return does;
}

static void check_keys_exist(const mw_schema *schema, const char *keys)
{
    char *rest = keys ? (char *)text_of("%s", keys) : NULL;
    for (const char *key; (key = strsep(&rest, " "));)
        if (!mw_schema_prop(schema, key))
            fail_msg("the SQL export declares %s, which <%s> does not have", key, schema->tag);
}

static void audit(const mw_schema *node, const mw_schema *schema, const mw_sql_element *declared)
{
    if (declared->ignored_because)
        return;
    MW_EACH_SCHEMA_PROP (prop, schema)
        if (mw_sql_handling_of(declared, prop->key) == MW_SQL_UNDECLARED && needs_declaring(schema, prop->key))
            fail_msg("declare in engine/convert/sql/nodes whether %s of <%s> in <%s> is translated, ignored or refused",
                     prop->key, schema->tag, node->tag);
    check_keys_exist(schema, declared->translated);
    for (const mw_sql_reason *ignored = declared->ignored; ignored && ignored->keys; ignored++) {
        check_keys_exist(schema, ignored->keys);
        assert_non_null(ignored->reason);
    }
    for (const mw_sql_reason *refused = declared->refused; refused && refused->keys; refused++)
        check_keys_exist(schema, refused->keys);
    /* A child that is not declared is refused whole. */
    for (const mw_sql_element *const *child = declared->children; child && *child; child++) {
        assert_non_null(mw_schema_child(schema, (*child)->tag));
        audit(node, mw_schema_child(schema, (*child)->tag), *child);
    }
}

static void every_property_of_a_translated_kind_is_declared(void **state)
{
    (void)state;
    audit(&mw_schema_mapping, &mw_schema_mapping, &mw_sql_mapping);
    const mw_kind *kind;
    for (size_t i = 0; (kind = mw_kind_at(i)); i++)
        if (mw_sql_kind_for(kind))
            audit(&kind->schema, &kind->schema, &mw_sql_kind_for(kind)->element);
}

/* What is refused of a Sorter by a translator that declares only its input and its keys' ports. */
static const char *refusals_of(const char *attributes, const char *children)
{
    const mw_sql_element older = {.tag = "sorter",
                                  MW_SQL_CHILDREN(&(const mw_sql_element){.tag = "key", .translated = "port"})};
    mw_document *document =
        document_of(text_of("<mapping format='1'><sorter name='o' %s>%s</sorter></mapping>", attributes, children));
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_node node = {.name = "o", .element = mw_child(document->root, "sorter")};
    mw_sql g = {.arena = &arena, .diags = &diags, .dialect = mw_sql_dialect_named("duckdb"), .node = &node};
    bool is_handled = mw_sql_check_properties(&g, node.element, &older);
    assert_int_equal(is_handled, diags.errors == 0);
    const char *said = diags_text(&diags);
    mw_arena_free(&arena);
    mw_document_release(document);
    return said;
}

static void what_is_set_and_not_declared_is_refused(void **state)
{
    (void)state;
    assert_string_equal(refusals_of("distinct='false' description='d'", "<key port='a' order='ascending'/>"), "");
    assert_contains(refusals_of("distinct='true'", ""), "<sorter> with distinct is not translated");
    assert_contains(refusals_of("", "<key port='a' order='descending'/>"), "<key> with order is not translated");
    assert_contains(refusals_of("", "<input from='s'/>"), "<sorter> with <input> is not translated");
}

static outcome export_source(int status, const char *attributes, const char *flags)
{
    write_file("s.csv", "a\n1\n");
    write_file("m.xml", text_of("<mapping format='1'><source name='s' %s><port name='a'/></source>"
                                "<target name='t' file='t.csv'><input from='s'/></target></mapping>",
                                attributes));
    return assert_exits(status, "mapwright export m.xml --to duckdb %s", flags);
}

static void a_source_is_refused_only_for_what_has_an_effect(void **state)
{
    (void)state;
    assert_contains(export_source(1, "file='s.csv' file-name-port='f'", "").err, "with file-name-port is not");
    assert_contains(export_source(1, "file='s.csv' footer='1'", "").err, "with footer is not");
    assert_contains(export_source(0, "file='s.csv' footer='0' record-length='9'", "").out, "COPY");
    assert_contains(export_source(0, "connection='sqlite:d' table='t'", "--source s=s.csv").out, "COPY");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_property_of_a_translated_kind_is_declared),
        cmocka_unit_test(what_is_set_and_not_declared_is_refused),
        folder_test(a_source_is_refused_only_for_what_has_an_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
