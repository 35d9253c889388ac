/* Where a mainframe record ends. */
#include "engine/io/formats/mainframe/mainframe.h"

enum { BYTE = 8, CARRIAGE_RETURN = 0x0D };

static mw_status by_length(const mw_record_files *files, mw_str ahead, mw_frame *frame, mw_error *error)
{
    const mw_mainframe_source *source = (const mw_mainframe_source *)files->source;
    const mw_record_layout *layout = &source->layout;
    if (ahead.size < layout->length + layout->padding && !files->has_ended)
        return MW_END;
    if (ahead.size < layout->length)
        return mw_fail_cut_record(error, layout, ahead.size, "bytes");
    if (source->is_all_text && !source->page.is_ebcdic && memchr(ahead.data, '\n', layout->length))
        return mw_fail_break_in_record(error, layout);
    frame->record = (mw_str){ahead.data, layout->length};
    frame->size = MW_MIN(layout->length + layout->padding, ahead.size);
    return MW_OK;
}

static mw_status by_lines(const mw_record_files *files, mw_str ahead, mw_frame *frame)
{
    const mw_code_page *page = &((const mw_mainframe_source *)files->source)->page;
    size_t size = 0;
    while (size < ahead.size && !mw_is_line_feed(page, ahead.data[size]))
        size++;
    frame->is_unended = size == ahead.size;
    if (frame->is_unended && !files->has_ended)
        return MW_END;
    frame->size = size + !frame->is_unended;
    frame->record = (mw_str){ahead.data, size - (size && ahead.data[size - 1] == CARRIAGE_RETURN)};
    frame->is_blank = !frame->record.size;
    return MW_OK;
}

/* Two bytes of length, which counts the word itself, and two of zero. A block's may use all but its first bit. */
static mw_status read_word(mw_str ahead, bool is_block, size_t *length, mw_error *error)
{
    const unsigned char *word = (const unsigned char *)ahead.data;
    size_t high = (size_t)word[0] << BYTE | word[1], low = (size_t)word[2] << BYTE | word[3];
    bool is_extended = is_block && word[0] & MW_EXTENDED_BLOCK;
    *length = is_extended ? (high - (MW_EXTENDED_BLOCK << BYTE)) << 2 * BYTE | low : high;
    if (*length >= MW_LENGTH_WORD && (is_extended || !low))
        return MW_OK;
    return mw_fail(error,
                   "%02X %02X %02X %02X is not the length word of a %s; check records, and that the file was copied "
                   "in binary with its length words and has no spanned records",
                   word[0], word[1], word[2], word[3], is_block ? "block" : "record");
}

static mw_status by_words(mw_record_files *files, bool has_blocks, mw_str ahead, mw_frame *frame, mw_error *error)
{
    bool is_block = has_blocks && !files->block_left;
    size_t length = MW_LENGTH_WORD;
    if (ahead.size >= MW_LENGTH_WORD)
        MW_TRY(read_word(ahead, is_block, &length, error));
    frame->size = is_block ? MW_LENGTH_WORD : length;
    if (ahead.size < frame->size)
        return files->has_ended ? mw_fail(error, "the file is cut short: the last record has %zu of its %zu bytes",
                                          ahead.size, frame->size)
                                : MW_END;
    if (has_blocks && !is_block && length > files->block_left)
        return mw_fail_with(error, &(mw_fault){.code = MW_BAD_RECORD, .property = "records", .suggestions = {"rdw"}},
                            "the record has %zu bytes, but its block has only %zu left; try records=\"rdw\"", length,
                            files->block_left);
    if (has_blocks)
        files->block_left = is_block ? length - MW_LENGTH_WORD : files->block_left - length;
    frame->is_no_record = is_block;
    frame->record = (mw_str){ahead.data + MW_LENGTH_WORD, frame->size - MW_LENGTH_WORD};
    frame->is_blank = !frame->record.size;
    return MW_OK;
}

mw_status mw_mainframe_frame(mw_record_files *files, mw_str ahead, mw_frame *frame, mw_error *error)
{
    mw_framing framing = ((const mw_mainframe_source *)files->source)->layout.framing;
    if (framing == MW_BY_LINES)
        return by_lines(files, ahead, frame);
    return framing == MW_BY_LENGTH ? by_length(files, ahead, frame, error)
                                   : by_words(files, framing == MW_BY_BDW, ahead, frame, error);
}
