#include "tests/support/random_mapping.h"

#include "engine/model/check/check.h"
#include "engine/model/plan/kind.h"
#include "engine/run/real_run/run_mapping.h"

#include <stdio.h>

enum { TRANSFORMATIONS = 6, TARGETS = 4, ROWS = 7 };

typedef struct maker {
    uint64_t *seed;
    const char *body;
    mw_plan *plan;
} maker;

void random_mapping_write_files(void)
{
    for (int source = 0; source < 2; source++) {
        const char *text = "k,a,b,c\n";
        for (int row = 0; row < ROWS; row++)
            text = text_of("%s%d,s%d.a:%d,s%d.b:%d,s%d.c:%d\n", text, row % (3 + source), source, row % 2, source,
                           row / 3, source, row);
        write_file(text_of("s%d.csv", source), text);
    }
    const char *mapplet = "<mapping format='1'><mapplet-input name='in'><port name='k' type='integer'/>"
                          "<port name='b' required='false'/></mapplet-input>%s"
                          "<mapplet-output name='out'><input from='n'/></mapplet-output></mapping>";
    write_file("passive.xml", text_of(mapplet, "<expression name='n'><input from='in'/></expression>"));
    write_file("active.xml", text_of(mapplet, "<filter name='n'><input from='in'/><condition>k</condition></filter>"));
}

static bool chance(const maker *self, uint64_t one_in)
{
    return random_below(self->seed, one_in) == 0;
}

/* Mostly a late one, so that chains are long. */
static const mw_output *any_output(const maker *self)
{
    for (;;) {
        size_t count = self->plan->nodes.count, at = random_below(self->seed, count),
               other = random_below(self->seed, count);
        const mw_node *node = self->plan->nodes.items[MW_MAX(at, other)];
        if (!node->owner && node->kind->role != MW_TARGET)
            return node->outputs.items[random_below(self->seed, node->outputs.count)];
    }
}

static const char *listed_port(const maker *self, const mw_port *port, const char *prefix)
{
    static const char *const names[] = {"a", "b", "c", "a2"};
    bool is_key = strcmp(port->name, "k") == 0;
    if (!is_key && chance(self, 2))
        return "";
    const char *name = !is_key && chance(self, 5) ? names[random_below(self->seed, MW_COUNT(names))] : port->name;
    return text_of("<port name='%s%s' from='%s'%s/>", is_key || chance(self, 2) ? prefix : "", name, port->name,
                   is_key            ? ""
                   : chance(self, 5) ? " pass='false'"
                   : chance(self, 8) ? " precision='2' too-long='cut'"
                                     : "");
}

static const char *any_link(const maker *self, const char *group, const char *prefix)
{
    const mw_output *output = any_output(self);
    const char *ports = "";
    bool is_whole = chance(self, 3), has_rest = !is_whole && chance(self, 6);
    MW_EACH (port, &output->ports)
        ports = is_whole ? "" : text_of("%s%s", ports, listed_port(self, *port, prefix));
    return text_of("<input %s from='%s' %s %s>%s</input>", group ? text_of("group='%s'", group) : "",
                   mw_output_link(&self->plan->arena, output), has_rest ? "rest='true'" : "",
                   *prefix && (is_whole || has_rest) ? text_of("prefix='%s'", prefix) : "", ports);
}

