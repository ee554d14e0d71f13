#pragma once

// An output folder, as its bundle.json describes it. docs/reference/bundle-format.md has the format.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/evidence/report/section.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

inline constexpr const char* manifest_name = "bundle.json";

struct BundledFile {
    /// As in InputFile; or, for what the run wrote, "suite", "evaluations", "proofs", "result" for any other
    /// file, or "run" for a file of a merged run. The Verilog of a circuit or an automaton is "emitted".
    std::string role;
    std::string given;  ///< What the user called it. Empty for what the run wrote.
    std::string name;   ///< Within the folder. Empty if only its hash was recorded.
    std::string sha256;
};

struct Bundle {
    fs::path folder;  ///< Absolute.
    std::string run;
    std::string design_hash;
    DesignOptions design;  ///< Its paths lead into the folder.
    std::vector<BundledFile> files;
    std::vector<std::string> runs;  ///< The folders within it of the runs that were merged into it.
    std::vector<Section> sections;  ///< Without their data, which the report has.

    /// The first file with this role that the folder holds.
    [[nodiscard]] std::optional<fs::path> find(std::string_view role) const;
};

/// Reads the manifest, and verifies no hash. Throws an input error if there is none, or if it is damaged.
Bundle read_bundle(const fs::path& folder);

/// The bundle's design, with its places named as they were in the run. Throws an input error if that needs any file
/// that the manifest does not list as a source.
Design load_bundled_design(const Bundle& bundle);

/// Equal for runs that may be merged: it covers the sources as they are on disk, and all that decides how they are read
/// and what is assumed. `design` was loaded with `options`.
std::string design_hash(const Design& design, const DesignOptions& options);

}  // namespace hilt
