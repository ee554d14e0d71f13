#include "host/evidence/exports/exports.hpp"

#include "host/evidence/review/waiving.hpp"

namespace hilt::exports {

Attachment export_as(Format format, const Report& report, std::optional<double> fail_under) {
    switch (format) {
        case Format::junit:
            return to_junit(report, fail_under);
        case Format::lcov:
            return to_lcov(report);
        case Format::ucis:
            return to_ucis(report, fail_under);
        case Format::markdown:
            return to_markdown(report, fail_under);
        case Format::waivers:
            return {"waivers-draft", ".toml", review::write_drafts(review::draft_waivers(report))};
        case Format::testbench:
            break;
    }
    return to_testbench(report);
}

}  // namespace hilt::exports
