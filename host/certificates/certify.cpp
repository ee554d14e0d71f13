// docs/check.md has the format of proofs.json.

#include "host/certificates/certify.hpp"

#include <algorithm>
#include <exception>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "hil/core/tools.hpp"
#include "host/certificates/prover.hpp"
#include "host/engine/aiger.hpp"
#include "host/evidence/json_text.hpp"

namespace hilt {
namespace {

using namespace certificates;

std::string one_line(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json signal_json(const Signal& signal) {
    if (signal.kind == "register" || signal.kind == "input") return {{signal.kind, signal.name}, {"bit", signal.number}};
    return {{signal.kind, signal.number}};
}

/// The clauses as logic of their own over the signals, for steps that have kept to the assumptions so far.
Json invariant_json(const System& system, const std::vector<Clause>& clauses) {
    Aig own;
    Copier copy(system.aig, own);
    for (const auto& [lit, signal] : system.signals) copy.bind(lit, own.add_input() ^ lit.negated());
    if (system.was_legal != always) copy.bind(system.was_legal, always);
    std::vector<Clause> copied;
    Word roots;
    for (const Clause& original : clauses) {
        Clause clause = copy(original);
        std::erase(clause, never);
        if (std::ranges::count(clause, always) != 0) continue;
        roots.insert(roots.end(), clause.begin(), clause.end());
        copied.push_back(std::move(clause));
    }
    Json json{{"signals", Json::array()}, {"gates", Json::array()}, {"clauses", Json::array()}};
    const std::vector<bool> needed = own.cone(roots);
    std::vector<int> numbers(own.size());
    const auto number = [&](Lit lit) { return lit.negated() ? -numbers[lit.node()] : numbers[lit.node()]; };
    int last = 0;
    for (std::uint32_t i = 1; i < own.size(); ++i) {
        if (!needed[i]) continue;
        numbers[i] = ++last;
        const Aig::Node& node = own.node(Lit::of(i));
        if (node.kind == Aig::Kind::gate) {
            json["gates"].push_back({number(node.left), number(node.right)});
        } else {
            json["signals"].push_back(signal_json(system.signals.at(node.index).second));
        }
    }
    for (const Clause& clause : copied) {
        std::vector<int> row(clause.size());
        std::ranges::transform(clause, row.begin(), number);
        json["clauses"].push_back(row);
    }
    return json;
}

/// Leaves in `claims` those that it does not prove. Only an invariant that proves all is cached.
std::string find_invariant(const Design& design, const Report& report, const std::vector<std::string>& assumptions,
                           std::vector<Claim>& claims, const Deadline& deadline) {
    System system(design, assumptions);
    Prover prover(design, report, system, deadline);
    Word roots;
    for (const Claim& claim : claims) std::ranges::copy(prover.roots(claim), std::back_inserter(roots));
    std::vector<std::string> key{"1", hilt_version(), to_text(report.criterion), one_line(assumptions),
                                 sha256(to_aiger({system.aig, roots}))};
    for (const auto& [lit, signal] : system.signals)
        key.push_back(fmt::format("{} {} {}", signal.kind, signal.number, signal.name));

    struct Incomplete : std::exception {};
    std::string text;
    try {
        const fs::path folder = cached_build("certificate", key, [&](const fs::path& empty) {
            claims = prover.settle(std::move(claims));
            Json json{{"assumptions", assumptions}, {"depth", prover.lemmas.depth()}};
            json.update(invariant_json(system, prover.lemmas.invariant()));
            text = one_line(json);
            if (!claims.empty()) throw Incomplete();
            write_file(empty / "invariant.json", text);
        });
        claims.clear();
        return read_file(folder / "invariant.json");
    } catch (const Incomplete&) {
        return text;
    }
}

}  // namespace

void certify(const Design& design, const DesignOptions& /*options*/, Report& report, const Deadline& deadline) {
    auto groups = sequential_claims(design, report);
    std::vector<std::string> invariants;
    std::vector<Claim> open;
    for (auto& [assumptions, claims] : groups) {
        const Deadline share = deadline.within(deadline.remaining() / (groups.size() - invariants.size()));
        invariants.push_back("\n" + find_invariant(design, report, assumptions, claims, share));
        open.insert(open.end(), claims.begin(), claims.end());
    }
    report.certificates =
        fmt::format(R"({{"format":"hilt-proofs","version":1,"invariants":[{}]}})", fmt::join(invariants, ",")) + '\n';
    if (open.empty()) return;
    report.warnings.push_back(
        {open.front().place,
         fmt::format("no certificate was found for the proof about {}{}", open.front().name,
                     open.size() == 1 ? "" : fmt::format(", nor for {} more", open.size() - 1)),
         "'hilt check' will not confirm a proof without one; 'hilt merge' on this folder tries again"});
}

}  // namespace hilt
