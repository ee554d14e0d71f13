#pragma once

// Which evaluations of a test reach a checked output: each is flipped, alone, in simulation of the netlist.

#include <map>
#include <set>
#include <vector>

#include "host/generate/faults/fault_simulator.hpp"
#include "host/generate/faults/miter.hpp"

namespace hilt {

/// An evaluation, and when it happens.
struct Occurrence {
    std::size_t test = 0;
    std::uint64_t step = 0;
    Evaluation evaluation;

    friend std::strong_ordering operator<=>(const Occurrence&, const Occurrence&) = default;
};

class Observations {
public:
    enum class Wanted : std::uint8_t {
        pairs,       ///< Enough for a pair of each condition.
        everything,  ///< Each condition and each branch, once.
    };
    /// All must outlive it.
    Observations(const Design& design, const FaultyDesign& faulty, FaultSimulator& simulator, Wanted wanted);

    /// Looks through a test, whose rows say what is checked. It tries the `likely` evaluations and those of
    /// `likely_step`, and then others until it has spent `budget`, in the units of Simulator::cost().
    void add(std::size_t index, const Test& test, std::uint64_t budget, std::span<const Occurrence> likely = {},
             std::optional<std::uint64_t> likely_step = {});

    [[nodiscard]] const std::map<Occurrence, Effect>& observed() const { return observed_; }
    /// Where the half was first observed, or null.
    [[nodiscard]] const Occurrence* witness(const Half& half) const;
    /// Where it first occurred at all, or null.
    [[nodiscard]] const Occurrence* first_occurrence(const Half& half) const;
    /// The half with the condition false of a pair that was observed.
    [[nodiscard]] std::optional<Half> pair_of(ConditionId condition) const;
    /// The branches that were taken in steps that earn coverage.
    [[nodiscard]] const std::set<Branch>& taken() const { return taken_; }
    /// Whether some evaluation that might have been of use was never tried.
    [[nodiscard]] bool ran_out() const { return ran_out_; }
    [[nodiscard]] Injection flip_of(const Occurrence& occurrence) const;

private:
    using Steps = std::vector<std::uint64_t>;
    std::map<Evaluation, Steps> gather(std::size_t index, const Test& test, std::optional<std::uint64_t> likely_step);
    [[nodiscard]] std::vector<Half> halves_in(const Evaluation& evaluation) const;
    [[nodiscard]] bool is_wanted(const Evaluation& evaluation) const;
    void try_flips(const Test& test, const std::vector<Occurrence>& occurrences);

    const Design& design_;
    const FaultyDesign& faulty_;
    FaultSimulator& simulator_;
    Wanted wanted_;
    std::map<Occurrence, Effect> observed_;
    std::map<Half, Occurrence> witnesses_;
    std::map<Half, Occurrence> first_;
    std::set<Branch> taken_;
    std::set<Branch> observed_branches_;
    bool ran_out_ = false;
};

/// Has Verilator really flip each of the observed evaluations. Throws a tool error if one has no effect there.
void confirm(const Observations& observations, FaultyDesign& faulty, std::span<const Test> tests, std::size_t jobs);

}  // namespace hilt
