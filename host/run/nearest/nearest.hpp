#pragma once

// Says of each unknown how near the tests come. It reads only a finished report, so it is the same for every command,
// and names the tests as that report does.

#include "host/evidence/report/report.hpp"

namespace hilt {

/// Fills Finding::nearest for the unknown objectives, but for those whose test has failed or is in another shard. Its
/// work has a fixed bound, and its result does not depend on time.
void add_approaches(Report& report);

}  // namespace hilt
