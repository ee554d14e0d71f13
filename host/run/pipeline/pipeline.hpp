#pragma once

// The one way in which tests run: source -> blocks -> netlist, simulator, model and device -> cross-check -> recorder
// -> judge. It streams, on all cores.

#include <array>
#include <functional>
#include <optional>

#include "host/run/pipeline/played_block.hpp"
#include "host/run/targets/simulators.hpp"

namespace hilt {

/// Whose evaluations of the decisions a run needs.
enum class Probes : std::uint8_t {
    none,
    netlist,    ///< They earn no coverage, and only tell which tests would.
    simulator,  ///< Beside the netlist's.
    device,     ///< Beside both.
};

/// A target that is not trusted to repeat itself, such as a board. It plays each block after the simulator has.
struct Device {
    Target& target;
    bool has_played = false;
    std::optional<Diagnostic> failure;  ///< While it has one, it gets no block.
};

/// What to do with the blocks of one run. Whatever it points to must outlive that.
struct Plan {
    Oracle* model = nullptr;
    Device* device = nullptr;
    /// The caller may read any known output after the opening, so the device must give those as from power-up.
    bool reads_all = false;
    Probes probes = Probes::none;
    /// These two get the blocks one at a time, in order. They may run at once, on different threads.
    std::function<void(PlayedBlock&)> record;
    /// False ends the run. `record` may have seen later blocks by then.
    std::function<bool(const PlayedBlock&)> judge;
};

class Pipeline {
public:
    /// The design and the simulators must outlive it.
    Pipeline(const Design& design, const Simulators& simulators, std::size_t jobs)
        : design_(design), simulators_(simulators), jobs_(jobs) {}

    [[nodiscard]] const Design& design() const { return design_; }
    /// The simulator whose responses are judged.
    [[nodiscard]] Target& simulator() const { return simulators_.responder(); }
    /// Each kind is made when it is first needed.
    Predictor& predictor(bool has_probes);

    /// Throws a tool error if a simulator and the netlist disagree on an output, and whatever the source, a target or
    /// the plan throws for the earliest block.
    void run(Source& source, const Plan& plan);

private:
    const Design& design_;
    const Simulators& simulators_;
    std::size_t jobs_;
    std::array<std::optional<Predictor>, 2> predictors_;
};

}  // namespace hilt
