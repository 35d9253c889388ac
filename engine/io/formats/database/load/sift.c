/* Finds the rows of a batch that the database refuses. No database says which row of many was at fault, or how much it
 * has undone, so each try stands under a savepoint, and one that fails is undone and made again with fewer rows. */
#include "engine/io/formats/database/load/batch.h"

static mw_status lost_transaction(mw_db_batch *self, const char *why)
{
    mw_error_prefix(&self->error, "%s", why);
    return MW_FAILED;
}

static mw_status undo(mw_db_batch *self)
{
    mw_db *db = self->load->db;
    if (db->lacks_savepoints)
        return lost_transaction(self, "a row was refused, and without savepoints there is no knowing what became of "
                                      "those before it");
    mw_error later;
    bool stays = false;
    mw_status status = mw_db_command(db, db->profile->undo, &later);
    if (status == MW_FAILED)
        return lost_transaction(self, "the database undid the whole transaction as it refused a row");
    if (status == MW_OK)
        status = mw_db_ask_what_stays(db, &self->load->not_undone, &self->arena, &stays, &later);
    if (status != MW_OK)
        self->error = later;
    return stays ? lost_transaction(self, "a row was refused after a table without transactions had been changed")
                 : status;
}

static mw_status try_rows(mw_db_batch *self, mw_db_row **rows, size_t count)
{
    mw_db *db = self->load->db;
    const mw_db_profile *profile = db->profile;
    self->culprit = NULL;
    MW_TRY(mw_db_command(db, db->lacks_savepoints ? NULL : profile->savepoint, &self->error));
    mw_status status = mw_db_apply(self, rows, count);
    if (status == MW_ROW_ERROR)
        MW_TRY(undo(self));
    else
        MW_TRY(status);
    MW_TRY(mw_db_command(db, db->lacks_savepoints ? NULL : profile->release, &self->error));
    return status;
}

/* Moves it to the front, out of the way, and gives the number of rows that stood before it. */
static size_t refuse(mw_db_batch *self, mw_db_row **rows, mw_db_row *culprit)
{
    culprit->outcome = MW_DB_REFUSED;
    culprit->reason = mw_printf(&self->arena, "the database refused the row: %s", self->error.text);
    size_t place = 0;
    while (rows[place] != culprit)
        place++;
    memmove((void *)(rows + 1), (void *)rows, place * sizeof(mw_db_row *));
    return place;
}

mw_status mw_db_send_batch(mw_db_batch *self)
{
    mw_db_load *load = self->load;
    mw_db_row **rows = self->due.items;
    size_t left = self->due.count;
    size_t suspects = 0; /* the next so many rows hold a bad one */
    size_t cleared = 0;  /* or they went well, and were undone with a bad one that followed */
    while (left) {
        size_t count = cleared ?: suspects ? (suspects + 1) / 2 : MW_MIN(left, load->window);
        mw_status status = try_rows(self, rows, count);
        if (status != MW_OK && status != MW_ROW_ERROR)
            return status;
        if (!cleared && !suspects && status == MW_OK)
            load->window = MW_MAX(load->window, 2 * count);
        else if (!cleared && !suspects)
            load->window = (count + 1) / 2;
        cleared = 0;
        if (status == MW_OK) {
            suspects -= MW_MIN(suspects, count);
        } else if (self->culprit || count == 1) {
            cleared = refuse(self, rows, self->culprit ?: *rows);
            suspects = 0;
            count = 1;
        } else {
            suspects = count;
            count = 0;
        }
        rows += count;
        left -= count;
    }
    return MW_OK;
}
