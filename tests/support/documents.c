#include "tests/support/documents.h"

#include "engine/model/xml/xml.h"

static const char *kept(mw_buf *text)
{
    const char *copy = text_of("%s", mw_buf_text(text));
    mw_buf_free(text);
    return copy;
}

const char *diags_text(const mw_diags *diags)
{
    mw_buf text = {0};
    MW_EACH (diag, &diags->list)
        mw_diag_render(*diag, "m.xml", &text);
    return kept(&text);
}

mw_document *document_of(const char *xml)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_parse(mw_str_of(xml), NULL, &diags);
    if (!document)
        fail_msg("%s", diags_text(&diags));
    mw_arena_free(&arena);
    return document;
}

const char *xml_of(const mw_document *document)
{
    mw_buf xml = {0};
    mw_error error;
    if (mw_document_write(document, &xml, &error) != MW_OK)
        fail_msg("%s", error.text);
    return kept(&xml);
}
