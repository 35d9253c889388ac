/* What is wrong or in doubt about how a file is read, and the setting that would settle it. */
#pragma once

#include "tui/sources/doubts.h"

typedef struct reading_question {
    const char *text;          /* NULL when there is no question */
    const char *source;        /* that it is about, where the text does not say; or NULL */
    const mw_element *element; /* that has the setting; NULL when neither one nor a file would help */
    const mw_prop *prop;
    wg_style style;
    const mw_node *replaceable; /* a source for which a file could stand in, beside or instead of a setting; or NULL */
    const char *mend;           /* what the setting would do, as a line of a menu; or NULL */
    const mw_fault *fault;      /* of a failure or a rejection, with its line and suggestions; or NULL */
    const mw_doubt *doubt;      /* where nothing fails, but a string could be read as something more; or NULL */
} reading_question;

/* Remembers why a source's ports could not be inferred, for as long as it has none. */
void reading_note_unread(designer *app, uint32_t source, const mw_error *reason);
/* That reason, or NULL. */
const char *reading_why_unread(designer *app, const mw_node *node);

/* A failure, else the first rejected row, else a doubt: that of the port under the cursor, or the first. */
reading_question reading_ask(designer *app);
/* With its source, and the key that settles it. */
const char *reading_describe(designer *app, const reading_question *question);
/* An error of this source, with the setting that its fault names. The question points into the error. */
reading_question reading_about_error(const mw_error *error, const mw_element *source, const mw_document *document);
/* Offers only a file in place of the source. `reason` may be empty. */
reading_question reading_about_stand_in(designer *app, const char *reason, const mw_node *source);

/* Selects a source whose ports could not be inferred, on the setting that `reason` names. */
void sources_ask_for_setting(designer *app, uint32_t id, const mw_error *reason);
/* Says so if inference has notes on the source, or left a port a string for want of a setting. */
void sources_mention_doubt(designer *app);
/* Says what that could not, since the doubts were not known yet, unless something else has been said. */
void sources_mention_doubt_if_due(designer *app);
