// A depth-first walk over the propositions, which enters only those branches that SAT finds a member for. A member
// that is already known settles one branch of each fork, so the cost is one call for each class, and one for each empty
// branch beside the way to it.

#include "host/generate/classes/partition.hpp"

#include <fmt/format.h>

#include "host/engine/prove/sat.hpp"

namespace hilt {
namespace {

class Walk {
public:
    Walk(const InputSpace& space, const Deadline& deadline)
        : propositions_(space.propositions()), sat_(space.design().netlist.aig, deadline) {
        for (const Lit lit : space.allowed()) sat_.require(lit);
        for (const Proposition& proposition : propositions_) sat_.know(proposition.holds);
    }

    std::vector<Truth> run() {
        if (const auto member = find_member()) descend(*member);
        return std::move(classes_);
    }

private:
    /// The propositions' values for some vector that has the truth values chosen so far.
    std::optional<Bits> find_member() {
        const Answer answer = sat_.solve(chosen_, Sat::no_limit);
        if (answer == Answer::unknown) {
            throw tool_error("timed-out"_name, "the search ended before it was known which classes are empty",
                             "give a longer --timeout, or simplify propositions that multiply or divide");
        }
        if (answer == Answer::no) return std::nullopt;
        Bits values(propositions_.size());
        for (std::size_t i = 0; i < values.width(); ++i) values.set(i, sat_.value(propositions_[i].holds));
        return values;
    }

    void descend(const Bits& member) {
        const std::size_t depth = truth_.size();
        if (depth == propositions_.size()) {
            if (classes_.size() == most_classes) {
                throw input_error("too-many"_name, {},
                                  fmt::format("the propositions make more than {} classes", most_classes),
                                  "give fewer, or let one refine another where it matters only while that is true");
            }
            classes_.push_back(truth_);
            return;
        }
        const Proposition& next = propositions_[depth];
        if (next.parent && truth_[*next.parent] != 'T') {
            truth_ += '-';
            descend(member);
            truth_.pop_back();
            return;
        }
        for (const bool value : {false, true}) {
            chosen_.push_back(next.holds.is(value));
            truth_ += value ? 'T' : 'F';
            if (const auto found = member[depth] == value ? member : find_member()) descend(*found);
            truth_.pop_back();
            chosen_.pop_back();
        }
    }

    const std::vector<Proposition>& propositions_;
    Sat sat_;
    Word chosen_;
    Truth truth_;
    std::vector<Truth> classes_;
};

}  // namespace

std::vector<Truth> enumerate_classes(const InputSpace& space, const Deadline& deadline) {
    std::vector<Truth> classes = Walk(space, deadline).run();
    if (!classes.empty()) return classes;
    throw input_error("no-legal-input"_name, {}, "the assumptions allow no input while reset is released",
                      "leave out the one about reset");
}

std::string class_name(std::size_t index) {
    return fmt::format("c{}", index);
}

}  // namespace hilt
