/* What the scheduler lets a node do, and which sources a look at some outputs opens. */
#include "engine/model/xml/xml.h"
#include "engine/run/effects.h"
#include "engine/run/real_run/run_mapping.h"
#include "tests/support/test.h"

#include <unistd.h>

/* Stands in for the op of a node that calls the outside world, and asks nothing about the kind of run. */
static mw_buf calls;

static mw_status note(const char *call)
{
    mw_buf_printf(&calls, "%s ", call);
    return MW_OK;
}

static mw_status on_open_effects(mw_op *op)
{
    return note(op->commit ? "open_effects" : "open_effects-without-commit");
}

static mw_status on_open(mw_op *op)
{
    assert_null(mw_options(op)->commit);
    return note(op->commit ? "open-with-commit" : "open");
}

static mw_status on_push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)op, (void)input, (void)row;
    return MW_OK;
}

static mw_status on_start(mw_op *op)
{
    (void)op;
    return note("start");
}

static mw_status on_publish(mw_op *op)
{
    (void)op;
    return note("publish");
}

static const mw_op_type caller = {
    .open_effects = on_open_effects, .open = on_open, .start = on_start, .push = on_push, .publish = on_publish};

typedef struct scene {
    bool declares, is_rehearsable, is_rehearsal, is_dry;
    const char *calls;
} scene;

static mw_report *execute_scene(void *context, mw_plan *plan, const mw_run_options *options)
{
    const scene *wanted = context;
    mw_node *target = (mw_node *)mw_plan_node(plan, "out");
    target->op = &caller;
    target->effects.items[0].is_rehearsable = wanted->is_rehearsable;
    target->effects.count = wanted->declares;
    plan->is_rehearsal = wanted->is_rehearsal;
    return mw_execute(plan, wanted->is_dry ? &(mw_run_options){0} : options);
}

static void only_declared_effects_of_a_real_run_happen(void **state)
{
    (void)state;
    static const char all[] = "open_effects open-with-commit start publish ", none[] = "open ";
    static const scene scenes[] = {
        {.declares = true, .calls = all},
        {.declares = false, .calls = none},
        {.declares = true, .is_dry = true, .calls = none},
        {.declares = true, .is_rehearsable = true, .is_dry = true, .calls = none},
        {.declares = true, .is_rehearsal = true, .calls = none},
        {.declares = true, .is_rehearsable = true, .is_rehearsal = true, .calls = all},
    };
    write_file("in.csv", "id\n1\n");
    write_file("m.xml", "<mapping format='1' name='m'><source name='in' file='in.csv'><port name='id'/></source>"
                        "<target name='out' file='out.csv'><input from='in'/></target></mapping>");
    mw_arena arena = {0};
    mw_document *document = mw_document_load("m.xml", &(mw_diags){.arena = &arena});
    for (const scene *one = scenes; one < scenes + MW_COUNT(scenes); one++) {
        calls.size = 0;
        mw_run_outcome result =
            mw_run_mapping(&(mw_run_request){.document = document, .context = (void *)one, .execute = execute_scene});
        assert_int_equal(result.report->status, MW_OK);
        assert_string_equal(mw_buf_text(&calls), one->calls);
        mw_run_outcome_free(&result);
    }
    mw_document_release(document);
    mw_arena_free(&arena);
    mw_buf_free(&calls);
}

static void write_mapping_with_missing(const char *missing_source)
{
    write_file("in.csv", "id,n\n1,1\n2,0\n");
    write_file("m.xml",
               text_of("<mapping format='1' name='m'>"
                       "<source name='in' file='in.csv'><port name='id' type='integer'/><port name='n' type='integer'/>"
                       "</source>%s"
                       "<expression name='e'><input from='in'/><output name='q'>id / n</output></expression>"
                       "<lookup name='l'><input from='e'/><input from='gone' group='table'/>"
                       "<condition>k = TO_CHAR(id)</condition></lookup>"
                       "<joiner name='j'><input from='l' group='detail'/><input from='gone2' group='master'/>"
                       "<condition>m = id</condition></joiner>"
                       "<source name='gone2' file='gone2.csv'><port name='m' type='integer'/></source>"
                       "<target name='out' file='out.csv'><input from='j'/></target></mapping>",
                       missing_source));
}

static void a_preview_opens_only_what_feeds_it(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "<source name='gone' file='gone.csv'><port name='k'/></source>",
        "<source name='gone' file='gone.csv' dynamic='true'><port name='k'/></source>"};
    for (size_t i = 0; i < MW_COUNT(sources); i++) {
        write_mapping_with_missing(sources[i]);
        assert_string_equal(assert_exits(0, "mapwright preview m.xml e --format csv").out, "id,n,q\n1,1,1\n");
        /* The steps that can run still do, so the rejected row is told of. */
        assert_contains(assert_exits(0, "mapwright preview m.xml in").err, "would reject 1");
        assert_contains(assert_exits(1, "mapwright preview m.xml l").err, "gone.csv");
        assert_int_not_equal(access("out.csv", F_OK), 0);
    }
}

static void a_lookup_on_another_branch_counts_where_it_can_be_read(void **state)
{
    (void)state;
    static const char *const settings[] = {"", "dynamic='true'"};
    write_file("in.csv", "k\na\nb\n");
    for (size_t i = 0; i < MW_COUNT(settings); i++) {
        write_file("m.xml", text_of("<mapping format='1'><source name='in' file='in.csv'><port name='k'/></source>"
                                    "<source name='t' file='t.csv' %s><port name='j'/></source>"
                                    "<lookup name='l' on-multiple='error'><input from='in'/>"
                                    "<input from='t' group='table'/><condition>j = k</condition></lookup>"
                                    "<target name='copy' file='copy.csv'><input from='in'/></target></mapping>",
                                    settings[i]));
        write_file("t.csv", "j\nb\nb\n");
        outcome seen = assert_exits(0, "mapwright preview m.xml copy --format csv");
        assert_string_equal(seen.out, "k\na\n");
        assert_contains(seen.err, "would reject 1");
        for (int is_pipe = 0; is_pipe < 2; is_pipe++) {
            assert_exits(0, "rm -f t.csv; %s", is_pipe ? "mkfifo t.csv" : "");
            seen = assert_exits(0, "timeout 20 mapwright preview m.xml copy --format csv");
            assert_string_equal(seen.out, "k\na\nb\n");
            assert_contains(seen.err, "t was not read");
        }
        unlink("t.csv");
    }
}

static void a_failed_run_gives_its_fault_as_data(void **state)
{
    (void)state;
    write_mapping_with_missing("<source name='gone' file='gone.csv'><port name='k'/></source>");
    assert_contains(assert_exits(1, "mapwright run m.xml --format json").out,
                    "\"error_code\":\"cannot-open\",\"error_property\":\"file\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(only_declared_effects_of_a_real_run_happen),
        folder_test(a_preview_opens_only_what_feeds_it),
        folder_test(a_lookup_on_another_branch_counts_where_it_can_be_read),
        folder_test(a_failed_run_gives_its_fault_as_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
