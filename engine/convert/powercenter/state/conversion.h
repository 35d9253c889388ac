/* One mapping while it is converted. Its instances and connectors become a graph of nodes and ports; then each node
 * that reaches a target is written, after those that feed it. */
#pragma once

#include "engine/convert/powercenter/read/items.h"
#include "engine/value/value.h"

typedef struct mw_pc_node mw_pc_node;
typedef struct mw_pc_port mw_pc_port;
typedef struct mw_pc_conversion mw_pc_conversion;
typedef MW_VEC(mw_pc_port *) mw_pc_ports;

/* What a whole link from a written node brings. */
typedef struct mw_pc_outlet {
    const char *link; /* NODE or NODE.GROUP */
    mw_pc_ports ports;
} mw_pc_outlet;

struct mw_pc_port {
    const mw_pc_item *item;
    mw_pc_node *node;
    const char *original, *name;
    mw_datatype datatype; /* as the export declares it */
    mw_datatype carried;  /* as the document has it, which leaves out conversions that change no value */
    bool is_input, is_output, is_variable;
    bool is_linked;               /* onward */
    bool is_read;                 /* it is linked to a node that runs */
    mw_pc_port *from;             /* by its connector */
    const mw_pc_outlet *outlet;   /* once its node is written */
    const mw_pc_port *stands_for; /* the port that has its values, where it has none of its own in the document */
    const char *if_null;          /* a default that the ports which read it apply */
};

typedef enum mw_pc_role { MW_PC_SOURCE, MW_PC_LOOKUP, MW_PC_TARGET, MW_PC_TRANSFORMATION, MW_PC_ROLE_COUNT } mw_pc_role;

struct mw_pc_node {
    const mw_pc_item *instance;
    const mw_pc_item *definition; /* NULL when the export lacks it */
    const mw_pc_node *owner;      /* the mapplet that it was copied from, or NULL */
    mw_pc_role role;
    const char *type;         /* PowerCenter's, such as "Lookup Procedure" */
    const char *original;     /* the instance's name */
    const char *session_name; /* "mapplet.instance" inside a mapplet */
    const char *name;
    mw_pc_ports ports;
    mw_name_index port_index; /* by original name */
    const char *mapplet_file; /* of a mapplet that is not copied in */
    bool is_copied_in;        /* a mapplet whose nodes stand in its place */
    bool runs, is_written;
    unsigned walk; /* the last that visited it */
    mw_element *element;
};

struct mw_pc_conversion {
    mw_arena *arena;
    const mw_import_files *files;
    const mw_import_options *options;
    const mw_pc_item *mapping;
    const mw_pc_item *session, *task_instance; /* or NULL */
    mw_document *document;
    mw_diags *notes;
    bool is_exact;
    MW_VEC(mw_pc_node *) nodes;
    mw_strings names;
    mw_pc_items variables;
    MW_VEC(const mw_element *) floating_columns; /* the ports that read a float of a table */
    size_t parameter_count;
    unsigned walks;
};

/* graph.c */

/* False after reporting a limit. */
bool mw_pc_build_graph(mw_pc_conversion *c);
mw_pc_port *mw_pc_find_port(const mw_pc_node *node, const char *original);
/* The node with this original name that stands in the same mapping or mapplet as `beside`, or NULL. */
mw_pc_node *mw_pc_find_node(const mw_pc_conversion *c, const mw_pc_node *beside, const char *original, mw_pc_role role);
bool mw_pc_has_flag(const mw_pc_port *port, const char *flag);
/* Whether two ports of one node are in the same input group. */
bool mw_pc_share_input(const mw_pc_port *a, const mw_pc_port *b);
bool mw_pc_has_type(const mw_pc_node *node, const char *type);
/* `wanted` as a name that no node has yet, which is then taken. */
const char *mw_pc_claim_name(mw_pc_conversion *c, const char *wanted);

/* reach.c */

/* Settles `runs` and `is_read`. */
void mw_pc_mark_what_runs(mw_pc_conversion *c);
bool mw_pc_is_fed(const mw_pc_node *node);
/* Whether `reader` runs, and has a link from the node. */
bool mw_pc_reads_from(const mw_pc_node *reader, const mw_pc_node *node);
bool mw_pc_is_evaluated(const mw_pc_port *port);
/* Keeps the logic of a node that does not run, as a comment. */
void mw_pc_write_idle(mw_pc_conversion *c, const mw_pc_node *node);

/* rowless.c */

void mw_pc_give_rows(mw_pc_conversion *c);

/* differences.c */

void mw_pc_report_differences(mw_pc_conversion *c);

/* types.c */

/* Of a port, or of a field under its database's name for the type. */
mw_datatype mw_pc_datatype(const mw_pc_item *item);
/* Whether entering a port of datatype `to` can change a value. */
bool mw_pc_converts(const mw_pc_conversion *c, mw_datatype from, mw_datatype to);
void mw_pc_set_datatype(mw_pc_conversion *c, mw_element *element, mw_datatype datatype);
bool mw_pc_is_relational(const mw_pc_item *definition);

