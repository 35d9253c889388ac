/* Audits the tables of actions. */
#include "tests/support/test.h"

#include "tui/shell/actions.h"
#include "tui/shell/panes.h"

static void audit(const wg_action *actions, const char *manual)
{
    for (const wg_action *action = actions; action->name; action++) {
        wg_key key = action->keys[0];
        if (!key || key >= WG_F1 || !action->help || !action->run)
            fail_msg("%s lacks a plain key, its help or its function", action->name);
        assert_contains(manual, text_of("`%s%s`", key == '|' ? "\\" : "", wg_name_of_key(key).text));
        for (const wg_action *other = actions; other < action; other++)
            for (size_t pair = 0; pair < WG_ACTION_KEYS * WG_ACTION_KEYS; pair++)
                if ((key = action->keys[pair / WG_ACTION_KEYS]) && key == other->keys[pair % WG_ACTION_KEYS])
                    fail_msg("%s and %s share a key", action->name, other->name);
    }
}

static void every_action_has_a_key_of_its_own_and_is_in_the_manual(void **state)
{
    (void)state;
    const char *manual = read_file(project_path("docs/designer.md"));
    audit(global_actions, manual);
    for (pane_id id = 0; id < PANE_COUNT; id++)
        audit(pane_of(id)->actions, manual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_action_has_a_key_of_its_own_and_is_in_the_manual)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
