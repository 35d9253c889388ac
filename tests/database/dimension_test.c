/* Slowly changing dimensions, built as the designer builds them and run again and again. */
#include "tests/support/documents.h"
#include "tests/support/products.h"

#include "engine/io/formats/database/dimension_table.h"
#include "engine/model/check/check.h"
#include "engine/model/xml/xml.h"

#define PEOPLE "id:integer name:string city:string"
#define HISTORY "sk INTEGER PRIMARY KEY, id INTEGER, name TEXT, city TEXT, valid_from TIMESTAMP, valid_to TIMESTAMP"

/* `ports` is NAME:TYPE between spaces, with * before each key. Writes m.xml, or gives why the roles are not sound. */
static const char *try_to_build(int type, const char *ports, const char *attributes)
{
    mw_arena arena = {0};
    mw_strings keys = {0};
    const char *declared = "";
    for (char *rest = mw_strdup(&arena, ports), *port; (port = strsep(&rest, " "));) {
        bool is_key = *port == '*';
        const char *name = strsep(&port, ":") + is_key, *datatype = strsep(&port, ":");
        declared = text_of("%s<port name='%s' type='%s' %s/>", declared, name, datatype, port ?: "");
        if (is_key)
            MW_PUSH(&arena, &keys, name);
    }
    write_database_mapping(attributes, text_of("<source name='in' file='in.csv'>%s</source>"
                                               "<target name='t' connection='$$DB' table='dim'/>",
                                               declared));
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_load("m.xml", &diags), *copy = mw_document_copy(document);
    mw_plan *plan = mw_check(document, NULL, MW_TO_DESIGN);
    mw_error error;
    mw_dimension dimension = {
        .source = mw_plan_output(plan, "in", &error), .keeps_history = type == 2, .connection = "$$DB", .table = "dim"};
    MW_EACH (key, &keys)
        MW_PUSH(&arena, &dimension.keys, mw_ports_find(&dimension.source->ports, *key));
    assert_int_equal(mw_db_describe_dimension(mw_plan_node(plan, "t"), NULL, &arena, &dimension, &error), MW_OK);
    mw_dimension_propose(&arena, &dimension);
    if (mw_db_read_dimension_marks(mw_plan_node(plan, "t"), NULL, &arena, &dimension, &error) != MW_OK)
        fail_msg("%s", error.text);
    const char *refusal = mw_dimension_check(&dimension, &error) == MW_OK ? "" : text_of("%s", error.text);
    if (!*refusal) {
        assert_true(!mw_dimension_column_as(&dimension, MW_COLUMN_FLAG) || mw_dimension_recognise_flag(&dimension));
        mw_remove(mw_document_node(copy, "t"));
        mw_edit_add_dimension(copy, &dimension);
        write_file("m.xml", xml_of(copy));
        mw_plan *built = mw_check(copy, NULL, MW_TO_VALIDATE);
        assert_lacks(diags_text(&built->diags), "error:");
        assert_lacks(diags_text(&built->diags), "warning:");
        mw_plan_free(built);
    }
    mw_plan_free(plan);
    mw_document_release(copy);
    mw_document_release(document);
    mw_arena_free(&arena);
    return refusal;
}

static void build(int type, const char *ports)
{
    assert_string_equal(try_to_build(type, ports, ""), "");
}

static const char *load(int status, const char *rows)
{
    write_file("in.csv", rows);
    return run_database_mapping(status);
}

/* A second run of the same file must write nothing. */
static void load_twice(int status, const char *rows)
{
    load(status, rows);
    const char *before = database.sql("SELECT * FROM dim ORDER BY 1, 2");
    assert_lacks(load(status, rows), "updated");
    assert_rows("SELECT * FROM dim ORDER BY 1, 2", before);
}

