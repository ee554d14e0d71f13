#pragma once

// What a verdict says nothing of: outputs that nothing checked, assertions that were not run, and work that time cut
// short. Each is a section, so that every view of a report has it.

#include "host/evidence/report/report.hpp"

namespace hilt {

/// For Report::cut_short. The first three go unsaid if they left nothing open.
namespace cuts {
inline constexpr const char* tests = "the search for tests was cut short by the time-out";
inline constexpr const char* tests_by_user = "the search for tests was cut short by an interrupt";
inline constexpr const char* proofs = "the search for proofs was cut short by the time-out";
inline constexpr const char* mutants = "the search for killers of mutants was cut short by the time-out";
inline constexpr const char* relations = "the search for cases of a relation was cut short by the time-out";
inline constexpr const char* certificates = "the search for certificates was cut short by its time limit";
inline constexpr const char* equivalence = "the proof that the probes change nothing was cut short by its time limit";
inline constexpr const char* model = "the model takes whole cycles, and left some steps unjudged";
}  // namespace cuts

/// Adds to Report::checked_outputs. `bits` is as wide as the outputs, or has no width.
void add_checked_outputs(Report& report, const Bits& bits);

/// Gives a finished report the sections `unchecked_outputs`, `assertions` and `cut_short`, in place of any that it has.
void add_gap_sections(Report& report);

/// Whether it is one of those three, and so no check of its own.
bool is_gap_section(const Section& section);

}  // namespace hilt
