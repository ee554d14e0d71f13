#include "host/app/merge/merge.hpp"

#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"

namespace hilt::cli {

ExitStatus merge_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        options.progress("merging");
        return merge::merge_folders(project.results);
    });
}

}  // namespace hilt::cli
