#pragma once

// For a test that has failed: a small test that fails alike, and its waveform.

#include "host/run/judge/judge.hpp"
#include "host/run/pipeline/pipeline.hpp"

namespace hilt {

/// Gives a failure its shrunk test and its waveform. `test` is as the report keeps it, at least up to its first
/// mismatch. The pipeline must be idle.
void shrink_failure(Failure& failure, const Test& test, const Judged& judged, Pipeline& pipeline, Oracle* model);

}  // namespace hilt
