#include "harness/report/junit.h"

#include "harness/cli/console.h"
#include "oracle/files.h"

#include <libxml/xmlwriter.h>

static void write_attribute(xmlTextWriter *writer, const char *name, const char *text) {
    g_autofree char *safe = printable(text, -1);
    xmlTextWriterWriteAttribute(writer, BAD_CAST name, BAD_CAST safe);
}

static void write_testcase(xmlTextWriter *writer, const JunitCase *test) {
    static const char *const elements[JUNIT_RESULT_COUNT] = {NULL, "failure", "error", "skipped"};
    xmlTextWriterStartElement(writer, BAD_CAST "testcase");
    write_attribute(writer, "classname", test->class_name);
    write_attribute(writer, "name", test->name);
    xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "time", "%.3f", test->seconds);
    if (elements[test->result]) {
        xmlTextWriterStartElement(writer, BAD_CAST elements[test->result]);
        if (test->message) write_attribute(writer, "message", test->message);
        g_autofree char *details = printable(test->details ? test->details : "", -1);
        xmlTextWriterWriteString(writer, BAD_CAST details);
        xmlTextWriterEndElement(writer);
    }
    xmlTextWriterEndElement(writer);
}

static void write_totals(xmlTextWriter *writer, const JunitCase *cases, size_t count) {
    static const char *const totals[JUNIT_RESULT_COUNT] = {NULL, "failures", "errors", "skipped"};
    size_t results[JUNIT_RESULT_COUNT] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        results[cases[i].result]++;
        seconds += cases[i].seconds;
    }
    xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "tests", "%zu", count);
    for (int result = JUNIT_FAILED; result < JUNIT_RESULT_COUNT; result++) {
        xmlTextWriterWriteFormatAttribute(writer, BAD_CAST totals[result], "%zu", results[result]);
    }
    xmlTextWriterWriteFormatAttribute(writer, BAD_CAST "time", "%.3f", seconds);
}

bool junit_write(const char *path, const char *suite, const JunitCase *cases, size_t count, GError **error) {
    xmlBuffer *buffer = xmlBufferCreate();
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    xmlTextWriter *writer = xmlNewTextWriterMemory(buffer, 0);
    xmlTextWriterSetIndent(writer, 1);
    xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL);
    xmlTextWriterStartElement(writer, BAD_CAST "testsuites");
    xmlTextWriterStartElement(writer, BAD_CAST "testsuite");
    write_attribute(writer, "name", suite);
    write_totals(writer, cases, count);
    for (size_t i = 0; i < count; i++) write_testcase(writer, &cases[i]);
    xmlTextWriterEndDocument(writer);
    xmlFreeTextWriter(writer);
    bool written = replace_file(path, (const char *)xmlBufferContent(buffer), xmlBufferLength(buffer), error);
    xmlBufferFree(buffer);
    return written;
}
