/* Inside a connection's setting a parameter is text. Nothing here connects. */
#include "engine/io/formats/database/database.h"
#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"
#include "tests/support/test.h"

#include <libpq-fe.h>

/* What the driver would be given, or the code of the refusal. */
static const char *filled(const char *connection, const char *value)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    const char *xml = text_of("<mapping format='1'><parameter name='P'/>"
                              "<source name='s' connection=\"%s\" table='t'><port name='a'/></source></mapping>",
                              connection);
    mw_document *document = mw_document_parse(mw_str_of(xml), NULL, &diags);
    mw_bindings bindings = {0};
    MW_PUSH(&arena, &bindings.parameters, {"P", value});
    mw_plan *plan = mw_check(document, &bindings, MW_TO_VALIDATE);
    const char *result = text_of("%s", plan->diags.errors ? plan->diags.list.items[0]->code
                                                          : mw_db_endpoint_of(mw_plan_node(plan, "s"))->address.text);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
    return result;
}

/* As libpq itself reads it. */
static const char *settings_of(const char *connection, const char *value)
{
    PQconninfoOption *options = PQconninfoParse(filled(connection, value), NULL);
    assert_non_null(options);
    const char *all = "";
    for (const PQconninfoOption *option = options; option->keyword; option++)
        all = option->val ? text_of("%s%s<%s>", all, option->keyword, option->val) : all;
    PQconninfoFree(options);
    return all;
}

static void libpq_reads_back_the_value_that_was_given(void **state)
{
    (void)state;
    const char *const values[] = {"x dbname=other", "x' dbname='other", "x\\", "a/b?dbname=other&x#%41", " é "};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        const char *wanted = text_of("dbname<shop>host<%s>", values[i]);
        assert_string_equal(settings_of("postgresql:dbname=shop host=$$P", values[i]), wanted);
        assert_string_equal(settings_of("postgresql:host = '$$P' dbname=shop", values[i]), wanted);
        assert_string_equal(settings_of("postgresql://$$P/shop", values[i]), wanted);
        assert_string_equal(settings_of("postgresql:///shop?host=$$P", values[i]), wanted);
        assert_string_equal(settings_of("postgresql://h/$$P", values[i]), text_of("dbname<%s>host<h>", values[i]));
    }
    assert_string_equal(settings_of("postgresql:options='-c search_path=$$P'", "a -c role=b"),
                        "options<-c search_path=a\\ -c\\ role=b>");
    assert_string_equal(filled("postgresql:shop_$$P", "x host=other"), "parameter-in-connection");
}

static void odbc_takes_no_value_that_could_end_its_setting(void **state)
{
    (void)state;
    assert_string_equal(filled("odbc:DSN=d;Database=$$P", "a b=c"), "DSN=d;Database=a b=c");
    assert_string_equal(filled("odbc:Driver=$$P;UID=u", "{Some Driver}"), "Driver={Some Driver};UID=u");
    assert_string_equal(filled("odbc:DSN=d;Database=$$P", "a;Server=other"), "parameter-in-connection");
    assert_string_equal(filled("odbc:Database={$$P};UID=u", "a}"), "parameter-in-connection");
    assert_string_equal(filled("odbc:Database=$$P;UID=u", "{a"), "parameter-in-connection");
    assert_string_equal(filled("odbc:Database=/data/$$P.db", "../other"), "parameter-in-connection");
    assert_string_equal(filled("odbc:dw_$$P", "x=y"), "parameter-in-connection");
}

static void a_sqlite_file_stays_in_its_folder(void **state)
{
    (void)state;
    assert_string_equal(filled("sqlite:/data/$$P.db", "../other"), "parameter-in-path");
    assert_string_equal(filled("sqlite:/data/$$P/shop.db", ".."), "parameter-in-path");
    assert_string_equal(filled("sqlite:/data/$$P.db", "a?mode=memory"), "/data/a?mode=memory.db");
    assert_string_equal(filled("sqlite:$$P/shop.db", "/data/eu"), "/data/eu/shop.db");
    assert_string_equal(filled("$$P", "sqlite:/data/eu/shop.db"), "/data/eu/shop.db");
}

static void a_whole_connection_stays_whole(void **state)
{
    (void)state;
    assert_string_equal(filled("$$P", " postgresql:host=h dbname=shop "), "host=h dbname=shop");
    assert_string_equal(filled("odbc:$$P", "DSN=d;UID=u"), "DSN=d;UID=u");
    assert_string_equal(filled("$$P;UID=u", "odbc:DSN=d;A=b"), "DSN=d;A=b;UID=u");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libpq_reads_back_the_value_that_was_given),
        cmocka_unit_test(odbc_takes_no_value_that_could_end_its_setting),
        cmocka_unit_test(a_sqlite_file_stays_in_its_folder),
        cmocka_unit_test(a_whole_connection_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
