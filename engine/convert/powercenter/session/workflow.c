#include "engine/convert/powercenter/session/workflow.h"

#include "engine/base/password.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/text.h"

static void keep_task_commands(mw_pc_conversion *c, const mw_pc_item *task, const char *what)
{
    MW_PC_EACH (command, task, "VALUEPAIR")
        mw_pc_keep_command(c, NULL, c->document->root, what, mw_pc_get(command, "VALUE"));
}

static void keep_components(mw_pc_conversion *c, const mw_pc_item *session)
{
    MW_PC_EACH (component, session, "SESSIONCOMPONENT") {
        const char *type = mw_pc_get(component, "TYPE"), *name = mw_pc_get(component, "REFOBJECTNAME");
        keep_task_commands(
            c, mw_pc_child(component, "TASK") ?: mw_pc_find_object(c->files, component, "TASK", name, NULL), type);
        MW_PC_EACH (pair, component, "VALUEPAIR")
            mw_pc_comment(c, c->document->root, "%s, which is not made: %s = %s", type, mw_pc_get(pair, "NAME"),
                          mw_pc_is_secret(c, mw_pc_get(pair, "NAME"), mw_pc_get(pair, "VALUE"))
                              ? MW_HIDDEN_PASSWORD
                              : mw_pc_get(pair, "VALUE"));
        if (mw_pc_child(component, "VALUEPAIR"))
            mw_pc_note(c, MW_WARNING, NULL,
                       "values shared with the workflow are listed in comments; give them with -p (%s)", type);
        if (strcasestr(type, "email"))
            mw_pc_note(c, MW_WARNING, NULL, "no email is sent (%s)", type);
    }
}

/* The nearest session along the links: before the task, or else after it. */
static const mw_pc_item *session_beside(const mw_pc_item *task, bool looks_back)
{
    const mw_pc_item *workflow = task->parent;
    /* Links may form a cycle, so the steps are counted. */
    for (size_t step = 0; step < workflow->indexes->child_count; step++) {
        const mw_pc_item *link =
            mw_pc_child_with(workflow, "WORKFLOWLINK", looks_back ? "TOTASK" : "FROMTASK", mw_pc_get(task, "NAME"));
        task = link ? mw_pc_child_with(workflow, "TASKINSTANCE", "NAME",
                                       mw_pc_get(link, looks_back ? "FROMTASK" : "TOTASK"))
                    : NULL;
        if (!task || mw_pc_is(task, "TASKTYPE", "Session"))
            return task;
    }
    return NULL;
}

static void keep_neighbours(mw_pc_conversion *c)
{
    const mw_pc_item *workflow = c->task_instance->parent;
    MW_PC_EACH (task, workflow, "TASKINSTANCE") {
        if (mw_pc_is(task, "TASKTYPE", "Session") || mw_pc_is(task, "TASKTYPE", "Start"))
            continue;
        const mw_pc_item *session = session_beside(task, true) ?: session_beside(task, false);
        if ((session ?: mw_pc_child_with(workflow, "TASKINSTANCE", "TASKTYPE", "Session")) != c->task_instance)
            continue;
        const char *name = mw_pc_get(task, "TASKNAME");
        const char *what =
            mw_printf(c->arena, "The workflow's %s task %s", mw_pc_get(task, "TASKTYPE"), mw_pc_get(task, "NAME"));
        if (mw_pc_is(task, "TASKTYPE", "Command"))
            keep_task_commands(c,
                               mw_pc_child_with(workflow, "TASK", "NAME", name)
                                   ?: mw_pc_find_object(c->files, task, "TASK", name, NULL),
                               what);
        else
            mw_pc_note(c, MW_WARNING, NULL, "a task is left to your scheduler (%s)", what);
    }
}

void mw_pc_keep_tasks(mw_pc_conversion *c)
{
    keep_components(c, c->session);
    keep_components(c, c->task_instance);
    if (c->task_instance)
        keep_neighbours(c);
}
