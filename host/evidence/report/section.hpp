#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "host/evidence/report/check_results.hpp"

namespace hilt {

/// A labelled line of the summary.
struct Note {
    std::string label;
    std::string text;
    bool needs_attention = false;
};

using PropertyResults = std::vector<PropertyResult>;
using RelationResults = std::vector<RelationResult>;
using SectionData = std::variant<JsonValue, Mutation, PropertyResults, RelationResults, Refills, Conformance>;

/// What one kind of check adds to a report, in its own words.
struct Section {
    std::string key;                 ///< In report.json,
    SectionData data;                ///< and its value there.
    std::vector<std::string> lines;  ///< For the summary, above the totals. They are shown even with --quiet.
    std::vector<Note> notes;         ///< For the summary, among the totals.
    std::string passed;      ///< If it judged the design and found no fault: how, as "4 relations held in 812 cases".
    std::string failed;      ///< If it found a fault, and so fails the run: what, as "2 of 4 relations were violated".
    std::string incomplete;  ///< If checks are missing without which nothing may pass: which.
    std::string caveat;      ///< What a verdict that is no failure must add, as "1 assertion is unknown".
};

/// Works out from its data what the section says to have passed, failed or stayed open, so that merged shards say what
/// a single run does.
void add_totals(Section& section);

/// Adds a clause to a list of them, unless it is empty or there.
void add_clause(std::string& text, const std::string& clause);

/// "a, b and 3 more", with at most `listed` of the names.
std::string some_of(std::span<const std::string> names, std::size_t listed);

/// A further file for the output folder.
struct Attachment {
    std::string stem;
    std::string extension;
    std::string text;
    std::filesystem::path original;  ///< If not empty, the file that has the content, in place of `text`.
};

}  // namespace hilt
