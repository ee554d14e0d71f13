#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/aig.hpp"

namespace hilt {

enum class Answer : std::uint8_t { yes, no, unknown };

/// At least one of its literals is true.
using Clause = std::vector<Lit>;

/// Incremental SAT over one step of a graph, whose latches are as free as its inputs. Only the logic that a question
/// needs is encoded, and the graph may grow between questions.
class Sat {
public:
    /// As a number of conflicts.
    static constexpr int no_limit = -1;

    Sat(const Aig& aig, const Deadline& deadline);
    Sat(const Sat&) = delete;
    Sat& operator=(const Sat&) = delete;
    ~Sat();

    /// Makes sure that every solution has a value for `lit`.
    void know(Lit lit) { encode(lit); }
    /// Holds from now on.
    void require(Lit lit);
    void require_any(std::span<const Lit> lits);
    /// Can all of `assumed` be true at once? Gives up after `conflicts`, or at the deadline.
    Answer solve(std::span<const Lit> assumed, int conflicts);
    Answer solve(Lit assumed, int conflicts) { return solve(std::span(&assumed, 1), conflicts); }
    /// The same, with at least one of `any_of` true as well.
    Answer solve(std::span<const Lit> assumed, std::span<const Lit> any_of, int conflicts);

    /// Whether any question so far has depended on `lit`.
    [[nodiscard]] bool knows(Lit lit) const { return lit.node() < variables_.size() && variables_[lit.node()] != 0; }
    /// After `yes`: the value of `lit`, or false if the solver does not know it.
    [[nodiscard]] bool value(Lit lit) const;
    /// After `no`: whether this assumed literal was needed for that answer.
    [[nodiscard]] bool needed(Lit lit) const;
    /// Work done so far, in units like Simulator::cost(). It is the same on every machine, unlike time.
    [[nodiscard]] std::uint64_t work() const;

private:
    struct Backend;

    int encode(Lit lit);
    [[nodiscard]] int literal(Lit lit) const {
        return lit.negated() ? -variables_[lit.node()] : variables_[lit.node()];
    }

    const Aig& aig_;
    std::unique_ptr<Backend> backend_;
    std::vector<int> variables_;
    std::uint64_t encoded_ = 0;
    std::uint64_t questions_ = 0;
};

}  // namespace hilt
