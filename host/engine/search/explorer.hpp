#pragma once

// Has the techniques that find tests work on a sketch of a large graph, and on the graph itself for the goals that the
// sketch is of no use for.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/search/fuzz/fuzzer.hpp"
#include "host/engine/search/search.hpp"
#include "host/engine/search/sketch.hpp"

namespace hilt {

class Explorer {
public:
    /// All arguments must outlive it. The frontier keeps `reserved` in its focus, and has played the `leads`.
    Explorer(Frontier& frontier, const InputShape& shape, const SearchSettings& settings,
             const std::vector<Lit>& reserved, std::span<const Sequence> leads);

    /// Whether a round takes long enough to be worth running beside proofs from the first.
    [[nodiscard]] bool is_large() const { return is_large_; }
    /// Whether time cut its preparations short.
    [[nodiscard]] bool was_cut() const { return was_cut_; }
    void fuzz(const Round& round);
    void wait(const Round& round);
    void solve(const Round& round);

private:
    struct Ground {
        Frontier& frontier;
        const InputShape& shape;
        std::span<const Lit> reserved;
        fuzz::Fuzzer& fuzzer;
    };
    using Technique = std::function<void(const Ground&, const Round&)>;

    /// Gives some work at most a share of the time that is left.
    void prepare(double share, const std::function<void(const Deadline&)>& work);
    void make_sketch();
    void enter_sketch(Sketch& sketch);
    /// Returns how many goals it reached.
    std::size_t apply(const Round& round, const Technique& technique);

    Frontier& frontier_;
    const InputShape& shape_;
    const std::vector<Lit>& reserved_;
    const SearchSettings& settings_;
    std::span<const Sequence> leads_;
    bool has_sampled_ = false;  ///< The real frontier, the leads.
    bool is_large_;
    bool has_defined_ = false;  ///< The sketch's witnesses begin by defining registers.
    bool was_cut_ = false;
    Random random_;
    fuzz::Fuzzer fuzzer_;
    std::size_t fuzzed_ = 0;  ///< The goals that the fuzzer reached when it last ran.
    double solving_portion_ = 1;
    std::optional<Sketch> sketch_;
    std::optional<fuzz::Fuzzer> of_sketch_;
};

}  // namespace hilt
