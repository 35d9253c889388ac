/* Seeded loads are played on a model of the table, one row at a time. The table, the counts and the reject file must
 * all agree with it. */
#include "tests/database/conformance/suite.h"

typedef enum action { INSERT, UPDATE, DELETE, UPSERT } action; /* the first three are the DD_ constants */

/* A label is the number of the row that set it, or one of these. */
enum { REFUSED_LABEL = -1, IGNORED_LABEL = -2, NULL_LABEL = -3, HUGE_LABEL = -4 };

typedef struct row {
    action action;
    int id, code, label; /* an id of 0 is NULL */
} row;

typedef struct scene {
    int rows, ids;
    int faults_in_1000, longest_run; /* of rows with one action */
    bool has_keys;                   /* both id and code are unique; otherwise an id may have several rows */
    bool has_trigger;
    const char *attributes;
    action actions[3];
    int action_count;
} scene;

typedef MW_VEC(row) rows;

typedef struct model {
    const scene *scene;
    mw_arena arena;
    rows *by_id;
    int *id_of_code;
    load_account account;
    mw_buf rejected, rejected_rows;
} model;

static int codes_of(const scene *play)
{
    return 8 * play->ids;
}

static bool is_refused(const model *self, row change)
{
    int owner = self->id_of_code[change.code];
    return change.label < 0 || (self->scene->has_keys && owner && owner != change.id);
}

static void set_row(model *self, row *held, row change)
{
    self->id_of_code[held->code] = 0;
    self->id_of_code[change.code] = change.id;
    *held = change;
}

static bool apply(model *self, row change)
{
    rows *held = &self->by_id[change.id];
    if (!change.id)
        return false;
    if (change.action == DELETE) {
        bool is_found = held->count;
        for (; held->count; held->count--)
            self->id_of_code[held->items[held->count - 1].code] = 0;
        self->account.deleted += is_found;
        return is_found;
    }
    if (is_refused(self, change))
        return false;
    if (change.action != INSERT && held->count) {
        MW_EACH (each, held)
            set_row(self, each, change);
        self->account.updated++;
        return true;
    }
    if (change.action == UPDATE || (self->scene->has_keys && held->count))
        return false;
    MW_PUSH(&self->arena, held, change);
    self->id_of_code[change.code] = change.id;
    return true;
}

static row random_row(const scene *play, uint64_t *seed, action what, int number)
{
    static const int bad_labels[] = {REFUSED_LABEL, NULL_LABEL, HUGE_LABEL, IGNORED_LABEL};
    row change = {what, 1 + (int)random_below(seed, play->ids), 0, number};
    bool is_faulty = (int)random_below(seed, 1000) < play->faults_in_1000;
    change.code = is_faulty || play->faults_in_1000 > 10 ? (int)random_below(seed, codes_of(play)) : change.id;
    if (is_faulty && random_below(seed, 4))
        change.label = bad_labels[random_below(seed, MW_COUNT(bad_labels) - !play->has_trigger)];
    else if (is_faulty && what != INSERT)
        change.id = 0;
    return change;
}

static const char *fields_of(row change)
{
    const char *label = change.label == NULL_LABEL   ? ""
                        : change.label == HUGE_LABEL ? "12345678901234567890123"
                                                     : text_of("%d", change.label);
    return text_of("%s,%d,%s", change.id ? text_of("%d", change.id) : "", change.code, label);
}

static void write_and_play_rows(model *self, uint64_t *seed, int first_label)
{
    const scene *play = self->scene;
    mw_buf file = {0};
    mw_buf_add_text(&file, "id,code,label,op\n");
    action what = INSERT;
    for (int number = 1, left = 0; number <= play->rows; number++, left--) {
        if (!left) {
            what = play->actions[random_below(seed, play->action_count)];
            left = 1 + (int)random_below(seed, random_below(seed, 2) ? 5 : play->longest_run);
        }
        row change = random_row(play, seed, what, first_label + number);
        mw_buf_printf(&file, "%s,%d\n", fields_of(change), what == UPSERT ? UPDATE : what);
        if (apply(self, change)) {
            self->account.written++;
            continue;
        }
        mw_buf_printf(&self->rejected, "%s%d", self->rejected.size ? " " : "", number);
        mw_buf_printf(&self->rejected_rows, "%s\n", fields_of(change));
    }
    write_file("in.csv", mw_buf_finish(&file, &self->arena));
}

static void assert_same_text(const char *what, const char *got, const char *wanted)
{
    size_t same = 0;
    while (got[same] && got[same] == wanted[same])
        same++;
    size_t start = same - MW_MIN(same, 40);
    if (got[same] != wanted[same])
        fail_msg("%s has …%.120s\nand the model …%.120s", what, got + start, wanted + start);
}

static void assert_table_agrees(model *self)
{
    mw_buf text = {0};
    for (int id = 1; id <= self->scene->ids; id++)
        MW_EACH (each, &self->by_id[id])
            mw_buf_printf(&text, "%s%d,%d,%d", text.size ? ";" : "", id, each->code, each->label);
    assert_same_text("the table", database.sql("SELECT * FROM item ORDER BY id, label"),
                     mw_buf_finish(&text, &self->arena));
}

