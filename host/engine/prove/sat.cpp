#include "host/engine/prove/sat.hpp"

#include <algorithm>
#include <optional>

#include <cadical.hpp>

namespace hilt {
namespace {

/// In place of a variable, for a gate that is only a part of a larger one.
constexpr int absorbed = -1;
constexpr std::size_t widest_and = 32;

struct Selection {
    Lit select;
    Lit if_true;
    Lit if_false;
};

/// The multiplexer whose negation the gate is, if there is one. An exclusive or is one too.
std::optional<Selection> selection_of(const Aig& aig, const Aig::Node& gate) {
    if (!gate.left.negated() || !gate.right.negated()) return std::nullopt;
    const Aig::Node& one = aig.node(gate.left);
    const Aig::Node& other = aig.node(gate.right);
    if (one.kind != Aig::Kind::gate || other.kind != Aig::Kind::gate) return std::nullopt;
    if (one.left == !other.left) return Selection{one.left, one.right, other.right};
    if (one.left == !other.right) return Selection{one.left, one.right, other.left};
    if (one.right == !other.left) return Selection{one.right, one.left, other.right};
    if (one.right == !other.right) return Selection{one.right, one.left, other.left};
    return std::nullopt;
}

}  // namespace

// Every answer `yes` costs time for each variable. So a multiplexer gets one, and so does a tree of ANDs whose parts
// nothing else reads. A part that is asked about later gets its own after all.
struct Sat::Backend : CaDiCaL::Terminator {
    explicit Backend(const Deadline& end) : deadline(end) {}
    bool terminate() override { return deadline.expired(); }

    void count_readers(const Aig& aig) {
        auto node = static_cast<std::uint32_t>(readers.size());
        for (readers.resize(aig.size()); node < aig.size(); ++node) {
            const Aig::Node& gate = aig.node(Lit::of(node));
            for (const Lit lit : {gate.left, gate.right}) readers[lit.node()] += readers[lit.node()] < 2 ? 1 : 0;
        }
    }

    /// Fills `operands`, and marks the gates between them and `gate`. Returns whether it is a multiplexer.
    bool take_apart(const Aig& aig, const Aig::Node& gate, std::vector<int>& variables) {
        if (const std::optional<Selection> selection = selection_of(aig, gate)) {
            operands = {selection->select, selection->if_true, selection->if_false};
            for (const Lit part : {gate.left, gate.right}) {
                if (variables[part.node()] == 0) variables[part.node()] = absorbed;
            }
            return true;
        }
        operands = {gate.left, gate.right};
        for (std::size_t i = 0; i < operands.size() && operands.size() < widest_and;) {
            const Lit lit = operands[i];
            const Aig::Node& part = aig.node(lit);
            if (lit.negated() || part.kind != Aig::Kind::gate || readers[lit.node()] > 1 || variables[lit.node()] > 0 ||
                selection_of(aig, part)) {
                ++i;
                continue;
            }
            variables[lit.node()] = absorbed;
            operands[i] = part.left;
            operands.push_back(part.right);
        }
        return false;
    }

    /// Makes `variable` the AND of `literals`, or the negation of their multiplexer.
    void define(int variable, bool is_selection) {
        if (is_selection) {
            for (const int sign : {1, -1}) {
                solver.clause(-literals[0], sign * literals[1], sign * variable);
                solver.clause(literals[0], sign * literals[2], sign * variable);
            }
            return;
        }
        for (const int operand : literals) solver.clause(-variable, operand);
        for (const int operand : literals) solver.add(-operand);
        solver.add(variable);
        solver.add(0);
    }

