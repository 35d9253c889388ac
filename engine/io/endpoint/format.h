/* A format is one descriptor, and a line in formats/registry.c. A database is one too. Code outside a format's folder
 * goes by what the descriptor says, never by its name. Any member but the name may be left out. */
#pragma once

#include "engine/io/guess/type_guess.h"
#include "engine/model/check/builder.h"
#include "engine/run/op.h"

typedef struct mw_endpoint mw_endpoint;

typedef enum mw_pairing_way {
    MW_PAIR_BY_HEADING,
    MW_PAIR_BY_NAME,
    MW_PAIR_BY_POSITION,
    MW_PAIR_BY_PLACE, /* offset and width */
    MW_PAIR_BY_PATH,
    MW_PAIR_BY_FIELD, /* by heading, and the ports keep the order of the record */
} mw_pairing_way;

/* How ports find their columns, by which those that are inferred again are paired with those that a node has. */
typedef struct mw_pairing {
    mw_pairing_way way;
    /* Where a setting of the node decides the way. Inferring again leaves that setting as it is. */
    const char *setting;
    mw_pairing_way (*way_of)(const mw_element *node);
    void (*simplify_path)(char *path); /* so that two spellings of one path are equal */
} mw_pairing;

/* A setting that inference may choose, and then lists in the source's `guessed`. */
typedef struct mw_guessable {
    const char *key;
    bool counts_lines; /* it is listed with its value, so that one which is edited by hand is no longer a guess */
} mw_guessable;

typedef MW_VEC(mw_usual_value) mw_usual_values;

typedef struct mw_format {
    const char *name;
    const char *const *extensions; /* of the files that get this format as new sources */
    /* The same by a file's first bytes, where no format has its extension, or several do. */
    bool (*recognises)(const char *path, mw_str start);

    /* MW_PROPS and MW_CHILDREN, which follow the common ones. See mw_variants for the rules. */
    mw_schema source, source_port, target, target_port;

    bool uses_connection;     /* a node has this format by giving a `connection`, in place of `file` and `format` */
    bool needs_seek;          /* it reads at offsets. For mw_inflow_options; records/ passes it on */
    bool has_file_name_port;  /* its reader fills endpoint->file_name */
    bool holds_true_dates;    /* beside text, so a source port's `format` may never have read its values */
    bool writes_file_per_row; /* its writer names the files itself */
    bool gathers_targets;     /* targets that name one file are parts of it, which its writer puts together */
    bool writes_raw_json;     /* its writer tells a value that has the mark of mw_raw_json from a string */
    bool loads_duckdb;        /* to read or write, so the program may have to start with its C++ library */
    bool has_ruler;           /* the designer can draw its ports' `offset` and `width` over the lines */

    /* Checks the node's settings and sets endpoint->data. A source's may add ports. Each goes with its op below. */
    void (*check_source)(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
    void (*check_target)(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
    /* Puts an op around node->op, once a target is checked. It does so even when a plain file stands in. */
    void (*restrict_writer)(mw_builder *builder, mw_node *node);
    /* The node's op, which the kind hands over through node->op. A reader pumps node->outputs.items[0] in `finish`. A
     * writer counts MW_TALLY_WRITTEN, and in a dry run does only that and its own checks of each row. */
    const mw_op_type *reader, *writer;
    /* What the writer makes of a value, not NULL, in a row that it has accepted. NULL where it changes none. */
    mw_value (*as_written)(mw_arena *arena, const mw_endpoint *endpoint, size_t column, mw_value value);
    const struct mw_source_file_type *source_file; /* the reverse of its reader: see source_file.h */
    /* Adds <port> children to `element`, the node's element in an unshared copy of its document. */
    mw_status (*infer_ports)(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                             mw_error *error);
    /* Guesses the types of the ports that a source has, under its settings as they are. The result lives in
     * inference->arena, and stays zeroed if the source cannot be read as it is. NULL where values are not text. */
    mw_status (*guess_types)(const mw_node *node, const mw_inference *inference, mw_port_guesses *found,
                             mw_error *error);
    /* As mw_widen_ports, on the node's element in `document`. */
    mw_status (*widen_ports)(const mw_node *node, mw_document *document, uint64_t rows, const atomic_bool *cancel,
                             size_t *widened, mw_error *error);
    /* What a source's own file offers for a setting, such as the names of its sheets. */
    mw_usual_values (*list_values)(mw_arena *arena, const mw_node *node, const char *key, const atomic_bool *cancel);

    /* For inferring again. */
    const mw_guessable *guessable; /* ends in a NULL key */
    mw_pairing pairing;
    /* Settings of the node and its ports, and tags of its children, that inference replaces even if they were edited.
     */
    const char *const *always_inferred;
    const char *type_setting; /* of a port. When inference changes it, the port's type is inferred too */
} mw_format;

/* That of a node which names none, and of the plain files and texts that stand in for others. */
#define MW_DEFAULT_FORMAT "delimited"

/* Every format, in the order that the designer offers them, the default first; NULL past the last. */
const mw_format *mw_format_at(size_t index);
/* Of a source or target, or of anything in one. The default where it names one that it cannot have. */
const mw_format *mw_format_of(const mw_element *element);
/* For a new source. `start` is empty for a pipe. */
const mw_format *mw_format_for_file(const char *path, mw_str start);
bool mw_formats_share_extension(const mw_format *a, const mw_format *b);
/* The formats that pass the test, for a message: "a", "a or b", "a, b or c". */
const char *mw_format_names(mw_arena *arena, bool (*test)(const mw_format *format));
bool mw_is_always_inferred(const mw_element *element, const char *key);

/* For a property's `applies`. Each is the other's opposite. */
bool mw_uses_file(const mw_element *element);
bool mw_uses_connection(const mw_element *element);

/* For the schemas of the source and the target. */
extern const mw_variants mw_source_variants, mw_source_port_variants, mw_target_variants, mw_target_port_variants;
const char *mw_source_format_at(size_t index);
const char *mw_target_format_at(size_t index);