static void a_new_table_keeps_every_version(void **state)
{
    (void)state;
    build(2, "*" PEOPLE);
    load_twice(0, "id,name,city\n1,Ada,\n2,Bo,Rome\n3,Cy,\n4,Di,Oslo\n");
    database.sql("CREATE UNIQUE INDEX one_current ON dim (id) WHERE is_current = 1");
    load_twice(3, "id,name,city\n1,Ada,\"\"\n2,BO,Rome\n3,Cy,\n,Nobody,\n5,Ed,Bern\n,Nemo,\n5,Ed,Graz\n4,Di,\n");
    assert_rows("SELECT dim_key, id, name, city, is_current FROM dim ORDER BY 1",
                "1,1,Ada,-,0;2,2,Bo,Rome,0;3,3,Cy,-,1;4,4,Di,Oslo,0;5,1,Ada,,1;6,2,BO,Rome,1;7,4,Di,-,1;8,5,Ed,Graz,1");
    assert_rows("SELECT count(*) FROM dim a JOIN dim b ON a.id = b.id AND a.valid_to = b.valid_from "
                "AND a.valid_from < a.valid_to AND b.valid_to IS NULL",
                "3");
    assert_string_equal(shell("grep -c 'the key id is NULL' m.rejects.csv").out, "2\n");
}

static void type_1_overwrites_and_keeps_its_surrogate_keys(void **state)
{
    (void)state;
    build(1, "*id:integer *name:string city:string");
    load_twice(0, "id,name,city\n1,a,Rome\n1,A,Oslo\n");
    load_twice(0, "id,name,city\n1,a,\n2,b,Bern\n");
    assert_rows("SELECT * FROM dim ORDER BY 1", "1,1,A,Oslo;2,1,a,-;3,2,b,Bern");
}

static void a_table_keeps_its_own_conventions(void **state)
{
    (void)state;
    database.sql(
        "CREATE TABLE dim (cust_sk BIGINT NOT NULL, \"Customer ID\" INTEGER, name TEXT, contract_end_date DATE,"
        "eff_date DATE NOT NULL, eff_end_date DATE, current_flag CHAR(3), etl_load_ts TIMESTAMP NOT NULL);"
        "CREATE UNIQUE INDEX one_current ON dim (\"Customer ID\") WHERE current_flag = 'Yes';"
        "INSERT INTO dim VALUES (70, 1, 'Ada', NULL, '2020-01-01', '2021-01-01', 'No', '2020-01-01'),"
        "(40, 1, 'Ida', NULL, '2021-01-01', '2999-12-31', 'Yes', '2020-01-01')");
    build(2, "*customer_id:integer name:string");
    load_twice(0, "customer_id,name\n1,Eda\n");
    load(0, "customer_id,name\n1,Oda\n");
    assert_rows("SELECT cust_sk, name, contract_end_date, current_flag FROM dim WHERE eff_end_date = '2999-12-31'",
                "72,Oda,-,Yes");
    assert_rows("SELECT cust_sk FROM dim WHERE eff_end_date = (SELECT eff_date FROM dim WHERE cust_sk = 72) "
                "AND current_flag = 'No' ORDER BY 1",
                "40;71");
}

static void values_are_compared_as_the_table_stores_them(void **state)
{
    (void)state;
    const char *ports = "*code:string pay:decimal rate:decimal n:string zip:integer born:date:format='DD/MM/YYYY' "
                        "day:date seen:datetime joined:string ok:string raw:binary true:integer";
    const char *rows =
        "code,pay,rate,n,zip,born,day,seen,joined,ok,raw,true\n"
        "a,1.005,0.10,7,75001,31/01/1990,2024-01-05,2024-01-05 10:00:00.987654321,2024-02-03,true,00ff,1\n"
        "b,,,,,,,,,,,\n";
    const char *const arithmetics[] = {"", "arithmetic='double'"};
    for (size_t i = 0; i < MW_COUNT(arithmetics); i++) {
        database.sql(
            text_of("DROP TABLE IF EXISTS dim; CREATE TABLE dim (sk INTEGER PRIMARY KEY, code CHAR(5), "
                    "pay NUMERIC(7,2), rate REAL, n INTEGER, zip VARCHAR(9), born TEXT, day TIMESTAMP, "
                    "seen TIMESTAMP(2), joined DATE, ok BOOLEAN, raw %s, \"true\" INTEGER, is_current BOOLEAN)",
                    product->binary_type));
        assert_string_equal(try_to_build(2, ports, arithmetics[i]), "");
        load_twice(0, rows);
        assert_rows("SELECT n, zip, born, joined FROM dim WHERE is_current AND ok", "7,75001,1990-01-31,2024-02-03");
    }
}

