/* Whether values of a port's type fit its column, or the column's fit the port. */
#include "engine/io/formats/database/verify/inspection.h"

typedef struct misfit {
    mw_level level;
    const char *outcome; /* NULL when they fit */
} misfit;

static bool is_number_or_date(mw_type type)
{
    return mw_type_is_numeric(type) || mw_type_is_date(type);
}

static bool may_have_fraction(mw_datatype datatype)
{
    return datatype.type == MW_DOUBLE || (datatype.type == MW_DECIMAL && (!datatype.has_scale || datatype.scale));
}

static bool is_bounded_decimal(mw_datatype datatype)
{
    return datatype.type == MW_DECIMAL && datatype.precision && datatype.has_scale;
}

/* What holds in both directions. `leniency` is the port's. */
static misfit compare(mw_datatype from, mw_datatype to, mw_datatype leniency)
{
    mw_type common;
    bool is_strict = leniency.strictness != MW_LENIENT;
    if (from.type != MW_STRING && is_number_or_date(to.type) && !mw_type_common(from.type, to.type, &common))
        return (misfit){MW_ERROR, "no value fits"};
    if (from.type == MW_DATETIME && to.type == MW_DATE && is_strict)
        return (misfit){MW_WARNING, "a value with a time of day is rejected"};
    if (may_have_fraction(from) && to.type == MW_INTEGER && is_strict)
        return (misfit){MW_WARNING, "a value with a fraction is rejected"};
    if (from.type == MW_STRING && to.type == MW_STRING && to.precision && from.precision > to.precision)
        return (misfit){MW_WARNING, leniency.cuts ? NULL : "a longer string is rejected"};
    if (is_bounded_decimal(from) && is_bounded_decimal(to) && from.precision - from.scale > to.precision - to.scale)
        return (misfit){MW_WARNING, "a larger number is rejected"};
    return (misfit){0};
}

static misfit on_writing(const mw_db_inspection *self, const mw_port *port, bool has_format, const mw_db_column *column)
{
    mw_datatype from = port->datatype, to = column->datatype, leniency = {0};
    mw_get_leniency(mw_own_element(self->node, port) ?: self->node->element, &leniency);
    if (has_format && !mw_type_is_date(to.type))
        return (misfit){0};
    if (column->storage.form == MW_DB_AS_GIVEN || column->storage.form == MW_DB_BITS) {
        if (!mw_type_is_date(from.type)) /* such as a boolean, which reads text too */
            return (misfit){0};
    }
    bool is_enforced = self->db->profile->type_rules;
    if (from.type == MW_STRING && mw_type_is_numeric(to.type))
        return (misfit){MW_WARNING, is_enforced ? "a string that is not a plain number is rejected"
                                                : "a string such as 007 is rejected, and words stay text"};
    misfit found = compare(from, to, leniency);
    if (!is_enforced)
        return (misfit){MW_WARNING, found.level == MW_ERROR ? "SQLite would keep values of the wrong type" : NULL};
    if (from.type == MW_STRING && mw_type_is_date(to.type))
        return (misfit){MW_WARNING, "a string that is not plainly a date is rejected"};
    if (!found.outcome && from.type == MW_DECIMAL && from.has_scale && to.has_scale && from.scale > to.scale)
        return (misfit){MW_WARNING, "values are rounded"};
    return found;
}

static misfit on_reading(const mw_db_inspection *self, const mw_port *port, bool has_format, const mw_db_column *column)
{
    if (has_format && !mw_type_is_date(column->datatype.type))
        return (misfit){0};
    misfit found = compare(column->datatype, port->datatype, port->datatype);
    if (self->db->profile->type_rules)
        return found;
    /* SQLite's declarations promise nothing. */
    return (misfit){MW_WARNING, found.level == MW_ERROR ? "a value of the column's type is rejected" : NULL};
}

void mw_db_inspect_type(const mw_db_inspection *self, size_t port, const mw_db_column *column)
{
    const mw_port *its = self->ports->items[port];
    if (its->is_broken || its->datatype.type == MW_NULL || column->datatype.type == MW_NULL)
        return;
    misfit found = (self->node->kind->role == MW_TARGET ? on_writing : on_reading)(
        self, its, self->settings->fields[port].format != NULL, column);
    if (found.outcome)
        mw_db_finding(self, found.level, "column-type", its, NULL, "port %s is %s and column \"%s\" is %s, so %s",
                      its->name, mw_datatype_describe(self->arena, its->datatype), column->name,
                      column->declared ?: mw_datatype_describe(self->arena, column->datatype), found.outcome);
}
