#include "tests/support/editing.h"

#include "engine/base/name.h"
#include "engine/model/check/check.h"

static void take(editing *edit, mw_document *document)
{
    edit->plan = mw_check(document, NULL, MW_TO_VALIDATE);
    edit->copy = mw_document_copy(document);
    mw_document_release(document);
}

editing edit_start(const char *body)
{
    editing edit = {0};
    take(&edit, document_of(text_of("<mapping format='1'>%s</mapping>", body)));
    return edit;
}

mw_element *edit_at(const editing *edit, const char *path)
{
    mw_element *element = edit->copy->root;
    for (char *rest = mw_strdup(&edit->copy->arena, path), *part; (part = strsep(&rest, "/"));) {
        mw_element *found = NULL;
        MW_EACH (child, &element->children)
            if (!found && (part[0] == '<' ? mw_element_is(*child, part + 1) : mw_name_equal(mw_name(*child), part)))
                found = *child;
        if (!found)
            fail_msg("no %s in %s", path, xml_of(edit->copy));
        element = found ? found : element;
    }
    return element;
}

const char *edit_next(editing *edit)
{
    mw_plan_free(edit->plan);
    take(edit, edit->copy);
    mw_buf line = {0};
    const char *xml = xml_of(edit->copy), *end = strstr(xml, "</mapping>");
    for (const char *at = strchr(strstr(xml, "<mapping"), '>') + 1; at < end; at++) {
        if (at[0] == '\n' && at[-1] == '>')
            at += strspn(at + 1, " ");
        else
            mw_buf_add_byte(&line, *at == '"' ? '\'' : *at);
    }
    const char *result = text_of("%s", mw_buf_text(&line));
    mw_buf_free(&line);
    return result;
}

const char *edit_errors(const editing *edit)
{
    return edit->plan->diags.errors ? diags_text(&edit->plan->diags) : "";
}

void edit_end(editing *edit)
{
    mw_plan_free(edit->plan);
    mw_document_release(edit->copy);
}
