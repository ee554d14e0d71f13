#include "host/app/merge/shard_sections.hpp"

#include <algorithm>

#include "host/evidence/report/section_totals.hpp"

namespace hilt::merge {
namespace {

void append(Json& list, const Json& more) {
    list.insert(list.end(), more.begin(), more.end());
}

void add_mutants(ReadSection& whole, const ReadSection& shard) {
    add_words(whole.section, shard.section);
    // Each shard's own totals go, and so does its advice on killers, which counts only its own survivors.
    std::erase_if(whole.section.notes, [](const Note& note) { return !note.label.empty() || !note.needs_attention; });
    whole.section.notes.emplace(whole.section.notes.begin());
    append(whole.json.at("mutants"), shard.json.at("mutants"));
    total_mutants(whole.json, whole.section);
}

void add_refills(ReadSection& whole, const ReadSection& shard) {
    add_words(whole.section, shard.section);
    for (const char* key : {"free", "refills", "compared_bits", "differed"})
        whole.json[key] = whole.json.at(key).get<std::uint64_t>() + shard.json.at(key).get<std::uint64_t>();
    append(whole.json.at("differences"), shard.json.at("differences"));
    total_refills(whole.json, whole.section);
}

/// Whether a shard knows more of a property: it saw it happen, or saw that earlier, or has the only proof.
bool knows_more(const Json& entry, const Json& known) {
    if (known.contains("step")) return entry.contains("step") && entry["step"] < known["step"];
    return entry.contains("step") || (entry.contains("proof") && !known.contains("proof"));
}

/// Every shard lists every property, with a line for each.
void add_properties(ReadSection& whole, const ReadSection& shard) {
    for (std::size_t i = 0; i < shard.json.size(); ++i) {
        Json& known = whole.json.at(i);
        Json failed = known.value("failed_tests", Json::array());
        append(failed, shard.json[i].value("failed_tests", Json::array()));
        if (knows_more(shard.json[i], known)) {
            known = shard.json[i];
            whole.section.lines.at(i) = shard.section.lines.at(i);
        }
        if (!failed.empty()) known["failed_tests"] = std::move(failed);
    }
    total_properties(whole.json, whole.section);
}

void add_conformance(ReadSection& whole, const ReadSection& shard) {
    const Json& known = whole.json.at("counterexample");
    const Json& found = shard.json.at("counterexample");
    const bool is_shorter = !found.is_null() && (known.is_null() || found.at("step") < known.at("step"));
    const std::vector<std::string> lines = (is_shorter ? shard : whole).section.lines;
    add_words(whole.section, shard.section);
    whole.section.lines = lines;
    if (is_shorter) whole.json = shard.json;
}

}  // namespace

void add_clause(std::string& text, const std::string& clause) {
    if (!clause.empty() && ("; " + text + "; ").find("; " + clause + "; ") == std::string::npos)
        text += (text.empty() ? "" : "; ") + clause;
}

void add_words(Section& section, const Section& other) {
    section.lines.insert(section.lines.end(), other.lines.begin(), other.lines.end());
    for (const Note& note : other.notes) {
        if (std::ranges::find(section.notes, note.text, &Note::text) == section.notes.end())
            section.notes.push_back(note);
    }
    for (const auto text : {&Section::passed, &Section::failed, &Section::incomplete, &Section::caveat})
        add_clause(section.*text, other.*text);
}

void add_shard(ReadSection& whole, const ReadSection& shard) {
    const std::string& key = whole.section.key;
    if (key == "mutation") {
        add_mutants(whole, shard);
    } else if (key == "vary_free") {
        add_refills(whole, shard);
    } else if (key == "properties") {
        add_properties(whole, shard);
    } else if (key == "conformance") {
        add_conformance(whole, shard);
    } else if (shard.json != whole.json || shard.section.failed != whole.section.failed) {
        add_words(whole.section, shard.section);
        if (whole.json.is_array()) append(whole.json, shard.json);
        if (key == "relations") total_relations(whole.json, whole.section);
    }
}

}  // namespace hilt::merge
