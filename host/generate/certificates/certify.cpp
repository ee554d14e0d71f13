// Every `unreachable` in a report must be one that `hilt check` confirms. Most proofs bring their certificates. The
// others are proved again, under the premises that they list.

#include "host/generate/certificates/certify.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "host/evidence/report/gaps.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/certificates/flips.hpp"
#include "host/generate/certificates/proofs_file.hpp"
#include "host/generate/mcdc/prove.hpp"
#include "host/generate/reach/reach.hpp"

namespace hilt {
namespace {

using certificates::Claim;

bool is_certified(const Claim& claim) {
    return claim.certificate && claim.certificate->is_complete &&
           std::ranges::includes(claim.premises, claim.certificate->premises);
}

/// The claims are all of objectives, or all of aims.
std::vector<Retried> prove_claims(const Design& design, Criterion criterion, const std::vector<Claim*>& claims,
                                  const ProofAttempt& attempt) {
    Objectives objectives;
    std::vector<Word> aims;
    for (const Claim* claim : claims) {
        if (claim->objective) objectives.push_back(*claim->objective);
        aims.push_back(claim->aim);
    }
    return objectives.empty() ? prove_aims(design, aims, attempt, false)
                              : prove_objectives(design, objectives, criterion, attempt);
}

void find_missing(const Design& design, Criterion criterion, std::vector<Claim>& claims, CertificateHints hints,
                  const SearchSettings& settings) {
    std::map<std::pair<Premises, bool>, std::vector<Claim*>> groups;
    for (Claim& claim : claims) {
        if (claim.is_about_outputs || is_certified(claim)) continue;
        groups[{claim.premises, claim.objective.has_value()}].push_back(&claim);
        add_certificate(hints.found, claim.certificate);
    }
    if (groups.empty()) return;
    for (const std::string& text : hints.stored) certificates::read_hints(text, design, hints.found);
    ProofAttempt attempt{.settings = settings, .hints = std::move(hints.found)};
    for (std::size_t left = groups.size(); const auto& [key, group] : groups) {
        attempt.restriction.premises = key.first;
        attempt.settings.deadline = settings.deadline.within(settings.deadline.remaining() / (--left == 0 ? 1 : 2));
        const std::vector<Retried> again = prove_claims(design, criterion, group, attempt);
        const auto no_clauses = std::make_shared<const Certificate>(Certificate{.is_complete = true});
        for (std::size_t i = 0; i < group.size(); ++i) {
            const Finding& finding = again[i].finding;
            group[i]->certificate = finding.proof == ProofMethod::combinational ? no_clauses : finding.certificate;
        }
    }
}

void withdraw_claims(const std::vector<const Claim*>& claims, Report& report) {
    for (const Claim* claim : claims)
        claim->withdraw("its proof was taken back, since no certificate for it was found in time");
    report.cut_short.insert(cuts::certificates);
    report.warnings.push_back(
        warning_of("no-certificate"_name, claims.front()->place,
                   fmt::format("no certificate was found for the proof about {}{}", claims.front()->name,
                               claims.size() == 1 ? "" : fmt::format(", nor for {} more", claims.size() - 1)),
                   "a proof without one counts as unknown; run again with a longer --timeout"));
}

}  // namespace

void certify(const Design& design, const DesignOptions& options, Report& report, const Deadline& deadline,
             CertificateHints hints, std::size_t jobs) {
    std::vector<Claim> claims = certificates::claims_of(design, report);
    find_missing(design, report.criterion, claims, std::move(hints), {.deadline = deadline, .jobs = jobs});
    Certificates used;
    std::vector<const Claim*> flips;
    std::vector<const Claim*> open;
    for (const Claim& claim : claims) {
        if (is_certified(claim)) {
            add_certificate(used, claim.certificate);
        } else {
            (claim.is_about_outputs ? flips : open).push_back(&claim);
        }
    }
    std::vector<std::string> entries;
    for (const auto& certificate : used) {
        if (!certificate->clauses.empty()) entries.push_back(certificates::entry_of(design, *certificate));
    }
    if (!flips.empty()) {
        // Reading a design is never counted against a time-out.
        const Deadline::Seconds left = deadline.remaining();
        DesignOptions with_faults = options;
        with_faults.faults = DesignOptions::Faults::decisions;
        const Design faulty = load_design(with_faults);
        std::ranges::copy(
            certificates::certify_flips(faulty, flips, entries, {.deadline = Deadline(left), .jobs = jobs}),
            std::back_inserter(open));
    }
    report.certificates = certificates::proofs_file(entries);
    if (!open.empty()) withdraw_claims(open, report);
}

}  // namespace hilt
