#pragma once

// The parts of the page, as data for its template. Every string in that data is already HTML.

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hil/core/template.hpp"
#include "host/evidence/report/report.hpp"

namespace hilt {

using HtmlRows = std::vector<TemplateData>;

/// `text` as the content of an element or of a quoted attribute.
std::string escape_html(std::string_view text);

/// The windows of tests that the page links to.
class Waveforms {
public:
    explicit Waveforms(const Report& report);

    /// Names a test and a step, as a link to a waveform if the page has room for one.
    std::string link(std::size_t test, std::uint64_t step);
    std::string link(const std::string& test, std::uint64_t step);

    /// Every window that was linked to.
    [[nodiscard]] HtmlRows windows() const;
    /// Whether some steps got no link for lack of room.
    [[nodiscard]] bool is_full() const { return is_full_; }

private:
    const Report* report_;
    std::map<std::string, std::size_t> tests_;
    std::vector<std::vector<std::uint64_t>> row_ends_;  ///< By test: the step after each row.
    /// The steps that were linked to, by test and block of steps.
    std::map<std::pair<std::size_t, std::uint64_t>, std::set<std::uint64_t>> blocks_;
    bool is_full_ = false;
};

/// Each instance with the coverage of all that it holds, parents first.
HtmlRows hierarchy_rows(const Report& report);
/// The conditions and branches that are not covered, unknown ones first.
HtmlRows hole_rows(const Report& report, Waveforms& waveforms);
/// The decisions at which the tests stop, those with the most unknowns first.
HtmlRows obstacle_rows(const Report& report, Waveforms& waveforms);
/// Each decision and case arm, with its truth table.
HtmlRows decision_cards(const Report& report, Waveforms& waveforms);
/// Each requirement with its tests and decisions, as rows of a matrix.
HtmlRows requirement_rows(const Report& report);
/// The headings of that matrix's columns for tests. Empty if there are too many for columns.
std::string requirement_heads(const Report& report);
/// Links to the requirements of a decision or a case arm, or that it has none. Empty without requirements.
std::string requirement_links(const Report& report, std::size_t point);
/// Each file that has a decision or a case arm, coloured.
HtmlRows source_listings(const Report& report);

}  // namespace hilt
