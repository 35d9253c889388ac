/* The ruler, and files and nodes of the other formats in the designer. */
#include "engine/io/formats/xml/format.h"
#include "tests/support/terminal.h"
#include "tests/support/workbook.h"

static void the_ruler_splits_a_source_into_ports(void **state)
{
    (void)state;
    write_file("a.dat", "1001Zoë Sato  0024X\n1002Luc Girard0150Y\n");
    assert_exits(0, "mapwright new a.dat -o m.xml --set format=fixed-width");
    terminal_start("mapwright m.xml");
    assert_shows("\\| Ruler");
    terminal_keys("|llll<Space>");
    assert_shows("1001│Zoë │Sato  0024X");
    assert_shows("width 4, characters 5 to 8 of 19");
    terminal_keys("<Tab><Space>rname<Enter>");
    assert_hides("Name of the port");
    terminal_keys("G<Space>x");
    assert_shows("1002│Luc Girard0150│Y");
    terminal_keys("hh<Space>rname<Enter>");
    assert_shows("\"name\" is taken");
    terminal_keys("<C-u>sum<Enter><S-Tab>--");
    assert_shows("1002│Luc Girard│0150│Y");
    terminal_keys("<Enter>");
    assert_shows("1001 │ Zoë Sato +│ 0024 ");
    terminal_keys("u");
    assert_shows("1001Zoë │");
    terminal_keys("U|x<Esc>");
    assert_hides("Columns of");
    terminal_keys("sq");
    assert_int_equal(terminal_finish(), 0);
    assert_exits(0, "mapwright run m.xml");
    assert_string_equal(read_file("out/a.csv"), "column1,name,sum\n1001,Zoë Sato,0024\n1002,Luc Girard,0150\n");
}

static void the_ruler_gives_a_target_its_widths(void **state)
{
    (void)state;
    write_file("a.csv", "id,name,day\n1,Ada Mwangi,31/01/2024\n22,Li,01/02/2024\n");
    assert_exits(0, "mapwright new a.csv -o m.xml && sed -i 's|out/a.csv\"|& format=\"fixed-width\"|' m.xml");
    terminal_start("mapwright m.xml");
    assert_shows("2 errors");
    terminal_keys("]|w3<Enter><Tab>-");
    assert_shows("  1│Ada Mwang│31/01/2024");
    assert_shows("A value has 10 characters, and would be cut");
    terminal_keys("w200<Enter><Tab>");
    assert_shows("│01/02/2024");
    assert_shows("characters 204 to 213 of 213");
    terminal_keys("<S-Tab>w11<Enter><Tab>+++++++<Enter>");
    assert_shows("✓ valid");
    terminal_keys("sq");
    assert_int_equal(terminal_finish(), 0);
    assert_exits(0, "mapwright run m.xml");
    assert_contains(read_file("out/a.csv"), "\n  1Ada Mwangi 31/01/2024       \n");
}

static void xml_data_opens_as_a_source_and_is_never_saved_over(void **state)
{
    (void)state;
    write_file("shop.xml", "<shop><item id='7'><name>Tea</name></item><item id='8'/></shop>");
    terminal_start("mapwright shop.xml");
    assert_shows("7 │ Tea");
    terminal_keys("sshop<Enter>");
    assert_shows("holds XML data");
    terminal_keys("<Esc>");
    assert_hides("holds XML data");
    terminal_keys("s<Enter>");
    assert_shows("Saved shop_mapping.xml");
}

static void xml_data_with_a_wrong_declaration_is_offered_its_encoding(void **state)
{
    (void)state;
    write_file("shop.xml", "<?xml version='1.0' encoding='utf-16'?>\r\n<!-- <mapping> -->\r\n"
                           "<shop><item id='7'><name>Thé</name></item><item id='8'/></shop>");
    terminal_start("mapwright shop.xml");
    assert_shows("declares the encoding utf-16");
    terminal_keys("F");
    assert_shows("› UTF-8");
    assert_shows("7 │ Thé");
    terminal_keys("<Enter>s<Enter>");
    assert_shows("Saved shop_mapping.xml");
}