    Deadline deadline;
    CaDiCaL::Solver solver;
    std::vector<std::uint8_t> readers;  ///< By node: how many gates read it, up to 2.
    std::vector<Lit> operands;
    std::vector<int> literals;
};

Sat::Sat(const Aig& aig, const Deadline& deadline) : aig_(aig), backend_(std::make_unique<Backend>(deadline)) {
    CaDiCaL::Solver& solver = backend_->solver;
    solver.set("quiet", 1);
    solver.set("phase", 0);  // Inputs that nothing forces come out as 0, which reads well in a test.
    // These pay on one hard question, and cost more than they gain on many easy ones.
    solver.set("factor", 0);
    solver.set("lucky", 0);
    solver.set("preprocesslight", 0);
    solver.connect_terminator(backend_.get());
    variables_.push_back(solver.declare_one_more_variable());
    solver.clause(literal(always));
}

Sat::~Sat() = default;

int Sat::encode(Lit lit) {
    Backend& backend = *backend_;
    variables_.resize(aig_.size());
    const auto is_missing = [&](Lit of) { return variables_[of.node()] <= 0; };
    if (!is_missing(lit)) return literal(lit);
    backend.count_readers(aig_);
    for (std::vector<Lit> stack{lit}; !stack.empty();) {
        const Lit top = stack.back();
        const Aig::Node& node = aig_.node(top);
        const bool is_gate = node.kind == Aig::Kind::gate;
        const bool is_selection = is_gate && backend.take_apart(aig_, node, variables_);
        const auto missing = std::ranges::find_if(backend.operands, is_missing);
        if (is_gate && missing != backend.operands.end()) {
            stack.push_back(*missing);
            continue;
        }
        stack.pop_back();
        variables_[top.node()] = backend.solver.declare_one_more_variable();
        ++encoded_;
        if (!is_gate) continue;
        backend.literals.clear();
        for (const Lit operand : backend.operands) backend.literals.push_back(literal(operand));
        backend.define(variables_[top.node()], is_selection);
    }
    return literal(lit);
}

void Sat::require(Lit lit) {
    backend_->solver.clause(encode(lit));
}

void Sat::require_any(std::span<const Lit> lits) {
    std::vector<int> clause;
    for (const Lit lit : lits) clause.push_back(encode(lit));
    backend_->solver.clause(clause);
}

Answer Sat::solve(std::span<const Lit> assumed, int conflicts) {
    if (backend_->deadline.expired()) {
        backend_->solver.reset_constraint();
        return Answer::unknown;
    }
    for (const Lit lit : assumed) encode(lit);
    for (const Lit lit : assumed) backend_->solver.assume(literal(lit));
    backend_->solver.limit("conflicts", conflicts);
    ++questions_;
    const int status = backend_->solver.solve();
    if (status == CaDiCaL::SATISFIABLE) return Answer::yes;
    return status == CaDiCaL::UNSATISFIABLE ? Answer::no : Answer::unknown;
}

Answer Sat::solve(std::span<const Lit> assumed, std::span<const Lit> any_of, int conflicts) {
    for (const Lit lit : assumed) encode(lit);
    for (const Lit lit : any_of) encode(lit);
    backend_->solver.constrain(literal(never));
    for (const Lit lit : any_of) backend_->solver.constrain(literal(lit));
    backend_->solver.constrain(0);
    return solve(assumed, conflicts);
}

bool Sat::value(Lit lit) const {
    if (!knows(lit)) return false;
    const int variable = variables_[lit.node()];
    const Aig::Node& node = aig_.node(lit);
    return (variable == absorbed ? value(node.left) && value(node.right) : backend_->solver.val(variable) > 0) !=
           lit.negated();
}

bool Sat::needed(Lit lit) const {
    return backend_->solver.failed(literal(lit));
}

std::uint64_t Sat::work() const {
    const auto count = [&](const char* name) {
        return static_cast<std::uint64_t>(backend_->solver.get_statistic_value(name));
    };
    return 100'000 + (encoded_ * 1'200) + (questions_ * (5'000 + (encoded_ * 15))) + (count("propagations") * 60) +
           (count("conflicts") * 10'000);
}

}  // namespace hilt
