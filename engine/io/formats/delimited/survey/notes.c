#include "engine/io/formats/delimited/survey/notes.h"

#include "engine/io/formats/delimited/guess/dialect.h"
#include "engine/io/formats/delimited/likeness/footer.h"

#include <inttypes.h>

enum { SHOWN_LINES = 4 };

static const char *place(mw_arena *arena, const char *file)
{
    return file ? mw_printf(arena, " of %s", file) : "";
}

/* Lines that are skipped together. */
typedef struct passage {
    uint64_t first, last; /* of those with text */
    size_t count;
    mw_buf shown;
} passage;

static passage read_passage(mw_arena *arena, const mw_dialect *dialect, mw_str *text, uint64_t line, uint64_t end)
{
    passage read = {0};
    for (; line < end && text->size; line++) {
        mw_str taken = mw_take_line(text);
        if (!mw_count_lines_with_text(dialect, taken))
            continue;
        while (dialect->delimiter.size == 1 && !mw_named_delimiter(taken).size &&
               taken.data[taken.size - 1] == dialect->delimiter.data[0])
            taken.size--;
        read.first = read.count++ ? read.first : line;
        read.last = line;
        if (read.count <= SHOWN_LINES + 1)
            mw_buf_printf(&read.shown, "%s%s", read.count > 1 ? " / " : "",
                          read.count > SHOWN_LINES ? "..." : mw_line_excerpt(arena, taken));
    }
    return read;
}

static void note_passage(mw_inference *notes, const char *file, passage *skipped, const char *role, const char *key,
                         uint64_t value)
{
    mw_arena *arena = notes->arena;
    const char *lines =
        !skipped->first ? skipped->count > 1 ? mw_printf(arena, "the last %zu lines", skipped->count) : "the last line"
        : skipped->first == skipped->last
            ? mw_printf(arena, "line %" PRIu64, skipped->first)
            : mw_printf(arena, "lines %" PRIu64 " to %" PRIu64, skipped->first, skipped->last);
    if (skipped->count)
        mw_inference_note(notes, key, "%s%s %s %s (%s=\"%" PRIu64 "\"): %s", lines, place(arena, file),
                          skipped->count > 1 || (skipped->first && skipped->last > skipped->first) ? "are" : "is", role,
                          key, value, mw_buf_text(&skipped->shown));
    mw_buf_free(&skipped->shown);
}

void mw_note_lines_above(mw_inference *notes, const char *file, const mw_csv_layout *layout, mw_str start)
{
    passage title = read_passage(notes->arena, &layout->dialect, &start, 1, layout->skipped + 1);
    title.first = 1;
    title.last = layout->skipped;
    note_passage(notes, file, &title, "skipped", "skip", layout->skipped);
    if (layout->header.texts.count < 2)
        return;
    uint64_t line = layout->skipped + 1, end = line;
    MW_EACH (text, &layout->header.texts)
        end += 1 + mw_count_line_breaks(*text);
    passage header = read_passage(notes->arena, &layout->dialect, &start, line, end);
    note_passage(notes, file, &header, "read as the header", "header-rows", layout->header.texts.count);
}

void mw_note_footer(mw_inference *notes, const char *file, const mw_footer_search *search, mw_str footer, uint64_t line)
{
    passage skipped = read_passage(notes->arena, &search->layout->dialect, &footer, line ? line : 1, UINT64_MAX);
    skipped.first = line ? skipped.first : 0;
    note_passage(notes, file, &skipped, "skipped", "footer", skipped.count);
    if (!search->doubtful_lines)
        return;
    const char *where =
        line ? mw_printf(notes->arena, "line %" PRIu64, line - search->doubtful_breaks) : "a line near the end";
    mw_inference_note(notes, "footer", "%s%s is read as a row: %s. If it is a total or a remark, set footer=\"%zu\"%s.",
                      where, place(notes->arena, file), search->doubtful_text, search->doubtful_lines,
                      file ? ", which skips that many in every file" : "");
}

static const char *list_lines(mw_arena *arena, const mw_sighting *seen, bool names_files)
{
    mw_buf list = {0};
    uint64_t listed = 0;
    for (; listed < MW_MIN(seen->count, MW_LISTED_LINES) && seen->lines[listed]; listed++)
        mw_buf_printf(&list, "%s%" PRIu64, listed ? ", " : seen->count > 1 ? "lines " : "line ", seen->lines[listed]);
    mw_buf_add_text(&list, place(arena, names_files ? seen->file : NULL));
    if (listed < seen->count)
        mw_buf_printf(&list, " and %" PRIu64 " more", seen->count - listed);
    return mw_buf_finish(&list, arena);
}

void mw_note_skipped_rows(mw_inference *notes, bool names_files, const mw_findings *found)
{
    const mw_sighting *comments = &found->roles[MW_RECORD_COMMENT], *headers = &found->roles[MW_RECORD_HEADER];
    if (comments->count)
        mw_inference_note(notes, "comment", "%s %s: %s", list_lines(notes->arena, comments, names_files),
                          comments->count > 1 ? "are skipped as comments" : "is skipped as a comment", comments->text);
    if (headers->count)
        mw_inference_note(notes, "repeated-header", "%s %s skipped as the header again (repeated-header=\"skip\"): %s",
                          list_lines(notes->arena, headers, names_files), headers->count > 1 ? "are" : "is",
                          headers->text);
}

void mw_note_rejects(mw_inference *notes, bool names_files, const mw_findings *found)
{
    static const char *const settings[MW_RECORD_ROLES] = {
        [MW_RECORD_SHORT] = "missing-fields",   [MW_RECORD_WIDE] = "extra-fields",
        [MW_RECORD_BAD_QUOTES] = "quote",       [MW_RECORD_HIDDEN_ROWS] = "quote",
        [MW_RECORD_ROW_AS_COMMENT] = "comment", [MW_RECORD_HEADER_AS_ROW] = "repeated-header"};
    for (mw_record_role role = 0; role < MW_RECORD_ROLES; role++) {
        const mw_sighting *seen = &found->roles[role];
        if (mw_is_fault(role) && seen->count)
            mw_inference_note(notes, settings[role], "a run would reject %" PRIu64 " row%s, on %s: %s.", seen->count,
                              seen->count > 1 ? "s" : "", list_lines(notes->arena, seen, names_files), seen->text);
    }
}
