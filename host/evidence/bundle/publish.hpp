#pragma once

#include "host/evidence/bundle/publication.hpp"
#include "host/evidence/report/report.hpp"
#include "host/evidence/views/output_files.hpp"

namespace hilt {

/// Throws an input error if publish() could not use the folder. It changes nothing, and is quick.
void check_output_folder(const fs::path& folder);

/// Writes the report, its views and the bundle's other files, and removes what is left of
/// hilt's earlier run. Nothing is replaced until everything has been written beside it. `input`, which may be empty,
/// is never changed, and nor is a file that hilt did not write or that was edited since: hilt's takes another name.
OutputFiles publish(const Report& report, const fs::path& folder, const fs::path& input = {},
                    const EarlyHashes& early = {});

}  // namespace hilt
