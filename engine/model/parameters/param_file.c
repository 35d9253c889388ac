/* PowerCenter parameter files. Their headings name sessions, not mappings, so a session is matched by the usual naming:
 * s_m_load and s_load run m_load. A section inherits from [Global] and from its workflow's and worklet's sections. */
#include "engine/base/line_file.h"
#include "engine/base/name.h"
#include "engine/base/text_file.h"
#include "engine/model/parameters/bindings.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_BYTES = 16 << 20, MOST_SECTIONS = 5000, MOST_LISTED = 8 };

typedef struct section {
    const char *heading; /* NULL for those that apply to all */
    mw_binding_list values;
    const char *repeated; /* a name that it gives two values, or NULL */
    mw_name_index index;
} section;

typedef MW_VEC(section *) section_list;

typedef struct param_file {
    mw_arena *arena;
    const char *path;
    section_list sections;
} param_file;

static const char *without_dollars(const char *name)
{
    return name + strspn(name, "$");
}

const char *mw_binding_find(const mw_binding_list *list, const char *name)
{
    for (size_t i = list->count; i-- > 0;)
        if (mw_name_equal(without_dollars(list->items[i].name), without_dollars(name)))
            return list->items[i].value;
    return NULL;
}

static void set_value(mw_arena *arena, section *into, mw_binding binding)
{
    size_t at;
    const char *bare = without_dollars(binding.name);
    if (!mw_name_index_find(&into->index, mw_str_of(bare), &at)) {
        mw_name_index_add(arena, &into->index, bare, into->values.count);
        MW_PUSH(arena, &into->values, binding);
    } else if (strcmp(into->values.items[at].value, binding.value) != 0) {
        into->repeated = binding.name;
        into->values.items[at] = binding;
    }
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

static void start_section(param_file *file, const char *heading)
{
    section *started = MW_NEW(file->arena, section);
    if (heading && !mw_name_equal(heading, "Global") && !starts_with(heading, "Service:"))
        started->heading = heading;
    MW_PUSH(file->arena, &file->sections, started);
}

/* All that follows the = is the value, spaces too, unless the line is spaced out as in "$$Name = value". */
static void add_assignment(param_file *file, mw_str line)
{
    mw_str written = mw_line_take_field(&line, '='), name = mw_str_trim(written);
    if (name.data + name.size != written.data + written.size)
        line = mw_str_trim(line);
    if (mw_name_equal_str(line, mw_str_of("<null>")))
        line.size = 0;
    set_value(file->arena, file->sections.items[file->sections.count - 1],
              (mw_binding){mw_str_copy(file->arena, name), mw_str_copy(file->arena, line)});
}

static mw_status parse_line(param_file *file, mw_str line, mw_error *error)
{
    mw_str core = mw_str_trim(line);
    bool is_comment = !core.size || core.data[0] == '#' || core.data[0] == ';';
    if (is_comment && !memchr(line.data, '\0', line.size))
        return MW_OK;
    MW_TRY(mw_need_utf8(line, error));
    if (core.data[0] == '[') {
        const char *end = memchr(core.data, ']', core.size);
        if (!end)
            return mw_fail(error, "the heading has no closing ]");
        if (file->sections.count > MOST_SECTIONS)
            return mw_fail(error, "the file is past the limit of %d sections", MOST_SECTIONS);
        start_section(file,
                      mw_str_copy(file->arena, mw_str_trim((mw_str){core.data + 1, (size_t)(end - core.data) - 1})));
    } else if (memchr(core.data, '=', core.size)) {
        add_assignment(file, line);
    } else if (core.data[0] == '$') {
        return mw_fail(error, "the line has no =; write $$Name=value");
    }
    return MW_OK;
}

static mw_status parse(param_file *file, mw_str text, mw_error *error)
{
    start_section(file, NULL);
    for (size_t number = 1; text.size; number++)
        if (parse_line(file, mw_line_take_any(&text), error) != MW_OK) {
            mw_error_prefix(error, "%s:%zu", file->path, number);
            return MW_FAILED;
        }
    return MW_OK;
}

/* The session, worklet or workflow that a heading ends in. */
static const char *last_name(const char *heading)
{
    const char *name = heading + strlen(heading);
    while (name > heading && name[-1] != ':' && name[-1] != '.')
        name--;
    return name;
}

static const char *without_prefix(const char *name, const char *prefix)
{
    return starts_with(name, prefix) ? name + strlen(prefix) : name;
}

static bool encloses(const section *outer, const section *inner)
{
    return !outer->heading || (inner->heading && starts_with(inner->heading, outer->heading) &&
                               inner->heading[strlen(outer->heading)] == '.');
}

typedef bool section_test(const param_file *file, const section *candidate, const char *name);

static bool is_called(const param_file *file, const section *candidate, const char *name)
{
    (void)file;
    const char *heading = candidate->heading;
    size_t whole = strlen(heading), wanted = strlen(name);
    return wanted <= whole && mw_name_equal(heading + whole - wanted, name) &&
           (wanted == whole || strchr(".:", heading[whole - wanted - 1]));
}

static bool runs_mapping(const param_file *file, const section *candidate, const char *mapping)
{
    const char *session = without_prefix(last_name(candidate->heading), "s_");
    return is_called(file, candidate, mapping) ||
           mw_name_equal(without_prefix(session, "m_"), without_prefix(mapping, "m_"));
}

static bool is_innermost(const param_file *file, const section *candidate, const char *mapping)
{
    (void)mapping;
    MW_EACH (other, &file->sections)
        if (encloses(candidate, *other))
            return false;
    return true;
}

static bool is_workflow_of(const param_file *file, const section *candidate, const char *mapping)
{
    const char *workflow = without_prefix(last_name(candidate->heading), "wf_");
    return mw_name_equal(without_prefix(workflow, "m_"), without_prefix(mapping, "m_")) &&
           is_innermost(file, candidate, mapping);
}

static section_list select_sections(const param_file *file, section_test *test, const char *name)
{
    section_list chosen = {0};
    MW_EACH (each, &file->sections)
        if ((*each)->heading && test(file, *each, name))
            MW_PUSH(file->arena, &chosen, *each);
    return chosen;
}

static const char *list_headings(const param_file *file, const section_list *sections)
{
    mw_buf text = {0};
    for (size_t i = 0; i < MW_MIN(sections->count, (size_t)MOST_LISTED); i++)
        mw_buf_printf(&text, "%s[%s]", i ? ", " : "", sections->items[i]->heading);
    if (sections->count > MOST_LISTED)
        mw_buf_printf(&text, " and %zu more", sections->count - MOST_LISTED);
    return sections->count ? mw_buf_finish(&text, file->arena) : "only global values";
}

static int compare_depth(const void *a, const void *b)
{
    const section *first = *(section *const *)a, *second = *(section *const *)b;
    size_t one = first->heading ? strlen(first->heading) : 0, other = second->heading ? strlen(second->heading) : 0;
    return (one > other) - (one < other);
}

/* Adds what `chosen` sets or inherits to `all`. The file's sections stand outermost first. */
static mw_status merge(const param_file *file, const section *chosen, section *all, mw_error *error)
{
    mw_arena scratch = {0};
    section merged = {0};
    mw_status status = MW_OK;
    MW_EACH (each, &file->sections) {
        if (*each != chosen && !encloses(*each, chosen))
            continue;
        if ((*each)->repeated)
            status = mw_fail(error, "%s gives %s two values under [%s]; keep one", file->path, (*each)->repeated,
                             (*each)->heading ? (*each)->heading : "Global");
        MW_EACH (binding, &(*each)->values)
            set_value(&scratch, &merged, *binding);
    }
    MW_EACH (binding, &merged.values)
        set_value(file->arena, all, *binding);
    mw_arena_free(&scratch);
    return status;
}

static mw_status choose(const param_file *file, const char *mapping, const char *wanted, section_list *chosen,
                        mw_error *error)
{
    *chosen = select_sections(file, wanted ? is_called : runs_mapping, wanted ? wanted : mapping);
    if (chosen->count || (wanted && mw_name_equal(wanted, "Global")))
        return MW_OK;
    if (!wanted)
        *chosen = select_sections(file, is_workflow_of, mapping);
    if (!chosen->count)
        *chosen = select_sections(file, is_innermost, mapping);
    return wanted
               ? mw_fail(error, "%s has no section \"%s\"; it has %s", file->path, wanted, list_headings(file, chosen))
               : MW_OK;
}

static mw_status resolve(param_file *file, const char *mapping, const char *wanted, mw_binding_list *list,
                         mw_error *error)
{
    section_list chosen;
    section all = {0}, global = {0};
    MW_TRY(choose(file, mapping, wanted, &chosen, error));
    qsort(file->sections.items, file->sections.count, sizeof *file->sections.items, compare_depth);
    if (!chosen.count)
        MW_TRY(merge(file, &global, &all, error));
    MW_EACH (each, &chosen) {
        MW_TRY(merge(file, *each, &all, error));
        if (all.repeated)
            return mw_fail(error, "%s: pick the section for %s with --param-section, since these disagree on %s: %s",
                           file->path, mapping, all.repeated, list_headings(file, &chosen));
    }
    MW_EACH (binding, &all.values)
        MW_PUSH(file->arena, list, *binding);
    return MW_OK;
}

mw_status mw_param_file_read(mw_arena *arena, const char *path, const char *mapping, const char *heading,
                             mw_binding_list *list, mw_error *error)
{
    param_file file = {.arena = arena, .path = path};
    mw_buf text = {0};
    mw_status status = mw_text_file_read(path, MOST_BYTES, &text, error);
    if (status == MW_OK)
        status = parse(&file, mw_buf_str(&text), error);
    mw_buf_free(&text);
    if (heading && heading[0] == '[')
        heading = mw_str_copy(arena, (mw_str){heading + 1, strcspn(heading + 1, "]")});
    return status == MW_OK ? resolve(&file, mapping, heading, list, error) : status;
}
