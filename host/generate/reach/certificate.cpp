#include "host/generate/reach/certificate.hpp"

#include <algorithm>
#include <map>

#include "host/engine/prove/trim.hpp"

namespace hilt {
namespace {

/// Those that the graph has, each with its input or latch there.
std::vector<std::pair<Certificate::Signal, Lit>> signals_in(const TestGraph& graph) {
    using enum Certificate::Signal::Kind;
    const Aig& hardware = graph.design().hardware.aig;
    const Restricted& copy = graph.hardware();
    std::vector<std::pair<Certificate::Signal, Lit>> signals;
    const auto add_leaf = [&](Lit lit) {
        if (copy.image(lit) != unset) signals.push_back({{leaf, lit}, copy.image(lit)});
    };
    for (const Aig::Latch& latch : hardware.latches()) add_leaf(latch.value);
    for (const auto& [index, lit] : copy.undefined)
        signals.push_back({{undefined, hardware.latches()[index].value}, lit});
    for (std::size_t i = 0; i < copy.after.size(); ++i) signals.push_back({{after, never, i + 1}, copy.after[i]});
    for (const Lit input : hardware.inputs()) add_leaf(input);
    return signals;
}

}  // namespace

void add_certificate(Certificates& certificates, const std::shared_ptr<const Certificate>& certificate) {
    if (certificate && std::ranges::count(certificates, certificate) == 0) certificates.push_back(certificate);
}

Word roots_of(const Certificates& certificates) {
    Word roots;
    for (const auto& certificate : certificates) {
        for (const Certificate::Signal& signal : certificate->signals) roots.push_back(signal.leaf);
    }
    return roots;
}

std::vector<Clause> clauses_in(TestGraph& graph, const Certificate& certificate) {
    const auto signals = signals_in(graph);
    const std::map<Certificate::Signal, Lit> images(signals.begin(), signals.end());
    Copier copy(certificate.logic, graph.aig());
    for (std::size_t i = 0; i < certificate.signals.size(); ++i) {
        // A signal is missing where the graph's premises make it 0.
        const auto image = images.find(certificate.signals[i]);
        copy.bind(certificate.logic.inputs()[i], image == images.end() ? never : image->second);
    }
    std::vector<Clause> clauses;
    for (const Clause& original : certificate.clauses) {
        Clause clause = copy(original);
        clause.push_back(!graph.legal().possibly);
        std::erase(clause, never);
        if (!clause.empty() && std::ranges::count(clause, always) == 0) clauses.push_back(std::move(clause));
    }
    return clauses;
}

Deadline with_grace(const Deadline& deadline) {
    constexpr Deadline::Seconds grace(5);
    return Deadline(deadline.interrupted() ? grace : std::max(deadline.remaining(), grace));
}

Grounds::Grounds(TestGraph& graph, const Lemmas& lemmas, Word goals)
    : goals_(std::move(goals)), depth_(Lemmas::depth()), legal_(graph.legal().possibly), was_legal_(graph.was_legal()) {
    if (goals_.empty()) return;
    aig_ = graph.aig();
    signals_ = signals_in(graph);
    clauses_ = lemmas.clauses();
}

// The others read rails, or the copy of the design that tests drive.
std::vector<Clause> Grounds::clauses_about_hardware() const {
    std::vector<bool> is_named(aig_.size());
    is_named[never.node()] = is_named[was_legal_.node()] = true;
    for (const auto& [signal, lit] : signals_) is_named[lit.node()] = true;
    for (std::uint32_t i = 1; i < aig_.size(); ++i) {
        const Aig::Node& node = aig_.node(Lit::of(i));
        if (node.kind == Aig::Kind::gate) is_named[i] = is_named[node.left.node()] && is_named[node.right.node()];
    }
    std::vector<Clause> clauses = clauses_;
    std::erase_if(clauses, [&](const Clause& clause) {
        return !std::ranges::all_of(clause, [&](Lit lit) { return is_named[lit.node()]; });
    });
    return clauses;
}

// A certificate speaks only of steps that keep to the assumptions, as all before them have.
void Grounds::translate(const std::vector<Clause>& clauses, Certificate& certificate) const {
    Word lits;
    for (const Clause& clause : clauses) lits.insert(lits.end(), clause.begin(), clause.end());
    const std::vector<bool> is_read = aig_.cone(lits, Aig::Reach::one_step);
    Copier copy(aig_, certificate.logic);
    if (was_legal_ != always) copy.bind(was_legal_, always);
    for (const auto& [signal, lit] : signals_) {
        if (!is_read[lit.node()]) continue;
        certificate.signals.push_back(signal);
        copy.bind(lit, certificate.logic.add_input());
    }
    for (Clause clause : clauses) {
        std::erase(clause, !legal_);
        clause = copy(clause);
        std::erase(clause, never);
        if (std::ranges::count(clause, always) == 0) certificate.clauses.push_back(std::move(clause));
    }
}

std::shared_ptr<const Certificate> Grounds::certificate(Premises premises, const Deadline& deadline) const {
    if (goals_.empty()) return nullptr;
    std::vector<Clause> clauses = clauses_about_hardware();
    const bool are_all = clauses.size() == clauses_.size();
    const Answer fails = trim_invariant(aig_, clauses, depth_, goals_, deadline);
    Certificate certificate{.premises = std::move(premises),
                            .depth = depth_,
                            .is_complete = fails == Answer::no || (fails == Answer::unknown && are_all)};
    translate(clauses, certificate);
    return std::make_shared<const Certificate>(std::move(certificate));
}

}  // namespace hilt
