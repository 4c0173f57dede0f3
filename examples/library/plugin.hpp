#pragma once

/// What the shared library offers. Returns 0, or prints the cause of a failure and returns 2.
extern "C" int render_to_file(const char* input, const char* output);
