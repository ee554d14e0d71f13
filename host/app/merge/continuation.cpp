#include "host/app/merge/continuation.hpp"

#include "host/app/merge/merge.hpp"
#include "host/evidence/bundle/publish.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {

Report continue_from(std::span<const fs::path> folders, const ScratchFolder& scratch,
                     const std::function<Report(const Report& earlier)>& work) {
    Report own = work(merge_folders(folders));
    add_gap_sections(own);
    const OutputFiles files = publish(own, scratch.path());
    std::vector<fs::path> all(folders.begin(), folders.end());
    all.push_back(scratch.path());
    Report report = merge_folders(all);
    report.search = own.search;
    if (!own.tests.empty())
        report.attachments.push_back({"generated", ".csv", read_file(files.folder / files.vectors)});
    report.sections.back().notes.push_back({"generated", counted(own.tests.size(), "test") + " for the holes"});
    return report;
}

}  // namespace hilt
