#pragma once

/* Marks the public surface; everything else in the shared library is hidden. */
#define LDPC_API __attribute__((visibility("default")))
