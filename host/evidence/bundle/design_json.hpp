#pragma once

// A design's options in bundle.json. Only .cpp files include this.

#include <functional>

#include "host/evidence/report/json_text.hpp"
#include "host/model/design/options.hpp"

namespace hilt {

/// `name_of` gives a file's or a folder's name in the bundle, and `text_names` are those of the options' texts.
Json design_to_json(const DesignOptions& design, const std::function<std::string(const fs::path&)>& name_of,
                    const std::vector<std::string>& text_names);

/// Undoes that, with `path_of` for `name_of`. Throws a JSON exception or std::out_of_range if it is damaged.
DesignOptions design_from_json(const Json& json, const std::function<fs::path(const std::string&)>& path_of);

}  // namespace hilt