/* Rows that are rejected at different stages are not in the order of their lines, and some still have op. */
static void assert_reject_file_agrees(model *self)
{
    enum { COLUMNS = 8, ROW = 3 };
    mw_strings fields = self->rejected_rows.size ? read_csv_fields("m.rejects.csv") : (mw_strings){0};
    mw_buf text = {0};
    for (size_t i = COLUMNS + ROW; i < fields.count; i += COLUMNS)
        mw_buf_printf(&text, "%s\n", fields.items[i]);
    write_file("got", mw_buf_finish(&text, &self->arena));
    write_file("wanted", mw_buf_finish(&self->rejected_rows, &self->arena));
    assert_same_text("the reject file", shell("cut -d, -f1-3 got | sort").out, shell("sort wanted").out);
}

static void make_table(const scene *play)
{
    const char *unique = play->has_keys ? "UNIQUE" : "";
    database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (id INTEGER NOT NULL %s, code INTEGER %s, "
                         "label INTEGER NOT NULL CHECK (label <> %d)); CREATE INDEX by_id ON item (id)",
                         unique, unique, REFUSED_LABEL));
    if (!play->has_trigger)
        return;
    const char *condition = text_of("NEW.label = %d", IGNORED_LABEL);
    const char *verdict = product->ignoring ? product->ignoring : product->refusal;
    add_trigger("inserting", "BEFORE INSERT", condition, verdict);
    add_trigger("updating", "BEFORE UPDATE", condition, verdict);
}

static void assert_agrees_with_model(scene play, uint64_t seed, int loads)
{
    model self = {.scene = &play};
    self.by_id = MW_NEW_ARRAY(&self.arena, rows, play.ids + 1);
    self.id_of_code = MW_NEW_ARRAY(&self.arena, int, codes_of(&play));
    make_table(&play);
    write_database_mapping(
        "",
        text_of(
            "<source name='in' file='in.csv'><port name='id' type='integer'/><port name='code' type='integer'/>"
            "<port name='label' type='decimal'/><port name='op' type='integer'/></source>"
            "<update-strategy name='u'><input from='in'/><condition>op</condition></update-strategy>"
            "<target name='t' connection='$$DB' table='item' %s><input from='u'><port name='id'/><port name='code'/>"
            "<port name='label'/></input><port name='id' key='true'/><port name='code'/><port name='label'/></target>",
            play.attributes ? play.attributes : ""));
    for (int load = 0; load < loads; load++) {
        self.account = (load_account){0};
        write_and_play_rows(&self, &seed, load * play.rows);
        self.account.rejected = mw_buf_finish(&self.rejected, &self.arena);
        assert_load_at(self.account, __FILE__, __LINE__);
        assert_table_agrees(&self);
        assert_reject_file_agrees(&self);
    }
    mw_arena_free(&self.arena);
}

#define ALL_THREE .actions = {INSERT, UPDATE, DELETE}, .action_count = 3
#define WITH_UPSERTS                                                                                                   \
    .attributes = "on-update='update-else-insert'", .actions = {INSERT, UPSERT, DELETE}, .action_count = 3
#define ONLY_UPSERTS .attributes = "on-update='update-else-insert'", .actions = {UPSERT}, .action_count = 1

static void few_keys_change_often(void **state)
{
    (void)state;
    for (int keyed = 0; keyed < 2; keyed++) {
        assert_agrees_with_model(
            (scene){.rows = 300, .ids = 12, .faults_in_1000 = 80, .longest_run = 20, .has_keys = keyed, ALL_THREE}, 1,
            2);
        assert_agrees_with_model(
            (scene){.rows = 300, .ids = 40, .faults_in_1000 = 80, .longest_run = 40, .has_keys = keyed, WITH_UPSERTS},
            2, 2);
    }
}

static void a_trigger_has_its_say(void **state)
{
    (void)state;
    assert_agrees_with_model(
        (scene){.rows = 300, .ids = 60, .faults_in_1000 = 100, .longest_run = 40, .has_trigger = true, WITH_UPSERTS}, 3,
        2);
}

static void long_runs_have_rare_faults(void **state)
{
    (void)state;
    assert_agrees_with_model((scene){.rows = 1500, .ids = 1000, .faults_in_1000 = 3, .longest_run = 600, ALL_THREE}, 4,
                             2);
    assert_agrees_with_model(
        (scene){.rows = 1000, .ids = 1500, .faults_in_1000 = 3, .longest_run = 1000, .has_keys = true, ONLY_UPSERTS}, 5,
        2);
}

static void inserts_fill_several_batches(void **state)
{
    (void)state;
    assert_agrees_with_model(
        (scene){
            .rows = 20000, .ids = 20000, .faults_in_1000 = 1, .longest_run = 1, .actions = {INSERT}, .action_count = 1},
        6, 1);
}

int test_against_model(void)
{
    const struct CMUnitTest against_model[] = {
        database_test(few_keys_change_often),
        database_test(a_trigger_has_its_say),
        database_test(long_runs_have_rare_faults),
        database_test(inserts_fill_several_batches),
    };
    return run_through_each_driver(against_model);
}
