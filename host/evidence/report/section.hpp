#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hilt {

/// A labelled line of the summary.
struct Note {
    std::string label;
    std::string text;
    bool needs_attention = false;
};

/// What one kind of check adds to a report, in its own words.
struct Section {
    std::string key;                 ///< In report.json,
    std::string json;                ///< and its value there.
    std::vector<std::string> lines;  ///< For the summary, above the totals. They are shown even with --quiet.
    std::vector<Note> notes;         ///< For the summary, among the totals.
    std::string passed;      ///< If it judged the design and found no fault: how, as "4 relations held in 812 cases".
    std::string failed;      ///< If it found a fault, and so fails the run: what, as "2 of 4 relations were violated".
    std::string incomplete;  ///< If checks are missing without which nothing may pass: which.
    std::string caveat;      ///< What a verdict that is no failure must add, as "1 assertion is unknown".
};

/// A further file for the output folder.
struct Attachment {
    std::string stem;
    std::string extension;
    std::string text;
    std::filesystem::path original;  ///< If not empty, the file that has the content, in place of `text`.
};

}  // namespace hilt
