#pragma once

// Lays out a run's inputs in its folder, and writes bundle.json.

#include <string>
#include <vector>

#include "host/evidence/bundle/bundle.hpp"
#include "host/evidence/report/report.hpp"

namespace hilt {

class Manifest {
public:
    /// The report must outlive it.
    explicit Manifest(const Report& report);

    /// The copies of the inputs, by their names within a folder for them. Files lie to each other as the originals did.
    [[nodiscard]] const std::vector<Attachment>& inputs() const { return inputs_; }
    /// Records a file that the run wrote.
    void add(std::string role, std::string name, std::string sha256);
    void add_run(std::string folder) { runs_.push_back(std::move(folder)); }

    [[nodiscard]] std::string text(const std::string& inputs_folder) const;

private:
    void lay_out(const std::string& role, const std::vector<fs::path>& folders);

    const Report& report_;
    DesignOptions design_;
    fs::path source_root_;
    std::vector<Attachment> inputs_;
    std::vector<BundledFile> listed_inputs_;
    std::vector<std::string> text_names_;
    std::vector<BundledFile> outputs_;
    std::vector<std::string> runs_;
};

}  // namespace hilt