static void a_new_table_gets_true_dates_and_the_names_of_the_ports(void **state)
{
    (void)state;
    build(2, "*id:integer:column='No.' born:date:format='DD/MM/YYYY' at:datetime valid_from:string");
    load_twice(0, "No.,born,at,valid_from\n1,31/01/1990,2024-01-05 10:00:00.123456789,x\n");
    assert_rows("SELECT id, born, valid_from FROM dim WHERE valid_from2 IS NOT NULL", "1,1990-01-31,x");
}

static void versions_may_only_be_numbered(void **state)
{
    (void)state;
    database.sql("CREATE TABLE dim (id INTEGER, pm_version_number INTEGER, name TEXT, city TEXT NOT NULL);"
                 "INSERT INTO dim VALUES (1, 4, 'Ada', 'Rome'), (1, 3, 'Ada', 'Oslo')");
    build(2, "*" PEOPLE);
    load_twice(3, "id,name,city\n1,Ada,Oslo\n2,Bo,Bern\n3,Cy,\n");
    assert_rows("SELECT id, pm_version_number, city FROM dim ORDER BY 1, 2", "1,3,Oslo;1,4,Rome;1,5,Oslo;2,1,Bern");
}

static void without_a_surrogate_key_a_version_is_known_by_its_start(void **state)
{
    (void)state;
    database.sql("CREATE TABLE dim (id INTEGER, start_date DATE, name TEXT, city TEXT, end_date DATE NOT NULL);"
                 "INSERT INTO dim VALUES (1, '2020-01-01', 'Ada', 'Rome', '9999-12-31'),"
                 "(2, '2090-01-01', 'Bo', 'Rome', '9999-12-31')");
    build(2, "*" PEOPLE);
    load_twice(3, "id,name,city\n1,Ada,Oslo\n2,Bo,Oslo\n");
    assert_contains(read_file("m.rejects.csv"), "could not tell the two apart");
    assert_rows("SELECT id, city FROM dim WHERE end_date = '9999-12-31' ORDER BY 1", "1,Oslo;2,Rome");
}

static void a_refused_version_undoes_the_whole_run(void **state)
{
    (void)state;
    database.sql("CREATE TABLE dim (" HISTORY ", CHECK (city <> 'bad'));"
                 "INSERT INTO dim VALUES (1, 1, 'Ada', 'Rome', '2020-01-01', NULL)");
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        assert_string_equal(try_to_build(2, "*" PEOPLE, is_limited ? "max-errors='9'" : ""), "");
        load(1, "id,name,city\n1,Ada,bad\n2,Bo,Oslo\n");
        assert_rows("SELECT id, city, valid_to FROM dim", "1,Rome,-");
    }
}

static void a_stored_row_that_cannot_be_read_is_not_added_again(void **state)
{
    (void)state;
    database.sql("CREATE TABLE dim (id INTEGER, born DATE); INSERT INTO dim VALUES (1, 'infinity')");
    assert_string_equal(try_to_build(1, "*id:integer born:date", "max-errors='9'"), "");
    assert_contains(load(1, "id,born\n1,2000-01-01\n"), "could add it a second time");
    assert_rows("SELECT count(*) FROM dim", "1");
}

static void a_table_that_cannot_hold_the_load_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"id BIGINT PRIMARY KEY, is_current INTEGER", "only one version of a key"},
        {"sk INTEGER PRIMARY KEY, is_current INTEGER", "no column takes the key id"},
        {"id INTEGER, risk INTEGER, tax_number INTEGER UNIQUE, is_current INTEGER", "versions apart"},
        {"sk INTEGER PRIMARY KEY, id INTEGER", "no column tells the current version"},
        {HISTORY ", region TEXT NOT NULL", "region is NOT NULL"},
        {"sk INTEGER PRIMARY KEY, id DATE, is_current INTEGER", "cannot go into the date column"}};
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        database.sql(text_of("DROP TABLE IF EXISTS dim; CREATE TABLE dim (%s)", cases[i][0]));
        assert_contains(try_to_build(2, "*" PEOPLE, ""), cases[i][1]);
    }
}

