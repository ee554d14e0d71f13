#pragma once

#include <functional>
#include <map>

#include "host/generate/relations/subject.hpp"

namespace hilt::relations {

/// A sample of each input: what one run of the design takes.
using Stimulus = std::vector<Sample>;

/// Where tests run.
struct Bench {
    /// How many of each test's first rows keep to the assumptions.
    std::function<std::vector<std::size_t>(std::span<const Test>)> legal_rows;
    /// As TestRun::respond.
    std::function<std::vector<MaskedTrace>(std::span<const Test>)> respond;
};

/// Runs stimuli in batches, and each only once.
class Runner {
public:
    /// The subject must outlive it.
    Runner(const Subject& subject, Bench bench) : subject_(subject), bench_(std::move(bench)) {}

    void run(const std::set<Stimulus>& stimuli);
    /// Undefined if the stimulus breaks an assumption, or has not run.
    [[nodiscard]] Value response_to(const Stimulus& stimulus) const;

    /// Whether the board has failed. Nothing runs after that.
    [[nodiscard]] bool has_stopped() const { return has_stopped_; }
    [[nodiscard]] std::size_t tests_run() const { return tests_run_; }
    [[nodiscard]] std::uint64_t steps_run() const { return steps_run_; }

private:
    const Subject& subject_;
    Bench bench_;
    std::map<Stimulus, Value> responses_;
    bool has_stopped_ = false;
    std::size_t tests_run_ = 0;
    std::uint64_t steps_run_ = 0;
};

}  // namespace hilt::relations
