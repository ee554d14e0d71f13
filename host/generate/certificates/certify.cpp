// docs/reference/certificates.md has the format of proofs.json.

#include "host/generate/certificates/certify.hpp"

#include <algorithm>
#include <exception>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "hil/core/tools.hpp"
#include "host/engine/graph/aiger.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/certificates/prover.hpp"
#include "host/generate/certificates/twins.hpp"
#include "host/generate/faults/observable.hpp"

namespace hilt {
namespace {

using namespace certificates;

Json signal_json(const Signal& signal) {
    if (signal.kind == "register" || signal.kind == "undefined" || signal.kind == "input")
        return {{signal.kind, signal.name}, {"bit", signal.number}};
    return {{signal.kind, signal.number}};
}

Json premises_json(const Design& design, const Premises& premises) {
    Finding listed;
    list_premises(listed, design, premises);
    return {{"assumptions", listed.assumptions}, {"premises", premises}};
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
Json find_invariant(const Design& design, const Report& report, const Premises& premises, std::vector<Claim>& claims,
                    int rounds, const Deadline& deadline) {
    System system(design, premises);
    Prover prover(design, report, system, deadline);
    Word roots;
    for (const Claim& claim : claims) std::ranges::copy(prover.roots(claim), std::back_inserter(roots));
    std::vector<std::string> key{"3", hilt_version(), to_text(report.criterion), json_line(premises),
                                 sha256(to_aiger({system.aig, roots}))};
    for (const auto& [lit, signal] : system.signals)
        key.push_back(fmt::format("{} {} {}", signal.kind, signal.number, signal.name));

    struct Incomplete : std::exception {};
    Json json = premises_json(design, premises);
    try {
        const fs::path folder = cached_build("certificate", key, [&](const fs::path& empty) {
            claims = prover.settle(std::move(claims), rounds);
            json["depth"] = prover.lemmas.depth();
            json.update(invariant_json(system, prover.lemmas.invariant(system.legal)));
            if (!claims.empty()) throw Incomplete();
            write_file(empty / "invariant.json", json_line(json));
        });
        claims.clear();
        return parse_json(read_file(folder / "invariant.json"));
    } catch (const Incomplete&) {
        return json;
    }
}

/// The certificate that flipping the half changes no output, or null. With no rounds, only one step is tried.
Json hide(const Design& faulty, const Half& half, const Premises& premises, int rounds, const Deadline& deadline) {
    constexpr int conflicts = 20'000;
    const Twins twins = twins_of(faulty, half, rounds == 0 ? Reach::past_the_outputs : Reach::everywhere);
    Json json{{"flip",
               {{"decision", faulty.table.points[half.condition.point].id},
                {"condition", half.condition.index},
                {"value", half.value},
                {"outcome", half.outcome},
                {"registers", twins.own_registers}}}};
    if (rounds == 0) {
        if (Sat(twins.design.hardware.aig, deadline).solve(twins.differs, conflicts) != Answer::no) return nullptr;
        json.update(premises_json(faulty, {}));
        json["depth"] = 1;
        for (const char* key : {"signals", "gates", "clauses"}) json[key] = Json::array();
        return json;
    }
    std::vector<Claim> claims{{.ways = {{twins.differs}}}};
    json.update(find_invariant(twins.design, {}, premises, claims, rounds, deadline));
    return claims.empty() ? json : Json();
}

/// Adds a certificate for one half of each way to pair the condition. The report does not say which half was proved.
bool hide_pairs(const Design& faulty, ConditionId id, const Finding& finding, std::vector<std::string>& invariants,
                const Deadline& deadline) {
    for (const bool outcome : {false, true}) {
        const Half low{id, false, outcome};
        Json found;
        for (int tries = 0; found.is_null(); ++tries) {
            if (tries / 2 > Prover::most_rounds || deadline.expired()) return false;
            found = hide(faulty, tries % 2 == 0 ? low : low.partner(),
                         {finding.premises.begin(), finding.premises.end()}, tries / 2, deadline);
        }
        invariants.push_back("\n" + json_line(found));
    }
    return true;
}

/// Returns the claims for which it found no certificate.
std::vector<Claim> certify_flips(DesignOptions options, const Report& report, std::vector<std::string>& invariants,
                                 const Deadline& deadline) {
    std::vector<Claim> open;
    std::optional<Design> faulty;
    options.faults = DesignOptions::Faults::decisions;
    for (const auto& [objective, status, evidence, finding] : report.coverage) {
        if (status != Status::unreachable || !is_about_outputs(finding)) continue;
        if (!faulty) faulty = load_design(options);
        if (!hide_pairs(*faulty, objective.condition(), finding, invariants, deadline.within(deadline.remaining() / 2)))
            open.push_back(claim_about(objective, report.points));
    }
    return open;
}

}  // namespace

void certify(const Design& design, const DesignOptions& options, Report& report, const Deadline& deadline) {
    auto groups = sequential_claims(design, report);
    std::vector<std::string> invariants;
    std::vector<Claim> open;
    for (auto& [premises, claims] : groups) {
        const Deadline share = deadline.within(deadline.remaining() / (groups.size() - invariants.size()));
        invariants.push_back("\n" +
                             json_line(find_invariant(design, report, premises, claims, Prover::most_rounds, share)));
        open.insert(open.end(), claims.begin(), claims.end());
    }
    std::ranges::move(certify_flips(options, report, invariants, deadline), std::back_inserter(open));
    report.certificates =
        fmt::format(R"({{"format":"hilt-proofs","version":1,"invariants":[{}]}})", fmt::join(invariants, ",")) + '\n';
    if (open.empty()) return;
    report.warnings.push_back(
        warning_of("no-certificate"_name, open.front().place,
                   fmt::format("no certificate was found for the proof about {}{}", open.front().name,
                               open.size() == 1 ? "" : fmt::format(", nor for {} more", open.size() - 1)),
                   "'hilt check' will not confirm a proof without one; 'hilt merge' on this folder tries again"));
}

}  // namespace hilt
