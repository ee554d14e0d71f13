#include "hil/core/cache.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "hil/core/cache_entry.hpp"
#include "hil/core/disk.hpp"
#include "hil/core/error.hpp"
#include "hil/core/file_lock.hpp"
#include "hil/core/seal.hpp"

namespace hilt {
namespace {

/// Each build works in a folder of its own here, and holds a lock while it does.
constexpr const char* unfinished_name = "unfinished";

fs::path lock_of(const fs::path& entry) {
    return entry.string() + ".lock";
}

/// Removes what killed runs have left among the entries of one kind.
void remove_abandoned(const fs::path& entries) {
    std::error_code ignored;
    for (const fs::directory_entry& work : fs::directory_iterator(entries / unfinished_name, ignored)) {
        const FileLock lock(lock_of(entries / work.path().filename()), false);
        if (lock.is_held()) fs::remove_all(work.path(), ignored);
    }
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr);
}

void Sha256::add(std::string_view bytes) {
    EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string Sha256::finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256(std::string_view bytes) {
    Sha256 hash;
    hash.add(bytes);
    return hash.finish();
}

std::string sha256_of_file(const fs::path& path, const std::stop_token& stop) {
    Sha256 hash;
    std::ifstream file(path, std::ios::binary);
    for (std::vector<char> block(1U << 16U); file;) {
        if (stop.stop_requested()) return "";
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        hash.add({block.data(), static_cast<std::size_t>(file.gcount())});
    }
    if (file.bad() || !file.eof())
        throw input_error("unreadable-file"_name, {path.string()}, "cannot read this file", "check the path");
    return hash.finish();
}

fs::path cache_folder() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return fs::path(value == nullptr ? "" : value);
    };
    if (const fs::path own = variable("HILT_CACHE"); !own.empty()) return fs::absolute(own);
    if (const fs::path xdg = variable("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "hilt";
    if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".cache" / "hilt";
    throw tool_error("no-home"_name, "there is no folder for the build cache", "set HILT_CACHE or HOME");
}

fs::path cache_entry(std::string_view kind, const std::vector<std::string>& key) {
    std::string digests;
    for (const std::string& part : key) digests += sha256(part);
    return cache_folder() / kind / sha256(digests).substr(0, 32);
}

fs::path cached_build(std::string_view kind, const std::vector<std::string>& key,
                      const std::function<void(const fs::path& folder)>& build) {
    fs::path entry = cache_entry(kind, key);
    if (is_intact(entry)) return entry;

    make_folders(entry.parent_path());
    remove_abandoned(entry.parent_path());
    // The lock only saves work: where the file system has none, the rename still keeps entries whole.
    const FileLock lock(lock_of(entry));
    if (is_intact(entry)) return entry;
    const fs::path work = entry.parent_path() / unfinished_name / entry.filename();
    const ScratchFolder scratch(work);
    build(scratch.path());
    seal_entry(scratch.path(), entry);
    std::error_code code;
    if (fs::exists(fs::symlink_status(entry, code)) && !is_intact(entry)) {
        const ScratchFolder damaged(work);
        fs::rename(entry, damaged.path() / "entry", code);
    }
    fs::rename(scratch.path(), entry, code);
    if (code && !is_intact(entry)) throw write_error(entry, code.value());
    if (lock.is_held()) fs::remove_all(work, code);
    return entry;
}

}  // namespace hilt
