#pragma once

#include <array>

#include "host/check/checker/evidence.hpp"
#include "host/check/checker/path.hpp"

namespace hilt::check {

/// Those that an entry of the report or of proofs.json rests on.
Premises premises_of(const Json& entry, const Design& design);

/// An entry of proofs.json: clauses that are said to hold in each step of the hardware, under some premises.
class Invariant {
public:
    /// The design must outlive it. Throws a JSON exception or std::out_of_range unless the entry is about this design.
    Invariant(const Json& entry, const Design& design);

    [[nodiscard]] const Premises& premises() const { return premises_; }
    /// Why induction does not prove it, or nothing if it does. Each step keeps to `rule` too, if there is one.
    [[nodiscard]] std::string flaw(const std::function<Term(Path&, std::size_t step)>& rule = {}) const;
    /// Requires it of a step.
    void assume(Path& path, std::size_t step) const;

private:
    Terms clauses_at(Path& path, std::size_t step) const;

    struct Signal {
        Lit lit;
        std::size_t after = 0;      ///< If not 0, the signal is Path::after() instead.
        bool is_undefined = false;  ///< It is Path::is_undefined() of the latch instead.
    };

    const Design& design_;
    Premises premises_;
    std::size_t depth_;
    std::vector<Signal> signals_;
    std::vector<std::array<int, 2>> gates_;
    std::vector<std::vector<int>> clauses_;
};

}  // namespace hilt::check