static void postgresql_types_that_it_may_respell_are_not_compared(void **state)
{
    (void)state;
    static const char *const types[] = {"jsonb", "integer[]", "interval", "inet", "macaddr8", "tsvector", "box"};
    for (size_t i = 0; i < MW_COUNT(types); i++) {
        database.sql(text_of("DROP TABLE IF EXISTS dim; CREATE TABLE dim (" HISTORY ", doc json, v %s)", types[i]));
        assert_contains(try_to_build(2, "*id:integer doc:string v:string", ""), "v cannot be compared");
    }
    assert_contains(try_to_build(2, "*v:string", ""), "v cannot be a key");
    database.sql("CREATE TYPE mood AS ENUM ('Sad', 'Glad'); ALTER TABLE dim ADD mood mood");
    build(2, "*id:integer doc:string mood:string");
    load_twice(0, "id,doc,mood\n1,\"[1,  2]\",Sad\n");
}

static void a_respelt_column_may_be_written_beside_a_compared_copy(void **state)
{
    (void)state;
    mw_port id = {.name = "id", .datatype.type = MW_STRING}, doc = {.name = "doc", .datatype.type = MW_STRING};
    mw_dimension_column columns[] = {
        {.name = "id"}, {.name = "copy"}, {.name = "doc", .spelling = MW_SPELT_ITS_OWN_WAY}};
    mw_arena arena = {0};
    mw_dimension dimension = {.columns = {.items = columns, .count = MW_COUNT(columns)}};
    MW_PUSH(&arena, &dimension.keys, &id);
    mw_error error;
    mw_dimension_assign(&dimension, &columns[2], MW_COLUMN_COPIED, &id);
    assert_int_equal(mw_dimension_check(&dimension, &error), MW_FAILED);
    assert_contains(error.text, "no column takes the key id");
    mw_dimension_assign(&dimension, &columns[0], MW_COLUMN_KEY, &id);
    mw_dimension_assign(&dimension, &columns[2], MW_COLUMN_TRACKED, &doc);
    assert_int_equal(mw_dimension_check(&dimension, &error), MW_FAILED);
    mw_dimension_assign(&dimension, &columns[2], MW_COLUMN_COPIED, &doc);
    mw_dimension_assign(&dimension, &columns[1], MW_COLUMN_TRACKED, &doc);
    assert_int_equal(mw_dimension_check(&dimension, &error), MW_OK);
    mw_arena_free(&arena);
}

static void sqlite_keys_that_a_collation_confuses_change_no_other_row(void **state)
{
    (void)state;
    for (int type = 1; type <= 2; type++) {
        database.sql("DROP TABLE IF EXISTS dim; CREATE TABLE dim (code TEXT COLLATE NOCASE, city TEXT, "
                     "valid_from DATE DEFAULT '2020-01-01', valid_to DATE); INSERT INTO dim (code, city) VALUES "
                     "('ab', 'Rome'), ('AB', 'Oslo'), ('c', 'Graz')");
        build(type, "*code:string city:string");
        load(type == 1 ? 3 : 1, "code,city\nab,Bern\n");
        load(0, "code,city\nc,Linz\n");
        assert_rows("SELECT city FROM dim WHERE valid_to IS NULL ORDER BY 1", "Linz;Oslo;Rome");
    }
}

static void one_row_rejects_only_the_keys_that_find_several(void **state)
{
    (void)state;
    database.sql(
        "CREATE TABLE item (id INTEGER, label TEXT); INSERT INTO item (id) VALUES (1), (2), (3), (3), (4), (5)");
    write_item_load("treat-rows-as='update' one-row='true'", "");
    load(3, "id,label\n1,a\n2,b\n3,c\n4,d\n5,e\n");
    assert_contains(read_file("m.rejects.csv"), "its key finds several rows");
    assert_rows("SELECT label FROM item ORDER BY id", "a;b;-;-;d;e");
}

