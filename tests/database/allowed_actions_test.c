/* A target rejects the rows whose action it does not allow, and applies the others. */
#include "tests/support/properties.h"

#define FLAGGED(condition)                                                                                             \
    SOURCE(PORT("id", "integer") PORT("label", "string"))                                                              \
    "<update-strategy name='u'>" FROM("s") CONDITION(condition) "</update-strategy>"
#define LOADS(attributes)                                                                                              \
    FLAGGED("DECODE(id, 1, DD_UPDATE, 2, DD_DELETE, DD_INSERT)")                                                       \
    "<target name='t' connection='sqlite:shop.db' table='item' " attributes                                            \
    ">" FROM("u") "<port name='id' key='true'/><port name='label'/></target>"
#define CHANGES "id,label\n1,changed\n2,gone\n3,new\n"
#define IN_TABLE                                                                                                       \
    .before = "sqlite3 shop.db \"CREATE TABLE item (id INTEGER PRIMARY KEY, label TEXT);"                              \
              "INSERT INTO item VALUES (1, 'old'), (2, 'old')\"",                                                      \
    .after = "sqlite3 shop.db 'SELECT * FROM item ORDER BY id'"
#define ALL_APPLIED "1|changed\n3|new\n"

static void each_action_can_be_forbidden(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {LOADS("{{=>allow-insert='false'}} "), CHANGES, ALL_APPLIED, "1|changed\n1 rejected", IN_TABLE},
        {LOADS("{{=>allow-update='false'}}"), CHANGES, ALL_APPLIED, "1|old\n3|new\n1 rejected", IN_TABLE},
        {LOADS("{{=>allow-delete='false'}}"), CHANGES, ALL_APPLIED, "1|changed\n2|old\n3|new\n1 rejected", IN_TABLE},
        {LOADS("treat-rows-as='upsert' {{=>allow-update='false'}}"), CHANGES, "1|changed\n2|gone\n3|new\n",
         "1|old\n2|old\n3 rejected", IN_TABLE},
        {LOADS("treat-rows-as='upsert' {{=>allow-insert='false'}}"), CHANGES, "1|changed\n2|gone\n3|new\n",
         "1|changed\n2|gone\n1 rejected", IN_TABLE},
    };
    assert_properties(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_action_can_be_forbidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
