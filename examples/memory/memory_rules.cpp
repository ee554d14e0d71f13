// The memory as a history model. It has no state: each rule says what a step shows, given the steps before it.

#include "hilt_model.hpp"

using hilt::History;
using hilt::Inputs;
using hilt::Outputs;

namespace {

bool mode_valid([[maybe_unused]] const Inputs& in) {
#ifdef FORGETS_INVALID_MODE
    return true;  // A planted error.
#else
    return (in.mode & 8) == 0;
#endif
}

bool address_valid(const Inputs& in) {
    return in.address < 4;
}
bool resets(const Inputs& in) {
    return in.rst;
}
bool reads(const Inputs& in) {
    return mode_valid(in) && (in.mode & 1) != 0;
}
bool writes(const Inputs& in) {
    return mode_valid(in) && (in.mode & 2) != 0;
}

bool erases(const Inputs& in) {
#ifdef SKIPS_ERASE
    if (!address_valid(in)) return false;  // A planted error.
#endif
    // A read that fails ends the step before the erase. A write that fails comes after it.
    return mode_valid(in) && (in.mode & 4) != 0 && (address_valid(in) || !reads(in));
}

/// The write whose value the present address still holds, or null. A step that erases may write too, and one that
/// resets does not.
const Inputs* surviving_write(const History& history) {
    return history.earlier().since(erases).after(resets).latest(
        [&](const Inputs& in) { return writes(in) && in.address == history.now().address; });
}

void fails(const History&, Outputs& out) {
    out.error = true;
    out.data = 0;
}

void gives(Outputs& out, std::uint64_t data) {
    out.error = false;
    out.data = data;
}

}  // namespace

// clang-format off
HILT_RULES(
    {"an invalid mode is an error",
     [](const History& h) { return !mode_valid(h.now()); },
     fails},
    {"reading or writing an invalid address is an error",
     [](const History& h) { return !address_valid(h.now()) && (reads(h.now()) || writes(h.now())); },
     fails},
    {"a read gives the stored value",
     [](const History& h) { return reads(h.now()) && surviving_write(h) != nullptr; },
     [](const History& h, Outputs& out) { gives(out, surviving_write(h)->value); }},
    {"a read of an empty cell gives the fallback",
     [](const History& h) { return reads(h.now()); },
     [](const History& h, Outputs& out) { gives(out, h.now().fallback); }},
    {"any other step succeeds without data",
     [](const History&) { return true; },
     [](const History&, Outputs& out) { gives(out, 0); }});
// clang-format on
