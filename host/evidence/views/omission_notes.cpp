#include "host/evidence/views/omission_notes.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

std::string objectives(std::size_t conditions, std::size_t branches) {
    return fmt::format("{} and {}", counted(conditions, "condition"), counted(branches, "branch", "branches"));
}

std::string all_objectives(const Omissions& omissions) {
    return objectives(omissions.total(&LeftOut::conditions), omissions.total(&LeftOut::branches));
}

template <typename Item>
void list_some(std::vector<Note>& notes, const std::vector<Item>& items, std::size_t listed) {
    for (std::size_t i = 0; i < std::min(items.size(), listed); ++i) notes.push_back({"", "  " + to_text(items[i])});
    if (items.size() > listed)
        notes.push_back({"", fmt::format("  and {} more in report.json", items.size() - listed)});
}

}  // namespace

std::string to_text(const LeftOut& part) {
    return fmt::format("{} in {}: {} ({})", part.instance, part.file, objectives(part.conditions, part.branches),
                       part.reason);
}

std::string to_text(const BlackBox& box) {
    return fmt::format("{} ({}{}): tests drive {}", box.instance, box.module,
                       box.has_source ? "" : ", with inferred ports",
                       box.driven.empty() ? "nothing" : clipped(fmt::format("{}", fmt::join(box.driven, ", ")), 200));
}

std::string omission_caveat(const Omissions& omissions) {
    std::string text = omissions.left_out.empty() ? "" : all_objectives(omissions) + " were left out";
    if (const std::size_t boxes = omissions.black_boxes.size(); boxes != 0)
        add_clause(text, counted(boxes, "instance is a black box", "instances are black boxes"));
    return text;
}

std::vector<Note> omission_notes(const Omissions& omissions, std::size_t listed) {
    std::vector<Note> notes;
    if (!omissions.left_out.empty())
        notes.push_back({"left out", all_objectives(omissions) + " are in no count, by --only, --exclude or -v", true});
    list_some(notes, omissions.left_out, listed);
    if (!omissions.black_boxes.empty()) {
        notes.push_back(
            {"black box",
             fmt::format("the logic of {} is in no count; proofs hold for any outputs, but coverage may rest on "
                         "values that the real logic never gives",
                         counted(omissions.black_boxes.size(), "instance")),
             true});
    }
    list_some(notes, omissions.black_boxes, listed);
    return notes;
}

}  // namespace hilt
