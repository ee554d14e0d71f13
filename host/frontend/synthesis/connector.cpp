#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {

Connector::Connector(const Wiring& wiring, Aig& to, std::vector<LargeMemories::Read>* reads)
    : wiring_(wiring), to_(to), reads_(reads), images_(wiring.aig().size(), unset), started_(wiring.aig().size()) {
    images_[0] = never;
}

Lit Connector::operator()(Lit lit) {
    std::vector<Lit> stack;
    // Gives the image if there is one, and else asks for it.
    const auto image = [&](Lit of) {
        if (images_[of.node()] != unset) return images_[of.node()] ^ of.negated();
        if (started_[of.node()]) throw loop_error(stack, of);
        started_[of.node()] = true;
        stack.push_back(of);
        return unset;
    };

    image(lit);
    while (!stack.empty()) {
        const Lit top = stack.back();
        const Aig::Node& node = wiring_.aig().node(top);
        Lit result = unset;
        if (const auto* read = node.kind == Aig::Kind::input ? wiring_.read_of(top) : nullptr) {
            if (std::ranges::any_of(read->index, [&](Lit bit) { return image(bit) == unset; })) continue;
            connect_read(*read);
            result = images_[top.node()];
        } else if (node.kind == Aig::Kind::input) {
            const Lit driver = wiring_.driver(top);
            result = driver == unset ? undriven(top) : image(driver);
        } else if (const Lit left = image(node.left); left == never) {
            result = never;
        } else if (left != unset) {
            const Lit right = image(node.right);
            if (right != unset) result = to_.both(left, right);
        }
        if (result == unset) continue;
        images_[top.node()] = result;
        stack.pop_back();
    }
    return image(lit);
}

Lit Connector::undriven(Lit stand_in) {
    if (!wiring_.is_deviation(stand_in)) return to_.add_input();
    return add_deviation ? add_deviation() : never;
}

void Connector::connect_read(const LargeMemories::Read& read) {
    LargeMemories::Read connected{read.memory};
    for (const Lit bit : read.index) connected.index.push_back(images_[bit.node()] ^ bit.negated());
    for (const Lit bit : read.data) bind(bit, connected.data.emplace_back(to_.add_input()));
    if (reads_ != nullptr) reads_->push_back(std::move(connected));
}

Error Connector::loop_error(const std::vector<Lit>& stack, Lit again) const {
    std::vector<std::string> names;
    Place place = wiring_.place({});
    for (auto lit = std::ranges::find(stack, again.node(), &Lit::node); lit != stack.end() && names.size() < 6; ++lit) {
        const auto named = wiring_.describe(*lit);
        if (!named || std::ranges::find(names, named->first) != names.end()) continue;
        if (names.empty()) place = named->second;
        names.push_back(named->first);
    }
    return input_error("logic-loop"_name, place,
                       fmt::format("a combinational loop runs through '{}'", fmt::join(names, "', '")),
                       "break it with a register; a step needs logic that settles on one value");
}

}  // namespace hilt
