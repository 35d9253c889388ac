#include "tests/bench/shapes.h"

#include "engine/base/basics.h"
#include "tests/support/test.h"

/* The ports of a row where the number of nodes grows. It stays the same, since a chain in which each node adds a port
 * has quadratically many ports in all. */
enum { WIDTH = 30, ROWS = 3 };

/* Prints the format for each number below `count`; it may use the number, as %1$u, many times. */
static void repeat(FILE *out, unsigned count, const char *format)
{
    for (unsigned i = 0; i < count; i++)
        fprintf(out, format, i);
}

static void add_source(FILE *xml, const char *name, unsigned width)
{
    fprintf(xml, "<source name='%s' file='in.csv'>", name);
    repeat(xml, width, "<port name='c%u' type='integer'/>");
    fputs("</source>\n", xml);
}

static void start(FILE *xml, unsigned width)
{
    FILE *csv = fopen("in.csv", "w");
    assert_non_null(csv);
    for (unsigned i = 0; i < width; i++)
        fprintf(csv, "c%u%c", i, i + 1 < width ? ',' : '\n');
    for (unsigned i = 0; i < ROWS * width; i++)
        fprintf(csv, "%u%c", i / width + 1, (i + 1) % width ? ',' : '\n');
    assert_int_equal(fclose(csv), 0);
    add_source(xml, "in", width);
}

/* Chains start at the node n0. */
static void start_chain(FILE *xml)
{
    start(xml, WIDTH);
    fputs("<expression name='n0'><input from='in'/></expression>\n", xml);
}

static void add_target(FILE *xml, const char *from, unsigned number)
{
    fprintf(xml, "<target name='t%1$u' file='out/t%1$u.csv'><input from='%2$s%1$u'/></target>\n", number, from);
}

/* The format may name the next node's number as %1$u and the last one's as %2$u. */
static void add_chain(FILE *xml, unsigned links, const char *format)
{
    start_chain(xml);
    for (unsigned i = 1; i <= links; i++)
        fprintf(xml, format, i, i - 1);
    add_target(xml, "n", links);
}

static void expression_chain(FILE *xml, unsigned nodes)
{
    add_chain(xml, nodes,
              "<expression name='n%1$u'><input from='n%2$u' rest='true'><port name='c1' pass='false'/></input>"
              "<output name='c1'>c1 + 1</output></expression>\n");
}

static void filter_chain(FILE *xml, unsigned nodes)
{
    add_chain(xml, nodes, "<filter name='n%1$u'><input from='n%2$u'/><condition>c0 != -%1$u</condition></filter>\n");
}

static void sorter_chain(FILE *xml, unsigned nodes)
{
    add_chain(xml, nodes / 2,
              "<sorter name='s%1$u'><input from='n%2$u'/><key port='c0'/></sorter>\n"
              "<aggregator name='n%1$u' group-by='c0'><input from='s%1$u' rest='true'><port name='c1' pass='false'/>"
              "</input><output name='c1'>SUM(c1)</output></aggregator>\n");
}

static void lookup_chain(FILE *xml, unsigned nodes)
{
    add_chain(xml, nodes,
              "<lookup name='n%1$u'><input from='n%2$u'/><input group='table' from='in'>"
              "<port name='k' from='c0' pass='false'/></input><condition>k = c0</condition></lookup>\n");
}

static void expressions_rejoin(FILE *xml, unsigned nodes)
{
    add_chain(xml, nodes / 3,
              "<expression name='a%1$u'><input from='n%2$u'/></expression>\n"
              "<expression name='b%1$u'><input from='n%2$u'/><output name='x'>c1 + 1</output></expression>\n"
              "<expression name='n%1$u'><input from='a%1$u' rest='true'><port name='c1' pass='false'/></input>"
              "<input from='b%1$u'><port name='x' pass='false'/></input>"
              "<output name='c1'>GREATEST(c1, x)</output></expression>\n");
}

static void routers_rejoin(FILE *xml, unsigned nodes)
{
    add_chain(
        xml, nodes / 2,
        "<router name='r%1$u'><input from='n%2$u'/><group name='g'><condition>c0 = 1</condition></group></router>\n"
        "<union name='n%1$u'><input group='a' from='r%1$u.g'/><input group='b' from='r%1$u.DEFAULT'/></union>\n");
}

static void joiners_rejoin(FILE *xml, unsigned nodes)
{
    add_chain(xml, nodes,
              "<joiner name='n%1$u'><input group='master' from='n%2$u'><port name='k' from='c0' pass='false'/></input>"
              "<input group='detail' from='n%2$u'/><condition>k = c0</condition></joiner>\n");
}

static void fan_out(FILE *xml, unsigned nodes)
{
    start(xml, WIDTH);
    for (unsigned i = 0; i < nodes / 2; i++) {
        fprintf(xml, "<filter name='f%1$u'><input from='in'/><condition>c0 != %1$u</condition></filter>\n", i);
        add_target(xml, "f", i);
    }
}

static void fan_in(FILE *xml, unsigned nodes)
{
    start(xml, WIDTH);
    for (unsigned i = 0; i < nodes; i++)
        add_source(xml, text_of("s%u", i), WIDTH);
    fputs("<union name='n0'><input group='first' from='in'/>", xml);
    repeat(xml, nodes, "<input group='g%1$u' from='s%1$u'/>");
    fputs("</union>\n", xml);
    add_target(xml, "n", 0);
}

static void computed_ports(FILE *xml, unsigned ports)
{
    start(xml, ports);
    fputs("<expression name='n0'><input from='in'>", xml);
    repeat(xml, ports, "<port name='c%u' pass='false'/>");
    fputs("</input>", xml);
    repeat(xml, ports, "<variable name='v%1$u'>c%1$u + 1</variable>");
    repeat(xml, ports, "<output name='o%1$u'>v%1$u * 2</output>");
    fputs("</expression>\n", xml);
    add_target(xml, "n", 0);
}