static const char *any_transformation(const maker *self, size_t number)
{
    static const struct {
        const char *tag, *attributes, *children, *first, *second; /* the last two are input groups */
    } kinds[] = {
        {"expression", "", "<output name='c'>'made'</output>", NULL, NULL},
        {"expression", "", "", NULL, ""},
        {"filter", "", "<dynamic name='all' type='string'/><condition>all != 's0.c:1' AND all != 's1.a:0'</condition>",
         NULL, NULL},
        {"router", "", "<group name='g'><condition>k > 0</condition></group>", NULL, NULL},
        {"map", "",
         "<group name='g'><output name='k'>k</output><output name='b'>'made'</output></group><group name='h'/>", NULL,
         NULL},
        {"sorter", "", "<key port='k'/>", NULL, NULL},
        {"sorter", "distinct='true'", "", NULL, NULL},
        {"rank", "port='k' top='5'", "", NULL, NULL},
        {"aggregator", "group-by='k'", "<output name='n'>COUNT(*)</output>", NULL, NULL},
        {"aggregator", "group-by='k' passes='keys' also-passes='a'", "", NULL, NULL},
        {"normalizer", "", "<repeat name='r' ports='a b'/>", NULL, NULL},
        {"joiner", "", "<condition>k = m_k</condition>", "detail", "master"},
        {"lookup", "", "<condition>k = m_k</condition>", NULL, "table"},
        {"union", "", "", "one", "two"},
        {"union", "", "", "one", "two"},
        {"mapplet", "file='passive.xml'", "", NULL, NULL},
        {"mapplet", "file='active.xml'", "", NULL, NULL},
    };
    __typeof__(*kinds) *kind = &kinds[random_below(self->seed, MW_COUNT(kinds))];
    const char *first = any_link(self, kind->first, "");
    const char *second =
        kind->second ? any_link(self, *kind->second ? kind->second : NULL, strcmp(kind->tag, "union") ? "m_" : "") : "";
    return text_of("<%s name='n%zu' %s>%s%s%s</%s>", kind->tag, number, kind->attributes, first, second, kind->children,
                   kind->tag);
}

static const char *any_target(const maker *self, size_t number)
{
    const char *link = any_link(self, NULL, chance(self, 5) ? "p_" : "");
    return text_of("<target name='t%zu' file='t%zu.csv' null-rows='keep'>%s%s</target>", number, number, link,
                   chance(self, 2) ? "" : "<port name='k'/><port name='b'/>");
}

/* False, and no change, if that would be invalid. */
static bool add(maker *self, const char *node)
{
    const char *body = text_of("%s%s", self->body, node);
    mw_document *document = document_of(text_of("<mapping format='1' name='m'>%s</mapping>", body));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_document_release(document);
    bool is_valid = true;
    MW_EACH (diag, &plan->diags.list)
        is_valid = is_valid && ((*diag)->level != MW_ERROR || !(*diag)->place.node);
    if (!is_valid || self->plan)
        mw_plan_free(is_valid ? self->plan : plan);
    if (is_valid)
        *self = (maker){self->seed, body, plan};
    return is_valid;
}

mw_document *random_mapping(uint64_t *seed)
{
    maker self = {.seed = seed, .body = ""};
    for (int source = 0; source < 2; source++)
        assert_true(
            add(&self, text_of("<source name='s%d' file='s%d.csv'><port name='k' type='integer'/><port name='a'/>"
                               "<port name='b'/><port name='c'/></source>",
                               source, source)));
    for (size_t count = 0; count < TRANSFORMATIONS;)
        count += add(&self, any_transformation(&self, count));
    for (size_t count = 0; count < TARGETS;)
        count += add(&self, any_target(&self, count));
    mw_document *document = mw_document_retain(self.plan->document);
    mw_plan_free(self.plan);
    return document;
}

void random_mapping_run(const mw_document *document)
{
    mw_document *saved = mw_document_copy(document);
    saved->path = "m.xml";
    mw_run_outcome ran = mw_run_mapping(&(mw_run_request){.document = saved, .options.threads = 1});
    if (!ran.report || ran.report->status != MW_OK || ran.report->rejected) {
        fputs(xml_of(document), stderr); /* longer than a failure's message may be */
        fail_msg("%s%s%s", diags_text(&ran.plan->diags), ran.report ? ran.report->error.text : "",
                 ran.report ? ran.report->first_reject.text : "");
    }
    mw_run_outcome_free(&ran);
    mw_document_release(saved);
}
