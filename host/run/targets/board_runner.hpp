#pragma once

// A design on an FPGA, as a Target.

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "hil/core/target.hpp"
#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"
#include "host/run/targets/board_options.hpp"

namespace hilt {

/// A block's `care` says which outputs must be as they would be from power-up, and so must the evaluations if it is
/// measured. The FPGA is restarted for the sake of those alone. A layout must be that of a Predictor with probes.
///
/// play() throws if the image cannot be built or the board cannot be opened. A later failure is in Played, and a block
/// that starts a new test then connects again.
class BoardRunner : public Target {
public:
    /// Throws what the build of the image threw, if that has ended.
    virtual void check_build() const = 0;
    /// Waits for the image, and programs the board unless it holds that. The first block does so too.
    virtual void connect() = 0;
    /// Says whether record() is to list the coming tests. At first it does not.
    virtual void keep_unbroken(bool is_listed) = 0;
    /// Of building the image. It waits for that.
    [[nodiscard]] virtual std::vector<Diagnostic> warnings() const = 0;
    /// All but what was compared, once it has connected.
    [[nodiscard]] virtual BoardRun record() const = 0;
};

/// Takes a line for the user.
using Tell = std::function<void(std::string_view)>;

/// Finds the board, and starts to build its image. The design must outlive the target. With probes, the caller must
/// have proved that they change nothing before it plays a block.
std::unique_ptr<BoardRunner> open_board(const Design& design, BoardOptions options, std::size_t jobs, Tell progress,
                                        Tell note);

}  // namespace hilt
