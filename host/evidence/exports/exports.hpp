#pragma once

// A report in the formats of other tools. None claims more than report.json does.

#include <optional>
#include <span>

#include "host/evidence/exports/format.hpp"
#include "host/evidence/report/report.hpp"

namespace hilt {

/// A test case for each test and each other check, and one for the verdict.
Attachment to_junit(const Report& report, std::optional<double> fail_under);

/// A tracefile in which each instance has MC/DC and branch records of its own.
Attachment to_lcov(const Report& report);

/// Condition and branch coverage by instance, in the XML interchange format of UCIS 1.0.
Attachment to_ucis(const Report& report, std::optional<double> fail_under);

/// The verdict, the totals, and the first failures and holes.
Attachment to_markdown(const Report& report, std::optional<double> fail_under);

/// Verilog that runs the tests on the unmodified design and checks their expected values. `tests` are the report's,
/// less any expected bits that simulators cannot be held to.
Attachment to_testbench(const Report& report, std::span<const Test> tests);

/// One of the above, or a draft of a waiver for each unknown hole. Only a testbench needs `tests`.
Attachment export_as(ExportFormat format, const Report& report, std::optional<double> fail_under,
                     std::span<const Test> tests);

}  // namespace hilt
