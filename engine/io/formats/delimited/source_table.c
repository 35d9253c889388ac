#include "engine/io/formats/delimited/source_table.h"

mw_status mw_lay_out_table(mw_arena *arena, const mw_csv_source *source, mw_source_table *table, mw_error *error)
{
    const mw_csv_settings *settings = &source->settings;
    const bool *is_firm = settings->is_firm;
    uint64_t skip = (uint64_t)MW_MAX(settings->skip, 0);
    *table = (mw_source_table){
        .placement = mw_place_columns(arena, &source->wants, settings->row_width),
        .blank_lines = is_firm[MW_KEY_SKIP] ? 0 : skip,
        .title_lines = is_firm[MW_KEY_SKIP] ? skip : 0,
        .header_rows =
            settings->has_header && is_firm[MW_KEY_HEADER_ROWS] ? settings->header_rows : settings->has_header,
        .footer_lines = is_firm[MW_KEY_FOOTER] ? settings->footer : 0,
    };
    return mw_check_skipped_size(skip + table->footer_lines, strlen(MW_INVENTED_REMARK), error);
}

const char *mw_header_cell(const mw_source_table *table, uint64_t row, size_t column)
{
    return row ? "(invented)" : table->placement.columns.items[column].heading;
}

bool mw_takes_spare_column(const mw_csv_settings *settings)
{
    return settings->has_header || settings->extra_fields == MW_EXTRA_IGNORE;
}
