#pragma once

// A design on its targets, with the uses of the pipeline that the commands and the library share.

#include <future>
#include <memory>
#include <optional>
#include <span>

#include "host/app/jobs/jobs.hpp"
#include "host/model/coverage/pairs.hpp"
#include "host/run/pipeline/credit.hpp"
#include "host/run/targets/board_runner.hpp"

namespace hilt {

class Bench {
public:
    /// Finds any board, and starts to build the targets while the caller goes on. Both arguments must outlive it.
    Bench(const Design& design, const SessionOptions& options);

    /// Throws what a build threw, if one has ended.
    void check_builds() const;
    /// Like the next, it waits for the simulators.
    const Simulators& simulators();
    Pipeline& pipeline();
    /// Null if the tests run in simulation alone.
    [[nodiscard]] BoardRunner* board() const { return board_.get(); }
    /// The same for Plan::device.
    Device* device() { return device_ ? &*device_ : nullptr; }

    /// Runs tests on the chosen target. What it measures goes to `on_credit`, and `credit` sees the simulator's steps.
    void measure(Source& source, Plan plan, Credit& credit, const Credit::OnCredit& on_credit);

    /// What one test gave.
    struct Response {
        MaskedTrace outputs;                   ///< `care` has the bits that are known, and free of earlier tests.
        std::optional<MaskedTrace> simulated;  ///< If the outputs are a board's.
    };
    /// It measures nothing, and gives fewer responses than tests only if the board has failed.
    std::vector<Response> respond(std::span<const Test> tests,
                                  const std::function<void(const PlayedBlock&)>& on_block = {});
    /// The tests with the expected values that a report would give them. `model` may be null.
    std::vector<Test> with_checks(std::span<const Test> tests, Oracle* model);
    /// Proofs are about the netlist, and generated tests stay on the paths that it has. Random ones may show that the
    /// simulator has others, or reach what a proof rules out: it then throws a tool error. They earn no coverage.
    void audit(Pairs pairs, const Findings& findings, Credit::OnStep on_step = {});

private:
    const Design& design_;
    const SessionOptions& options_;
    std::unique_ptr<BoardRunner> board_;
    std::optional<Device> device_;
    std::shared_future<Simulators> simulators_;
    std::optional<Pipeline> pipeline_;
};

/// Who judges these tests. `model` may be null.
OracleKind oracle_for(std::span<const Test> tests, const Oracle* model);

}  // namespace hilt
