// The folder holds a list of the files that hilt wrote there, with their hashes. That tells hilt's own files, which
// it may replace or remove, from the user's, even when one of hilt's has been edited into a test of the user's own.

#include "host/evidence/publish.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "hil/core/cache.hpp"
#include "host/evidence/json.hpp"
#include "host/html/html.hpp"
#include "host/vectors/text.hpp"
#include "host/vectors/vector_file.hpp"

namespace hilt {
namespace {

constexpr const char* report_name = "report.json";
constexpr const char* list_name = ".hilt-files";
constexpr const char* failures_name = "failures";

/// Names, each with the hash of its content. A name has two while it is being replaced.
using FileList = std::set<std::pair<std::string, std::string>>;

bool is_taken(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

/// Empty for anything but a file that can be read.
std::string hash_of(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0 ? sha256(read_file(path)) : "";
}

std::string safe_name(std::string_view name) {
    std::string safe(name.substr(0, 64));
    for (char& c : safe) {
        const bool is_safe = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-';
        if (!is_safe) c = '_';
    }
    return safe.empty() || safe.starts_with('-') ? "_" + safe : safe;
}

/// The listed files that are still as hilt wrote them.
FileList own_files(const fs::path& folder) {
    FileList files;
    if (hash_of(folder / list_name).empty()) return files;
    std::istringstream list(read_file(folder / list_name));
    for (std::string hash, name; list >> hash >> name;) {
        const fs::path parent = fs::path(name).parent_path();
        if ((parent.empty() || parent == failures_name) && hash_of(folder / name) == hash) files.emplace(name, hash);
    }
    return files;
}

void write_list(const fs::path& folder, const FileList& files) {
    std::string text;
    for (const auto& [name, hash] : files) text += fmt::format("{}  {}\n", hash, name);
    write_file(folder / list_name, text);
}

class Publication {
public:
    Publication(fs::path folder, fs::path input)
        : folder_(std::move(folder)), input_(std::move(input)), earlier_(own_files(folder_)), stage_(folder_) {}

    /// Stages a file under the first free name of STEM, STEM-2 and so on, and returns that name.
    std::string add(const std::string& stem, std::string_view extension, std::string_view content) {
        const std::string hash = sha256(content);
        for (std::size_t number = 1;; ++number) {
            std::string name = fmt::format("{}{}{}", stem, number == 1 ? "" : fmt::format("-{}", number), extension);
            // Names must differ in more than letter case to survive a copy to other file systems.
            if (!used_.insert(lower_case(name)).second) continue;
            const std::string present = hash_of(folder_ / name);
            if (!is_taken(folder_ / name) || (earlier_.contains({name, present}) && !is_input(name))) {
                write_file(stage_.path() / name, content);
                staged_.emplace(name, hash);
                return name;
            }
            if (present == hash) {
                reused_.insert(name);
                return name;
            }
            kept_.push_back(name);
        }
    }

    [[nodiscard]] const std::vector<std::string>& kept() const { return kept_; }

    /// The report goes last, so that whatever it names is there.
    void commit(std::string_view report) {
        write_file(stage_.path() / report_name, report);
        FileList files = earlier_;
        files.insert(staged_.begin(), staged_.end());
        write_list(folder_, files);
        for (const auto& [name, hash] : staged_) move_into_place(name);
        move_into_place(report_name);

        std::error_code code;
        for (const auto& [name, hash] : earlier_) {
            if (staged_.contains(name)) {
                if (staged_.at(name) != hash) files.erase({name, hash});
            } else if (!reused_.contains(name) && !is_input(name) && fs::remove(folder_ / name, code)) {
                files.erase({name, hash});
            }
        }
        write_list(folder_, files);
        rmdir((folder_ / failures_name).c_str());  // It goes only if it is empty.
    }

private:
    [[nodiscard]] bool is_input(const std::string& name) const {
        std::error_code ignored;
        return fs::equivalent(folder_ / name, input_, ignored);
    }

    void move_into_place(const std::string& name) const {
        const fs::path path = folder_ / name;
        std::error_code code;
        fs::create_directories(path.parent_path(), code);
        if (!code) fs::rename(stage_.path() / name, path, code);
        if (code) {
            throw tool_error(fmt::format("cannot write '{}': {}", path.string(), code.message()),
                             "check the folder's permissions, or choose another with --out");
        }
    }

    fs::path folder_;
    fs::path input_;
    FileList earlier_;
    ScratchFolder stage_;
    std::map<std::string, std::string> staged_;
    std::set<std::string> reused_;
    std::set<std::string> used_;
    std::vector<std::string> kept_;
};

}  // namespace

void check_output_folder(const fs::path& folder) {
    const auto unusable = [](const fs::path& path, std::string message) {
        return input_error({path.string()}, std::move(message), "choose another folder for the results with --out");
    };
    std::error_code ignored;
    fs::path nearest = folder / failures_name;
    while (!is_taken(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
    for (const fs::path& path : {is_taken(folder) ? folder : fs::path(), nearest.empty() ? fs::path(".") : nearest}) {
        if (path.empty()) continue;
        if (!fs::is_directory(path, ignored)) throw unusable(path, "this is not a folder");
        if (access(path.c_str(), W_OK | X_OK) != 0) throw unusable(path, "cannot write to this folder");
    }
    const fs::path report = folder / report_name;
    if (!is_taken(report)) return;
    const bool is_file = fs::is_regular_file(report, ignored);
    const std::string content = is_file ? read_file(report) : "";
    if (!is_file || (!content.empty() && content.find("\"hilt-report\"") == std::string::npos)) {
        throw unusable(report, "this is not one of hilt's reports, so hilt will not replace it");
    }
}

OutputFiles publish(const Report& report, const fs::path& folder, const fs::path& input) {
    check_output_folder(folder);
    Publication publication(folder, input);
    OutputFiles files{.folder = folder, .report = report_name};
    files.vectors = publication.add("vectors", ".csv", write_vectors(report.tests, report.interface));
    for (const Failure& failure : report.failures) {
        FailureFiles& names = files.failures.emplace_back();
        if (!failure.shrunk) continue;
        const std::string stem = fmt::format("{}/{}", failures_name, safe_name(failure.mismatches.at(0).test));
        names.vectors = publication.add(stem, ".csv", write_vectors({&*failure.shrunk, 1}, report.interface));
        if (failure.waveform.empty()) continue;
        names.waveform =
            publication.add(fs::path(names.vectors).replace_extension().string(), ".vcd", failure.waveform);
    }
    for (const Attachment& attachment : report.attachments)
        files.attachments.push_back(publication.add(safe_name(attachment.stem), attachment.extension, attachment.text));
    const std::string json = to_json(report, files);
    files.page = publication.add("report", ".html", to_html(report, json));
    files.kept = publication.kept();
    publication.commit(json);
    return files;
}

}  // namespace hilt
