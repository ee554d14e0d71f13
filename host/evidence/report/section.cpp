#include "host/evidence/report/section.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/totals.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

template <typename Result>
std::uint64_t with_status(const std::vector<Result>& list, typename Result::Status status) {
    return static_cast<std::uint64_t>(std::ranges::count(list, status, &Result::status));
}

/// The proved assertions with a trigger that no test has reached. Those are the targets after one and at its place.
std::uint64_t vacuous_assertions(const PropertyResults& properties) {
    std::uint64_t count = 0;
    const PropertyResult* proved = nullptr;
    for (const PropertyResult& entry : properties) {
        if (!entry.is_target) {
            proved = entry.status == PropertyResult::Status::proved ? &entry : nullptr;
        } else if (proved != nullptr && entry.place.line == proved->place.line &&
                   entry.place.column == proved->place.column && entry.status != PropertyResult::Status::reached) {
            ++count;
            proved = nullptr;
        }
    }
    return count;
}

void total(const Mutation& mutation, Section& section) {
    using Fate = MutantResult::Fate;
    const std::uint64_t survived = mutation.count(Fate::survived);
    const std::optional<double> score = mutation.score();
    if (section.notes.empty()) section.notes.emplace_back();
    section.notes.front() = {"mutants",
                             fmt::format("{}: {} killed, {} proved equivalent, {} survived{}", mutation.mutants.size(),
                                         mutation.count(Fate::killed), mutation.count(Fate::equivalent), survived,
                                         score ? fmt::format("; a score of {:.1f}%", *score) : ""),
                             survived != 0};
    section.caveat = survived == 0 ? "" : counted(survived, "mutant") + " survived";
}

void total(const RelationResults& relations, Section& section) {
    using enum RelationResult::Status;
    const std::string all = counted(relations.size(), "relation");
    section.failed.clear();
    for (const auto& [status, word] : {std::pair(violated, "violated"), std::pair(vacuous, "vacuous")}) {
        if (const std::uint64_t count = with_status(relations, status); count != 0)
            add_clause(section.failed, fmt::format("{} of {} {} {}", count, all, count == 1 ? "was" : "were", word));
    }
    std::uint64_t cases = 0;
    for (const RelationResult& relation : relations) cases += relation.checked;
    const bool have_held = !relations.empty() && with_status(relations, held) == relations.size();
    section.passed = have_held ? fmt::format("{} held in {}", all, counted(cases, "case")) : "";
}

std::string line_of(const PropertyResult& property) {
    std::string how = ": " + property.reason;
    if (property.seen) {
        how = fmt::format(" by test {}, step {}", property.seen->test, property.seen->step);
    } else if (property.proof) {
        const std::vector<std::string>& assumed = property.proof->assumptions;
        how = assumed.empty() ? "" : fmt::format(", assuming `{}`", fmt::join(assumed, "` and `"));
    }
    return fmt::format("{}: {} '{}': {}{}", to_text(property.place), property.kind(), property.name,
                       to_text(property.status), how);
}

void total(const PropertyResults& properties, Section& section) {
    section.lines.resize(properties.size());
    std::ranges::transform(properties, section.lines.begin(), line_of);
    const std::uint64_t refuted = with_status(properties, PropertyResult::Status::refuted);
    const std::uint64_t vacuous = vacuous_assertions(properties);
    const std::uint64_t proved = with_status(properties, PropertyResult::Status::proved) - vacuous;
    const std::uint64_t unknown = with_status(properties, PropertyResult::Status::unknown);
    section.failed = refuted == 0 ? "" : counted(refuted, "assertion was", "assertions were") + " refuted";
    section.passed = proved == 0 || unknown != 0 ? "" : counted(proved, "assertion was", "assertions were") + " proved";
    section.caveat =
        unknown == 0 ? "" : counted(unknown, "assertion or target is", "assertions or targets are") + " unknown";
    if (unknown == 0 && vacuous != 0) section.caveat = counted(vacuous, "assertion is", "assertions are") + " vacuous";
}

/// It compares the design with itself, so it passes nothing.
void total(const Refills& varied, Section& section) {
    const std::string tests = counted(varied.refills, "refilled test");
    section.passed.clear();
    section.failed = varied.differed == 0 ? "" : fmt::format("{} of {} gave other results", varied.differed, tests);
    section.caveat = varied.refills != 0 ? ""
                     : varied.free == 0  ? "no input bit was free up to a checked output, so nothing was varied"
                                         : "no refill that differs from its test was run";
    section.notes = {
        {"varied",
         fmt::format("{}, seed {}: {}", counted(varied.free, "free bit"), varied.seed,
                     varied.differed == 0 && varied.refills != 0 ? tests + " gave the same results" : tests),
         varied.refills == 0}};
}

}  // namespace

std::uint64_t Mutation::count(MutantResult::Fate fate) const {
    return static_cast<std::uint64_t>(std::ranges::count(mutants, fate, &MutantResult::fate));
}

std::optional<double> Mutation::score() const {
    return percent(count(MutantResult::Fate::killed), mutants.size() - count(MutantResult::Fate::equivalent));
}

void add_totals(Section& section) {
    std::visit(
        [&](const auto& data) {
            if constexpr (requires { total(data, section); }) total(data, section);
        },
        section.data);
}

void add_clause(std::string& text, const std::string& clause) {
    if (!clause.empty() && ("; " + text + "; ").find("; " + clause + "; ") == std::string::npos)
        text += (text.empty() ? "" : "; ") + clause;
}

std::string some_of(std::span<const std::string> names, std::size_t listed) {
    const std::string first = fmt::format("{}", fmt::join(names.first(std::min(names.size(), listed)), ", "));
    return names.size() > listed ? fmt::format("{} and {} more", first, names.size() - listed) : first;
}

}  // namespace hilt
