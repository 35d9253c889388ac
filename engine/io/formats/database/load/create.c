/* Writes CREATE TABLE for a target, with types that hold its ports' values. */
#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/load/load.h"

static mw_datatype stored_type(const mw_db_load *load, size_t port)
{
    mw_datatype datatype = load->ports->items[port]->datatype;
    bool is_text = load->settings->fields[port].format || datatype.type == MW_NULL;
    return is_text ? (mw_datatype){.type = MW_STRING} : datatype;
}

/* Where long text cannot be a key, the key's strings share the room that an index has. */
static unsigned room_in_key(const mw_db_load *load, mw_datatype wanted)
{
    unsigned room = load->db->profile->type_names.key_room, strings = 0, stated = 0, unstated = 0;
    for (size_t i = 0; i < load->ports->count; i++) {
        mw_datatype datatype = stored_type(load, i);
        if (load->settings->is_key[i] && mw_type_has_bytes(datatype.type)) {
            strings++;
            stated += datatype.precision;
            unstated += !datatype.precision;
        }
    }
    if (stated + unstated > room)
        return room / MW_MAX(strings, 1);
    return wanted.precision ?: (room - stated) / MW_MAX(unstated, 1);
}

static bool has_room_in_row(const mw_db_load *load, size_t port)
{
    const mw_db_type_names *names = &load->db->profile->type_names;
    size_t taken = 0;
    for (size_t i = 0; names->row_room && i <= port && taken <= names->row_room; i++) {
        mw_datatype datatype = stored_type(load, i);
        taken +=
            mw_type_has_bytes(datatype.type) && datatype.precision <= names->longest_short ? datatype.precision : 0;
    }
    return taken <= names->row_room;
}

static void add_bytes_type(const mw_db_load *load, size_t port, mw_buf *sql)
{
    const mw_db_type_names *names = &load->db->profile->type_names;
    mw_datatype datatype = stored_type(load, port);
    bool is_binary = datatype.type == MW_BINARY;
    const char *bounded = is_binary ? names->short_binary : names->short_text;
    if (names->widest_character && !is_binary && !load->settings->is_key[port])
        datatype.precision = MW_MIN(datatype.precision, names->longest_short + 1) * names->widest_character;
    unsigned length =
        datatype.precision <= names->longest_short && has_room_in_row(load, port) ? datatype.precision : 0;
    if (load->settings->is_key[port] && names->key_room)
        length = room_in_key(load, datatype);
    if (bounded && length)
        mw_buf_printf(sql, bounded, length);
    else
        mw_buf_add_text(sql, is_binary ? names->binary : names->text);
}

static mw_status add_decimal_type(const mw_db_load *load, size_t port, mw_buf *sql, mw_error *error)
{
    const mw_db_profile *profile = load->db->profile;
    const mw_db_type_names *names = &profile->type_names;
    mw_datatype datatype = stored_type(load, port);
    unsigned precision = MW_MIN(datatype.precision ?: MW_DECIMAL_DIGITS, names->decimal_digits);
    if (datatype.has_scale && datatype.scale <= precision)
        mw_buf_printf(sql, "%s(%u,%u)", names->decimal, precision, datatype.scale);
    else if (names->free_decimal)
        mw_buf_add_text(sql, names->free_decimal);
    else
        return mw_fail(error,
                       "cannot create table %s: %s has no type that holds every value of %s; give that port a "
                       "scale of at most %u",
                       load->settings->table, profile->label, load->ports->items[port]->name, names->decimal_digits);
    return MW_OK;
}

static mw_status add_type(const mw_db_load *load, size_t port, mw_buf *sql, mw_error *error)
{
    const mw_db_type_names *names = &load->db->profile->type_names;
    const char *const plain[] = {[MW_INTEGER] = names->integer,
                                 [MW_DOUBLE] = names->real,
                                 [MW_DATE] = names->date,
                                 [MW_DATETIME] = names->datetime};
    mw_type type = stored_type(load, port).type;
    if (type == MW_DECIMAL)
        return add_decimal_type(load, port, sql, error);
    if (mw_type_has_bytes(type))
        add_bytes_type(load, port, sql);
    else
        mw_buf_add_text(sql, plain[type]);
    return MW_OK;
}

static void add_column_name(const mw_db_load *load, size_t port, mw_buf *sql)
{
    const mw_port *its = load->ports->items[port];
    mw_db_add_name(load->db, sql, mw_db_new_name(load->db, its->column ?: its->name));
}

mw_status mw_db_write_create(mw_db_load *load, const char **statement, mw_error *error)
{
    const mw_db_endpoint *settings = load->settings;
    mw_buf sql = {0};
    mw_status status = MW_OK;
    mw_buf_printf(&sql, "CREATE TABLE %s (", load->table.name.quoted);
    for (size_t i = 0; status == MW_OK && i < load->ports->count; i++) {
        mw_buf_add_text(&sql, i ? ", " : "");
        add_column_name(load, i, &sql);
        mw_buf_add_byte(&sql, ' ');
        status = add_type(load, i, &sql, error);
        const mw_element *port = load->ports->items[i]->element;
        mw_buf_add_text(&sql, settings->is_key[i] || (port && mw_get_bool(port, "not-null")) ? " NOT NULL" : "");
    }
    for (size_t i = 0, keys = 0; i < load->ports->count; i++) {
        if (settings->is_key[i]) {
            mw_buf_add_text(&sql, keys++ ? ", " : ", PRIMARY KEY (");
            add_column_name(load, i, &sql);
        }
    }
    mw_buf_printf(&sql, "%s)%s", settings->key_count ? ")" : "", load->db->profile->type_names.table_options ?: "");
    *statement = mw_buf_finish(&sql, &load->arena);
    return status;
}