static void xml_data_with_an_entity_is_told_from_a_mapping_with_one(void **state)
{
    (void)state;
    write_file("shop.xml", "<!DOCTYPE shop [<!ENTITY x 'y'>]><shop><item id='7'/></shop>");
    terminal_start("mapwright shop.xml");
    assert_shows("declares an entity");
    write_file("m.xml", "<!DOCTYPE mapping [<!ENTITY x 'y'>]><mapping format='1'/>");
    assert_false(mw_is_xml_data("m.xml"));
    write_file("m.xml", "<?xml version='1.0' encoding='ANSI'?><!-- <shop> --><mapping format='1'/>");
    assert_false(mw_is_xml_data("m.xml"));
}

static void an_xml_parser_is_built_and_previewed(void **state)
{
    (void)state;
    write_file("a.csv", "body,id\n<o><l><n>5</n></l><l><n>6</n></l></o>,1\n");
    terminal_start("mapwright a.csv");
    assert_shows("1 row");
    terminal_keys("[<S-Tab>aXML p<Enter><Enter><Enter><Enter>j<Enter>/o/l<Enter>1a<Enter>n<Enter><Enter>");
    assert_shows("1 │ 5");
    assert_shows("1 │ 6");
}

static void a_workbook_offers_its_sheets(void **state)
{
    (void)state;
    write_workbook("a.xlsx", .sheets = {sheet_rows("id|name\n1|Ann"), sheet_rows("item|price\nnut|2.5\nbolt|#N/A")});
    terminal_start("mapwright a.xlsx");
    assert_shows("the sheet \"one\" is read");
    terminal_keys("F1");
    assert_shows("│   two");
    terminal_keys("<Down>");
    assert_shows("nut +│ +2.5");
    terminal_keys("<Enter>");
    assert_hides("Sheet of");
    assert_shows("1 ✗1");
}

static void an_error_cell_offers_its_setting(void **state)
{
    (void)state;
    write_workbook("a.xlsx", .sheets = {sheet_rows("item|price\nnut|2.5\nbolt|#N/A")});
    terminal_start("mapwright a.xlsx");
    assert_shows("Press F to choose");
    terminal_keys("F");
    assert_shows("Error cells of a.price");
    terminal_keys("<Enter>");
    assert_shows("bolt +│ +NULL");
}

static void a_json_document_opens_and_its_array_is_parsed(void **state)
{
    (void)state;
    write_file("a.json", "{\"data\":[{\"body\":[{\"n\":5},{\"n\":6}],\"id\":1}]}");
    terminal_start("mapwright a.json");
    assert_shows("1 row");
    terminal_keys("[<S-Tab>aJSON p<Enter><Enter><Enter><Enter>1a<Enter>n<Enter><Enter>");
    assert_shows("1 │ 5");
    assert_shows("1 │ 6");
}

static void a_target_takes_the_format_of_its_new_name(void **state)
{
    (void)state;
    write_file("a.csv", "id,name\n1,Ann\n");
    assert_exits(0, "mapwright new a.csv -o m.xml");
    terminal_start("mapwright m.xml");
    terminal_keys("]3jj<Enter><C-u>r.xlsx<Enter>");
    assert_shows("Format +xlsx");
    terminal_keys("<Enter><C-u>r.json.gz<Enter>");
    assert_shows("Format +json ");
    terminal_keys("<Enter><C-u>r.csv<Enter>");
    assert_shows("Format +delimited");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(the_ruler_splits_a_source_into_ports),
        screen_test(the_ruler_gives_a_target_its_widths),
        screen_test(xml_data_opens_as_a_source_and_is_never_saved_over),
        screen_test(xml_data_with_a_wrong_declaration_is_offered_its_encoding),
        screen_test(xml_data_with_an_entity_is_told_from_a_mapping_with_one),
        screen_test(an_xml_parser_is_built_and_previewed),
        screen_test(a_target_takes_the_format_of_its_new_name),
        screen_test(a_workbook_offers_its_sheets),
        screen_test(an_error_cell_offers_its_setting),
        screen_test(a_json_document_opens_and_its_array_is_parsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
