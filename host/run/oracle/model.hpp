#pragma once

// C++ behaviour models. docs/guides/models.md describes them as their authors see them.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hil/core/deadline.hpp"
#include "hil/core/files.hpp"
#include "hil/core/interface.hpp"
#include "host/model/vectors/oracle.hpp"

namespace hilt {

struct ModelOptions {
    fs::path file;
    Deadline::Seconds timeout{10};  ///< How long one step may take. A test may take any time.
    /// For a cycle model. Without it, any input is taken to act between edges.
    std::optional<BetweenEdges> between_edges;
};

/// Compiles a model, unless the cache has it. Throws an input error if the file cannot be read, and for a cycle model
/// of a design with several clocks. A model that does not compile, throws, crashes, exits or hangs gives an Error with
/// ExitStatus::tool_failed, here or from `expect`. The model's process starts with the first call of `expect`, and the
/// thread of that call must outlive the others.
std::unique_ptr<Oracle> load_model(const ModelOptions& options, const Interface& interface);

/// The name under which a model includes its header.
inline constexpr std::string_view model_header_name = "hilt_model.hpp";

/// The header that declares a design's ports to a model. `load_model` makes its own, so a copy serves editors alone.
std::string model_header(const Interface& interface);

/// The name and the text of the header that a SystemC model includes instead.
inline constexpr std::string_view systemc_header_name = "hilt_systemc.hpp";
std::string systemc_header(const Interface& interface);

/// A commented model that compiles as it is and checks nothing.
std::string model_skeleton(const Interface& interface);

}  // namespace hilt