static void a_stored_row_lost_to_a_lookup_fails_only_a_load_that_could_add_it(void **state)
{
    (void)state;
    static const struct {
        const char *source, *query, *type, *from, *attributes;
        int status;
    } cases[] = {{"table='item'", "", "string", "l", "", 1},
                 {"", "<query>SELECT id, label FROM item</query>", "integer", "l", "", 1},
                 {"table='item'", "", "integer", "l", "treat-rows-as='update'", 3},
                 {"table='item'", "", "integer", "apart", "", 3}};
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        database.sql("DROP TABLE IF EXISTS item; CREATE TABLE item (id INTEGER, label TEXT);"
                     "INSERT INTO item VALUES (1, 'x')");
        write_database_mapping(
            "", text_of(ITEM_FILE "<source name='s' connection='$$DB' %s><port name='id' type='integer'/>"
                                  "<port name='label' type='%s'/>%s</source><lookup name='l'><input from='in'/>"
                                  "<input group='table' from='s'><port name='known' from='id'/>"
                                  "<port name='n' from='label' type='integer'/></input>"
                                  "<condition>known = id</condition></lookup>"
                                  "<source name='apart' file='in.csv'>" ITEM_PORTS "</source>"
                                  "<target name='f' file='f.csv'><input from='l'/></target>%s",
                        cases[i].source, cases[i].type, cases[i].query,
                        item_target(cases[i].from, cases[i].attributes, "")));
        load(cases[i].status, "id,label\n1,a\n");
    }
}

static void postgresql_numbers_and_respells_in_its_own_ways(void **state)
{
    (void)state;
    database.sql(
        "CREATE TABLE dim (sk INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, id UUID, fee MONEY, "
        "opens TIME, label VARCHAR(3), valid_from TIMESTAMPTZ(0), valid_to TIMESTAMPTZ(0) DEFAULT 'infinity')");
    build(2, "*id:string fee:decimal opens:string label:string");
    write_file("in.csv", "id,fee,opens,label\nA0EEBC999C0B4EF8BB6D6BB9BD380A11,1234.5,9:00,a\n");
    assert_exits(0, "TZ=Asia/Kolkata mapwright run m.xml");
    assert_rows("SELECT count(*) FROM dim WHERE valid_from BETWEEN now() - interval '1 hour' AND now()", "1");
    load_twice(3, "id,fee,opens,label\nA0EEBC999C0B4EF8BB6D6BB9BD380A11,-1234.5,9:00,a\n"
                  "B0EEBC999C0B4EF8BB6D6BB9BD380A11,1,9:00,long\n");
    assert_rows("SELECT sk FROM dim WHERE valid_to = 'infinity'", "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        database_test(a_new_table_keeps_every_version),
        database_test(type_1_overwrites_and_keeps_its_surrogate_keys),
        database_test(a_table_keeps_its_own_conventions),
        database_test(values_are_compared_as_the_table_stores_them),
        database_test(a_new_table_gets_true_dates_and_the_names_of_the_ports),
        database_test(versions_may_only_be_numbered),
        database_test(without_a_surrogate_key_a_version_is_known_by_its_start),
        database_test(a_refused_version_undoes_the_whole_run),
        database_test(a_stored_row_that_cannot_be_read_is_not_added_again),
        database_test(a_stored_row_lost_to_a_lookup_fails_only_a_load_that_could_add_it),
        database_test(one_row_rejects_only_the_keys_that_find_several),
        database_test(a_table_that_cannot_hold_the_load_is_refused),
    };
    const struct CMUnitTest postgresql_tests[] = {database_test(postgresql_numbers_and_respells_in_its_own_ways),
                                                  database_test(postgresql_types_that_it_may_respell_are_not_compared)};
    const struct CMUnitTest sqlite_tests[] = {database_test(sqlite_keys_that_a_collation_confuses_change_no_other_row),
                                              cmocka_unit_test(a_respelt_column_may_be_written_beside_a_compared_copy)};
    start_product(SQLITE);
    int failures = cmocka_run_group_tests(tests, NULL, NULL) + cmocka_run_group_tests(sqlite_tests, NULL, NULL);
    start_product(POSTGRESQL);
    failures += cmocka_run_group_tests(tests, NULL, NULL) + cmocka_run_group_tests(postgresql_tests, NULL, NULL);
    remove_product();
    return failures != 0;
}
