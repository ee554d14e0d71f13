#include "host/evidence/bundle/publish.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "host/evidence/bundle/evaluations.hpp"
#include "host/evidence/bundle/manifest.hpp"
#include "host/evidence/bundle/publication.hpp"
#include "host/evidence/html/html.hpp"
#include "host/evidence/views/json.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

constexpr const char* report_name = "report.json";
constexpr const char* failures_name = "failures";

std::string safe_name(std::string_view name) {
    std::string safe(name.substr(0, 64));
    for (char& c : safe) {
        const bool is_safe = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-';
        if (!is_safe) c = '_';
    }
    return safe.empty() || safe.starts_with('-') ? "_" + safe : safe;
}

}  // namespace

void check_output_folder(const fs::path& folder) {
    const auto unusable = [](const fs::path& path, std::string message) {
        return input_error("bad-out-folder"_name, {path.string()}, std::move(message),
                           "choose another folder for the results with --out");
    };
    std::error_code ignored;
    fs::path nearest = folder / failures_name;
    while (!is_taken(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
    for (const fs::path& path : {is_taken(folder) ? folder : fs::path(), nearest.empty() ? fs::path(".") : nearest}) {
        if (path.empty()) continue;
        if (!fs::is_directory(path, ignored)) throw unusable(path, "this is not a folder");
        if (access(path.c_str(), W_OK | X_OK) != 0) throw unusable(path, "cannot write to this folder");
    }
    for (const auto& [name, format] : {std::pair(report_name, "report"), std::pair(manifest_name, "bundle")}) {
        const fs::path file = folder / name;
        if (!is_taken(file)) continue;
        const bool is_file = fs::is_regular_file(file, ignored);
        const std::string content = is_file ? read_file(file) : "";
        if (!is_file || (!content.empty() && content.find(fmt::format("\"hilt-{}\"", format)) == std::string::npos))
            throw unusable(file, fmt::format("this is not one of hilt's {}s, so hilt will not replace it", format));
    }
}

OutputFiles publish(const Report& report, const fs::path& folder, const fs::path& input, const EarlyHashes& early) {
    check_output_folder(folder);
    std::vector<fs::path> inputs{input};
    // What a merge read it also keeps, under `runs`.
    if (report.runs.empty()) {
        for (const InputFile& file : report.provenance.inputs) inputs.push_back(file.path);
    }
    Publication publication(folder, std::move(inputs), early);
    Manifest manifest(report);
    const auto listed = [&](const char* role, std::string name) {
        manifest.add(role, name, publication.hash(name));
        return name;
    };

    OutputFiles files{.folder = folder, .report = report_name};
    files.vectors = listed(
        "suite", report.spool ? publication.add("vectors", ".csv", *report.spool)
                              : publication.add("vectors", ".csv", write_vectors(report.tests, report.interface)));
    listed("evaluations", publication.add("evaluations", ".csv", write_evaluations(report)));
    if (!report.certificates.empty()) listed("proofs", publication.add("proofs", ".json", report.certificates));
    for (const Failure& failure : report.failures) {
        FailureFiles& names = files.failures.emplace_back();
        if (!failure.shrunk) continue;
        const std::string stem = fmt::format("{}/{}", failures_name, safe_name(failure.mismatches.at(0).test));
        names.vectors =
            listed("result", publication.add(stem, ".csv", write_vectors({&*failure.shrunk, 1}, report.interface)));
        if (failure.waveform.empty()) continue;
        names.waveform = listed(
            "result", publication.add(fs::path(names.vectors).replace_extension().string(), ".vcd", failure.waveform));
    }
    for (const auto& [stem, extension, text, original] : report.attachments)
        files.attachments.push_back(listed("result", publication.add(safe_name(stem), extension, text)));
    for (const MergedRun& run : report.runs) {
        const std::string name = publication.add_folder("runs/" + run.id, run.files);
        manifest.add_run(name);
        for (const Attachment& file : run.files) listed("run", name + "/" + file.stem);
    }
    const std::string inputs_folder = publication.add_folder("inputs", manifest.inputs());

    std::string json = to_json(report, files);
    files.page = publication.add("report", ".html", to_html(report, json));
    files.kept = publication.kept();
    // The report goes last, so that whatever it names is there.
    publication.commit(
        std::vector<Attachment>{{manifest_name, "", manifest.text(inputs_folder)}, {report_name, "", std::move(json)}});
    return files;
}

}  // namespace hilt
