#pragma once

// What is not covered, folded into the few entries that a person would act on.

#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// Objectives of one decision or arm that share a status and a reason, in every instance where they do.
struct Hole {
    const Point* point = nullptr;  ///< In the first of the instances. It points into the report.
    Status status = Status::unknown;
    std::string reason;
    std::vector<std::size_t> conditions;  ///< Indices into the point's conditions.
    std::vector<bool> outcomes;           ///< The branches that are missing.
    std::vector<std::string> instances;
    const Approach* nearest = nullptr;  ///< Of a branch, or else of the first condition, in the first instance.
};

/// "REASON (CATEGORY, by AUTHOR)".
std::string to_text(const Justification& waiver);

/// Unknown holes, waived ones and proved ones, each in source order. A branch joins a condition's hole if it has the
/// same status.
std::vector<Hole> holes_of(const Report& report);

/// A decision's text in quotes, or "case arm" and that of an arm.
std::string name_of(const Point& point);

/// What is missing, as "condition 'a' and the true branch".
std::string subject_of(const Hole& hole);

/// Where the first missing objective is.
Place place_of(const Hole& hole);

/// The source line of a hole, ready for a terminal, and a line of the same layout with `^` under what is missing.
struct MarkedLine {
    std::string text;
    std::string marks;  ///< Empty if the line does not show it, as when it comes from a macro.
};

/// Indentation is dropped, and a long line is cut around the first mark.
MarkedLine marked_line(const Hole& hole);

}  // namespace hilt
