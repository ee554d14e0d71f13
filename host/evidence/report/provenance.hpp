#pragma once

// What a run was made from, as its bundle records it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/model/design/options.hpp"

namespace hilt {

/// A file that a run read, as it was then.
struct InputFile {
    /// "source", "origin" (the circuit or automaton behind the sources), "model", "vectors", "waveform", "testbench",
    /// "requirements", "waivers", "relations", "specification" or "bitstream".
    std::string role;
    std::string name;  ///< As the user gave it.
    fs::path path;     ///< Absolute: where it lay among the others.
    std::string sha256;
    std::optional<std::string> bytes;  ///< None if the bundle records only the hash.
};

/// One of several runs that share out a job.
struct Shard {
    std::size_t index = 0;  ///< From 0. Users count from 1.
    std::size_t count = 1;

    [[nodiscard]] bool has(std::uint64_t position) const { return position % count == index; }
    /// The items that are this shard's.
    template <typename Item>
    [[nodiscard]] std::vector<Item> of(std::vector<Item> all) const {
        std::vector<Item> own;
        for (std::size_t position = index; position < all.size(); position += count)
            own.push_back(std::move(all[position]));
        return own;
    }
};

struct Provenance {
    DesignOptions design;  ///< Its paths are as given, and `folder` is the one that the relative ones start from.
    std::string design_hash;
    std::vector<InputFile> inputs;
    std::vector<std::pair<std::string, std::string>> options;  ///< Each flag and key that applied, with its value.
    std::uint64_t seed = 1;
};

}  // namespace hilt
