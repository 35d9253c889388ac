/* Takes each line as the path of one node, and the whole text as every node's value. Whatever a generator accepts
 * and writes must be well formed. */
#include "engine/base/utf8.h"
#include "engine/io/formats/xml/writer.h"
#include "engine/model/check/check.h"

#include <libxml/parser.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static mw_document *generator_for(char *lines)
{
    mw_document *document = mw_document_new("m");
    mw_element *generator = mw_add_child(document, document->root, "xml-generator");
    mw_set(document, generator, "name", "x");
    mw_element *port = mw_add_child(document, mw_add_child(document, generator, "input"), "port");
    mw_set(document, port, "name", "v");
    mw_set(document, port, "type", "string");
    for (const char *line; (line = strsep(&lines, "\n"));) {
        mw_element *node = mw_add_child(document, generator, "node");
        mw_set(document, node, "port", "v");
        mw_set(document, node, "xpath", line);
    }
    return document;
}

static void write_and_parse(const mw_plan *plan, mw_str text)
{
    const mw_node *node = plan->nodes.items[0];
    mw_value *slots = mw_calloc(plan->slot_count, sizeof *slots);
    slots[node->inputs.items[0]->ports.items[0]->slot] = mw_string(text);
    mw_xml_writer writer;
    mw_error error;
    mw_xml_writer_init(&writer, node->data); /* which starts with the shape */
    for (int row = 0; row < 2 && mw_xml_writer_take(&writer, slots, &error) == MW_OK; row++)
        mw_xml_writer_add(&writer);
    mw_xml_writer_end(&writer);
    if (writer.text.size) {
        xmlDoc *parsed = xmlReadMemory(writer.text.data, (int)writer.text.size, NULL, "UTF-8",
                                       XML_PARSE_NONET | XML_PARSE_NOWARNING | XML_PARSE_NOERROR);
        if (!parsed)
            abort();
        xmlFreeDoc(parsed);
    }
    mw_xml_writer_free(&writer);
    free(slots);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_str text = {(const char *)data, size};
    if (mw_utf8_valid_size(text) != size)
        return 0;
    mw_arena arena = {0};
    mw_document *document = generator_for(mw_str_copy(&arena, text));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    if (!plan->diags.errors)
        write_and_parse(plan, text);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
    return 0;
}
