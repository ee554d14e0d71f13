#include "host/app/merge/united_section.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "host/evidence/report/json_text.hpp"

namespace hilt {
namespace {

void append(auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
}

bool says_the_same(const Section& left, const Section& right) {
    return left.failed == right.failed && section_json(left.data) == section_json(right.data);
}

/// Adds the lines, notes and clauses of `other` that `section` lacks.
void add_words(Section& section, const Section& other) {
    append(section.lines, other.lines);
    for (const Note& note : other.notes) {
        if (std::ranges::find(section.notes, note.text, &Note::text) == section.notes.end())
            section.notes.push_back(note);
    }
    for (const auto text : {&Section::passed, &Section::failed, &Section::incomplete, &Section::caveat})
        add_clause(section.*text, other.*text);
}

enum class Entries : std::uint8_t { all, new_ones };

/// Adds the words of a section of any kind, and its entries if report.json has it as a list.
void join(Section& whole, const Section& other, Entries wanted) {
    add_words(whole, other);
    Json list = section_json(whole.data);
    if (!list.is_array()) return;
    std::set<std::string> present;
    for (const Json& entry : list) present.insert(json_line(entry));
    for (const Json& entry : section_json(other.data)) {
        if (wanted == Entries::all || !present.contains(json_line(entry))) list.push_back(entry);
    }
    whole.data = section_data(whole.key, list);
}

// Each of these adds a further shard of one job to the data `own` of the section `whole`.

void add_shard(Mutation& own, const Mutation& more, Section& whole, const Section& shard) {
    add_words(whole, shard);
    // Each shard's own totals go, and so does its advice on killers, which counts only its own survivors.
    std::erase_if(whole.notes, [](const Note& note) { return !note.label.empty() || !note.needs_attention; });
    whole.notes.emplace(whole.notes.begin());
    append(own.mutants, more.mutants);
}

void add_shard(Refills& own, const Refills& more, Section& whole, const Section& shard) {
    add_words(whole, shard);
    for (const auto count : {&Refills::free, &Refills::refills, &Refills::compared_bits, &Refills::differed})
        own.*count += more.*count;
    append(own.differences, more.differences);
}

/// Every shard lists every property. It knows more of one if it saw it happen, or saw that earlier, or has the only
/// proof.
void add_shard(PropertyResults& own, const PropertyResults& more, Section& /*whole*/, const Section& /*shard*/) {
    for (std::size_t i = 0; i < more.size(); ++i) {
        PropertyResult& known = own.at(i);
        const PropertyResult& entry = more[i];
        std::vector<std::string> failed = known.failed_tests;
        append(failed, entry.failed_tests);
        if (known.seen ? entry.seen && entry.seen->step < known.seen->step
                       : entry.seen || (entry.proof && !known.proof))
            known = entry;
        known.failed_tests = std::move(failed);
    }
}

void add_shard(Conformance& own, const Conformance& more, Section& whole, const Section& shard) {
    const bool is_shorter =
        more.counterexample && (!own.counterexample || more.counterexample->step < own.counterexample->step);
    const std::vector<std::string> lines = (is_shorter ? shard : whole).lines;
    add_words(whole, shard);
    whole.lines = lines;
    if (is_shorter) own = more;
}

template <typename Data>
void add_shard(Data& /*own*/, const Data& /*more*/, Section& whole, const Section& shard) {
    if (!says_the_same(whole, shard)) join(whole, shard, Entries::all);
}

}  // namespace

Section united_section(std::span<const Contribution> all) {
    const Contribution& first = all.front();
    Section whole = first.section;
    std::map<std::size_t, const Section*> shards{{first.shard, &first.section}};
    for (const Contribution& each : all) {
        if (each.job != first.job || !shards.emplace(each.shard, &each.section).second) continue;
        std::visit(
            [&]<typename Data>(Data& own) { add_shard(own, std::get<Data>(each.section.data), whole, each.section); },
            whole.data);
        add_totals(whole);
    }
    for (const auto& [job, shard, section] : all) {
        if (!says_the_same(section, job == first.job ? *shards.at(shard) : whole))
            join(whole, section, Entries::new_ones);
    }
    if (auto* relations = std::get_if<RelationResults>(&whole.data))
        std::ranges::stable_sort(*relations, {}, &RelationResult::line);
    return whole;
}

}  // namespace hilt
