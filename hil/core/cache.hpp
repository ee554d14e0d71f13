#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/files.hpp"

struct evp_md_ctx_st;

namespace hilt {

/// SHA-256, in lower-case hex.
std::string sha256(std::string_view bytes);

/// The same for bytes that come in pieces.
class Sha256 {
public:
    Sha256();
    void add(std::string_view bytes);
    /// Nothing may be added after this.
    std::string finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

/// The same for a file of any size. Throws an input error if it cannot be read. Empty once it is stopped.
std::string sha256_of_file(const fs::path& path, const std::stop_token& stop = {});

/// $HILT_CACHE, else `hilt` in $XDG_CACHE_HOME or in ~/.cache.
fs::path cache_folder();

/// The folder that holds the result of a build. `key` lists everything that the result depends on. If the cache has
/// no such entry, or a damaged one, `build` fills an empty folder, which becomes the entry only if `build` returns.
/// Runs that want the same entry at once build it once. Nothing may be written to an entry afterwards.
fs::path cached_build(std::string_view kind, const std::vector<std::string>& key,
                      const std::function<void(const fs::path& folder)>& build);

}  // namespace hilt