static void key_ports(FILE *xml, unsigned ports)
{
    start(xml, ports);
    fputs("<sorter name='s' distinct='true'><input from='in'/>", xml);
    repeat(xml, ports / 2, "<key port='c%u'/>");
    fputs("</sorter>\n<aggregator name='n0' group-by='", xml);
    repeat(xml, ports / 2, "c%u ");
    fputs("'><input from='s'/>", xml);
    repeat(xml, ports / 10, "<output name='o%1$u'>SUM(c%1$u)</output>");
    fputs("</aggregator>\n", xml);
    add_target(xml, "n", 0);
}

static void joined_ports(FILE *xml, unsigned ports)
{
    start(xml, ports);
    add_source(xml, "other", ports);
    fputs("<joiner name='n0'><input group='master' from='other' prefix='m'/><input group='detail' from='in'/>"
          "<condition>mc0 = c0",
          xml);
    repeat(xml, ports / 10, " AND mc%1$u = c%1$u");
    fputs("</condition></joiner>\n", xml);
    add_target(xml, "n", 0);
}

/* Half the columns are fed by nothing, and half the ports feed nothing. */
static void target_columns(FILE *xml, unsigned ports)
{
    start(xml, ports);
    fputs("<target name='t0' file='out/t0.csv'><input from='in'/>", xml);
    repeat(xml, ports / 2, "<port name='c%1$u' type='decimal'/><port name='unfed_%1$u'/>");
    fputs("</target>\n", xml);
}

/* `group` is the format of one, named by its number. */
static void add_groups(FILE *xml, unsigned groups, const char *tag, const char *attributes, const char *group)
{
    start(xml, 2);
    fprintf(xml, "<%s name='split' %s><input from='in'/>", tag, attributes);
    repeat(xml, groups, group);
    fprintf(xml, "</%s>\n<union name='n0'>", tag);
    repeat(xml, groups, "<input group='g%1$u' from='split.g%1$u'/>");
    fputs("</union>\n", xml);
    add_target(xml, "n", 0);
}

static void router_groups(FILE *xml, unsigned groups)
{
    add_groups(xml, groups, "router", "match='first'", "<group name='g%1$u'><condition>c0 = %1$u</condition></group>");
}

static void map_groups(FILE *xml, unsigned groups)
{
    add_groups(xml, groups, "map", "",
               "<group name='g%1$u'><condition>c0 = %1$u</condition><output name='x'>c1 + %1$u</output></group>");
}

static void parameters(FILE *xml, unsigned count)
{
    repeat(xml, count, "<parameter name='p%1$u' type='integer'>%1$u</parameter>\n");
    start(xml, 2);
    fputs("<expression name='n0'><input from='in'/>", xml);
    repeat(xml, count, "<output name='o%1$u'>c0 + $$p%1$u</output>");
    fputs("</expression>\n", xml);
    add_target(xml, "n", 0);
}

static void add_terms(FILE *xml, unsigned terms, const char *first, const char *term, const char *last)
{
    start(xml, 2);
    fprintf(xml, "<filter name='n0'><input from='in'/><condition>%s", first);
    repeat(xml, terms, term);
    fprintf(xml, "%s</condition></filter>\n", last);
    add_target(xml, "n", 0);
}

static void and_terms(FILE *xml, unsigned terms)
{
    add_terms(xml, terms, "c1 > 0", " AND c0 != -%u", "");
}

static void or_terms(FILE *xml, unsigned terms)
{
    add_terms(xml, terms, "c1 = 0", " OR c0 = -%u", "");
}

static void in_terms(FILE *xml, unsigned terms)
{
    add_terms(xml, terms, "IN(c0", ", -%u", ")");
}

static void decode_terms(FILE *xml, unsigned terms)
{
    add_terms(xml, terms, "DECODE(c0", ", -%1$u, %1$u", ", 1) = 1");
}

/* Ten times each size is close to a limit of docs/limits.md, or else takes about a second. */
static const shape shapes[] = {
    {"expression-chain", 198, "nodes", expression_chain},
    {"filter-chain", 198, "nodes", filter_chain},
    {"sorter-chain", 198, "nodes", sorter_chain},
    {"lookup-chain", 198, "nodes", lookup_chain},
    {"expressions-rejoin", 198, "nodes", expressions_rejoin},
    {"routers-rejoin", 198, "nodes", routers_rejoin},
    {"joiners-rejoin", 198, "nodes", joiners_rejoin},
    {"fan-out", 198, "nodes", fan_out},
    {"fan-in", 198, "nodes", fan_in},
    {"computed-ports", 2000, "ports", computed_ports},
    {"key-ports", 1800, "ports", key_ports},
    {"joined-ports", 1000, "ports", joined_ports},
    {"target-columns", 2000, "ports", target_columns},
    {"router-groups", 2000, "groups", router_groups},
    {"map-groups", 2000, "groups", map_groups},
    {"parameters", 1900, "parameters", parameters},
    {"and", 5000, "terms", and_terms},
    {"or", 5000, "terms", or_terms},
    {"in", 10000, "terms", in_terms},
    {"decode", 5000, "terms", decode_terms},
};

const shape *shape_at(size_t index)
{
    return index < MW_COUNT(shapes) ? &shapes[index] : NULL;
}

void write_shape(const shape *which, unsigned size)
{
    FILE *xml = fopen("m.xml", "w");
    assert_non_null(xml);
    fputs("<mapping format='1' name='m'>\n", xml);
    which->write(xml, size);
    fputs("</mapping>\n", xml);
    assert_int_equal(fclose(xml), 0);
}
