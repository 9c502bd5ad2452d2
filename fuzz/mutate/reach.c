#include "fuzz/mutate/reach.h"

#include "fuzz/class_path.h"
#include "vm/base/map.h"
#include "vm/classfile/descriptor.h"

#include <glib.h>

typedef struct {
    GHashTable *listed;  /* the rows, by owner, name and descriptor */
    GHashTable *classes; /* the names of the listed members' classes, and of their supertypes */
    GHashTable *members; /* all that those declare, by name and descriptor */
} Reach;

static guint hash_member(gconstpointer key) {
    const LibraryMember *member = key;
    return hash_bytes(member->name, strlen(member->name)) ^ hash_bytes(member->descriptor, strlen(member->descriptor));
}

static gboolean same_signature(gconstpointer left, gconstpointer right) {
    const LibraryMember *a = left, *b = right;
    return g_str_equal(a->name, b->name) && g_str_equal(a->descriptor, b->descriptor);
}

static gboolean same_member(gconstpointer left, gconstpointer right) {
    return same_signature(left, right) &&
           g_str_equal(((const LibraryMember *)left)->owner, ((const LibraryMember *)right)->owner);
}

static void note_member(Reach *reach, ClassPath *jdk, const char *name, const char *descriptor) {
    g_hash_table_add(reach->members, arena_copy(&jdk->arena, &(LibraryMember){.name = name, .descriptor = descriptor},
                                                sizeof(LibraryMember)));
}

static void note_class(Reach *reach, ClassPath *jdk, const char *name) {
    if (!name || *name == '[' || !g_hash_table_add(reach->classes, (char *)name)) return;
    ClassError error;
    const PathClass *klass = class_path_load(jdk, name, &error);
    if (!klass) fatal("cannot read %s from the JDK: %s", name, error.message);
    const ClassFile *file = class_path_file(klass);
    for (size_t i = 0; i < file->field_count; i++)
        note_member(reach, jdk, file->fields[i].name, file->fields[i].descriptor);
    for (size_t i = 0; i < file->method_count; i++)
        note_member(reach, jdk, file->methods[i].name, file->methods[i].descriptor);
    note_class(reach, jdk, file->super_name);
    for (size_t i = 0; i < file->interfaces.count; i++)
        note_class(reach, jdk, pool_text(file, file->interfaces.items[i]));
}

static void *find_reach(void *unused) {
    static Reach reach;
    static ClassPath jdk;
    jdk = class_path_of_jdk();
    reach = (Reach){g_hash_table_new(hash_member, same_member), g_hash_table_new(g_str_hash, g_str_equal),
                    g_hash_table_new(hash_member, same_signature)};
    for (size_t i = 0; i < library_member_count; i++) {
        g_hash_table_add(reach.listed, (void *)&library_members[i]);
        note_class(&reach, &jdk, library_members[i].owner);
    }
    note_class(&reach, &jdk, "java/lang/Cloneable");
    return &reach;
}

static const Reach *the_reach(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_reach, NULL);
}

bool is_case_class(const char *name) {
    if (g_ascii_islower(name[0]) && name[1] == '/') name += 2;
    if (*name != 'T') return false;
    while (g_ascii_isalnum(*name) || *name == '$' || *name == '_') name++;
    return !*name;
}

const LibraryMember *listed_member(const char *owner, const char *name, const char *descriptor) {
    return g_hash_table_lookup(the_reach()->listed,
                               &(LibraryMember){.owner = owner, .name = name, .descriptor = descriptor});
}

/* Any other class would be initialised, with whatever that does. */
static bool may_initialise(const char *name) {
    return !name || *name == '[' || is_case_class(name) || g_hash_table_contains(the_reach()->classes, name);
}

/* A member that none of the known classes declares is the case's own, or is not found. */
static bool may_name(const Symbol *member) {
    bool is_own = is_case_class(member->text);
    if (is_own && *member->name == '<') return true;
    if (!g_hash_table_contains(the_reach()->members,
                               &(LibraryMember){.name = member->name, .descriptor = member->descriptor}))
        return may_initialise(member->text);
    bool inherits = is_own || *member->text == '[';
    return listed_member(inherits ? OBJECT_CLASS : member->text, member->name, member->descriptor) != NULL;
}

static bool is_concatenator(const Symbol *member) {
    return member && tag_is_member(member->tag) && g_str_equal(member->text, "java/lang/invoke/StringConcatFactory");
}

/* The text of any other object may hold its identity hash. */
static bool joins_plain_values(const char *descriptor) {
    if (!is_method_descriptor(descriptor)) return false;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        if (type_is_reference(*type) && !g_str_has_prefix(type, "Ljava/lang/String;")) return false;
    return true;
}

static bool may_use(const Symbol *symbol) {
    if (tag_is_member(symbol->tag)) return may_name(symbol) && !is_concatenator(symbol);
    if (symbol->tag == CONSTANT_InvokeDynamic && is_concatenator(symbol->target->target))
        return may_name(symbol->target->target) && !symbol->argument_count && joins_plain_values(symbol->descriptor);
    for (size_t i = 0; i < symbol->argument_count; i++)
        if (!may_use(symbol->arguments[i])) return false;
    return !symbol->target || may_use(symbol->target);
}

static bool code_keeps_reach(const CodeModel *code) {
    /* Whether the stack or the fuel runs out first is the JVM's choice. */
    VEC_FOREACH (handler, code->handlers)
        if (g_strcmp0(handler->catch_type, "java/lang/StackOverflowError") == 0) return false;
    VEC_FOREACH (insn, code->insns) {
        const Symbol *symbol = insn_symbol(insn);
        if (!symbol) continue;
        if (insn->opcode == OP_new && symbol->tag == CONSTANT_Class ? !may_initialise(symbol->text) : !may_use(symbol))
            return false;
    }
    return true;
}

bool class_keeps_reach(const ClassModel *klass) {
    VEC_FOREACH (name, klass->interfaces)
        if (!may_initialise(*name)) return false;
    VEC_FOREACH (method, klass->methods)
        if ((*method)->code && !code_keeps_reach((*method)->code)) return false;
    /* A finalizer would run after its case. */
    return may_initialise(klass->super_name) && !model_find_member(&klass->methods, "finalize", "()V");
}