/* session.c */

void mw_pc_apply_session(mw_pc_conversion *c);
/* As the session, the instance or the definition has it, in that order. NULL when there is none, or it is blank. */
const char *mw_pc_setting(const mw_pc_conversion *c, const mw_pc_node *node, const char *name);
bool mw_pc_setting_is(const mw_pc_conversion *c, const mw_pc_node *node, const char *name, const char *value);
const char *mw_pc_session_setting(const mw_pc_conversion *c, const char *name);
/* Whether the session gives the node a reader or writer whose name holds this word. */
bool mw_pc_session_uses(const mw_pc_conversion *c, const mw_pc_node *node, const char *word);
/* Its FLATFILE, or NULL. */
const mw_pc_item *mw_pc_flat_file(const mw_pc_conversion *c, const mw_pc_node *node);
/* Sets `connection` to a parameter. `otherwise` names it where the export does not. */
void mw_pc_set_connection(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element, const char *otherwise);

/* Reports the partitions after the first, whose settings are not applied. */
void mw_pc_check_partitions(mw_pc_conversion *c, const mw_pc_node *node);

/* workflow.c */

void mw_pc_keep_tasks(mw_pc_conversion *c);

/* order.c */

uint32_t mw_pc_load_order(const mw_pc_conversion *c, const mw_pc_node *target);
/* Warns if a source that feeds the target reads what an earlier target writes. */
void mw_pc_check_load_order(mw_pc_conversion *c, const mw_pc_node *target, const mw_element *source);

/* parameters.c */

void mw_pc_write_variables(mw_pc_conversion *c);
/* Declares the parameter unless it is built in or there already, and gives it in that last case too. */
mw_element *mw_pc_need_parameter(mw_pc_conversion *c, mw_str name, const char *value, const char *description);
/* The name at the start of the text, as a path or SQL spells a parameter's. */
mw_str mw_pc_leading_name(const char *text);

/* sql.c */

/* Adds a child such as <query>, unless `sql` is NULL. */
void mw_pc_add_sql(mw_pc_conversion *c, mw_element *parent, const char *tag, const char *sql);
/* An override as it is or, when it is one parameter, such that `otherwise` stands while that is empty. */
const char *mw_pc_override(mw_pc_conversion *c, const char *override, const char *otherwise);
/* Declares the parameters that SQL and tables' names use, as values or as SQL. */
void mw_pc_declare_sql_parameters(mw_pc_conversion *c);

/* expressions.c, functions.c and remedies.c */

/* With each :UDF. call written out. Where that cannot be done the text stays, for the checker to refuse. */
const char *mw_pc_expand_functions(mw_pc_conversion *c, const mw_pc_node *node, const char *text);
/* With the node's ports and the lookups under their names here. NULL for a blank one. */
const char *mw_pc_expression(mw_pc_conversion *c, const mw_pc_node *node, const char *text);
/* Its own default, or NULL for none and for PowerCenter's standard one. */
const char *mw_pc_default(mw_pc_conversion *c, const mw_pc_port *port);
/* Adds the <variable> and <output> elements, and offers the outputs. */
void mw_pc_add_computed_ports(mw_pc_conversion *c, mw_pc_node *node, mw_pc_outlet *outlet);
/* The plan of the document so far, which the caller frees. */
struct mw_plan *mw_pc_check(const mw_pc_conversion *c);
/* Spells out the conversions that PowerCenter makes by itself, and reports the errors that remain. */
void mw_pc_apply_remedies(mw_pc_conversion *c);

/* links.c */

mw_pc_outlet *mw_pc_new_outlet(mw_pc_conversion *c, const char *link);
void mw_pc_offer(mw_pc_conversion *c, mw_pc_outlet *outlet, mw_pc_port *port);
/* Adds the <input> elements that feed these ports, and offers those that are outputs too. The last two may be NULL. */
void mw_pc_add_inputs(mw_pc_conversion *c, mw_element *element, const mw_pc_ports *ports, const char *group,
                      mw_pc_outlet *outlet);
mw_pc_ports mw_pc_input_ports(mw_pc_conversion *c, const mw_pc_node *node);

/* files.c */

typedef struct mw_pc_file_settings {
    const char *folder, *file; /* the names of the session's settings */
    const char *usual_folder, *extension;
} mw_pc_file_settings;

void mw_pc_set_file(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element,
                    const mw_pc_file_settings *settings);
