#pragma once

// Follows what a testbench did with unknown values. Runs with other fills show exactly which bits are copies of unknown
// ones. They cannot show that for what is computed or decided from those, so all of that is in doubt.

#include <cstdint>
#include <deque>
#include <fstream>
#include <map>
#include <optional>

#include "hil/core/files.hpp"
#include "host/frontend/testbench/bench.hpp"

namespace hilt::measure {

class Doubts {
public:
    using Node = bench::Dependence::Node;

    /// `records` has the reads of each run, from the first on.
    Doubts(const bench::Dependence& dependence, const std::vector<fs::path>& records);

    /// The nodes of one of the design's ports.
    [[nodiscard]] std::vector<Node> nodes_of(std::string port) const;
    /// Takes all reads before `until`, apart from those of the last time among them, which stays open.
    void advance(std::uint64_t time, std::uint64_t until, bool in_opening);
    /// What the design leaves unknown from the open time on, though no fill shows it.
    void hide(std::vector<Node> nodes);
    /// Whether it was in doubt at any time since the one that advance() was given.
    [[nodiscard]] bool has(Node node) const { return lasting_[node] || lately_[node]; }
    /// The read of an unknown value on which the verdict may rest. It has no file if it cannot be placed.
    [[nodiscard]] const std::optional<Place>& of_verdict() const { return verdict_; }

private:
    using Values = std::map<std::size_t, std::vector<std::uint64_t>>;

    struct Run {
        struct Record {
            std::uint64_t time = 0;
            std::uint64_t read = 0;
            std::uint64_t value = 0;
        };
        void load(std::uint64_t time);
        void step();

        std::ifstream file;
        std::optional<Record> next;
        Values values;                    ///< By read, at the open time.
        std::vector<std::uint64_t> held;  ///< By read: the last.
    };

    void open(std::uint64_t time);
    [[nodiscard]] bool differs(std::size_t read) const;
    void weigh();
    void find_passing();
    bool weigh_read(std::size_t number, bool is_true);
    bool spoil(const std::vector<Node>& nodes, const Place& place);

    const bench::Dependence& dependence_;
    std::deque<Run> runs_;
    std::map<std::size_t, std::vector<std::size_t>> active_;  ///< By group: the reads of its last evaluation.
    std::vector<Node> hidden_;
    std::vector<bool> lasting_;  ///< By node: in doubt for good.
    std::vector<bool> passing_;  ///< In doubt for now,
    std::vector<bool> before_;   ///< before the open time,
    std::vector<bool> lately_;   ///< and as has() says.
    std::vector<bool> stood_;    ///< As lately_, without the open time.
    bool in_opening_ = true;
    std::optional<Place> verdict_;
};

}  // namespace hilt::measure
