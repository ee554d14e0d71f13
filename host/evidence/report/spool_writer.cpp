#include "host/evidence/report/spool_writer.hpp"

#include <utility>

#include "host/model/vectors/vector_file.hpp"

namespace hilt {

SpoolWriter::SpoolWriter(const Interface& interface) : interface_(interface) {
    if (vectors::always_needs_clocks(interface)) clocks_.emplace(interface);
    write(vectors_header(interface, clocks_.has_value()));
}

void SpoolWriter::write(const Rows& rows) {
    if (!clocks_ && vectors::needs_clocks(rows, interface_)) add_clocks();
    text_.clear();
    append_rows(text_, rows, interface_, clocks_ ? &*clocks_ : nullptr);
    write(text_);
}

void SpoolWriter::write(std::string_view lines) {
    hash_.add(lines);
    size_ += lines.size();
    file_ << lines;
    check();
}

/// Writes the file again with the column `clocks`. Every clock has ticked in all its steps so far.
void SpoolWriter::add_clocks() {
    constexpr std::size_t cells_before = 3;
    const std::string cell = clocks_.emplace(interface_).next(Bits(interface_.input_width()).words(), 1) + ',';
    file_.close();
    check();
    std::ifstream old(spool_->vectors(), std::ios::binary);
    fs::remove(spool_->vectors());
    file_.open(spool_->vectors(), std::ios::binary);
    hash_ = Sha256();
    const std::uint64_t old_size = std::exchange(size_, 0);
    const std::uint64_t old_mark = mark_;
    write(vectors_header(interface_, true));
    mark();

    std::uint64_t at = vectors_header(interface_, false).size();
    old.seekg(static_cast<std::streamoff>(at));
    bool is_quoted = false;
    std::size_t cells = 0;
    for (std::string line; std::getline(old, line);) {
        text_.clear();
        for (const char c : line) {
            text_ += c;
            is_quoted = is_quoted != (c == '"');
            if (c == ',' && !is_quoted && ++cells == cells_before) text_ += cell;
        }
        if (!is_quoted) cells = 0;
        write(text_ += '\n');
        at += line.size() + 1;
        if (at == old_mark) mark();
    }
    if (at != old_size) file_.setstate(std::ios::failbit);
    check();
}

void SpoolWriter::copy_from_mark(const fs::path& path) {
    file_.flush();
    std::ifstream own(spool_->vectors(), std::ios::binary);
    own.seekg(static_cast<std::streamoff>(mark_));
    const std::string header = vectors_header(interface_, clocks_.has_value());
    if (!(std::ofstream(path, std::ios::binary) << header << own.rdbuf() << std::flush))
        file_.setstate(std::ios::failbit);
    check();
}

std::shared_ptr<Spool> SpoolWriter::finish() {
    file_.close();
    check();
    spool_->sha256 = hash_.finish();
    return spool_;
}

void SpoolWriter::check() const {
    if (file_) return;
    throw tool_error("cannot-write"_name, "cannot write " + spool_->vectors().string(),
                     "check the free disk space, or set TMPDIR");
}

}  // namespace hilt
