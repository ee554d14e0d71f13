#include "host/engine/prove/sat.hpp"

#include <cadical.hpp>

namespace hilt {

struct Sat::Backend : CaDiCaL::Terminator {
    explicit Backend(const Deadline& end) : deadline(end) {}
    bool terminate() override { return deadline.expired(); }

    Deadline deadline;
    CaDiCaL::Solver solver;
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
    CaDiCaL::Solver& solver = backend_->solver;
    variables_.resize(aig_.size());
    std::vector<Lit> stack;
    if (!knows(lit)) stack.push_back(lit);
    while (!stack.empty()) {
        const Lit top = stack.back();
        const Aig::Node& node = aig_.node(top);
        if (!knows(node.left) || !knows(node.right)) {
            stack.push_back(knows(node.left) ? node.right : node.left);
            continue;
        }
        stack.pop_back();
        const int variable = solver.declare_one_more_variable();
        variables_[top.node()] = variable;
        ++encoded_;
        if (node.kind != Aig::Kind::gate) continue;
        solver.clause(-variable, literal(node.left));
        solver.clause(-variable, literal(node.right));
        solver.clause(variable, -literal(node.left), -literal(node.right));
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
    return knows(lit) && (backend_->solver.val(variables_[lit.node()]) > 0) != lit.negated();
}

bool Sat::needed(Lit lit) const {
    return backend_->solver.failed(literal(lit));
}

std::uint64_t Sat::work() const {
    const auto count = [&](const char* name) {
        return static_cast<std::uint64_t>(backend_->solver.get_statistic_value(name));
    };
    return 100'000 + (encoded_ * 700) + (questions_ * (5'000 + (encoded_ * 10))) + (count("propagations") * 60) +
           (count("conflicts") * 10'000);
}

}  // namespace hilt
