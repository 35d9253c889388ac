#include "cli/reports/source_notes.h"

#include "cli/command_line/command.h"
#include "engine/base/name.h"
#include "engine/base/utf8.h"

typedef struct port_list {
    mw_buf names;
    size_t count;
    const char *note; /* that they share, or NULL */
} port_list;

static void list_port(port_list *list, const mw_element *port, size_t most)
{
    if (list->count++ <= most)
        mw_buf_printf(&list->names, "%s%s", list->count > 1 ? ", " : "", list->count > most ? "..." : mw_name(port));
}

/* Ports that have the same note share a line. */
typedef struct port_notes {
    MW_VEC(port_list) lists;
    mw_name_index by_note;
} port_notes;

static void note_port(mw_arena *arena, port_notes *notes, const mw_element *port, const char *note)
{
    enum { SHOWN_PORTS = 30 };
    size_t at = notes->lists.count;
    mw_name_index_find(&notes->by_note, mw_str_of(note), &at);
    /* The index ignores letter case, which tells the marker NA from na. */
    if (at >= notes->lists.count || strcmp(notes->lists.items[at].note, note) != 0) {
        at = notes->lists.count;
        mw_name_index_add(arena, &notes->by_note, note, at);
        MW_PUSH(arena, &notes->lists, {.note = note});
    }
    list_port(&notes->lists.items[at], port, SHOWN_PORTS);
}

static void add_note_lines(mw_arena *arena, port_notes *notes, const char *after_one, const char *after_many,
                           mw_strings *out)
{
    MW_EACH (list, &notes->lists)
        MW_PUSH(arena, out,
                mw_printf(arena, "port%s %s%s %s", list->count > 1 ? "s" : "", mw_buf_finish(&list->names, arena),
                          list->count > 1 ? after_many : after_one, list->note));
}

static void add_port_notes(mw_arena *arena, const mw_element *source, const mw_doubts *doubts, mw_strings *out)
{
    port_notes described = {0}, doubted = {0};
    size_t next = 0;
    MW_EACH_CHILD (port, source, "port") {
        if (mw_given(port, "description"))
            note_port(arena, &described, port, mw_given(port, "description"));
        if (next < doubts->count && doubts->items[next].port == port->id)
            note_port(arena, &doubted, port, doubts->items[next++].text);
    }
    add_note_lines(arena, &described, ":", ":", out);
    add_note_lines(arena, &doubted, " is a string.", " are strings.", out);
}

mw_strings cli_source_notes(mw_arena *arena, const mw_element *source, const mw_inference *inference)
{
    mw_strings notes = {0};
    MW_EACH (note, &inference->notes)
        MW_PUSH(arena, &notes, note->text);
    add_port_notes(arena, source, &inference->doubts, &notes);
    return notes;
}

static void say_line(const char *start, const char *text)
{
    mw_buf line = {0};
    mw_buf_add_text(&line, start);
    mw_utf8_add_printable(&line, mw_str_of(text));
    mw_buf_add_byte(&line, '\n');
    cli_say(&line);
}

void cli_say_notes(mw_arena *arena, const mw_strings *notes, const char *where_all_are)
{
    enum { MOST_NOTES = 20 };
    size_t shown = notes->count > MOST_NOTES + 1 ? MOST_NOTES : notes->count;
    for (size_t i = 0; i < shown; i++)
        say_line("note: ", notes->items[i]);
    if (shown < notes->count)
        say_line("note: ", mw_printf(arena, "%zu more notes are left out; %s.", notes->count - shown, where_all_are));
}

void cli_say_new_source(mw_arena *arena, const mw_document *document, const mw_element *source,
                        const mw_inference *inference)
{
    enum { SHOWN_PORTS = 6 };
    port_list ports = {0};
    MW_EACH_CHILD (port, source, "port")
        list_port(&ports, port, SHOWN_PORTS);
    say_line("", mw_printf(arena, "%s: source %s has %zu port%s: %s", document->path, mw_name(source), ports.count,
                           ports.count == 1 ? "" : "s", mw_buf_finish(&ports.names, arena)));
    mw_strings notes = cli_source_notes(arena, source, inference);
    cli_say_notes(arena, &notes, "mapwright profile --format json lists all");
    bool has_settings = false;
    MW_EACH (note, &inference->notes)
        has_settings |= note->setting != NULL;
    if (has_settings)
        say_line("", "To change a setting, run new again with --force and --set KEY=VALUE.");
}
