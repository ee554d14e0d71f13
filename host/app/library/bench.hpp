#pragma once

// A session that stays open: the simulator, the netlist that says which of its bits are known, and perhaps a board.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/app/project/project.hpp"
#include "host/run/pipeline/meter.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/targets/board_image.hpp"
#include "host/run/targets/history.hpp"
#include "host/run/targets/simulators.hpp"

namespace hilt {

class Bench {
public:
    /// What one test gave.
    struct Outcome {
        MaskedTrace outputs;                   ///< `care` has the bits that are known, and free of earlier tests.
        std::optional<MaskedTrace> simulated;  ///< If the outputs are a board's.
    };

    /// Opens the target that the project names. The design must outlive the bench.
    Bench(const Design& design, Project project);

    std::vector<Outcome> run(std::span<const Test> tests);
    /// A report of points and coverage alone. `proofs` are those already known, for the project's criterion.
    Report measure(std::span<const Test> tests, Findings proofs);

    [[nodiscard]] const Project& project() const { return project_; }
    [[nodiscard]] Predictor& predictor() { return predictor_; }
    [[nodiscard]] Target& simulator() const { return rig_.responder(); }
    [[nodiscard]] std::string kind() const { return project_.on_board ? "board" : simulator().info().kind; }
    /// Of building the board's image.
    [[nodiscard]] std::vector<Diagnostic> warnings() const;

private:
    /// A null `counter` measures nothing.
    std::vector<Outcome> simulate(std::span<const Test> tests, const Meter::OnCredit& credit);
    void replay_on_board(std::span<const Test> tests, std::span<Outcome> outcomes, const Meter::OnCredit& credit);
    void connect();

    const Design& design_;
    Project project_;
    Predictor predictor_;
    Rig rig_;
    std::optional<BoardImage> image_;
    std::optional<History> history_;
    std::function<bool(const Test&)> needs_power_up_;  ///< For the tests that the board is running.
    std::unique_ptr<BoardTarget> board_;
};

}  // namespace hilt
