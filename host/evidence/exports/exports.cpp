#include "host/evidence/exports/exports.hpp"

#include "host/evidence/review/waiving.hpp"

namespace hilt {

Attachment export_as(ExportFormat format, const Report& report, std::optional<double> fail_under,
                     std::span<const Test> tests) {
    switch (format) {
        case ExportFormat::junit:
            return to_junit(report, fail_under);
        case ExportFormat::lcov:
            return to_lcov(report);
        case ExportFormat::ucis:
            return to_ucis(report, fail_under);
        case ExportFormat::markdown:
            return to_markdown(report, fail_under);
        case ExportFormat::waivers:
            return {"waivers-draft", ".toml", write_drafts(draft_waivers(report))};
        case ExportFormat::testbench:
            break;
    }
    return to_testbench(report, tests);
}

}  // namespace hilt
