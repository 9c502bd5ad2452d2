/* The reduction passes. Each edits the places that draft_takes chooses; passes.c gives their order. */
#pragma once

#include "fuzz/model/outline.h"
#include "fuzz/model/output.h"
#include "harness/reduce/splice.h"

/* A pass has one of these four functions. The last three are called for each class or method, on a copy to edit. */
typedef struct {
    const char *name;
    void (*edit_case)(Draft *draft);
    void (*edit_class)(Draft *draft, ClassModel *klass);
    void (*edit_code)(CodeEdit *edit);
    /* For a class that the writer cannot reproduce. It must leave fewer bytes. */
    void (*edit_bytes)(Draft *draft, const Outline *outline, Output *file);
    int variant;
    FactKind needs;
    bool singly;    /* its places are tried one at a time, and only once */
    bool exclusive; /* an edit would undo the one before, so the first that is kept ends the pass */
} Pass;

/* Each ends with a pass that has no name. A round runs them in this order. The second is for a large program alone, and
 * is run for as long as it finds much. */
extern const Pass isolating_passes[], large_program_passes[], reduce_passes[];

/* isolate.c */
enum { ISOLATE_AT_ZERO, ISOLATE_IN_PLACE }; /* where an array's element is put */
void isolate_divergence(Draft *draft);

/* dependencies.c */
enum { ROOT_MAIN, ROOTS_THAT_RAN };
enum { DROP_UNNEEDED, KEEP_ALL }; /* which of the methods that never run stay, as stubs */
void drop_unreached_methods(Draft *draft);
void drop_unreferenced(Draft *draft);

/* calls.c */
void empty_costly_methods(Draft *draft);
void call_directly(Draft *draft);

/* classes.c */
void drop_classes(Draft *draft);
void merge_classes(Draft *draft);
void drop_methods(Draft *draft, ClassModel *klass);
void drop_fields(Draft *draft, ClassModel *klass);
void empty_method(Draft *draft, const ClassModel *klass, MemberModel *method);
void empty_methods(Draft *draft, ClassModel *klass);
void drop_supertypes(Draft *draft, ClassModel *klass);
void simplify_flags(Draft *draft, ClassModel *klass);

/* attributes.c */
enum { CUT_ROWS, CUT_BODY_BYTES };
void drop_attributes(Draft *draft, ClassModel *klass);
void cut_attributes(Draft *draft, ClassModel *klass);

/* names.c */
void rename_classes(Draft *draft);
void rename_members(Draft *draft);

/* methods.c */
enum { LIMIT_EXACT, LIMIT_ONE_LESS, LIMIT_AS_FAR_OFF };
void repair_method(CodeEdit *edit);
void repair_stack_map(CodeEdit *edit);
void drop_frames(CodeEdit *edit);
void repair_limits(CodeEdit *edit);
void make_entry(CodeEdit *edit);
void pack_locals(CodeEdit *edit);

/* parameters.c */
void drop_parameters(Draft *draft);

/* control.c */
enum { END_BY_RETURN, END_WITH_TOP, END_BY_THROW };
void skip_unreached_blocks(CodeEdit *edit);
void end_early(CodeEdit *edit);
void throw_instead(CodeEdit *edit);
void start_late(CodeEdit *edit);
void fall_through(CodeEdit *edit);
void always_jump(CodeEdit *edit);
void drop_switch_cases(CodeEdit *edit);
void pull_up_targets(CodeEdit *edit);
void inline_subroutine(CodeEdit *edit);
void drop_handlers(CodeEdit *edit);
void catch_everything(CodeEdit *edit);

/* ranges.c */
enum { VALUE_LAST_SEEN, VALUE_FIRST_SEEN, VALUE_ZERO, VALUE_ONE };
void cut_ranges(CodeEdit *edit);
void cut_windows(CodeEdit *edit); /* the variant is their length */
void cut_statements(CodeEdit *edit);
void fold_expressions(CodeEdit *edit);
void hoist_constants(CodeEdit *edit);
void drop_unused_values(CodeEdit *edit);
void delete_instructions(CodeEdit *edit);

/* constants.c */
void simplify_constants(CodeEdit *edit);
void simplify_operands(CodeEdit *edit);

/* bytes.c */
enum { CUT_JUMPS, CUT_INSTRUCTIONS, CUT_BYTES };
void drop_parts(Draft *draft, const Outline *outline, Output *file);
void cut_code(Draft *draft, const Outline *outline, Output *file);
void drop_constants(Draft *draft, const Outline *outline, Output *file);
void empty_constants(Draft *draft, const Outline *outline, Output *file);
void delete_bytes(Draft *draft, const Outline *outline, Output *file);
