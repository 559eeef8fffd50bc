// The JSON keys that say which test is meant, shared by `list` and the reports.
#pragma once

#include "base/json_writer.h"
#include "suite/suite.h"

// Writes `id`, `test_id`, `name`, `suite`, `suite_path`, `script` and `tags` into an open object.
void json_write_test_identity(JsonWriter *writer, const Test *test);
