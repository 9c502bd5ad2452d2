#include "harness/conform/scoreboard.h"

#include "harness/cli/console.h"

enum { LONGEST_HEADING = 24 };

typedef struct {
    const char *name;
    size_t cases;
    size_t (*grades)[GRADE_COUNT]; /* for each subject */
} Section;

typedef VEC(Section) Sections;

static void tally(const Conformance *conformance, const SuiteCase *entry, Section *section) {
    size_t subjects = conformance->panel->subjects.count;
    if (!section->grades) section->grades = g_malloc0_n(subjects, sizeof *section->grades);
    section->cases++;
    for (size_t i = 0; i < subjects; i++) section->grades[i][conformance_result(conformance, entry, i)->grade]++;
}

/* 2.8 comes before 2.10. */
static int compare_sections(const void *a, const void *b) {
    return strverscmp(((const Section *)a)->name, ((const Section *)b)->name);
}

/* The last is the total. */
static Sections count_sections(const Conformance *conformance) {
    Sections sections = {0};
    Section total = {.name = "All"};
    VEC_FOREACH (entry, conformance->suite->cases) {
        if (!entry->selected) continue;
        if (!sections.count || !g_str_equal(VEC_LAST(sections).name, entry->section)) {
            VEC_PUSH(sections, (Section){.name = entry->section});
        }
        tally(conformance, entry, &VEC_LAST(sections));
        tally(conformance, entry, &total);
    }
    if (sections.count) qsort(sections.items, sections.count, sizeof(Section), compare_sections);
    VEC_PUSH(sections, total);
    return sections;
}

static char *grades_cell(const size_t *grades) {
    GString *cell = g_string_new(NULL);
    g_string_printf(cell, "%zu", grades[GRADE_PASSED]);
    for (Grade grade = 0; grade < GRADE_COUNT; grade++) {
        if (grade != GRADE_PASSED && grades[grade])
            g_string_append_printf(cell, ", %zu %s", grades[grade], grade_name(grade));
    }
    return g_string_free(cell, false);
}

/* Names stay text in Markdown. */
static char *text_cell(const char *text) {
    g_autofree char *safe = printable(text, -1);
    GString *cell = g_string_new(NULL);
    for (const char *next = g_strdelimit(safe, "\n\t", ' '); *next; next++) {
        if (strchr("\\|<[`*", *next)) g_string_append_c(cell, '\\');
        g_string_append_c(cell, *next);
    }
    return g_string_free(cell, false);
}

/* `cells` holds the rows one after another, the headings first. */
static void append_grid(GString *out, const GPtrArray *cells, size_t columns) {
    g_autofree long *widths = g_new0(long, columns);
    for (size_t i = 0; i < cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(cells->pdata[i], -1));
    for (size_t i = 0; i < cells->len; i++) {
        int padding = (int)(widths[i % columns] - g_utf8_strlen(cells->pdata[i], -1));
        g_string_append_printf(out, "| %s%*s %s", (char *)cells->pdata[i], padding, "", (i + 1) % columns ? "" : "|\n");
        for (size_t column = 0; i + 1 == columns && column < columns; column++) {
            g_autofree char *rule = g_strnfill(widths[column] + 2, '-');
            g_string_append_printf(out, "|%s%s", rule, column + 1 < columns ? "" : "|\n");
        }
    }
}

char *scoreboard(const Conformance *conformance) {
    size_t subjects = conformance->panel->subjects.count;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) legend = g_string_new(NULL);
    g_ptr_array_add(cells, g_strdup("Section"));
    g_ptr_array_add(cells, g_strdup("Cases"));
    for (size_t i = 0; i < subjects; i++) {
        g_autofree char *name = text_cell(conformance->panel->subjects.items[i]->name);
        bool fits = strlen(name) <= LONGEST_HEADING;
        g_ptr_array_add(cells, fits ? g_strdup(name) : g_strdup_printf("JVM %zu", i + 1));
        if (!fits) g_string_append_printf(legend, "\nJVM %zu is %s\n", i + 1, name);
    }
    Sections sections = count_sections(conformance);
    VEC_FOREACH (section, sections) {
        g_ptr_array_add(cells, text_cell(section->name));
        g_ptr_array_add(cells, g_strdup_printf("%zu", section->cases));
        for (size_t i = 0; i < subjects; i++) g_ptr_array_add(cells, grades_cell(section->grades[i]));
        g_free(section->grades);
    }
    VEC_FREE(sections);
    GString *out = g_string_new(NULL);
    append_grid(out, cells, 2 + subjects);
    return g_string_free(g_string_append(out, legend->str), false);
}
