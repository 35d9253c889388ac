/* Mainframe records: bytes laid out by COBOL, in EBCDIC or another code page of one byte to a character. */
#pragma once

#include "engine/io/formats/mainframe/picture.h"
#include "engine/io/records/layout.h"

#include <limits.h>

enum { MW_MOST_TABLES = 1000 };

typedef struct mw_code_page {
    struct mw_decoded_byte {
        char text[3];       /* UTF-8 */
        unsigned char size; /* 0: the byte is no character */
    } bytes[UCHAR_MAX + 1];
    unsigned char of_ascii[SCHAR_MAX + 1]; /* the byte of each such character, where the page has it */
    const char *name;
    bool is_ebcdic;
    char blank;
} mw_code_page;

typedef struct mw_mainframe_field {
    mw_picture picture;
    size_t offset; /* in the longest record */
    const mw_port *port;
    bool has_picture; /* that is sound */
    bool is_redefined;
    size_t when_port; /* from 1; or 0 */
    MW_VEC(mw_str) when_values;
} mw_mainframe_field;

/* An OCCURS DEPENDING ON. */
typedef struct mw_mainframe_table {
    size_t counter; /* the port's index */
    size_t offset, width, most;
} mw_mainframe_table;

/* A source's endpoint->data. */
typedef struct mw_mainframe_source {
    mw_record_source base;
    mw_record_layout layout; /* whose null_character is a byte of the code page */
    mw_code_page page;
    mw_mainframe_field *fields;
    MW_VEC(mw_mainframe_table) tables; /* by offset, the outer first */
    bool is_all_text;
    const char *copybook;
} mw_mainframe_source;

enum { MW_LENGTH_WORD = 4, MW_EXTENDED_BLOCK = 0x80, MW_EBCDIC_NEW_LINE = 0x15 };

extern const struct mw_source_file_type mw_mainframe_source_file;

static inline bool mw_is_line_feed(const mw_code_page *page, char byte)
{
    enum { EBCDIC_LINE_FEED = 0x25 };
    return page->is_ebcdic ? byte == MW_EBCDIC_NEW_LINE || byte == EBCDIC_LINE_FEED : byte == '\n';
}

mw_status mw_mainframe_frame(mw_record_files *files, mw_str ahead, mw_frame *frame, mw_error *error);
mw_status mw_mainframe_split(const mw_record_source *base, mw_str record, mw_split *split);
/* A field's text, which is left alone for NULL. False when the bytes hold nothing of its kind. */
bool mw_mainframe_decode(const mw_mainframe_source *source, const mw_mainframe_field *field, mw_str bytes,
                         mw_arena *scratch, mw_str *text);
/* Whether a field with a when-port is read, given the texts of the ports before it. */
bool mw_mainframe_is_chosen(const mw_mainframe_source *source, const mw_mainframe_field *field, const mw_str *texts);
/* In hexadecimal. */
void mw_mainframe_show(const mw_record_source *base, mw_str record, mw_buf *out);

/* Adds the ports and tables of the copybook at `path` to the source's element, and sets its record-length. */
mw_status mw_add_copybook_ports(const char *path, mw_document *document, mw_element *source, mw_inference *inference,
                                mw_error *error);

void mw_mainframe_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
mw_status mw_mainframe_infer_ports(const mw_node *node, mw_document *document, mw_element *element,
                                   mw_inference *inference, mw_error *error);
/* By a copybook of the same name beside it. */
bool mw_mainframe_recognises(const char *path, mw_str start);
