/* Any bytes as a mapping: what opens can be checked and saved, and what was saved opens and saves the same. */
#include "engine/model/check/check.h"
#include "engine/model/plan/plan.h"
#include "engine/model/xml/xml.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_saving_is_stable(const mw_document *document, mw_diags *diags)
{
    mw_buf first = {0}, second = {0};
    mw_error error;
    if (mw_document_write(document, &first, &error) != MW_OK)
        abort();
    mw_document *again = mw_document_parse(mw_buf_str(&first), NULL, diags);
    if (!again || mw_document_write(again, &second, &error) != MW_OK ||
        !mw_str_equal(mw_buf_str(&first), mw_buf_str(&second)))
        abort();
    mw_document_release(again);
    mw_buf_free(&first);
    mw_buf_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_parse((mw_str){(const char *)data, size}, NULL, &diags);
    if (!document == !diags.errors)
        abort();
    if (document) {
        mw_plan *plan = mw_check(document, &(mw_bindings){.ignore_state = true}, MW_TO_VALIDATE);
        mw_buf text = {0};
        MW_EACH (diag, &plan->diags.list)
            mw_diag_render(*diag, NULL, &text);
        mw_buf_free(&text);
        mw_plan_free(plan);
        check_saving_is_stable(document, &diags);
    }
    mw_document_release(document);
    mw_arena_free(&arena);
    return 0;
}