/* Sets the format and what goes with it, on a source or a target. Returns whether its columns have fixed widths. */
bool mw_pc_set_layout(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element);
/* Sets how a date is spelt, and returns the width that goes with that. */
uint32_t mw_pc_set_date_format(mw_pc_conversion *c, const mw_pc_node *node, const mw_pc_item *field, mw_element *port);
void mw_pc_check_number_format(mw_pc_conversion *c, const mw_pc_port *field);
void mw_pc_set_code_page(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element, const char *key);
/* Sets how fixed records end, and how they spell NULL and blanks. */
void mw_pc_set_records(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element);

/* Each of these writes one type of node. */

typedef void mw_pc_writer(mw_pc_conversion *c, mw_pc_node *node);
mw_pc_writer mw_pc_write_qualifier, mw_pc_write_cobol_source, mw_pc_write_xml_source, mw_pc_write_target,
    mw_pc_write_lookup;
mw_pc_writer mw_pc_write_expression, mw_pc_write_filter, mw_pc_write_router, mw_pc_write_aggregator, mw_pc_write_joiner,
    mw_pc_write_union;
mw_pc_writer mw_pc_write_sorter, mw_pc_write_rank, mw_pc_write_normalizer, mw_pc_write_sequence,
    mw_pc_write_update_strategy;
mw_pc_writer mw_pc_write_transaction_control, mw_pc_write_mapplet, mw_pc_write_mapplet_input,
    mw_pc_write_mapplet_output;

/* sources.c: the source that a qualifier reads first, or NULL. */
mw_pc_node *mw_pc_source_of(mw_pc_conversion *c, const mw_pc_node *qualifier);
/* Starts the <source> of a qualifier, under the name of the source if that is free. */
mw_element *mw_pc_start_source(mw_pc_conversion *c, mw_pc_node *qualifier, mw_pc_node *source);
/* Adds a <port> to a source. */
mw_element *mw_pc_add_column(mw_pc_conversion *c, mw_element *source, const mw_pc_port *port, const char *name,
                             mw_datatype datatype);
/* Makes `source` read the node's flat file, and gives the <port> of each field its place and format. */
void mw_pc_read_flat_file(mw_pc_conversion *c, const mw_pc_node *node, mw_element *source, const mw_pc_ports *fields);
void mw_pc_set_source_file(mw_pc_conversion *c, const mw_pc_node *node, mw_element *element);
/* normalizers.c: gives the node's element the keys and column IDs that are read, and offers them. */
void mw_pc_add_generated_ports(mw_pc_conversion *c, mw_pc_node *node, mw_pc_outlet *outlet);

/* outputs.c */

/* The name for a file that no session names: `usual`, unless another mapping writes that. */
const char *mw_pc_own_output(mw_pc_conversion *c, const mw_pc_node *target, const char *usual);
/* Lets targets that write one file do so. */
void mw_pc_settle_shared_files(mw_pc_conversion *c);

/* digits.c and leniency.c, once every node is written */

void mw_pc_keep_digits(mw_pc_conversion *c);
void mw_pc_settle_leniency(mw_pc_conversion *c);

/* elements.c */

/* Adds the node's element, with its name and description. */
mw_element *mw_pc_start(mw_pc_conversion *c, mw_pc_node *node, const char *tag);
mw_element *mw_pc_add(mw_pc_conversion *c, mw_element *parent, const char *tag, const char *name);
void mw_pc_set(mw_pc_conversion *c, mw_element *element, const char *key, const char *value);
void mw_pc_set_number(mw_pc_conversion *c, mw_element *element, const char *key, uint64_t number);
void mw_pc_set_flag(mw_pc_conversion *c, mw_element *element, const char *key, bool value);
/* Adds a name to a list of ports. */
void mw_pc_list(mw_pc_conversion *c, mw_element *element, const char *key, const char *name);
void mw_pc_describe(mw_pc_conversion *c, mw_element *element, const mw_pc_item *item);
void mw_pc_comment(mw_pc_conversion *c, mw_element *parent, const char *format, ...) MW_PRINTF(3);
/* Where the text has the name as a whole word, or NULL. */
const char *mw_pc_find_word(const char *text, const char *name);
/* Whether a setting seems to be a password, or to hold one. */
bool mw_pc_is_secret(mw_pc_conversion *c, const char *name, const char *value);
/* Trimmed, with LF line ends. */
const char *mw_pc_tidy(mw_pc_conversion *c, const char *text);
/* `node` may be NULL. An error names a part that is left out, and leaves a placeholder for it. */
void mw_pc_note(mw_pc_conversion *c, mw_level level, const mw_pc_node *node, const char *format, ...) MW_PRINTF(4);
/* Keeps the text of a shell command, if there is one. */
void mw_pc_keep_command(mw_pc_conversion *c, const mw_pc_node *node, mw_element *parent, const char *what,
                        const char *command);
/* Writes a node that cannot run, with its ports, links and settings. `what` says what it was. */
void mw_pc_write_placeholder(mw_pc_conversion *c, mw_pc_node *node, const char *what);
