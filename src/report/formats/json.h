// The objects of the JSON reports, which the HTML page carries too. stored.c reads them back.
#pragma once

#include "base/json_writer.h"
#include "report/results.h"

#define REPORT_SCHEMA "snag.run/v1"

// A test object, or for any other entry an object like those in the summary's `errors`.
void json_write_entry(JsonWriter *writer, const Entry *entry);
void json_write_summary(JsonWriter *writer, const Results *results);
