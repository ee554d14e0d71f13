#include "host/run/waveform/contradictions.hpp"

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

std::string parent_of(const std::string& path) {
    return path.substr(0, path.find('.') == std::string::npos ? 0 : path.rfind('.'));
}

/// Empty if the design may have this. `width` is 0 for a scope.
std::string objection_to(const bench::Shape& shape, const std::string& path, std::size_t width) {
    const std::string stem = path.ends_with(']') ? path.substr(0, path.rfind('[')) : path;
    const bool is_further = width == 0 && stem != path && shape.arrays.contains(stem) && !shape.present.contains(path);
    if (shape.absent.contains(stem) || is_further)
        return fmt::format("has '{}', and the measured design has not", path);
    const auto found = shape.widths.find(stem);
    if (found == shape.widths.end() || width <= found->second) return "";
    return fmt::format("has {} bits in '{}', and the measured design has {}", width, stem, found->second);
}

}  // namespace

void require_shape(Recording recording, const bench::Shape& shape) {
    const auto refuse = [&](const std::string& objection) {
        if (objection.empty()) return;
        throw input_error("waveform-of-other-design"_name, {recording.name}, printable("the waveform " + objection),
                          "give the sources, -G and -D with which it was simulated");
    };
    Sought& sought = recording.sought;
    sought.scope = VcdReader(recording).header().scope;
    std::set<std::string> dumped_scopes;
    sought.on_name = [&](const std::string& path, std::size_t width) {
        refuse(objection_to(shape, path, width));
        if (width != 0) dumped_scopes.insert(parent_of(path));
    };
    std::size_t word = sought.words;
    for (const auto& [name, digits] : shape.parameters) {
        sought.signals.push_back({name, digits.size(), sought.words * 64, false});
        sought.words += words_for(digits.size());
    }
    VcdReader reader(recording);
    // A dump may end at any depth, so a missing block shows something only beside one that is there.
    std::set<std::string> opened;
    for (const std::string& block : shape.blocks) {
        if (dumped_scopes.contains(block)) opened.insert(parent_of(block));
    }
    for (const std::string& block : shape.blocks) {
        if (!dumped_scopes.contains(block) && opened.contains(parent_of(block)))
            refuse(fmt::format("lacks '{}', which the measured design has", block));
    }
    const Instant* first = reader.next();
    if (first == nullptr) return;
    for (const auto& [name, digits] : shape.parameters) {
        const Masked dumped = slice_of(first->values, word * 64, digits.size());
        word += words_for(digits.size());
        for (std::size_t bit = 0; dumped.care.all() && bit < digits.size(); ++bit) {
            if (dumped.value[bit] != (digits[digits.size() - 1 - bit] == '1'))
                refuse(fmt::format("has the value {} for parameter '{}', and the measured design has another",
                                   to_text(dumped.value), name));
        }
    }
}

}  // namespace hilt::measure
