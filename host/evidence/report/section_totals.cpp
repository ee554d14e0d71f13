#include "host/evidence/report/section_totals.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/totals.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

std::uint64_t with_status(const Json& list, const char* status) {
    return static_cast<std::uint64_t>(
        std::ranges::count_if(list, [&](const Json& entry) { return entry.at("status") == status; }));
}

/// The proved assertions with a trigger that no test has reached. Those are the targets after one and at its place.
std::uint64_t vacuous_assertions(const Json& properties) {
    std::uint64_t count = 0;
    const Json* proved = nullptr;
    for (const Json& entry : properties) {
        if (entry.at("kind") != "target") {
            proved = entry.at("status") == "proved" ? &entry : nullptr;
        } else if (proved != nullptr && entry.at("line") == proved->at("line") &&
                   entry.at("column") == proved->at("column") && entry.at("status") != "reached") {
            ++count;
            proved = nullptr;
        }
    }
    return count;
}

}  // namespace

void total_mutants(Json& json, Section& section) {
    Json mutants = std::move(json.at("mutants"));
    const std::uint64_t killed = with_status(mutants, "killed");
    const std::uint64_t equivalent = with_status(mutants, "equivalent");
    const std::uint64_t survived = with_status(mutants, "survived");
    const std::optional<double> score = percent(killed, killed + survived);
    if (section.notes.empty()) section.notes.emplace_back();
    section.notes.front() = {
        "mutants",
        fmt::format("{}: {} killed, {} proved equivalent, {} survived{}", mutants.size(), killed, equivalent, survived,
                    score ? fmt::format("; a score of {:.1f}%", *score) : ""),
        survived != 0};
    section.caveat = survived == 0 ? "" : counted(survived, "mutant") + " survived";
    json = {{"total", mutants.size()},
            {"killed", killed},
            {"equivalent", equivalent},
            {"survived", survived},
            {"score", score ? Json(*score) : Json()}};
    json["mutants"] = std::move(mutants);
}

void total_relations(const Json& relations, Section& section) {
    const std::string all = counted(relations.size(), "relation");
    std::vector<std::string> faults;
    for (const char* status : {"violated", "vacuous"}) {
        if (const std::uint64_t count = with_status(relations, status); count != 0)
            faults.push_back(fmt::format("{} of {} {} {}", count, all, count == 1 ? "was" : "were", status));
    }
    section.failed = fmt::format("{}", fmt::join(faults, "; "));
    std::uint64_t cases = 0;
    for (const Json& relation : relations) cases += relation.at("checked").get<std::uint64_t>();
    const bool have_held = !relations.empty() && with_status(relations, "held") == relations.size();
    section.passed = have_held ? fmt::format("{} held in {}", all, counted(cases, "case")) : "";
}

void total_properties(const Json& properties, Section& section) {
    const std::uint64_t refuted = with_status(properties, "refuted");
    const std::uint64_t vacuous = vacuous_assertions(properties);
    const std::uint64_t proved = with_status(properties, "proved") - vacuous;
    const std::uint64_t unknown = with_status(properties, "unknown");
    section.failed = refuted == 0 ? "" : counted(refuted, "assertion was", "assertions were") + " refuted";
    section.passed = proved == 0 || unknown != 0 ? "" : counted(proved, "assertion was", "assertions were") + " proved";
    section.caveat =
        unknown == 0 ? "" : counted(unknown, "assertion or target is", "assertions or targets are") + " unknown";
    if (unknown == 0 && vacuous != 0) section.caveat = counted(vacuous, "assertion is", "assertions are") + " vacuous";
}

void total_refills(const Json& json, Section& section) {
    const std::uint64_t free = json.at("free");
    const std::uint64_t refills = json.at("refills");
    const std::uint64_t differed = json.at("differed");
    const std::string tests = counted(refills, "refilled test");
    section.passed.clear();
    section.failed = differed == 0 ? "" : fmt::format("{} of {} gave other results", differed, tests);
    section.caveat = refills != 0 ? ""
                     : free == 0  ? "no input bit was free up to a checked output, so nothing was varied"
                                  : "no refill that differs from its test was run";
    section.notes = {{"varied",
                      fmt::format("{}, seed {}: {}", counted(free, "free bit"), json.at("seed").get<std::uint64_t>(),
                                  differed == 0 && refills != 0 ? tests + " gave the same results" : tests),
                      refills == 0}};
}

}  // namespace hilt
